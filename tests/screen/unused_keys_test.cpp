#include <fmt/format.h>

#include <chrono>

#include "support/reading/reading.hpp"
#include "support/real_records.hpp"
#include "support/temp_file.hpp"

namespace forecheck {
namespace {

/// So many days into 2023.
std::string iso_day(std::size_t day) {
  using namespace std::chrono;
  const year_month_day date = sys_days(2023y / 1 / 1) + days(day);
  return fmt::format("{}-{:02}-{:02}", int(date.year()), unsigned(date.month()),
                     unsigned(date.day()));
}

/// A row for each of three shops on each day. `cells` fills the other columns.
std::string shop_days(const std::string& columns,
                      const std::function<std::string(std::size_t, std::size_t)>& cells,
                      std::size_t days = 28) {
  return lines_of("ds,p,y," + columns, 3 * days, [&](std::size_t i) {
    return fmt::format("{},0.{},{},{}", iso_day(1 + i / 3), 11 + i % 83, i * i / 7 % 2,
                       cells(1 + i / 3, i % 3));
  });
}

std::string week_before(std::size_t day, std::size_t /*shop*/) {
  return iso_day((day - 1) / 7 * 7);
}
std::string shop_name(std::size_t /*day*/, std::size_t shop) { return fmt::format("s{}", shop); }

void expect_alike(const Dataset& found, const Dataset& told) {
  ASSERT_EQ(found.panels.size(), told.panels.size());
  for (std::size_t i = 0; i < found.panels.size(); ++i) {
    EXPECT_EQ(found.panels[i].frame.series, told.panels[i].frame.series);
    EXPECT_EQ(found.panels[i].forecasters[0].known_steps,
              told.panels[i].forecasters[0].known_steps);
  }
  EXPECT_EQ(numbers_in(found), numbers_in(told));
}

void expect_read_as(const std::string& text, const std::string& flags,
                    const std::string& both = "") {
  SCOPED_TRACE(both + " " + flags);
  expect_alike(read_text(text, both), read_text(text, both + " " + flags));
}

TEST(TimeOfIssue, IsFoundByItsNameOrByItsDates) {
  for (const std::string name :
       {"cutoff", "Issued", "origin", "forecast_date", "reference date", "run"}) {
    const std::string text = shop_days(name, week_before);
    expect_read_as(text, "--issued '" + name + "'");
    EXPECT_THAT(read_text(text).notes, Contains(HasSubstr(name + "\" as the time of issue")));
    const auto known = panel_of(text).forecasters[0].known_steps;
    ASSERT_EQ(known.size(), 84U);
    for (std::size_t row = 0; row < 84; ++row) EXPECT_EQ(known[row], row / 21 * 7);
  }
}

TEST(TimeOfIssue, MayBeOnTheDayOrANumber) {
  expect_read_as(shop_days("run", [](auto day, auto) { return iso_day(day / 7 * 7); }),
                 "--issued run");
  EXPECT_THAT(panel_of("ds,cutoff,p,y\n1,0,.5,1\n2,0,.4,0\n3,2,.6,1\n4,2,.5,0\n5,4,.3,0\n")
                  .forecasters[0]
                  .known_steps,
              ElementsAre(0, 0, 2, 2, 4));
}

TEST(TimeOfIssue, IsNotAnotherKindOfColumn) {
  for (const std::string& text :
       {shop_days("origin", shop_name), shop_days("cutoff", [](auto, auto) { return "0.5"; }),
        shop_days("born", [](auto, auto shop) { return fmt::format("199{}-05-01", shop); }),
        shop_days("paid", [](auto day, auto) { return iso_day(day + 2); }),
        shop_days("copy", [](auto day, auto) { return iso_day(day); }),
        shop_days("billing", [](auto, auto) { return "2023-01"; }),
        shop_days("week_start", [](auto day, auto) { return iso_day(day / 7 * 7); })}) {
    EXPECT_THAT(read_text(text).notes, Not(Contains(HasSubstr("of issue")))) << text;
    EXPECT_FALSE(read_text(text).verdicts_withheld);
  }
  EXPECT_THAT(
      read_text("forecast_date,p,y\n2023-01-01,.6,1\n2023-01-02,.5,0\n", "--time forecast_date")
          .notes,
      Not(Contains(HasSubstr("of issue"))));
}

TEST(TimeOfIssue, IsAskedForIfTwoColumnsTellDifferentHistories) {
  const auto with = [](const std::string& names, std::size_t period) {
    return shop_days(names, [=](auto day, auto) {
      return week_before(day, 0) + "," + iso_day((day - 1) / period * period);
    });
  };
  EXPECT_THAT(refusal(with("run,fit", 14)),
              AllOf(HasSubstr("\"run\""), HasSubstr("\"fit\""), HasSubstr("--issued")));
  expect_read_as(with("run,fit", 7), "--issued run");
  expect_read_as(with("cutoff,fit", 14), "--issued cutoff");
  EXPECT_NO_THROW(
      (void)read_text(with("run,fit", 14), "--event ds,p --forecast p", ReadFor::kScores));
}

TEST(TimeOfIssue, YieldsToTheOptions) {
  const std::string text = shop_days("cutoff", week_before);
  for (const char* flags :
       {"--issued @none", "--lead 2", "--file-order", "--unordered", "--cohort ds"}) {
    EXPECT_THAT(panel_of(text, flags).forecasters[0].known_steps, IsEmpty()) << flags;
    EXPECT_THAT(read_text(text, flags).notes, Not(Contains(HasSubstr("issue")))) << flags;
  }
}

TEST(TimeOfIssue, WithAUsualNameMayHaveGapsButMayNotBeLate) {
  const auto but_on_day_2 = [](const std::string& cell) {
    return shop_days("cutoff",
                     [=](auto day, auto) { return day == 2 ? cell : week_before(day, 0); });
  };
  const Panel panel = panel_of(but_on_day_2(""));
  EXPECT_THAT(std::span(panel.forecasters[0].known_steps).first(7),
              ElementsAre(0, 0, 0, 1, 1, 1, 0));
  EXPECT_THAT(read_text(but_on_day_2(iso_day(9))).verdicts_withheld.value_or(""),
              AllOf(HasSubstr("--issued cutoff with --drop-late"), HasSubstr("--issued @none")));
  EXPECT_THAT(read_text(but_on_day_2("soon")).warnings, Contains(HasSubstr("cannot be compared")));
}

TEST(TimeOfIssue, OrdersUpdatesUnlessTheTimeDoes) {
  EXPECT_THAT(forecasts_of("id,ds,cutoff,p,y\na,2023-01-09,2023-01-05,.9,1\n"
                           "a,2023-01-09,2023-01-02,.6,1\n",
                           "--event id"),
              ElementsAre(0.6));
  EXPECT_THAT(forecasts_of("id,ds,opened,p,y\na,2023-01-09,2023-01-01,.9,1\n"
                           "a,2023-01-02,2023-01-01,.6,1\n",
                           "--event id"),
              ElementsAre(0.6));
}

TEST(Series, AreFoundByTheirNameOrByTheirValues) {
  for (const std::string name : {"unique_id", "item_id", "series", "Station", "location", "shop"}) {
    const std::string text = shop_days(name, shop_name);
    expect_read_as(text, "--series " + name);
    EXPECT_THAT(read_text(text).notes, Contains(HasSubstr(name + "\" as the series")));
    EXPECT_THAT(panel_of(text, "--series @none").frame.series, IsEmpty());
    EXPECT_THAT(read_text(text, "--by " + name).notes, Not(Contains(HasSubstr("the series"))));
  }
}

TEST(Series, AreAskedForIfTwoColumnsDifferAndBothWouldDo) {
  const auto with = [](const std::string& names, std::size_t turn) {
    return shop_days(names, [=](auto day, auto shop) {
      return fmt::format("s{},n{}", shop, (shop + turn * day) % 3);
    });
  };
  for (const char* names : {"shop,till", "station,location"}) {
    EXPECT_THAT(refusal(with(names, 1)),
                AllOf(HasSubstr("could be the series"), HasSubstr("--series")));
    EXPECT_THAT(panel_of(with(names, 0)).frame.series, Not(IsEmpty()));
  }
  expect_read_as(with("location,till", 1), "--series location");
  EXPECT_NO_THROW((void)read_text(with("shop,till", 1), "--constant .5", ReadFor::kComparison));
}

TEST(Series, AreNotTheSidesOfALeagueOrAMeasurement) {
  for (const std::string& text :
       {shop_days("home,away",
                  [](auto day, auto game) {
                    return fmt::format("t{},t{}", (day + game) % 6, (day + 5 - game) % 6);
                  }),
        shop_days("price", [](auto, auto shop) { return fmt::format("{}.5", shop); }),
        shop_days("id", [](auto day, auto shop) { return fmt::to_string(3 * day + shop); }),
        shop_days("step", [](auto, auto shop) { return fmt::to_string(shop); })}) {
    EXPECT_THAT(panel_of(text).frame.series, IsEmpty()) << text;
  }
}

TEST(Series, AreFoundBesideLeadsAndTimesOfIssue) {
  const std::string text = lines_of("ds,run,k,shop,p,y", 240, [](std::size_t i) {
    const std::size_t day = 5 + i / 12;
    return fmt::format("{},{},{},s{},0.{},{}", iso_day(day), iso_day(day - i % 4), i % 4, i / 4 % 3,
                       11 + i % 83, i / 4 * (i / 4) / 7 % 2);
  });
  expect_read_as(text, "--issued run --series shop");
  expect_read_as(text, "--issued run --series shop", "--event ds,run,shop");
  EXPECT_THAT(panel_of(text, "--where shop=s0").frame.series, IsEmpty());
  expect_read_as(shop_days("issued,shop",
                           [](auto day, auto shop) {
                             return fmt::format("{} 0{}:30,s{}", iso_day(day - 1), shop + 1, shop);
                           }),
                 "--issued issued --series shop");
}

TEST(Series, MayCompleteAUsualName) {
  const std::string text = lines_of("day,item_id,store,p,y", 120, [](std::size_t i) {
    return fmt::format("{},i{},s{},0.{},{}", i / 6, i % 2, i % 3, 11 + i % 83, i * i / 7 % 2);
  });
  expect_read_as(text, "--series item_id,store");
}

TEST(Series, AreFoundInALongFileHoweverItIsSorted) {
  constexpr std::size_t kRows = 150'000;
  for (const std::size_t shops : {3, 30'000}) {
    for (const bool by_shop : {true, false}) {
      const std::size_t days = kRows / shops;
      expect_read_as(lines_of("day,shop,size,p,y", kRows,
                              [&](std::size_t i) {
                                return fmt::format("{},s{},{},0.{},{}",
                                                   by_shop ? i % days : i / shops,
                                                   by_shop ? i / days : i % shops, i * i / 5 % 2,
                                                   11 + i % 83, i * i / 7 % 2);
                              }),
                     "--series shop");
    }
  }
}

TEST(Series, OutlastTheColumnsThatTheFirstRowsRuleOut) {
  const auto cells = [](auto day, auto shop) {
    return fmt::format("{},{},s{},{}", iso_day(day + 1), day % 2, shop, week_before(day, shop));
  };
  expect_read_as(shop_days("paid,odd,shop,run", cells, 10'000), "--series shop --issued run");
}

TEST(Series, TellApartTheForecastsOfALongTableOfQuantiles) {
  const TempFile file("in.csv",
                      "ds,location,q,value,y\n1,a,.1,1,2\n1,a,.9,3,2\n1,b,.1,5,6\n1,b,.9,7,6\n");
  RecordOptions options = options_of(file.path() + " --forecast value");
  options.quantile_level = "q";
  const Dataset dataset = read_dataset(options);
  EXPECT_THAT(dataset.panels.at(0).frame.series, ElementsAre(0, 1));
}

TEST(UnorderedRows, GetNoVerdictIfAColumnCouldOrderThem) {
  const std::string counts = "--successes k --trials n";
  for (const auto& [text, flags] : std::vector<std::pair<std::string, std::string>>{
           {"valid,p,y\n2023-01-02,.1,0\n2023-01-03,.2,1\n2023-01-01,.3,0\n", ""},
           {"year,p,y\n2002,.1,0\n2003,.2,1\n2001,.3,0\n", ""},
           {"valid,p,k,n\n2023-01-01,.2,1,9\n2023-01-02,.1,2,9\n", counts},
           {"year,p,k,n\n2001,.2,1,9\n2002,.1,2,9\n", counts}}) {
    EXPECT_THAT(read_text(text, flags).verdicts_withheld.value_or(""), HasSubstr("could deny"));
    EXPECT_FALSE(read_text(text, flags + " --unordered").verdicts_withheld);
  }
}

TEST(UnorderedRows, ThatWereSortedAreInDoubtUntilAFlagSettlesIt) {
  const std::string text = "p,y\n.1,0\n.2,1\n.3,0\n";
  EXPECT_TRUE(read_text(text).diagnostics.has(Severity::kDoubt));
  EXPECT_THAT(read_text(text, "--unordered").warnings, IsEmpty());
}

class FieldRecords : public WithRealRecords {};

TEST_F(FieldRecords, NeedNoFlagForTheirTimesOrSeries) {
  const auto read = [](const std::string& flags) {
    return read_dataset(options_of(std::string(kRealRecords) + "/field/" + flags));
  };
  for (const std::string name : {"vic_cv", "retail_cv"}) {
    const std::string plain = name + ".csv.gz --quantiles 0.5=Naive ";
    expect_alike(read(plain), read(plain + "--time ds --issued cutoff --series unique_id"));
  }
  const std::string plain = "flusight_2425.csv.gz --quantiles 0.5=q0.5 ";
  expect_alike(read(plain),
               read(plain + "--time target_end_date --issued reference_date --series location"));
}

}  // namespace
}  // namespace forecheck
