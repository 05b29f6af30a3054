#include "support/reading/reading.hpp"

namespace forecheck {
namespace {

Panel at_times(const std::string& columns, const std::string& later, const std::string& earlier) {
  return panel_of(
      columns + ",p,y\n" + later + ",0.1,1\n" + earlier + ",0.2,0\n" + later + ",0.3,0\n",
      "--time " + columns);
}

TEST(Steps, HaveTheirDaysSince1970HoweverTheDatesAreWritten) {
  const auto days = ElementsAre(-1, 19'753);
  EXPECT_THAT(at_times("t", "2024-01-31", "1969-12-31").frame.days, days);
  EXPECT_THAT(at_times("t", "31/01/2024", "31/12/1969").frame.days, days);
  EXPECT_THAT(at_times("t", "20240131", "19691231").frame.days, days);
  EXPECT_THAT(at_times("yy,mm,dd", "2024,1,31", "1969,12,31").frame.days, days);
  EXPECT_THAT(at_times("t", "1970-01-02T08:00+02:00", "1970-01-01T12:00Z").frame.days,
              ElementsAre(0.5, 1.25));
  EXPECT_THAT(at_times("t,at", "1970-01-02,06:00", "1970-01-01,12:00").frame.days,
              ElementsAre(0.5, 1.25));
  EXPECT_THAT(panel_of("date,p,k,n\n1970-01-03,0.5,1,4\n", "--successes k --trials n").frame.days,
              ElementsAre(2));
}

TEST(Steps, WithoutSureDatesHaveLabelsAndNoDays) {
  const auto labels = [](const Panel& panel) {
    EXPECT_THAT(panel.frame.days, IsEmpty());
    return panel.time_of_step(0) + " to " + panel.time_of_step(1);
  };
  EXPECT_EQ(labels(at_times("t", "7.5", "3")), "3 to 7.5");
  EXPECT_EQ(labels(at_times("t", "20241331", "20240131")), "20240131 to 20241331");
  EXPECT_EQ(labels(at_times("season,week", "2024,1", "2023,17")), "2023-17 to 2024-1");
  EXPECT_EQ(labels(at_times("yy,week,dd", "2024,40,1", "2023,1,1")), "2023-1-1 to 2024-40-1");
  EXPECT_EQ(labels(at_times("t", "01/03/24", "01/02/24")), "01/02/24 to 01/03/24");
  EXPECT_FALSE(panel_of("p,y\n0.5,1\n").time_of_step);
}

TEST(Steps, HoldOnlyTheRowsThatEachOfManyForecastersAnswered) {
  constexpr std::size_t kRows = 20'000;
  const Panel panel = panel_of(lines_of("day,model,p,y", kRows, [](std::size_t i) {
    return std::to_string(i) + ",m" + std::to_string(i % 5'000) + ",0.5,1";
  }));
  std::size_t held = 0;
  for (const ForecastColumn& column : panel.forecasters) held += column.forecasts.size();
  EXPECT_EQ(held, kRows);
}

}  // namespace
}  // namespace forecheck
