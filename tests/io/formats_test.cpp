#include <fmt/format.h>

#include <clocale>

#include "forecheck/io/limits.hpp"
#include "support/reading/reading.hpp"
#include "support/temp_file.hpp"

namespace forecheck {
namespace {

/// Every file below holds these three rows, whose Brier score is 0.1633.
void expect_the_three_rows(const std::string& text, const std::string& flags = "") {
  const Panel panel = panel_of(text, flags);
  EXPECT_THAT(panel.forecasters.at(0).forecasts, ElementsAre(0.8, 0.3, 0.6)) << text;
  EXPECT_THAT(panel.outcomes, ElementsAre(1, 0, 0)) << text;
}

constexpr const char* kNested =
    R"({"question": {"id": "q0", "resolution": true}, "forecast": {"prob": 0.8}, "ps": [0.2, 0.8]}
{"question": {"id": "q1", "resolution": false}, "forecast": {"prob": 0.3}, "ps": [0.7, 0.3]}
{"question": {"id": "q2", "resolution": false}, "forecast": {"prob": 0.6}, "ps": [0.4, 0.6]}
)";
constexpr const char* kThreeObjects =
    R"([{"prob": 0.8, "outcome": 1}, {"prob": 0.3, "outcome": 0}, {"prob": 0.6, "outcome": 0}])";

TEST(NestedJson, APathIsAColumn) {
  const std::string outcome = " --outcome question.resolution";
  expect_the_three_rows(kNested, "--forecast forecast.prob" + outcome);
  expect_the_three_rows(kNested, "--forecast ps.1 --event question.id" + outcome);
  EXPECT_THAT(forecasts_of(kNested, "--forecast ps.1 --where ps.0>0.3" + outcome),
              ElementsAre(0.3, 0.6));
}

TEST(NestedJson, AnObjectOrAListIsNeverReadAsText) {
  const std::string flags = "--forecast forecast.prob --outcome question.resolution ";
  for (const char* flag : {"--by question", "--event question", "--forecaster question",
                           "--time question", "--where question!=x"}) {
    EXPECT_THAT(refusal(kNested, flags + flag),
                AllOf(HasSubstr(R"(row 1, column "question": the value is an object)"),
                      HasSubstr(R"("question.id")")));
  }
  EXPECT_THAT(refusal(kNested, "--forecast ps --outcome question.resolution"),
              AllOf(HasSubstr(R"("ps.0")"), Not(HasSubstr("--na"))));
}

TEST(NestedJson, RowsThatDifferOnlyInsideAListAreNoRepeats) {
  const auto warnings = [](std::size_t distinct) {
    const auto row = [=](std::size_t i) {
      return fmt::format(R"({{"date": {}, "p": 0.{}1, "y": {}, "said": ["{}"]}})", i / 2, i / 2,
                         i / 2 % 2, i % distinct);
    };
    return read_text(lines_of("", 200, row)).warnings;
  };
  EXPECT_THAT(warnings(1), Contains(HasSubstr("repeat")));
  EXPECT_THAT(warnings(2), Not(Contains(HasSubstr("repeat"))));
}

TEST(NestedJson, KeysThatAreDataDoNotUseUpTheColumns) {
  const auto row = [](std::size_t i) {
    return fmt::format(R"({{"t":{{"w{}":1}},"y":1,"a":{{"p":0.5}}}})", i);
  };
  EXPECT_EQ(forecasts_of(lines_of("", reading::kMaxColumns + 1, row), "--forecast a.p").size(),
            reading::kMaxColumns + 1);
}

TEST(NestedJson, AKeyWithADotComesBeforeAPath) {
  EXPECT_THAT(forecasts_of(R"([{"a": {"p": 0.1}, "a.p": 0.5, "y": 1}])", "--forecast a.p"),
              ElementsAre(0.5));
}

TEST(PythonsJson, OddValuesSinkOnlyTheirOwnColumn) {
  const std::string text = R"({"p": 0.5, "y": 1, "x": -Infinity, "model": "a\ud83d"}
{"p": 0.5, "y": 1, "x": [Infinity, NaN], "model": "\ud83d\ude00 Infinity"})";
  const Worded read = read_text(text);
  EXPECT_EQ(read.panels.at(0).forecasters.at(0).name, R"(a\ud83d)");
  EXPECT_EQ(read.panels.at(1).forecasters.at(0).name, "😀 Infinity");
  EXPECT_THAT(refusal(R"({"p": Infinity, "y": 1})"), HasSubstr(R"("Infinity" is not a number)"));
}

TEST(PythonsJson, NumbersIgnoreTheLocale) {
  const locale_t german = newlocale(LC_NUMERIC_MASK, "de_DE.UTF-8", nullptr);
  if (german == nullptr) GTEST_SKIP() << "The locale de_DE.UTF-8 is not installed.";
  const locale_t before = uselocale(german);
  const Panel panel = panel_of(R"({"model": 3.125, "p": 0.5, "y": 1})");
  uselocale(before);
  freelocale(german);
  EXPECT_THAT(names_in(panel), ElementsAre("3.125"));
}

TEST(JsonDocuments, TheTableIsFoundInEachUsualShape) {
  for (const std::string& text : std::vector<std::string>{
           fmt::format("{{\n \"round\": \"r1\",\n \"rows\": {}\n}}\n", kThreeObjects),
           fmt::format(R"({{"model": "m", "date": "2024", "data": {{"items": {}}}}})",
                       kThreeObjects),
           fmt::format(R"({{"schema": {{"fields": [{{"name": "]"}}]}}, "data": {}}})",
                       kThreeObjects),
           R"({"prob": [0.8, 0.3, 0.6], "classes": [0, 1], "outcome": [1, 0, 0]})",
           R"({"prob": {"a": 0.8, "b": 0.3, "c": 0.6}, "outcome": {"a": 1, "b": 0, "c": 0}})",
           R"({"a": {"p": 0.8, "y": 1}, "b": {"p": 0.3, "y": 0}, "c": {"p": 0.6, "y": 0}})",
           R"({"columns": ["p", "y"], "index": [0, 1, 2], "data": [[0.8, 1], [0.3, 0], [0.6, 0]]})",
       }) {
    expect_the_three_rows(text);
  }
  EXPECT_THAT(forecasts_of(R"({"p": 0.5, "y": 1, "chat": [{"role": "user"}]})"), ElementsAre(0.5));
}

TEST(JsonDocuments, MayBeOfAnySize) {
  constexpr std::size_t kCount = 3 * reading::kMaxRowBytes / 100;
  const std::string filler(100, 'x');
  const auto note = [&](std::size_t) { return R"({"text": ")" + filler + R"("},)"; };
  const auto row = [&](std::size_t) { return R"({"p": 0.5, "y": 1, "x": ")" + filler + R"("},)"; };
  const std::string text =
      lines_of(R"({"notes": [)", kCount, note) + lines_of(R"({}], "rows": [)", kCount, row);
  EXPECT_EQ(forecasts_of(text + R"({"p": 0.5, "y": 1}], "next": null})").size(), kCount + 1);
  EXPECT_THAT(refusal(text), HasSubstr("stops short"));
}

TEST(JsonDocuments, TwoTablesNeedAChoice) {
  const std::string text =
      fmt::format(R"({{"dev": [{{"p": 0.5, "y": 1}}], "test": {}}})", kThreeObjects);
  EXPECT_THAT(refusal(text), AllOf(HasSubstr(R"("dev", "test")"), HasSubstr("--sheet test")));
  expect_the_three_rows(text, "--sheet test");
  EXPECT_THAT(forecasts_of(text, "--sheet dev"), ElementsAre(0.5));
  EXPECT_THAT(refusal(text, "--sheet train"), HasSubstr(R"(no sheet or table "train")"));
  EXPECT_THAT(refusal(kThreeObjects, "--sheet test"), HasSubstr("has no sheets"));
}

TEST(JsonDocuments, FaultsAreNamed) {
  EXPECT_THAT(refusal(fmt::format("// saved\n{}", kThreeObjects)),
              HasSubstr("this is not a JSON object"));
  EXPECT_THAT(refusal(R"({"model": "m", "rows": [{"chance": 0.5, "hit": 1}]})"),
              HasSubstr(R"(The columns are "chance", "hit".)"));
  EXPECT_THAT(refusal(R"({"p": [0.8, 0.3], "y": [1]})"), HasSubstr(R"(are not those of "p")"));
  EXPECT_THAT(refusal(R"({"columns": ["p", "y"], "data": [[0.8, 1], [0.3]]})"),
              HasSubstr("row 2: the row is not a list of 2 values"));
  EXPECT_THAT(refusal(fmt::format(R"({{"a": 1 "rows": {}}})", kThreeObjects)),
              HasSubstr("not valid JSON"));
}

TEST(UnevenHeaders, EveryRowMayLackTheLastCell) {
  const TempFile truth("truth.csv", "Question ID,Label,Resolution\n1,,yes\n2,,no\n3,,no\n");
  expect_the_three_rows(R"(Question ID,Start Time,Probability Yes,Median,Extra
1,2030-01-01 10:00:00+00:00,0.8,
2,2030-01-02 10:00:00+00:00,0.3,
3,2030-01-03 10:00:00+00:00,0.6,
)",
                        "--event 'Question ID' --forecast 'Probability Yes' --outcome Resolution "
                        "--truth " +
                            truth.path());
  EXPECT_THAT(refusal("p,y,x\n0.8,1\n0.3,0,a\n0.6,0\n"), HasSubstr("row 2: the row has 2 cells"));
  const auto row = [](std::size_t i) { return i < 2'000 ? "0.5,1" : "0,1,1"; };
  EXPECT_THAT(refusal(lines_of("p,y,x", 2'001, row)),
              HasSubstr("row 2002: the row has 3 cells, but the first rows have 2"));
}

TEST(UnevenHeaders, AnUnnamedCellIsPlacedByWhatTheCellsHold) {
  expect_the_three_rows("\"prob\" \"outcome\"\n\"1\" 0.8 1\n\"2\" 0.3 0\n\"3\" 0.6 0\n");
  expect_the_three_rows("prob,outcome\na,0.8,1\nb,0.3,0\nc,0.6,0\n");
  expect_the_three_rows("id,prob,outcome\n1,0.8,1,0\n2,0.3,0,1\n3,0.6,0,1\n");
  // These are decimal commas.
  EXPECT_THAT(refusal("id,p,y\n1,70,5,1\n2,30,5,0\n", "--percent"), HasSubstr("row has 4 cells"));
  EXPECT_THAT(refusal("p,y\n0,1,1\n0,0,0\n"), HasSubstr("row has 3 cells"));
}

TEST(Markdown, ATableReadsLikeCsv) {
  for (const char* text : {
           "| claim | probability | outcome |\n|---|---|---|\n| a | 80% | yes |\n| b | 30% | no |\n"
           "| c | 60% | no |\n",
           "# Bets\r\n\r\nSome \"text.\r\n\r\nclaim | **p** | y\r\n:-- | --: | :-:\r\n"
           "\"a \\| b | **0.8** | 1\r\nb | 0.3 | 0\r\nc | `0.6` | 0\r\n\r\nThe end.",
           "+---+---+\n| p | y |\n+===+===+\n| 0.8 | 1 |\n+---+---+\n| 0.3 | 0 |\n+---+---+\n"
           "| 0.6 | 0 |\n+---+---+\n",
           "| key | means |\n|-|-|\n| a | b |\n\n| p | y |\n|-|-|\n| 0.8 | 1 |\n| 0.3 | 0 |\n\n"
           "Later:\n| 0.6 | 0 |\n",
           "  p  | y\n-----+---\n 0.8 | 1\n 0.3 | 0\n 0.6 | 0\n(3 rows)\n",
       }) {
    expect_the_three_rows(text);
  }
}

TEST(Markdown, RowsKeepTheirNumbersAndTablesNeedAChoice) {
  const std::string table = "| p | y |\n|---|---|\n| 0.5 | 1 |\n";
  EXPECT_THAT(refusal("Title\n\n" + table + "| x | 1 |\n"), HasSubstr(R"(row 6, column "p")"));
  EXPECT_THAT(refusal(table + "\n" + table), HasSubstr("--sheet 1"));
  EXPECT_THAT(forecasts_of(table + "\n" + table + "| 0.1 | 0 |", "--sheet 2"),
              ElementsAre(0.5, 0.1));
}

TEST(Markdown, ACodeBlockIsOpened) {
  expect_the_three_rows("```csv\r\np,y\r\n0.8,1\r\n0.3,0\r\n0.6,0\r\n```\r\n");
  expect_the_three_rows(fmt::format("```json\n{{\"rows\": {}}}\n```", kThreeObjects));
  EXPECT_THAT(refusal("```\np,y\nx,1\n```\n"), HasSubstr("row 3"));
}

TEST(Markdown, ATableInsideACellIsText) {
  expect_the_three_rows(
      "reply,p,y\n\"See:\n| p | y |\n|---|---|\n| 0.1 | 0 |\n\",0.8,1\n"
      "b,0.3,0\nc,0.6,0\n");
}

}  // namespace
}  // namespace forecheck
