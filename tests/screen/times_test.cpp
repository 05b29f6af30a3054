#include <fmt/format.h>

#include "support/reading/reading.hpp"

namespace forecheck {
namespace {

constexpr const char* kDated = "--event id --time due --issued made ";

Worded one_forecast(const std::string& made, const std::string& due) {
  return read_text(fmt::format("id,made,due,p,y\na,{},{},0.5,1\n", made, due), kDated);
}

TEST(TimesOfIssue, AfterTheOutcomeWithholdVerdictsIfTheForecastCounts) {
  const std::string text =
      "id,made,due,p,y\nb,2024-03-09,2024-03-08,1,1\na,2024-03-04,2024-03-02,0,0\n"
      "a,2024-03-01,2024-03-02,0.5,0\nb,2024-03-07,2024-03-08,0.5,1\n";
  EXPECT_THAT(read_text(text, std::string(kDated) + "--keep last").verdicts_withheld.value_or(""),
              AllOf(HasSubstr("2 forecasts"), HasSubstr("row 2"), HasSubstr("--keep first")));
  EXPECT_THAT(read_text(text, std::string(kDated) + "--keep last", ReadFor::kScores).warnings,
              ElementsAre(HasSubstr("row 2")));
  const Worded first = read_text(text, kDated);
  EXPECT_FALSE(first.verdicts_withheld);
  EXPECT_THAT(first.warnings, IsEmpty());
  EXPECT_THAT(first.notes, Not(Contains(HasSubstr("--lead"))));
}

TEST(TimesOfIssue, AreLateOnlyBeyondDoubt) {
  using Times = std::pair<const char*, const char*>;
  for (const auto& [made, due] :
       {Times{"2024-03-02 18:00", "2024-03-02"}, Times{"2024-03-02", "2024-03-02 09:00"},
        Times{"2024-03-02 18:00", "2024-03-02 00:00"}, Times{"2024-03-20", "2024-03"},
        Times{"2024-03-20", "2024-Q1"}, Times{"2024-03-03T02:00Z", "2024-03-02"},
        Times{"05/03/2024", "2024-03-04"}, Times{"2024-03-02", "7"}, Times{"20240302", "2024"}}) {
    EXPECT_FALSE(one_forecast(made, due).verdicts_withheld) << made << " " << due;
  }
  for (const auto& [made, due] :
       {Times{"2024-03-03", "2024-03-02"}, Times{"2024-03-02 10:00", "2024-03-02 09:00"},
        Times{"2024-04-01", "2024-03"}, Times{"2024-03-04T02:00Z", "2024-03-02"}}) {
    EXPECT_TRUE(one_forecast(made, due).verdicts_withheld) << made << " " << due;
  }
  EXPECT_THAT(one_forecast("2024-03-02", "7").notes, Contains(HasSubstr("cannot be compared")));
}

std::string issued_ahead(int steps) {
  return lines_of("id,model,made,due,p,y", 60, [&](std::size_t i) {
    const int day = static_cast<int>(i / 2);
    return fmt::format("{0},m{1},{2},{0},0.5,1", day, i % 2, day - (i % 2 == 0 ? 1 : steps));
  });
}

TEST(TimesOfIssue, TellEachForecasterWhichStepsItKnew) {
  for (const char* flags : {kDated, "--time due --issued made"}) {
    const Worded dataset = read_text(issued_ahead(5), flags);
    EXPECT_THAT(dataset.warnings, IsEmpty());
    const auto& forecasters = dataset.panels.at(0).forecasters;
    EXPECT_THAT(forecasters.at(0).known_steps, IsEmpty());
    ASSERT_EQ(forecasters.at(1).known_steps.size(), 30U);
    for (RowIndex step = 0; step < 30; ++step)
      EXPECT_EQ(forecasters[1].known_steps[step], std::max(step, 4U) - 4);
    EXPECT_TRUE(read_text(issued_ahead(-1), flags).verdicts_withheld);
  }
  EXPECT_THAT(
      panel_of(issued_ahead(5), std::string(kDated) + "--lead 5").forecasters[1].known_steps,
      IsEmpty());
}

TEST(TimesOfIssue, BelongToEachColumnsOwnForecast) {
  const Panel panel = panel_of("id,made,due,a,b,y\nx,1,2,0.5,0.5,1\nz,1,4,0.6,,0\nz,3,4,,0.7,0\n",
                               std::string(kDated) + "--forecast a,b");
  EXPECT_THAT(panel.forecasters[0].known_steps, ElementsAre(0, 0));
  EXPECT_THAT(panel.forecasters[1].known_steps, IsEmpty());
}

TEST(TimesOfIssue, FollowTheRowsOfSomeoneWhoSeldomAnswered) {
  const std::string text = lines_of("id,model,made,due,p,y", 10, [](std::size_t i) {
    return fmt::format("{0},all,{0},{0},0.5,1", i);
  });
  const Panel panel = panel_of(text + "9,few,2,9,0.5,1\n5,few,3,5,0.5,1\n", kDated);
  EXPECT_THAT(panel.forecasters.at(1).rows, ElementsAre(5, 9));
  EXPECT_THAT(panel.forecasters.at(1).known_steps, ElementsAre(4, 3));
}

TEST(LateForecasts, AreDroppedAndCountedBeforeTheLastIsChosen) {
  const std::string text = "id,made,due,p,y\na,1,2,0.4,1\na,3,2,1,1\nb,5,4,0,0\nc,5,6,0.3,0\n";
  const std::string flags = std::string(kDated) + "--keep last --drop-late";
  EXPECT_THAT(forecasts_of(text, flags), ElementsAre(0.4, IsNan(), 0.3));
  EXPECT_FALSE(read_text(text, flags).verdicts_withheld);
  EXPECT_THAT(read_text(text, flags).notes, Contains(HasSubstr("Dropped 2 forecasts")));
  EXPECT_THAT(refusal(text, "--drop-late"), HasSubstr("needs --issued"));
}

TEST(Lead, MayBeAColumnThatStartsAt0Or1) {
  const auto known = [](const std::string& rows) {
    return panel_of("day,h,p,y\n" + rows, "--lead h").forecasters.at(0).known_steps;
  };
  EXPECT_THAT(known("1,1,.5,1\n2,3,.5,0\n3,2,.5,1\n4,1,.5,1\n"), ElementsAre(0, 0, 1, 3));
  EXPECT_THAT(known("1,0,.5,1\n2,2,.5,0\n3,1,.5,1\n4,0,.5,1\n"), ElementsAre(0, 0, 1, 3));
  EXPECT_THAT(known("1,1,.5,1\n2,1,.5,0\n"), IsEmpty());
  EXPECT_THAT(forecasts_of("day,h,p,y\n1,1,.9,1\n1,2,.6,1\n", "--lead h --event day"),
              ElementsAre(0.6));
  EXPECT_THAT(refusal("day,h,p,y\n1,-1,.5,1\n", "--lead h"), HasSubstr("--where 'h>=0'"));
  EXPECT_THAT(refusal("day,h,p,y\n1,,.5,1\n", "--lead h"), HasSubstr("lead is missing"));
  EXPECT_TRUE(
      read_text("day,h,p,y\n1,24,.5,1\n2,48,.5,0\n", "--lead h").diagnostics.has(Severity::kDoubt));
}

TEST(Lead, AboveOneIsSaidToOverruleIndependence) {
  const std::string text = "day,p,y\n1,0.1,0\n";
  EXPECT_THAT(read_text(text, "--lead 2 --independent").warnings,
              ElementsAre(HasSubstr("always weighted cautiously")));
  EXPECT_THAT(read_text(text, "--independent").warnings, IsEmpty());
}

TEST(SortedRows, AreNotShownByABaselineOrByOneRevisionBesideUnsortedForecasts) {
  const std::string text = lines_of("loose,revised,score,y", 100, [](std::size_t i) {
    return fmt::format("0.{},{},0.{},{}", 1 + i % 7, i < 50 ? 0.45 : 0.5, 100 + i, i % 3 % 2);
  });
  for (const char* flags : {"--forecast loose,revised", "--forecast loose --baseline score",
                            "--forecast loose,score --baseline score"}) {
    EXPECT_TRUE(panel_of(text, flags).frame.timing.ordered) << flags;
  }
  for (const char* flags :
       {"--forecast revised", "--forecast loose,score", "--forecast revised --baseline loose"}) {
    EXPECT_FALSE(panel_of(text, flags).frame.timing.ordered) << flags;
  }
}

TEST(PackedDates, ThatNumbersWouldMisorderAskForTheirFormat) {
  const std::string text = "date,p,y\n31012020,0.1,1\n1022020,0.2,0\n";
  EXPECT_THAT(refusal(text), AllOf(HasSubstr("%d%m%Y"), Not(HasSubstr("%m%d%Y"))));
  EXPECT_THAT(forecasts_of(text, "--date-format %d%m%Y"), ElementsAre(0.1, 0.2));
  EXPECT_THAT(refusal("date,p,y\n12312019,0.1,1\n01012020,0.2,0\n"), HasSubstr("%m%d%Y"));
  for (const char* times : {"date,p,y\n20200201,0.2,0\n20200131,0.1,1\n",
                            "date,p,y\n14012020,0.2,0\n13012020,0.1,1\n"}) {
    EXPECT_THAT(forecasts_of(times), ElementsAre(0.1, 0.2));
  }
}

TEST(UnusedDates, AreNotPassedOverForNumbersWithAUsualName) {
  const std::string text = "valid,time,p,y\n2024-01-01,45,0.1,1\n2024-01-02,20,0.2,0\n";
  EXPECT_THAT(refusal(text), AllOf(HasSubstr("--time valid"), HasSubstr("--time time")));
  EXPECT_THAT(forecasts_of(text, "--time time"), ElementsAre(0.2, 0.1));
  for (const char* plain :
       {"valid,time,p,y\n2024-01-01,1,0.1,1\n2024-01-02,2,0.2,0\n",
        "born,date,p,y\n1990-01-01,2024-01-02,0.2,1\n1980-01-01,2024-01-01,0.1,0\n",
        "note,time,p,y\n2024-01-01,45,0.2,1\nlate,20,0.1,0\n"}) {
    EXPECT_THAT(forecasts_of(plain), ElementsAre(0.1, 0.2));
  }
}

std::string on_days(int first, int second, int third) {
  return fmt::format("valid,p,y\n2024-01-0{},0.2,1\n2024-01-0{},0.1,0\n2024-01-0{},0.3,1\n", first,
                     second, third);
}

TEST(UnusedDates, ThatDenyTheFilesOrderWithholdVerdictsUntilAFlagSettlesIt) {
  for (const std::string& text : {on_days(1, 1, 2), on_days(3, 2, 1)}) {
    EXPECT_THAT(read_text(text).verdicts_withheld.value_or(""), HasSubstr("--time valid"));
    for (const char* flags : {"--time valid", "--file-order", "--unordered"}) {
      const Worded dataset = read_text(text, flags);
      EXPECT_FALSE(dataset.verdicts_withheld);
      EXPECT_THAT(dataset.warnings, IsEmpty());
    }
    EXPECT_THAT(read_text(text, "", ReadFor::kScores).warnings, IsEmpty());
  }
  EXPECT_FALSE(read_text(on_days(1, 1, 2), "--independent").verdicts_withheld);
  EXPECT_TRUE(read_text(on_days(3, 2, 1), "--event valid").verdicts_withheld);
}

TEST(UnusedDates, AreSeenAmongAFewWordsButNotAmongMany) {
  const auto with_words = [](int first, int count) {
    std::string text = "valid,p,y\n";
    for (int row = 0; row < 28; ++row) {
      const bool is_word = first <= row && row < first + count;
      text += is_word ? "TBC" : fmt::format("2024-01-{:02}", 28 - row);
      text += fmt::format(",0.{},{}\n", 11 + row * 37 % 80, row % 3 % 2);
    }
    return read_text(text).verdicts_withheld.value_or("");
  };
  EXPECT_THAT(with_words(0, 2), HasSubstr("--time valid"));
  EXPECT_THAT(with_words(9, 1), HasSubstr("--time valid"));
  EXPECT_THAT(with_words(9, 14), IsEmpty());
}

TEST(UnusedDates, InOrderForEachForecasterAndEventEarnOnlyAWarning) {
  const std::string twice = "valid,model,p,y\n2024-01-01,a,0.5,1\n2024-01-01,b,0.5,1\n";
  const std::string copied = "valid,p,y\n2024-01-01,0.5,1\n2024-01-01,0.5,1\n";
  for (const Worded& dataset :
       {read_text(on_days(1, 2, 3)), read_text(twice), read_text(copied, "--event valid")}) {
    EXPECT_FALSE(dataset.verdicts_withheld);
    EXPECT_THAT(dataset.warnings, ElementsAre(HasSubstr("--time valid")));
  }
  EXPECT_THAT(read_text("score,n,p,y\n2-1,3,0.2,1\n0-1,3,0.1,0\n2-1,1,0.3,1\n").warnings,
              IsEmpty());
}

}  // namespace
}  // namespace forecheck
