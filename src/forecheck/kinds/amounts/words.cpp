#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "forecheck/core/names.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/document/numbers.hpp"
#include "forecheck/kinds/amounts/words.hpp"

namespace forecheck::report {
namespace {

std::string share_words(double part, double whole) {
  return fmt::format("{:.{}f}%", 100 * part / whole, whole >= 1000 ? 1 : 0);
}

/// For example: "outside its 90% interval", or "below its 2.5% quantile".
std::string miss_words(Interval levels) {
  if (levels.upper == 1) return "below its " + level_words(levels.lower) + " quantile";
  if (levels.lower == 0) return "above its " + level_words(levels.upper) + " quantile";
  return "outside its " + level_words(levels.upper - levels.lower) + " interval";
}

std::string wager_words(const amount::Wager& wager) {
  using enum amount::Fault;
  const std::string seen = share_words(wager.hits, wager.rows);
  const std::string allowed = level_words(wager.allowed);
  if (wager.fault == kMissesCluster) {
    return fmt::format(
        "that misses cluster: after one outcome {}, the next was too in {} of cases, not {}. If "
        "the forecasts overlap in time, pass ⟦--lead H⟧",
        miss_words(wager.levels), seen, allowed);
  }
  if (wager.fault == kTooWide) {
    return fmt::format("that it is too wide: {} of outcomes fell strictly inside its {} interval",
                       seen, allowed);
  }
  constexpr std::array kFaults = {"runs too high", "runs too low", "is too narrow"};
  return fmt::format("that it {}: {} of outcomes fell {}, where {} should",
                     kFaults.at(static_cast<std::size_t>(wager.fault)), seen,
                     miss_words(wager.levels), allowed);
}

std::string traffic_light_sentence(const amount::MissTests& tests) {
  if (tests.mixes_series)
    return "Basel's traffic light needs one row a day: name each row's desk with ⟦--series COL⟧.";
  const amount::TrafficLight& worst = tests.latest;
  const std::string misses =
      fmt::format("{} miss{} in {} {}", worst.misses, worst.misses == 1 ? "" : "es",
                  worst.rows < 250 ? "only" : "the last", count_of(worst.rows, "day"));
  const std::string colour(worst.zone == amount::Zone::kTooShort ? "not green"
                                                                 : name_of(worst.zone));
  if (tests.series.size() > 1) {
    return fmt::format(
        "Basel's traffic light is {} for {} of the {} series. The worst is {}, with {}.", colour,
        with_commas(std::ranges::count(tests.series, worst.zone, &amount::TrafficLight::zone)),
        with_commas(tests.series.size()), name_in_quotes(worst.series), misses);
  }
  std::string sentence = fmt::format("Basel's traffic light is {}, with {}.", colour, misses);
  if (tests.years.size() < 2) return sentence;
  const auto count = [&](amount::Zone zone) {
    return with_commas(std::ranges::count(tests.years, zone, &amount::TrafficLight::zone));
  };
  return fmt::format("{} Of {} such spans, it was yellow in {} and red in {}.", sentence,
                     with_commas(tests.years.size()), count(amount::Zone::kYellow),
                     count(amount::Zone::kRed));
}

std::string_view main_score(const ForecasterResult& forecaster) {
  return forecaster.score("wis") ? "wis" : forecaster.score("crps") ? "crps" : "mae";
}

/// What a wager is on.
std::string hit_words(const amount::Wager& wager) {
  if (wager.fault != amount::Fault::kTooWide) return miss_words(wager.levels);
  return "strictly inside its " + level_words(wager.allowed) + " interval";
}

/// How often the outcome was inside the interval nearest 90%. For example: "87% of 90%".
std::string coverage_cell(const ForecasterResult* forecaster) {
  const std::vector<amount::Coverage>& all = amount_scores(*forecaster).ranks.coverage;
  if (all.empty()) return "-";
  const amount::Coverage near = std::ranges::min(
      all, {}, [](const amount::Coverage& one) { return std::abs(one.nominal - 0.9 - kLevelTie); });
  return fmt::format("{:.0f}% of {}", 100 * near.observed, level_words(near.nominal));
}

bool is_backtest(const ScoreResult& result) {
  return std::ranges::any_of(result.forecasters, [](const ForecasterResult& one) {
    return amount_scores(one).form.is_point || !amount_scores(one).series.by_lead.empty();
  });
}

const amount::Wager& watched_wager(const Findings& findings, std::size_t event) {
  return details_in<AmountFindings>(&findings).watched[event];
}

}  // namespace

std::string level_words(double share) {
  return fmt::format("{:.3g}%", std::min(100 * share, 99.9));
}

int AmountWords::score_places(const ScoreResult& result, int /*least*/) const {
  std::optional<double> lowest;
  for (const ForecasterResult& forecaster : result.forecasters) {
    const double loss = forecaster.score(main_score(forecaster)).value_or(0);
    if (loss > 0 && std::isfinite(loss)) lowest = std::min(lowest.value_or(loss), loss);
  }
  return places_for(lowest.value_or(1) / 10, 0);
}

std::string AmountWords::scores_key(const ScoreResult& result) const {
  const auto anyone_has = [&](std::string_view name) {
    return std::ranges::any_of(result.forecasters, [&](const ForecasterResult& one) {
      return one.score(name).has_value();
    });
  };
  std::string key = "Lower scores are better, and higher skill.";
  if (anyone_has("wis")) key += " WIS is twice the mean pinball loss";
  if (anyone_has("dispersion"))
    key +=
        ", and is spread + over + under: the costs of wide intervals, and of forecasting too high "
        "and too low";
  if (anyone_has("wis")) key += ".";
  if (anyone_has("wis") && anyone_has("crps"))
    key += " It cannot be set against a CRPS; `forecheck compare` puts all on one score.";
  if (anyone_has("crps_fair")) key += " The fair CRPS is what endless members would score.";
  const bool has_spread = anyone_has("wis") || anyone_has("crps");
  if (anyone_has("mae") && has_spread) key += " MAE is the median's error.";
  if (is_backtest(result)) key += " Bias is forecast less outcome.";
  if (anyone_has("mase")) key += " A MASE of 1 is the error of repeating the last season.";
  if (anyone_has("skill")) key += " Skill is the share of climatology's score that is saved.";
  if (has_spread) key += " Coverage, as in 87% of 90%, is how often an interval held the outcome.";
  return key;
}

Sentences AmountWords::figure_sentences(const ForecasterResult& forecaster,
                                        const ScoreResult& result) const {
  const amount::MissTests& tests = amount_findings(forecaster).miss_tests;
  const Form& form = amount_scores(forecaster).form;
  const std::string loss =
      split_sentence(main_score(forecaster), result, forecaster, score_places(result, 0));
  if (form.is_point) return {loss};
  const auto rows = static_cast<double>(forecaster.rows);
  std::vector<std::string> sentences = {fmt::format(
      "{} of {} ({}) fell {}; {:.{}f} were expected.", with_commas(tests.misses),
      count_of(forecaster.rows, "outcome"), share_words(static_cast<double>(tests.misses), rows),
      miss_words(amount::watched_levels(form)), rows * tests.allowed,
      rows * tests.allowed < 100 ? 1 : 0)};
  if (tests.ties > 0 && static_cast<double>(tests.misses) < rows * tests.allowed)
    sentences.back() +=
        fmt::format(" Fewer is no fault, since {} tied with {}.", with_commas(tests.ties),
                    form.levels.size() == 1 ? "it" : "an end");
  if (form.is_value_at_risk()) sentences.push_back(traffic_light_sentence(tests));
  sentences.push_back(loss);
  return sentences;
}

std::string AmountWords::decoys_sentence(const Findings& findings) const {
  if (details_in<AmountFindings>(&findings).is_of_points) return "";
  std::string sentence =
      "Covering outcomes at the right rate takes no knowledge. The tracker widens after each miss, "
      "and the coin says \"anything\" or \"nothing\" at random.";
  if (findings.decoy_figures.size() < 2) return sentence;
  const auto rate = [&](std::size_t from_last) {
    return 100 * findings.decoy_figures[findings.decoy_figures.size() - from_last];
  };
  return fmt::format(
      "{} Aiming to miss {} of these outcomes, they missed {:.1f}% and {:.1f}%.", sentence,
      level_words(details_in<AmountFindings>(&findings).miss_tests.allowed), rate(2), rate(1));
}

std::string AmountWords::outcome_words(const Overview& overview) const {
  return "the amount is " + in_quotes(overview.outcome_name);
}

std::string AmountWords::counted(std::size_t count, std::size_t event, const Findings& findings,
                                 const Overview& /*overview*/) const {
  return count_of(count, "outcome") + " " + hit_words(watched_wager(findings, event));
}

std::optional<std::string> AmountWords::scanned_event(std::size_t event, const Findings& findings,
                                                      const Overview& /*overview*/) const {
  return hit_words(watched_wager(findings, event));
}

std::string AmountWords::calibration_sentence(const std::string& verdict,
                                              const ForecasterResult& forecaster,
                                              const Overview& /*overview*/) const {
  if (!forecaster.findings->seems_off()) return verdict + ".";
  if (amount_scores(forecaster).form.is_point) {
    const amount::Wager& wager = amount_findings(forecaster).largest_wager;
    const double bias = forecaster.score("bias").value_or(0);
    return fmt::format("{}. It is biased: too {} by {:.4g} on average, and in {} of its rows.",
                       verdict, bias > 0 ? "high" : "low", std::abs(bias),
                       share_words(wager.hits, wager.rows));
  }
  return fmt::format("{}. The largest fault is {}.", verdict,
                     wager_words(amount_findings(forecaster).largest_wager));
}

Sentences AmountWords::score_caveats(const ForecasterResult& forecaster) const {
  if (!std::isinf(forecaster.score("log").value_or(0))) return {};
  return {
      "Its log score is infinite: an outcome was impossible, such as one below the floor or a "
      "count that is not whole."};
}

void AmountWords::add_columns(const ScoreResult& result, const Forecasters& shown,
                              Table& table) const {
  if (is_backtest(result)) {
    const int places = score_places(result, 0);
    table.add_figures("RMSE", shown,
                      [&](const auto* f) { return decimals(f->score("rmse"), places); });
    table.add_figures("bias", shown,
                      [&](const auto* f) { return decimals(f->score("bias"), places); });
  }
  const auto has_intervals = [](const auto& one) {
    return !amount_scores(one).ranks.coverage.empty();
  };
  if (std::ranges::any_of(result.forecasters, has_intervals))
    table.add_figures("coverage", shown, coverage_cell);
}

std::string AmountWords::copied_axis(const CopyEvidence& copy, const Overview& /*overview*/) const {
  return copy.is_spread ? "Spread of the forecast" : "Centre of the forecast";
}

}  // namespace forecheck::report

const forecheck::KindWords& forecheck::AmountKind::words() const {
  static const report::AmountWords words;
  return words;
}
