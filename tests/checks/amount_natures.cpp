#include "amount_natures.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "forecheck/kinds/amounts/forecast.hpp"
#include "support/simulated.hpp"

namespace forecheck {
namespace {

using amount::probit;
using Outcomes = std::vector<double>;
/// The next outcome's quantile, given those so far.
using Truth = std::function<double(const Outcomes& past, double level)>;

double level_draw(RandomStream& coins) { return std::clamp(coins.uniform(), 1e-12, 1 - 1e-12); }

std::vector<double> five_of(const std::function<double(double)>& quantile) {
  std::vector<double> quantiles;
  quantiles.reserve(amount::kCutLevels.size());
  for (const double level : amount::kCutLevels) quantiles.push_back(quantile(level));
  return quantiles;
}

AmountStory story(std::string_view name, const Truth& truth, const Truth& said = {},
                  double days_a_step = 1) {
  const auto tell = [=](RandomStream& coins, std::size_t rows) {
    AmountRecord record(five_quantiles());
    for (Outcomes past; past.size() < rows;) {
      const double y = truth(past, level_draw(coins));
      record.add(y, five_of([&](double level) { return (said ? said : truth)(past, level); }));
      record.frame().days.push_back(days_a_step * static_cast<double>(past.size()));
      past.push_back(y);
    }
    return record;
  };
  return {name, tell, !said};
}

double last_of(const Outcomes& past, std::size_t back = 1) {
  return past.size() < back ? 0 : past[past.size() - back];
}
double day_of(const Outcomes& past) { return static_cast<double>(past.size()); }
double season_of(double day) { return std::sin(2 * std::numbers::pi * day / 365.25); }

double law_quantile(Form::Type type, std::vector<double> parameters, double level) {
  const Form form{type, parameters.size()};
  return amount::Law(form, parameters).quantile(level);
}
double poisson(double mean, double level) {
  return law_quantile(Form::Type::kPoisson, {mean}, level);
}
double student3(double level) { return law_quantile(Form::Type::kStudent, {0, 1, 3}, level); }
double rain(double wet, double level) {
  return level < 1 - wet ? 0 : std::round(-50 * std::log((1 - level) / wet)) / 10;
}
/// Cells that hug the three likeliest counts of a Poisson variable with the mean 1.
double hugging(double level) {
  if (level < 0.3) return level < 0.1 ? -1e-9 : 0;
  return level < 0.6 ? 1 - 1e-9 : std::round(2 * level - 0.25);
}

double garch_sd(const Outcomes& past) {
  double variance = 1;
  for (const double y : std::span(past).last(std::min<std::size_t>(past.size(), 80)))
    variance = 0.05 + 0.1 * y * y + 0.85 * variance;
  return std::sqrt(variance);
}

/// Each series has a level and a spread of its own, and all share a shock unless independent.
AmountStory panel_story(std::string_view name, std::size_t count, bool independent) {
  return {name, [=](RandomStream& coins, std::size_t rows) {
            AmountRecord record(five_quantiles());
            record.frame().timing.independent = independent;
            std::vector<double> levels(count);
            for (double& level : levels) level = std::exp(2 * draw_normal(coins));
            for (std::size_t step = 0; step < std::max<std::size_t>(10, rows / count); ++step) {
              const double shock = draw_normal(coins);
              for (RowIndex series = 0; series < count; ++series) {
                const auto at = [&](double z) { return levels[series] * (5 + z) + series % 7; };
                const double z =
                    0.8 * (independent ? draw_normal(coins) : shock) + 0.6 * draw_normal(coins);
                record.add(at(z), five_of([&](double level) { return at(probit(level)); }));
                record.frame().series.push_back(series);
              }
              record.frame().step_ends.push_back(static_cast<RowIndex>((step + 1) * count));
            }
            return record;
          }};
}

AmountRecord walk_four_ahead(RandomStream& coins, std::size_t rows) {
  AmountRecord record(five_quantiles());
  record.frame().timing.lead = 4;
  for (Outcomes past; past.size() < rows;) {
    const double y = last_of(past) + draw_normal(coins);
    const double sd = std::sqrt(std::min(4.0, day_of(past) + 1));
    record.add(y, five_of([&](double level) { return last_of(past, 4) + sd * probit(level); }));
    past.push_back(y);
  }
  return record;
}

AmountRecord walk_on_uneven_dates(RandomStream& coins, std::size_t rows) {
  AmountRecord record(five_quantiles());
  for (double day = 0, y = 0; rows-- > 0;) {
    const double gap = std::pow(1 + static_cast<double>(coins.below(4)), 2);
    const auto at = [&, from = y](double z) { return from + 0.2 * gap + std::sqrt(gap) * z; };
    record.add(y = at(draw_normal(coins)),
               five_of([&](double level) { return at(probit(level)); }));
    record.frame().days.push_back(day += gap);
  }
  return record;
}

AmountRecord ensemble_of_rain(RandomStream& coins, std::size_t rows) {
  AmountRecord record({Form::Type::kEnsemble, 7});
  for (double last = 0; rows-- > 0;) {
    std::vector<double> draws(7);
    const auto draw = [&] { return rain(last > 0 ? 0.6 : 0.2, level_draw(coins)); };
    std::ranges::generate(draws, draw);
    if (coins.below(4) == 0) draws[2] = kNoForecast;
    record.add(last = draw(), draws);
  }
  return record;
}

AmountRecord law_of_counts(RandomStream& coins, std::size_t rows) {
  AmountRecord record({Form::Type::kPoisson, 1});
  for (double last = 0; rows-- > 0;) {
    const double mean = 0.3 + 0.7 * last;
    record.add(last = poisson(mean, level_draw(coins)), {mean});
  }
  return record;
}

AmountRecord garch_at_risk(RandomStream& coins, std::size_t rows) {
  AmountRecord record({Form::Type::kQuantiles, 1, {0.05}});
  for (Outcomes past; past.size() < rows;) {
    const double sd = garch_sd(past);
    record.add(past.emplace_back(sd * draw_normal(coins)), {sd * probit(0.05)});
  }
  return record;
}

std::vector<AmountStory> all_stories() {
  using P = const Outcomes&;
  const auto weekday = [](P y) { return y.size() % 7 >= 5 ? 3.0 : 0.0; };
  return {
      story("normal", [](P, double u) { return probit(u); }),
      story("lognormal", [](P, double u) { return std::exp(probit(u)); }),
      story("student", [](P, double u) { return student3(u); }),
      story("rain", [](P, double u) { return rain(0.4, u); }),
      story("poisson", [](P, double u) { return poisson(3, u); }),
      story("autoregression", [](P y, double u) { return 0.8 * last_of(y) + probit(u); }),
      story("walk", [](P y, double u) { return last_of(y) + probit(u); }),
      story("walk_in_logs",
            [](P y, double u) { return (y.empty() ? 1 : y.back()) * std::exp(0.1 * probit(u)); }),
      story("season",
            [](P y, double u) {
              return 5 * season_of(day_of(y)) + 0.6 * (last_of(y) - 5 * season_of(day_of(y) - 1)) +
                     probit(u);
            }),
      story("garch", [](P y, double u) { return garch_sd(y) * probit(u); }),
      story("cauchy_walk",
            [](P y, double u) { return last_of(y) + std::tan(std::numbers::pi * (u - 0.5)); }),
      story("skewed_shocks", [](P y, double u) { return 0.7 * last_of(y) - std::log(1 - u); }),
      story("trend", [](P y, double u) { return 1e6 + 0.3 * day_of(y) + probit(u); }),
      story("growth", [](P y, double u) { return poisson(2 * std::exp(day_of(y) / 80), u); }),
      story("jump", [](P y, double u) { return (y.size() > 50 ? 6 : 0) + probit(u); }),
      story("uneven_weekend",
            [](P y, double u) {
              const double level = std::array{0, 0, 0, 0, 0, 3, 5}.at(y.size() % 7);
              return level + (1 + level / 3) * probit(u);
            }),
      story("weekday",
            [=](P y, double u) { return weekday(y) + (1 + weekday(y) / 3) * probit(u); }),
      story(
          "hour",
          [](P y, double u) {
            const double sun =
                std::max(0.0, std::sin(2 * std::numbers::pi * day_of(y) / 24) - 0.01);
            return sun * (5 + std::max(-4.0, probit(u)));
          },
          {}, 1.0 / 24),
      story("monsoon", [](P y, double u) { return rain(0.45 + 0.4 * season_of(day_of(y)), u); }),
      story("seasonal_spread",
            [](P y, double u) { return std::exp(season_of(day_of(y))) * probit(u); }),
      story("wet_spells", [](P y, double u) { return rain(last_of(y) > 0 ? 0.8 : 0.15, u); }),
      story("third_lag", [](P y, double u) { return 0.8 * last_of(y, 3) + probit(u); }),
      story("sticky",
            [](P y, double u) {
              return last_of(y) + (u < 0.2 ? std::log(5 * u) : u > 0.8 ? -std::log(5 - 5 * u) : 0);
            }),
      story(
          "hugged_counts", [](P, double u) { return poisson(1, u); },
          [](P, double u) { return hugging(u); }),
      story(
          "hugged_totals", [](P y, double u) { return last_of(y) + poisson(1, u); },
          [](P y, double u) { return last_of(y) + hugging(u); }),
      story(
          "hugged_log_totals",
          [](P y, double u) {
            return std::log1p(std::round(std::expm1(last_of(y))) + 2 + poisson(1, u));
          },
          [](P y, double u) {
            return std::log1p(std::round(std::expm1(last_of(y))) + 2 + hugging(u));
          }),
      story("constant", [](P, double) { return 7.0; }),
      {"lead_of_four", walk_four_ahead},
      {"uneven_dates", walk_on_uneven_dates},
      {"ensemble_of_rain", ensemble_of_rain},
      {"law_of_counts", law_of_counts},
      {"garch_at_risk", garch_at_risk},
      panel_story("shared_shock", 5, false),
      panel_story("many_series", 40, true)};
}

}  // namespace

Form five_quantiles() {
  return {Form::Type::kQuantiles, 5, {amount::kCutLevels.begin(), amount::kCutLevels.end()}};
}

std::span<const AmountStory> ignorant_stories() {
  static const std::vector<AmountStory> stories = all_stories();
  return stories;
}

AmountRecord informed_record(RandomStream& coins, std::size_t rows, Form form, double width,
                             double bias) {
  AmountRecord record(form);
  for (double last = 0; rows-- > 0;) {
    const double centre = 0.8 * last + draw_normal(coins);
    std::vector<double> said = {centre + bias, width};
    if (!form.is_distribution()) said.resize(form.width);
    for (std::size_t j = 0; j < form.width && !form.is_distribution(); ++j)
      said[j] = centre + bias +
                width * (form.is_ensemble() ? draw_normal(coins) : probit(form.levels[j]));
    record.add(last = centre + draw_normal(coins), said);
    record.frame().days.push_back(static_cast<double>(record.frame().days.size()));
  }
  return record;
}

}  // namespace forecheck
