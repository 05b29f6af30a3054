#include "forecheck/stats/scores/delong.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "forecheck/stats/numerics/distributions.hpp"
#include "forecheck/stats/numerics/vector_sort.hpp"

namespace forecheck {
namespace {

/// A number for the non-events, and one for the events.
using ByOutcome = std::array<double, 2>;

/// A row's placement is the share of the other outcome's rows that it is rightly ordered against,
/// ties counting half. Each outcome's placements have the AUC as their mean.
ByOutcome placements_at(const ByOutcome& below, const ByOutcome& tied, const ByOutcome& all) {
  return {1 - (below[1] + tied[1] / 2) / all[1], (below[0] + tied[0] / 2) / all[0]};
}

/// From each outcome's sum of squares about the mean placement.
double delong_variance(const ByOutcome& squares, const ByOutcome& all) {
  const auto part = [&](std::size_t y) { return squares[y] / all[y] / std::max(all[y] - 1, 1.0); };
  return part(0) + part(1);
}

/// Fills in each row's placement, and returns the AUC.
double place_rows(std::span<const double> forecasts, std::span<const Outcome> outcomes,
                  const ByOutcome& all, std::vector<double>& placements) {
  std::vector<hwy::uint128_t> keys(outcomes.size());
  for (std::size_t row = 0; row < keys.size(); ++row) {
    keys[row] = {.lo = row << 1U | outcomes[row], .hi = tie_key(forecasts[row])};
  }
  vector_sort(std::span(keys));
  placements.resize(keys.size());
  ByOutcome below{};
  double concordant = 0;
  for (std::size_t begin = 0, end = 0; begin < keys.size(); begin = end) {
    ByOutcome tied{};
    for (; end < keys.size() && keys[end].hi == keys[begin].hi; ++end) ++tied[keys[end].lo & 1U];
    const ByOutcome places = placements_at(below, tied, all);
    for (std::size_t i = begin; i < end; ++i)
      placements[keys[i].lo >> 1U] = places[keys[i].lo & 1U];
    concordant += tied[1] * (below[0] + tied[0] / 2);
    below = {below[0] + tied[0], below[1] + tied[1]};
  }
  return concordant / (all[0] * all[1]);
}

Interval normal_interval(double value, double variance, double level, double least) {
  const double margin = -normal_quantile(std::max(level / 2, 1e-16)) * std::sqrt(variance);
  return {std::max(value - margin, least), std::min(value + margin, 1.0)};
}

}  // namespace

std::optional<Interval> AucEstimate::interval(double level) const {
  if (fewest < kFewestForDelong) return std::nullopt;
  // A perfect ranking has no variance. But it holds `fewest` independent pairs, all in order.
  const double perfect = std::pow(level / 2, 1 / static_cast<double>(fewest));
  if (value == 1) return Interval{perfect, 1};
  if (value == 0) return Interval{0, 1 - perfect};
  return normal_interval(value, variance, level, 0);
}

std::optional<AucEstimate> delong_auc(const RankedRows& ranked) {
  ByOutcome all{};
  double concordant = 0;
  ranked.for_each_tie([&](const Tie& tie) {
    const double misses = tie.rows - tie.events;
    concordant += tie.events * (all[0] + misses / 2);
    all = {all[0] + misses, all[1] + tie.events};
  });
  if (all[0] == 0 || all[1] == 0) return std::nullopt;

  const double auc = concordant / (all[0] * all[1]);
  ByOutcome below{};
  ByOutcome squares{};
  ranked.for_each_tie([&](const Tie& tie) {
    const ByOutcome tied = {tie.rows - tie.events, tie.events};
    const ByOutcome places = placements_at(below, tied, all);
    for (std::size_t y = 0; y < 2; ++y) {
      squares[y] += tied[y] * (places[y] - auc) * (places[y] - auc);
      below[y] += tied[y];
    }
  });
  return AucEstimate{auc, delong_variance(squares, all),
                     static_cast<std::size_t>(std::ranges::min(all))};
}

std::optional<Interval> AucDifference::interval(double level) const {
  if (fewest < kFewestForDelong) return std::nullopt;
  return normal_interval(value(), variance, level, -1);
}

std::optional<double> AucDifference::p_value() const {
  if (fewest < kFewestForDelong) return std::nullopt;
  return value() == 0 ? 1 : 2 * normal_tail(std::abs(value()) / std::sqrt(variance));
}

std::optional<AucDifference> delong_difference(std::span<const double> first,
                                               std::span<const double> second,
                                               std::span<const Outcome> outcomes) {
  const auto events = static_cast<double>(std::ranges::count(outcomes, 1));
  const ByOutcome all = {static_cast<double>(outcomes.size()) - events, events};
  if (all[0] == 0 || all[1] == 0) return std::nullopt;

  std::vector<double> of_first;
  std::vector<double> of_second;
  AucDifference difference{.first = place_rows(first, outcomes, all, of_first),
                           .second = place_rows(second, outcomes, all, of_second),
                           .fewest = static_cast<std::size_t>(std::ranges::min(all))};
  ByOutcome squares{};
  for (std::size_t row = 0; row < outcomes.size(); ++row) {
    const double deviation = of_first[row] - of_second[row] - difference.value();
    squares[outcomes[row]] += deviation * deviation;
  }
  difference.variance = delong_variance(squares, all);
  return difference;
}

}  // namespace forecheck
