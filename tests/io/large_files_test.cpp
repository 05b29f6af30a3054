#include <fmt/format.h>

#include "forecheck/core/parallel.hpp"
#include "forecheck/core/random.hpp"
#include "forecheck/io/decoder.hpp"
#include "forecheck/io/limits.hpp"
#include "support/reading/reading.hpp"
#include "support/temp_file.hpp"

namespace forecheck {
namespace {

/// At over ten bytes each, more than the reader looks at to find the header.
constexpr std::size_t kManyRows = 2 * reading::kMaxRowBytes / 10;

std::string refusal_on(std::size_t threads, const std::string& text) {
  std::string message;
  run_on_threads(threads, [&] { message = refusal(text); });
  return message;
}

TEST(LargeFiles, TheFirstFaultIsLocatedWhateverTheLineEnds) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    std::string text = fmt::format("Title{0}note,p,y{0}{0}\"two{0}lines\",0.5,1{0}", end);
    for (std::size_t row = 5; row < kManyRows + 20'000; ++row) {
      text += (row == kManyRows || row == kManyRows + 15'000 ? "abc,70,1" : "abcde,0.25,1") + end;
    }
    for (const std::size_t threads : {1, 2}) {
      EXPECT_THAT(refusal_on(threads, text),
                  HasSubstr(fmt::format(R"(in.csv, row {}, column "p")", kManyRows)));
    }
  }
}

TEST(LargeFiles, EveryKindOfFaultIsLocatedPastTheFirstChunk) {
  const std::string start =
      lines_of("day,p,y", 30'000, [](std::size_t i) { return std::to_string(i) + ",0.25,1"; });
  ASSERT_GT(start.size(), 2 * reading::kChunkBytes);
  for (const char* row : {"1,0.5", "1,0.5,2", "soon,0.5,1", ",0.5,1", "\"1,0.5,1", "\xff,0.5,1"}) {
    EXPECT_THAT(refusal(start + row), HasSubstr("in.csv, row 30002")) << row;
  }
  const auto object = [](std::size_t) { return R"({"p": 0.5, "y": 1},)"; };
  EXPECT_THAT(refusal(lines_of("[", 20'000, object) + R"({"p": 2, "y": 1}])"),
              HasSubstr(R"(row 20001, column "p")"));
}

TEST(LargeFiles, NoRowIsLostWhereAChunkEnds) {
  constexpr std::size_t kRows = 40'000;
  const auto chance = [](std::size_t i) { return static_cast<double>(i) / kRows; };
  const auto plain = [&](std::size_t i) { return fmt::format("x,{},1\r", chance(i)); };
  const auto quoted = [&](std::size_t i) { return fmt::format("\"\"\"\n,\n\",{},1", chance(i)); };
  const auto json = [&](std::size_t i) { return fmt::format(R"({{"p":{},"y":1}})", chance(i)); };
  for (const std::string& text : {lines_of("x,p,y\r", kRows, plain),
                                  lines_of("x,p,y", kRows, quoted), lines_of("", kRows, json)}) {
    const std::vector<double> forecasts = forecasts_of(text);
    ASSERT_EQ(forecasts.size(), kRows);
    for (std::size_t i = 0; i < kRows; ++i) ASSERT_EQ(forecasts[i], chance(i));
  }
}

TEST(LargeFiles, ThreadsChangeNothing) {
  RandomStream coins(1, Purpose::kSource);
  const std::string text = lines_of("day,made,id,zone,model,p,y", 100'000, [&](std::size_t i) {
    const std::uint64_t event = coins.below(5'000);
    const std::uint64_t model = coins.below(3);
    const std::string forecast = i % 50 == 0 ? "NA" : fmt::format("{:.4f}", coins.uniform());
    return fmt::format("{},{},e{},z{},m{},{},{}", event / 3, i, event, event % 4, model, forecast,
                       RandomStream(2, Purpose::kSource, event).below(2));
  });
  for (const char* flags : {"--where zone!=z1", "--event id --issued made --by zone"}) {
    std::array<Worded, 2> read;
    run_on_threads(1, [&] { read[0] = read_text(text, flags); });
    run_on_threads(2, [&] { read[1] = read_text(text, flags); });
    EXPECT_TRUE(numbers_in(read[0]) == numbers_in(read[1])) << flags;
    EXPECT_EQ(read[0].notes, read[1].notes);
    EXPECT_EQ(read[0].warnings, read[1].warnings);
    EXPECT_EQ(read[0].verdicts_withheld, read[1].verdicts_withheld);
  }
}

TEST(LargeFiles, ReadingStopsWhenAsked) {
  const TempFile file("in.csv", lines_of("p,y", 100'000, [](std::size_t) { return "0.5,1"; }));
  std::uint64_t bytes_read = 0;
  const Progress progress{
      [&](std::string_view, std::uint64_t done, std::uint64_t) { bytes_read = done; },
      [&] { return bytes_read > 0; }};
  EXPECT_THROW((void)read_dataset(options_of(file.path()), {ReadFor::kScores, progress}),
               Cancelled);
  EXPECT_LT(bytes_read, 2 * reading::kChunkBytes);
}

TEST(Limits, BytesInARow) {
  const auto with_note = [](std::size_t bytes) {
    return "p,y,note\n0.5,1,a\n0.5,1," + std::string(bytes, 'x') + "\n0.5,1,a\n";
  };
  EXPECT_EQ(forecasts_of(with_note(reading::kMaxRowBytes - 10)).size(), 3U);
  EXPECT_THAT(refusal(with_note(reading::kMaxRowBytes)),
              HasSubstr("row 3: the row is over 1,048,576"));
}

TEST(Limits, Columns) {
  const auto with_columns = [](std::size_t count) {
    std::string header = "p,y";
    for (std::size_t i = 2; i < count; ++i) header += ",c" + std::to_string(i);
    return header + "\n0.5,1" + std::string(count - 2, ',') + "\n";
  };
  EXPECT_THAT(forecasts_of(with_columns(reading::kMaxColumns)), ElementsAre(0.5));
  EXPECT_THAT(refusal(with_columns(reading::kMaxColumns + 1)), HasSubstr("over 20,000 columns"));
}

TEST(Limits, RowsAboveTheHeader) {
  const std::string table = "p,y\n0.5,1\n";
  EXPECT_THAT(forecasts_of(std::string(reading::kMaxRowsAboveHeader, '\n') + table),
              ElementsAre(0.5));
  EXPECT_THAT(refusal(std::string(reading::kMaxRowsAboveHeader + 1, '\n') + table),
              HasSubstr("at most 1,000 rows"));
  const auto note = [](std::size_t /*line*/) { return std::string("# A note"); };
  EXPECT_THAT(refusal(lines_of("# Notes", reading::kMaxRowsAboveHeader, note) + table),
              HasSubstr("at most 1,000 rows"));
}

TEST(Limits, Categories) {
  const auto with_categories = [](std::size_t count) {
    return lines_of("id,bin,p,y", count,
                    [](std::size_t i) { return fmt::format("a,c{0},{1:d},{1:d}", i, i == 0); });
  };
  const std::string flags = "--event id --category bin";
  EXPECT_EQ(read_text(with_categories(kMaxClassesInRecord), flags).labels.size(),
            kMaxClassesInRecord);
  EXPECT_THAT(refusal(with_categories(kMaxClassesInRecord + 1), flags),
              HasSubstr("from 2 to 32,767"));
}

TEST(Limits, DepthOfJson) {
  const auto nested = [](std::size_t depth) {
    return R"({"p":0.5,"y":1,"x":)" + std::string(depth - 1, '[') + std::string(depth - 1, ']') +
           "}";
  };
  EXPECT_THAT(forecasts_of(nested(reading::kMaxJsonDepth)), ElementsAre(0.5));
  EXPECT_THAT(refusal(nested(reading::kMaxJsonDepth + 1)), HasSubstr("over 64 levels deep"));
}

TEST(Limits, Trials) {
  EXPECT_THAT(refusal("p,k,n\n0.5,1,1e300\n", "--successes k --trials n"),
              HasSubstr("over 100,000,000"));
}

TEST(Messages, HoldNoEscapeCodesFromTheFile) {
  EXPECT_THAT(refusal("p,y\n0.5,a\x1b[2Jb\n"), AllOf(HasSubstr("\\x1b"), Not(HasSubstr("\x1b"))));
}

}  // namespace
}  // namespace forecheck
