#include <fmt/format.h>

#include "support/reading/reading.hpp"
#include "support/temp_file.hpp"

namespace forecheck {
namespace {

constexpr const char* kCities =
    "day,city,id,p,y\n1,Oslo,a,.1,0\n1,Bern,b,.2,1\n2,Bern,c,.3,0\n2,Oslo,d,.4,1\n";

TEST(Series, AreNumberedByNameWhetherNamedOrInferred) {
  for (const char* flags : {"--series city", "", "--event day,city", "--event id,day,city",
                            "--event day,id", "--event id,city"})
    EXPECT_THAT(panel_of(kCities, flags).frame.series, ElementsAre(1, 0, 0, 1)) << flags;
  EXPECT_THAT(read_text(kCities, "--event day,city").notes,
              Contains(HasSubstr("\"city\" as the series")));
  for (const char* flags : {"--series @none", "--cohort day --event day,city"})
    EXPECT_THAT(panel_of(kCities, flags).frame.series, IsEmpty()) << flags;
}

TEST(Series, ReachTheHistoryInATruthFile) {
  const TempFile truth("truth.csv", std::string(kCities) + "0,Oslo,e,,1\n");
  EXPECT_THAT(panel_of(kCities, "--event day,city --truth " + truth.path()).frame.series,
              ElementsAre(1, 1, 0, 0, 1));
}

TEST(Cohorts, AreTheTimeAndTakeCounts) {
  const std::string text = "year,p,k,n\n2001,.1,1,2\n2000,.2,0,1\n2001,.3,1,1\n";
  const std::string flags = "--successes k --trials n --cohort year ";
  const Panel panel = panel_of(text, flags + "--time year");
  EXPECT_TRUE(panel.frame.timing.cohorts);
  EXPECT_THAT(panel.frame.step_ends, ElementsAre(1, 4));
  for (const char* other :
       {"--baseline p", "--series n", "--independent", "--unordered", "--time k"})
    EXPECT_THAT(refusal(text, flags + other), HasSubstr("cannot be used together")) << other;
}

TEST(Groups, MayBeNamedBySeveralColumns) {
  const Worded dataset =
      read_text("a,b,model,p,y\nx,1,m,.1,0\nx,,m,.2,1\nx,1,m,.3,1\n", "--by a,b");
  ASSERT_EQ(dataset.panels.size(), 2U);
  EXPECT_EQ(dataset.panels[0].group, "x, 1");
  EXPECT_EQ(dataset.panels[1].group, "x, (blank)");
  EXPECT_THAT(names_in(dataset.panels[0]), ElementsAre("m"));
}

/// Races of two runners and of three, each listed with its winner first, who is last by name.
std::string races(std::size_t count) {
  return lines_of("day,race,candidate,p,y,winner", count, [](std::size_t i) {
    const auto row = [i](char name, double p) {
      return fmt::format("{0},{0},{1}{0},{2},{3:d},z{0}", i, name, p, name == 'z');
    };
    return row('z', 0.5) + "\n" +
           (i % 2 == 0 ? row('a', 0.5) : row('b', 0.2) + "\n" + row('a', 0.3));
  });
}

TEST(Runners, TakePlacesByNameHoweverManyThereAre) {
  const TempFile truth("truth.csv", races(401));
  for (const std::string& flags :
       std::vector<std::string>{"", "--category candidate", "--category candidate --outcome winner",
                                "--category candidate --truth " + truth.path()}) {
    const Worded dataset = read_text(races(400), "--event race " + flags);
    const Panel& panel = dataset.panels.at(0);
    EXPECT_EQ(dataset.kind, Kind::categories(3));
    ASSERT_EQ(panel.frame.runners.size(), 400U) << flags;
    EXPECT_THAT(std::span(panel.frame.runners).first(2), ElementsAre(2, 3));
    EXPECT_THAT(std::span(panel.outcomes).first(2), ElementsAre(1, 2));
    EXPECT_THAT(std::span(panel.forecasters.at(0).forecasts).first(6),
                ElementsAre(0.5, 0.5, 0, 0.3, 0.2, 0.5));
  }
}

TEST(Runners, ThatEventsShareKeepTheirLabelsAndAreCounted) {
  const std::string text = "race,party,p,y\n1,D,.5,1\n1,R,.5,0\n2,D,.4,0\n2,I,.2,0\n2,R,.4,1\n";
  const std::string flags = "--event race --category party --file-order ";
  EXPECT_THAT(read_text(text, flags).labels, ElementsAre("D", "I", "R"));
  EXPECT_THAT(panel_of(text, flags).frame.runners, ElementsAre(2, 3));
  EXPECT_THAT(panel_of(text, flags + "--order D,I,R").frame.runners, IsEmpty());
}

TEST(Runners, MustIncludeTheWinner) {
  EXPECT_THAT(
      refusal(races(9) + "9,9,a9,1,0,z0\n", "--event race --category candidate --outcome winner"),
      HasSubstr("no forecast for a runner \"z0\""));
}

}  // namespace
}  // namespace forecheck
