#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>

#include "checks/records.hpp"
#include "forecheck/core/verdict.hpp"
#include "forecheck/forecasters/climatology.hpp"
#include "forecheck/forecasters/stand_in.hpp"
#include "forecheck/game/play.hpp"
#include "support/tolerance.hpp"

// Each forecaster here knows a pattern exactly, and nothing else. Each is paired with an expert on
// the same kind of record, who also sees a signal of its own.
namespace forecheck {
namespace {

constexpr std::size_t kPatternTrials = 200;

using World = std::function<OwnedRecord(RandomStream&, double signal)>;

/// The chance, once a signal of that deviation in log odds is seen.
double given(double chance, double signal, RandomStream& coins) {
  return on_logit_scale(chance, 1, signal * draw_normal(coins));
}

World days_of(std::size_t days, const std::function<double(double, Outcome)>& chance) {
  return [=](RandomStream& coins, double signal) {
    return daily(coins, days,
                 [&](double day, Outcome last) { return given(chance(day, last), signal, coins); });
  };
}

World cities(std::size_t count, std::size_t days,
             const std::function<double(double, double, Outcome)>& chance) {
  return [=](RandomStream& coins, double signal) {
    std::vector<OwnedRecord> series;
    series.reserve(count);
    for (std::size_t city = 0; city < count; ++city) {
      series.push_back(days_of(days, [&](double day, Outcome last) {
        return chance(static_cast<double>(city), day, last);
      })(coins, signal));
    }
    return side_by_side(series);
  };
}

/// weight(day, last class, class) is in proportion to the class's chance.
World classes_of(std::size_t classes, std::size_t days,
                 const std::function<double(double, std::size_t, std::size_t)>& weight) {
  return [=](RandomStream& coins, double signal) {
    OwnedRecord record{.kind = Kind::categories(classes)};
    std::vector<double> p(classes);
    for (std::size_t day = 0, last = 0; day < days; ++day) {
      const double date = record.frame.days.emplace_back(static_cast<double>(day));
      for (std::size_t k = 0; k < classes; ++k)
        p[k] = weight(date, last, k) * std::exp(signal * draw_normal(coins));
      const double total = std::accumulate(p.begin(), p.end(), 0.0);
      for (double& chance : p) record.forecasts.push_back(chance /= total);
      last = record.outcomes.emplace_back(coins.draw(p));
    }
    return record;
  };
}

World chain_of(std::vector<double> after, std::size_t days) {
  return [=, after = std::move(after)](RandomStream& coins, double signal) {
    std::size_t context = 0;
    OwnedRecord record = daily(coins, days, [&](double, Outcome last) {
      context = (2 * context + last) % after.size();
      return given(after[context], signal, coins);
    });
    // One date is repeated.
    record.frame.days.pop_back();
    for (RowIndex end = 1; end <= days; ++end) {
      if (end != days / 2) record.frame.step_ends.push_back(end);
    }
    return record;
  };
}

/// The truth is truth(baseline, day, last outcome).
World beside_baseline(const std::function<double(double, double, Outcome)>& truth) {
  return [=](RandomStream& coins, double signal) {
    std::vector<double> baseline;
    OwnedRecord record = daily(coins, 1000, [&](double day, Outcome last) {
      return given(truth(baseline.emplace_back(chance_of(draw_normal(coins))), day, last), signal,
                   coins);
    });
    record.baseline = baseline;
    return record;
  };
}

OwnedRecord monsoon(RandomStream& coins, double signal, std::size_t days) {
  return days_of(days, [](double day, Outcome) { return yearly(day) > 0.5 ? 0.8 : 0.05; })(coins,
                                                                                           signal);
}

World moving_climatology(std::size_t days) {
  return [=](RandomStream& coins, double signal) {
    OwnedRecord record = monsoon(coins, signal, days);
    Climatology climatology(record.frame.days);
    if (signal == 0) record.forecasts = stand_in(climatology, record.view(), {});
    return record;
  };
}

OwnedRecord contests(RandomStream& coins, double signal) {
  std::size_t runners = 0;
  std::vector<RowIndex> listed;
  OwnedRecord record = classes_of(8, 300, [&](double, std::size_t, std::size_t k) {
    if (k == 0) runners = listed.emplace_back(2 + coins.below(7));
    return k < runners ? 1 : 0;
  })(coins, signal);
  record.frame.runners = listed;
  return record;
}

World at_lead(const World& nature, std::size_t lead) {
  return [=](RandomStream& coins, double signal) {
    OwnedRecord record = nature(coins, signal);
    record.frame.timing.lead = lead;
    return record;
  };
}

World as_independent(const World& nature) {
  return [=](RandomStream& coins, double signal) {
    OwnedRecord record = nature(coins, signal);
    record.frame.timing.independent = true;
    return record;
  };
}

OwnedRecord hourly(RandomStream& coins, double signal) {
  OwnedRecord record = days_of(std::size_t{24} * 30, [](double hour, Outcome) {
    return 0.35 + 0.3 * yearly(hour * 365.25 / 24);
  })(coins, signal);
  for (double& day : record.frame.days) day /= 24;
  return record;
}

struct Pattern {
  const char* name;
  std::optional<Covariate> leans_on;
  World nature;
};

double seasonal(double day, Outcome /*last*/) { return 0.4 + 0.3 * yearly(day); }
double weekly(double day, Outcome /*last*/) { return std::fmod(day, 7) < 2 ? 0.7 : 0.25; }

std::vector<Pattern> patterns() {
  using enum Covariate;
  return {
      {"CalendarClimatology", kSeason, days_of(365, seasonal)},
      {"SeasonAtALead", kSeason, at_lead(days_of(1460, seasonal), 3)},
      {"RareSeason", kSeason,
       days_of(2000, [](double day, Outcome) { return chance_of(-4 + 1.5 * yearly(day)); })},
      {"Weekday", kWeekday, days_of(365, weekly)},
      {"FaintWeekday", kWeekday,
       days_of(120, [](double day, Outcome) { return std::fmod(day, 7) < 3 ? 0.6 : 0.22; })},
      {"Hour", kHour, hourly},
      {"Jump", {}, days_of(365, [](double day, Outcome) { return day < 150 ? 0.15 : 0.65; })},
      {"Trend", kTrend, days_of(250, [](double day, Outcome) { return chance_of(day / 40 - 3); })},
      {"SeasonAndWeekday",
       {},
       days_of(730,
               [](double day, Outcome last) {
                 return on_logit_scale(seasonal(day, last), 1, 2 * weekly(day, last) + last - 1);
               })},
      {"MovingMonsoonClimatology", {}, moving_climatology(1461)},
      {"LongMonsoonClimatology", {}, moving_climatology(4383)},
      {"TwoCitiesPersistence",
       {},
       cities(2, 365, [](double, double, Outcome last) { return 0.15 + 0.6 * last; })},
      {"CitiesRates", kSeries,
       cities(6, 200, [](double city, double, Outcome) { return 0.1 + 0.15 * city; })},
      {"CitiesOwnPersistence",
       {},
       cities(2, 365, [](double city, double, Outcome last) { return city == last ? 0.7 : 0.3; })},
      {"CitiesOwnSeasons",
       {},
       as_independent(cities(
           4, 365,
           [](double city, double day, Outcome) { return 0.4 + 0.3 * yearly(day, city / 4); }))},
      {"TransitionMatrix", kPersistence,
       classes_of(5, 500,
                  [](double, std::size_t last, std::size_t k) {
                    return k == (2 * last + 1) % 5 ? 4 : 1;
                  })},
      {"TransitionMatrixOnFewRows", kPersistence,
       classes_of(10, 400,
                  [](double, std::size_t last, std::size_t k) {
                    return k == (3 * last + 1) % 10 ? 9 : 1;
                  })},
      {"SeasonOfFourClasses", kSeason,
       classes_of(4, 400,
                  [](double day, std::size_t, std::size_t k) {
                    return std::exp(yearly(day, static_cast<double>(k) / 4));
                  })},
      {"OrderTwoWithARepeatedDate", kPersistence, chain_of({0.2, 0.7, 0.8, 0.3}, 1500)},
      {"OrderThree", kPersistence, chain_of({0.1, 0.7, 0.4, 0.2, 0.8, 0.3, 0.6, 0.9}, 600)},
      {"BaselineMadeExtreme", kBaseline,
       beside_baseline([](double b, double, Outcome) { return on_logit_scale(b, 2, 0); })},
      {"BaselineBent", kBaseline,
       beside_baseline([](double b, double, Outcome) { return b < 0.5 ? 0.2 : 1.5 * b - 0.55; })},
      {"BaselineAndYesterday", kBaseline, beside_baseline([](double b, double, Outcome last) {
         return on_logit_scale(b, 1, 1.5 * last - 0.75);
       })},
      {"BaselineAndSeason", {}, beside_baseline([](double b, double day, Outcome) {
         return on_logit_scale(b, 1, yearly(day));
       })},
      {"EqualChances", kEqualChances, contests}};
}

Maker with_signal(const Pattern& pattern, double signal) {
  return [=](RandomStream& coins) { return pattern.nature(coins, signal); };
}

TEST(KnownPatterns, AreNoKnowledge) {
  constexpr std::size_t kEach = 60;
  double pooled = 0;
  for (const Pattern& pattern : patterns()) {
    const double rate = share_of(with_signal(pattern, 0), kEach, is_shown);
    EXPECT_LE(rate, kDefaultLevel + rate_tolerance(kDefaultLevel, kEach)) << pattern.name;
    pooled += rate / static_cast<double>(patterns().size());
  }
  EXPECT_LE(pooled, kDefaultLevel);
}

TEST(KnownPatterns, HideNoExpert) {
  constexpr std::size_t kEach = 10;
  double pooled = 0;
  for (const Pattern& pattern : patterns()) {
    const double power = share_of(with_signal(pattern, 1.5), kEach, is_shown);
    EXPECT_GT(power, 0) << pattern.name;
    pooled += power / static_cast<double>(patterns().size());
  }
  EXPECT_GE(pooled, 0.95 - rate_tolerance(0.95, kEach * patterns().size()));
}

TEST(KnownPatterns, AreNamed) {
  for (const Pattern& pattern : patterns()) {
    RandomStream coins(kSeed, Purpose::kSource);
    const OwnedRecord record = pattern.nature(coins, 0);
    if (!pattern.leans_on) continue;
    EXPECT_EQ(name_of(figures_of(record).against_copy().leans_on), name_of(*pattern.leans_on))
        << pattern.name;
  }
}

void expect_power(const Maker& make, double least,
                  const std::function<bool(Figures&)>& holds = is_shown) {
  const double power = share_of(make, kPatternTrials, holds);
  testing::Test::RecordProperty("power", std::to_string(power));
  EXPECT_GE(power, least - rate_tolerance(least, kPatternTrials));
}

void expect_level(const Maker& make, const std::function<bool(Figures&)>& holds = is_shown) {
  const double rate = share_of(make, kPatternTrials, holds);
  testing::Test::RecordProperty("rate", std::to_string(rate));
  EXPECT_LE(rate, kDefaultLevel + rate_tolerance(kDefaultLevel, kPatternTrials));
}

/// The market sees one signal. The forecaster sees `share` of it, and a signal of its own.
Maker against_a_market(double share, double own_signal, double noise = 0) {
  return [=](RandomStream& coins) {
    OwnedRecord record;
    for (int row = 0; row < 1000; ++row) {
      const double market = draw_normal(coins);
      const double own = own_signal * draw_normal(coins);
      record.baseline.push_back(chance_of(market));
      record.forecasts.push_back(chance_of(share * market + own + noise * draw_normal(coins)));
      record.outcomes.push_back(draw_event(coins, chance_of(market + own)));
    }
    return record;
  };
}

TEST(Recalibration, CreditsWhatAWorseForecasterAddsToTheMarket) {
  expect_power(against_a_market(0, 0.5), 0.9);
  expect_level(against_a_market(1, 0, 0.5));
}

TEST(Recalibration, DoesNotLendTheMarketsKnowledgeToNoise) {
  expect_level(against_a_market(0, 0, 1), [](Figures& figures) {
    return is_shown(figures) || figures.knowledge_log_e(Rung::kBaseRate) >= kLogNeeded;
  });
}

/// At a separation of 1.14 the AUC is 0.79.
Maker trained_on_balanced_classes(double separation, double sign = 1, double rate = 0.01,
                                  int rows = 5000) {
  return [=](RandomStream& coins) {
    OwnedRecord record;
    for (int row = 0; row < rows; ++row) {
      const Outcome outcome = record.outcomes.emplace_back(draw_event(coins, rate));
      record.forecasts.push_back(
          chance_of(sign * 1.14 * (draw_normal(coins) + separation * (outcome - 0.5))));
    }
    return record;
  };
}

TEST(Recalibration, CreditsAModelThatWasTrainedOnBalancedClasses) {
  expect_power(trained_on_balanced_classes(1.14), 0.95, [](Figures& figures) {
    return is_shown(figures) && figures.against_base_rate().credit == Credit::kRecalibrated;
  });
  expect_level(trained_on_balanced_classes(0));
}

TEST(Recalibration, TellsAForecasterThatIsBackwards) {
  expect_power(trained_on_balanced_classes(1.14, -1, 0.4, 600), 0.95, [](Figures& figures) {
    return is_shown(figures) && figures.against_base_rate().credit == Credit::kBackwards;
  });
}

TEST(Chains, DoNotHideAClassifierOfThirtyClassesOnEitherSideOfTheirThreshold) {
  constexpr std::size_t kFew = 20;
  for (const std::size_t rows : {400, 1000, 8600, 8800}) {
    const Maker make = [rows](RandomStream& coins) {
      OwnedRecord record =
          classes_of(30, rows, [](double, std::size_t, std::size_t) { return 1; })(coins, 1);
      record.frame.days.clear();
      return record;
    };
    EXPECT_GE(share_of(make, kFew, is_shown), 0.98 - rate_tolerance(0.98, kFew)) << rows;
  }
}

TEST(Series, RatesThatTheOutcomesBarelyShowAreNoKnowledge) {
  const auto rare = [](double signal) {
    return [=](RandomStream& coins) {
      std::vector<double> rates(100);
      for (double& rate : rates) rate = chance_of(-4 + 1.2 * draw_normal(coins));
      return as_independent(cities(100, 30, [&](double city, double, Outcome) {
        return rates[static_cast<std::size_t>(city)];
      }))(coins, signal);
    };
  };
  expect_level(rare(0));
  expect_power(rare(2), 0.8);
}

TEST(Series, AnExpertOnManyShortOnesIsShownIfTheyAreIndependent) {
  const World alike = as_independent(cities(200, 10, [](double, double, Outcome) { return 0.3; }));
  expect_power([&](RandomStream& coins) { return alike(coins, 0.6); }, 0.8);
  expect_level([&](RandomStream& coins) { return alike(coins, 0); });
}

}  // namespace
}  // namespace forecheck
