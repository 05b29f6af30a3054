#include "cli/reports.hpp"

// Work that is skipped or shared for speed must change no result.
namespace forecheck::reports {
namespace {

using testing::HasSubstr;

/// The keys change at different rates, and some are the start of others.
std::string long_table(const std::string& quote) {
  RandomStream coins(kSeed, Purpose::kSource);
  std::string table = "model,day,place,kind,level,value,y\n";
  for (const std::string& model :
       {std::string(70, 'm'), std::string(71, 'm'), std::string(200, 'n')}) {
    for (int event = 0; event < 300; ++event) {
      const char* const kind = coins.uniform() < 0.3 ? "other" : "quantile";
      double value = coins.uniform();
      for (int level = 1; level < 20; ++level) {
        table += fmt::format("{0}{1}{0},{2},{3},{4},{5},{6:.3f},{7}\n", quote, model, event / 12,
                             event % 12, level == 1 ? "other" : kind, level / 20.0,
                             value += coins.uniform(), event % 7);
      }
    }
  }
  return table;
}

TEST(ShortCuts, SkippingRepeatedCellsReadsWhatQuotedCellsGive) {
  const Folder folder;
  const auto scores = [&](const char* quote) {
    folder.add("long.csv", long_table(quote));
    return folder
        .run(
            "forecheck score long.csv --forecaster model --event day,place --quantile-level level "
            "--forecast value --outcome y --where kind=quantile --json")
        .json();
  };
  const nlohmann::json plain = scores("");
  EXPECT_EQ(plain.at("forecasters").size(), 3U);
  EXPECT_EQ(plain, scores("\""));
}

TEST(ShortCuts, TheTableOfManyForecastersIsTheSameWithoutTheirDetails) {
  const Folder folder;
  folder.add("many.csv", tournament(14, 150, 3));
  std::string uneven = "time,forecaster,region,prob,outcome\n";
  for (int row = 0; row < 14 * 200; ++row)
    uneven += fmt::format("{0},f{1},r{2},0.5,{2}\n", row / 14, row % 14, row / 14 % 2);
  folder.add("uneven.csv", uneven);
  folder.add("small.csv", tournament(1, 60, 200));
  for (const auto& [flags, shown] :
       {std::pair("uneven.csv --event time --scan region", "Where does it fail?"),
        std::pair("many.csv --event time --require kuiper", "FOUND"),
        std::pair("small.csv --by region", "classical only")}) {
    const std::string command = std::string("forecheck audit ") + flags;
    const ProgramRun brief = folder.run(command);
    const ProgramRun whole = folder.run(command + " --html report.html");
    EXPECT_THAT(brief.out, HasSubstr(shown));
    EXPECT_EQ(brief.out, whole.out);
    EXPECT_EQ(brief.status, whole.status);
  }
}

TEST(ShortCuts, DecoysAreSharedOnlyByThoseWhoAnsweredTheSameEvents) {
  RandomStream coins(kSeed, Purpose::kSource);
  std::string table = "day,a,b,c,outcome\n";
  for (int day = 0; day < 600; ++day) {
    // Persistence tells much of the first half, and nothing of the second.
    const bool happened = day < 300 ? day / 30 % 2 == 0 : coins.uniform() < 0.5;
    table += fmt::format("{},{},{:d}\n", day, day < 300 ? "0.4,0.6," : ",,0.5", happened);
  }
  const Folder folder;
  folder.add("gaps.csv", table);
  const auto passers = [&](const std::string& columns, std::size_t place) {
    const nlohmann::json result =
        folder.run("forecheck audit gaps.csv --json --forecast " + columns).json();
    nlohmann::json lists;
    for (const auto& check : result.at("forecasters").at(place).at("checks"))
      lists.push_back(check.at("passed_without_knowledge"));
    return lists;
  };
  EXPECT_EQ(passers("a,b,c", 1), passers("b", 0));
  EXPECT_EQ(passers("a,b,c", 2), passers("c", 0));
  EXPECT_NE(passers("b", 0), passers("c", 0));
}

}  // namespace
}  // namespace forecheck::reports
