#include "forecheck/kinds/amounts/words.hpp"

#include <fmt/format.h>

#include <array>

namespace forecheck::report {
namespace {

std::string_view type_of(const Form& form) {
  constexpr std::array kTypes = {"quantiles", "ensemble",  "normal",
                                 "logistic",  "lognormal", "t",
                                 "gamma",     "poisson",   "negative_binomial"};
  if (form.is_point) return "point";
  return kTypes.at(static_cast<std::size_t>(form.type));
}

void describe_miss_tests(Keys& keys, const amount::MissTests& tests, const Form& form) {
  const auto ratio = [&](const ClassicalTest& test) {
    keys.add("statistic", test.statistic).add("p_value", test.p_value);
  };
  const auto light = [&](const amount::TrafficLight& one) {
    keys.about("The zone is `green`, `yellow`, `red` or `too_short`.")
        .add("series", when(!one.series.empty(), one.series))
        .add("rows", one.rows)
        .add("misses", one.misses)
        .add("zone", name_of(one.zone));
  };
  const Interval levels = keys.is_describing() ? Interval() : amount::watched_levels(form);
  keys.about(
          "Outcomes beyond those levels, and on them. Whether the p-values are too rough to go by.")
      .add("levels", std::vector{levels.lower, levels.upper})
      .add("misses", tests.misses)
      .add("ties", tests.ties)
      .add("rough", tests.rough);
  keys.about("Likelihood ratios: of the rate of misses, of their independence, and of both.");
  keys.object("kupiec", "RatioTest", [&] { ratio(tests.kupiec); });
  keys.object("independence", "RatioTest", tests.independence, ratio);
  keys.object("christoffersen", "RatioTest", tests.conditional_coverage, ratio);
  keys.about(
      "For a value at risk: Basel's zone on the last 250 days, of the worst series and of each; "
      "and on each 250.");
  const bool has_light = form.is_value_at_risk() && !tests.mixes_series;
  keys.object("traffic_light", "TrafficLight", when(has_light, tests.latest), light);
  for (const auto& [name, lights] :
       {std::pair("series_lights", &tests.series), std::pair("traffic_lights", &tests.years)})
    keys.list(name, "TrafficLight", has_light ? *lights : std::vector<amount::TrafficLight>(),
              light);
}

}  // namespace

void AmountWords::add_score_keys(Keys& keys, const ForecasterResult& forecaster,
                                 const Overview& overview) const {
  if (!keys.wants(&words_for(overview) == this)) return;
  const AmountScores& own = amount_scores(forecaster);
  const bool is_scored = forecaster.scores.has_value();
  keys.object("scores", "Scores", [&] {
    const auto by_level = [&](auto amount::Coverage::* figure) {
      std::vector<std::pair<std::string, double>> all;
      for (const amount::Coverage& one : own.ranks.coverage) {
        if (const std::optional<double> value = one.*figure)
          all.emplace_back(fmt::format("{:.6g}", one.nominal), *value);
      }
      return all;
    };
    keys.about("For amounts: by nominal level, such as `\"0.9\"`. The last two are for quantiles.")
        .known(is_scored, [&] {
          keys.add("coverage", by_level(&amount::Coverage::observed))
              .add("width", by_level(&amount::Coverage::width))
              .add("interval_score", by_level(&amount::Coverage::interval_score));
        });
  });
  keys.about("For amounts: how they are stated, and where the outcomes fell among their levels.");
  keys.object("form", "Form", when(is_scored, own.form), [&](const Form& form) {
    keys.add("type", type_of(form))
        .add("levels", when(form.is_quantiles(), form.levels))
        .add("members", when(form.is_ensemble(), form.width));
  });
  keys.object("histogram", "Histogram", when(is_scored, own.ranks),
              [&](const amount::Ranks& ranks) {
                keys.add("edges", ranks.edges).add("shares", ranks.shares);
              });
}

void AmountWords::add_finding_keys(Keys& keys, const ForecasterResult& forecaster,
                                   const Overview& overview, bool /*with_curves*/) const {
  if (!keys.wants(&words_for(overview) == this)) return;
  keys.about("For amounts: the classical tests of its misses.");
  keys.object("backtests", "MissTests",
              when(forecaster.findings && !amount_scores(forecaster).form.is_point,
                   amount_findings(forecaster).miss_tests),
              [&](const amount::MissTests& tests) {
                describe_miss_tests(keys, tests, amount_scores(forecaster).form);
              });
}

}  // namespace forecheck::report
