#include "forecheck/kinds/amounts/misses.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "forecheck/kinds/amounts/forecast.hpp"
#include "forecheck/stats/numerics/distributions.hpp"
#include "forecheck/stats/numerics/log_sums.hpp"
#include "forecheck/stats/rounds/step_weights.hpp"

namespace forecheck::amount {
namespace {

constexpr std::size_t kOddsStakes = 9;
using ByStake = std::array<double, kOddsStakes>;

bool is_outside(Interval ranks, Interval levels) {
  return (levels.lower > 0 && ranks.upper <= levels.lower + kLevelTie) ||
         (levels.upper < 1 && ranks.lower >= levels.upper - kLevelTie);
}

bool is_inside(Interval ranks, Interval levels) {
  return ranks.lower >= levels.lower - kLevelTie && ranks.upper <= levels.upper + kLevelTie;
}

bool is_hit(const Wager& wager, Interval ranks) {
  return (wager.fault == Fault::kTooWide ? is_inside : is_outside)(ranks, wager.levels);
}

/// Adds the rows that a wager bets on, and its hits.
void count_hits(const Wager& wager, std::span<const Interval> ranks,
                std::span<const RowIndex> last_known, std::size_t row, std::size_t end,
                EventCount& count) {
  for (; row < end; ++row) {
    if (wager.fault == Fault::kMissesCluster &&
        (last_known[row] == kNoRow || !is_outside(ranks[last_known[row]], wager.levels)))
      continue;
    count.rows += 1;
    count.observed += is_hit(wager, ranks[row]) ? 1 : 0;
  }
}

/// Even among the faults, and then among each one's wagers.
double prior_of(const Wager& wager, std::span<const Wager> wagers) {
  std::array<double, 5> by_fault{};
  for (const Wager& one : wagers) by_fault[static_cast<std::size_t>(one.fault)] += 1;
  const auto faults = static_cast<double>(by_fault.size() - std::ranges::count(by_fault, 0.0));
  return 1 / (faults * by_fault[static_cast<std::size_t>(wager.fault)]);
}

std::vector<Wager> wagers_for(const Record& scored) {
  const std::vector<double> levels = tested_levels(scored.amounts.forecasts.form());
  std::vector<Wager> wagers;
  const auto add = [&](Fault fault, Interval within) {
    const double inside = within.upper - within.lower;
    wagers.push_back({fault, within, fault == Fault::kTooWide ? inside : 1 - inside});
  };
  for (const double level : levels) {
    add(Fault::kTooHigh, {level, 1});
    add(Fault::kTooLow, {0, level});
  }
  for (const double level : lower_ends(levels)) {
    add(Fault::kTooNarrow, {level, 1 - level});
    add(Fault::kTooWide, {level, 1 - level});
  }
  if (scored.frame.timing.ordered && !scored.amounts.forecasts.form().is_point)
    add(Fault::kMissesCluster, watched_levels(scored.amounts.forecasts.form()));
  return wagers;
}

/// A stake pays 1 + gain (hit - p).
ByStake gains_at(double allowed) {
  ByStake gains{};
  for (int j = 0; double& gain : gains) {
    const double excess = std::expm1(std::ldexp(4.0, -j++));
    gain = excess / (1 + excess * allowed);
  }
  return gains;
}

/// Fills in the wager's counts, and returns the logarithm of its mean wealth.
double settle(Wager& wager, std::span<const Interval> ranks, const StepWeights& step_weights,
              std::span<const RowIndex> last_known) {
  const ByStake gains = gains_at(wager.allowed);
  ByStake wealth{};
  const auto pay = [&](double surprise, double power) {
    for (std::size_t j = 0; j < kOddsStakes; ++j)
      wealth[j] += power * std::log1p(gains[j] * surprise);
  };
  double weight_of_hits = 0;
  double weight_of_others = 0;
  for (std::size_t index = 0; index < step_weights.size(); ++index) {
    const Bundle bundle = step_weights[index];
    EventCount count;
    count_hits(wager, ranks, last_known, bundle.begin, bundle.end, count);
    const double rows = count.rows;
    const double hits = count.observed;
    wager.rows += rows;
    wager.hits += hits;
    if (step_weights.cautious() && bundle.rows() > 1) {
      pay((hits - wager.allowed * rows) / bundle.rows(), bundle.total_weight());
    } else {
      weight_of_hits += bundle.weight * hits;
      weight_of_others += bundle.weight * (rows - hits);
    }
  }
  pay(1 - wager.allowed, weight_of_hits);
  pay(-wager.allowed, weight_of_others);
  return log_mean_exp(wealth);
}

/// What settle() is expected to return, at least, if the odds are four times those allowed.
double reach_of(double allowed, const StepWeights& step_weights) {
  const double chance = 4 * allowed / (1 + 3 * allowed);
  ByStake wealth{};
  const std::size_t stride = 1 + step_weights.size() / 1024;
  for (std::size_t j = 0; const double gain : gains_at(allowed)) {
    for (std::size_t index = 0; index < step_weights.size(); index += stride) {
      wealth[j] +=
          static_cast<double>(stride) * step_weights[index].total_weight() *
          (chance * std::log1p(gain * (1 - allowed)) + (1 - chance) * std::log1p(-gain * allowed));
    }
    ++j;
  }
  return log_mean_exp(wealth);
}

/// Twice the log-likelihood of some misses at their own rate, less that at another.
double deviance(double misses, double rows, double rate) {
  const auto term = [](double seen, double expected) {
    return seen > 0 ? 2 * seen * std::log(seen / expected) : 0;
  };
  return std::max(0.0, term(misses, rows * rate) + term(rows - misses, rows * (1 - rate)));
}

constexpr std::size_t kBaselYear = 250;

TrafficLight light_of(std::span<const Outcome> missed, double allowed, std::string series) {
  TrafficLight light{.rows = missed.size(),
                     .misses = static_cast<std::size_t>(std::ranges::count(missed, 1)),
                     .series = std::move(series)};
  const auto chance_up_to = [&](std::size_t misses) {
    return binomial_cdf(static_cast<double>(misses), kBaselYear, allowed);
  };
  while (chance_up_to(light.most_green + 1) < 0.95) ++light.most_green;
  if (light.rows < kBaselYear) light.zone = Zone::kTooShort;
  if (light.misses > light.most_green)
    light.zone = chance_up_to(light.misses) < 0.9999 ? Zone::kYellow : Zone::kRed;
  return light;
}

void add_lights(const Record& scored, std::span<const Outcome> missed,
                std::span<const std::string> names, MissTests& tests) {
  const std::span<const RowIndex> series = scored.frame.series;
  std::vector<std::vector<Outcome>> each(series.empty() ? 1 : std::ranges::max(series) + 1);
  for (std::size_t row = 0; row < missed.size(); ++row)
    each[series.empty() ? 0 : series[row]].push_back(missed[row]);
  for (std::size_t i = 0; i < each.size(); ++i) {
    const std::span<const Outcome> own = each[i];
    if (own.empty()) continue;
    const std::string name = i < names.size() ? names[i] : "";
    tests.series.push_back(
        light_of(own.last(std::min(kBaselYear, own.size())), tests.allowed, name));
    for (std::size_t first = 0; first + kBaselYear <= own.size(); first += kBaselYear)
      tests.years.push_back(light_of(own.subspan(first, kBaselYear), tests.allowed, name));
    // A few repeated dates are no second desk.
    tests.mixes_series = tests.mixes_series || 2 * own.size() >= 3 * scored.steps();
  }
  if (tests.series.empty()) return;
  tests.latest = std::ranges::max(
      tests.series, {}, [](const TrafficLight& one) { return std::pair(one.zone, one.misses); });
}

/// The binomial chance of a likelihood ratio as large as that of these misses.
double exact_kupiec_p(double misses, double rows, double allowed) {
  const double seen = deviance(misses, rows, allowed) * (1 - 1e-12);
  const double expected = rows * allowed;
  auto low = static_cast<std::int64_t>(expected);
  while (low >= 0 && deviance(static_cast<double>(low), rows, allowed) < seen) --low;
  auto high = static_cast<std::int64_t>(expected) + 1;
  while (static_cast<double>(high) <= rows &&
         deviance(static_cast<double>(high), rows, allowed) < seen)
    ++high;
  const double below = low < 0 ? 0 : binomial_cdf(static_cast<double>(low), rows, allowed);
  // The upper tail as a lower one, which keeps its digits.
  const double rest = rows - static_cast<double>(high);
  return std::min(1.0, below + (rest < 0 ? 0 : binomial_cdf(rest, rows, 1 - allowed)));
}

std::vector<Outcome> misses_in(std::span<const Interval> ranks, Interval levels) {
  std::vector<Outcome> missed(ranks.size());
  std::ranges::transform(ranks, missed.begin(),
                         [&](Interval own) { return is_outside(own, levels) ? 1 : 0; });
  return missed;
}

}  // namespace

std::vector<Interval> outcome_ranks(const Record& scored) {
  constexpr std::size_t kRowsATask = 4096;
  std::vector<Interval> ranks(scored.rows());
  parallel_for((ranks.size() + kRowsATask - 1) / kRowsATask, [&](std::size_t task) {
    Forecast forecast(scored.amounts.forecasts);
    const std::size_t end = std::min(ranks.size(), (task + 1) * kRowsATask);
    for (std::size_t row = task * kRowsATask; row < end; ++row)
      ranks[row] = forecast.at(row).ranks(scored.amounts.outcomes[row]);
  });
  return ranks;
}

Interval watched_levels(const Form& form) {
  const std::vector<double> levels = tested_levels(form);
  if (const std::vector<double> ends = lower_ends(levels); !ends.empty()) {
    const double end = ends[nearest_level(ends, 0.05)];
    return {end, 1 - end};
  }
  return levels.front() <= 1 - levels.back() ? Interval{levels.front(), 1}
                                             : Interval{0, levels.back()};
}

MissEvidence miss_evidence(const Record& scored, std::span<const Interval> ranks) {
  if (scored.rows() == 0) return {};
  const StepWeights step_weights(scored);
  const std::vector<RowIndex> last_known = last_known_rows(scored);
  std::vector<Wager> wagers = wagers_for(scored);
  std::vector<double> terms(wagers.size());
  std::vector<double> reaches(wagers.size(), -std::numeric_limits<double>::infinity());
  parallel_for(wagers.size(), [&](std::size_t i) {
    Wager& wager = wagers[i];
    const double cost = step_weights.log_penalty() - std::log(prior_of(wager, wagers));
    terms[i] = settle(wager, ranks, step_weights, last_known) - cost;
    if (wager.fault != Fault::kMissesCluster)
      reaches[i] = reach_of(wager.allowed, step_weights) - cost;
  });
  MissEvidence evidence{log_sum_exp(terms), wagers[std::ranges::max_element(terms) - terms.begin()],
                        std::ranges::max(reaches)};
  constexpr double kCommon = 0.8;
  for (const Wager& wager : wagers) {
    if (wager.allowed <= kCommon + kLevelTie ||
        std::ranges::none_of(wagers, [&](const Wager& other) {
          return other.fault == wager.fault && other.allowed < wager.allowed;
        }))
      evidence.tested.push_back(wager);
  }
  return evidence;
}

std::vector<FaultClaim> miss_claims(const Record& scored, std::span<const Interval> ranks,
                                    std::span<const Wager> wagers, const Rounds& rounds) {
  const std::vector<RowIndex> last_known = last_known_rows(scored);
  std::vector<FaultClaim> claims;
  for (const Wager& wager : wagers) {
    claims.push_back({prior_of(wager, wagers), std::vector<RoundSum>(rounds.sums()),
                      wager.fault != Fault::kMissesCluster});
  }
  rounds.for_each_run([&](std::size_t sum, std::size_t begin, std::size_t end) {
    for (std::size_t i = 0; i < wagers.size(); ++i) {
      EventCount count;
      count_hits(wagers[i], ranks, last_known, begin, end, count);
      count.allowed.upper = count.rows * wagers[i].allowed;
      count.variance = count.allowed.upper * (1 - wagers[i].allowed);
      count.stake(1, claims[i].sums[sum]);
    }
  });
  return claims;
}

std::vector<WatchedEvent> watched_events(const Record& scored, std::span<const Interval> ranks) {
  std::vector<WatchedEvent> events;
  for (const Wager& wager : wagers_for(scored)) {
    if (wager.fault == Fault::kMissesCluster) continue;
    const double aim = wager.fault == Fault::kTooNarrow ? 0.1 : 0.5;
    const auto alike =
        std::ranges::find(events, wager.fault, [](const auto& one) { return one.wager.fault; });
    if (alike == events.end()) {
      events.push_back({wager, {}, {}});
    } else if (std::abs(wager.allowed - aim) < std::abs(alike->wager.allowed - aim)) {
      alike->wager = wager;
    }
  }
  for (WatchedEvent& event : events) {
    event.allowed.assign(ranks.size(), event.wager.allowed);
    event.hits.reserve(ranks.size());
    for (const Interval own : ranks) event.hits.push_back(is_hit(event.wager, own) ? 1 : 0);
  }
  return events;
}

std::optional<EventRatio> miss_ratio(const Record& scored, std::span<const Interval> ranks,
                                     const Rounds& rounds) {
  const Interval levels = watched_levels(scored.amounts.forecasts.form());
  return event_ratio(
      {std::vector(ranks.size(), 1 - (levels.upper - levels.lower)), misses_in(ranks, levels)},
      rounds);
}

MissTests miss_tests(const Record& scored, std::span<const Interval> ranks,
                     std::span<const std::string> series_names) {
  constexpr double kEnoughForChiSquared = 25;  // Misses expected.
  const Interval levels = watched_levels(scored.amounts.forecasts.form());
  MissTests tests;
  tests.allowed = 1 - (levels.upper - levels.lower);
  const std::vector<RowIndex> last_known = last_known_rows(scored);
  std::array<double, 2> followers{};
  std::array<double, 2> following_misses{};
  for (std::size_t row = 0; row < ranks.size(); ++row) {
    const bool missed = is_outside(ranks[row], levels);
    tests.misses += missed ? 1 : 0;
    tests.ties += missed || is_inside(ranks[row], levels) ? 0 : 1;
    if (last_known[row] == kNoRow || !scored.frame.timing.ordered) continue;
    const std::size_t last = is_outside(ranks[last_known[row]], levels) ? 1 : 0;
    followers[last] += 1;
    following_misses[last] += missed ? 1 : 0;
  }
  const auto rows = static_cast<double>(ranks.size());
  const auto test = [](double ratio, std::size_t degrees) {
    return ClassicalTest{ratio, chi_squared_tail(ratio, degrees)};
  };
  tests.kupiec = test(deviance(static_cast<double>(tests.misses), rows, tests.allowed), 1);
  const double expected = rows * tests.allowed;
  double of_rate = tests.kupiec.statistic;
  if (expected < kEnoughForChiSquared) {
    tests.kupiec.p_value = exact_kupiec_p(static_cast<double>(tests.misses), rows, tests.allowed);
    of_rate = std::pow(normal_quantile(std::max(tests.kupiec.p_value / 2, 1e-300)), 2);
  }
  if (const double pairs = followers[0] + followers[1]; pairs > 0) {
    const double rate = (following_misses[0] + following_misses[1]) / pairs;
    const double ratio = deviance(following_misses[0], followers[0], rate) +
                         deviance(following_misses[1], followers[1], rate);
    tests.independence = test(ratio, 1);
    tests.conditional_coverage = {ratio + tests.kupiec.statistic,
                                  chi_squared_tail(ratio + of_rate, 2)};
  }
  if (scored.amounts.forecasts.form().levels.size() == 1)
    add_lights(scored, misses_in(ranks, levels), series_names, tests);
  tests.rough = StepWeights(scored).cautious() ||
                static_cast<double>(tests.ties) > std::sqrt(expected * (1 - tests.allowed)) / 2;
  return tests;
}

}  // namespace forecheck::amount
