#include "forecheck/kinds/amounts/scores.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "forecheck/core/parallel.hpp"
#include "forecheck/kinds/amounts/kernels.hpp"
#include "forecheck/kinds/amounts/loss.hpp"
#include "forecheck/stats/scores/scored_rows.hpp"

namespace forecheck::amount {
namespace {

constexpr std::size_t kRowsABlock = 64;

void add_each(std::vector<double>& sums, const std::vector<double>& more) {
  std::ranges::transform(sums, more, sums.begin(), std::plus());
}

void vouch(const Record& scored, bool is_sound) {
  if (!is_sound && scored.amounts.forecasts.all->is_unchecked) throw NeedsChecking();
}

std::vector<double> edges_of(const Form& form) {
  std::vector<double> edges = {0};
  if (form.is_quantiles()) edges.insert(edges.end(), form.levels.begin(), form.levels.end());
  // Fortieths have the ends of the usual intervals among them.
  const std::size_t bins = form.is_ensemble() ? form.width + 1 : 40;
  for (std::size_t i = 1; i < bins && !form.is_quantiles(); ++i)
    edges.push_back(static_cast<double>(i) / static_cast<double>(bins));
  edges.push_back(1);
  return edges;
}

/// The weight of the rows whose ranks begin in each bin, end in it, and lie in it.
struct RankTally {
  RankTally() = default;
  explicit RankTally(std::span<const double> of_edges)
      : edges(of_edges), begun(edges.size() - 1), ended(begun), shares(begun), within(begun) {}

  void add(Standing bins, Interval ranks, double weight) {
    if (bins.below == bins.at_most) {
      within[bins.below] += weight;
      return;
    }
    begun[bins.below] += weight;
    ended[bins.at_most] += weight;
    const double density = weight / (ranks.upper - ranks.lower);
    for (std::size_t bin = bins.below; bin <= bins.at_most; ++bin) {
      shares[bin] +=
          density * (std::min(ranks.upper, edges[bin + 1]) - std::max(ranks.lower, edges[bin]));
    }
  }
  void add(Standing bins, double weight) {
    if (bins.below == bins.at_most) [[likely]] {
      within[bins.below] += weight;
    } else {
      add(bins, {edges[bins.below], edges[bins.at_most + 1]}, weight);
    }
  }
  void add(Interval ranks, double weight) {
    const auto bin_of = [inner = edges.subspan(1, edges.size() - 2)](double level) {
      return static_cast<std::uint32_t>(std::ranges::lower_bound(inner, level) - inner.begin());
    };
    const std::uint32_t last = bin_of(ranks.upper - kLevelTie);
    add({std::min(last, bin_of(ranks.lower + kLevelTie)), last}, ranks, weight);
  }

  /// Call it after the last add().
  void settle() {
    for (auto* sums : {&begun, &ended, &shares}) add_each(*sums, within);
  }

  /// The weight outside the closed interval from this level to its mirror image.
  [[nodiscard]] double outside(double level) const {
    double weight = 0;
    for (std::size_t bin = 0; bin < begun.size(); ++bin) {
      if (edges[bin + 1] <= level + kLevelTie) weight += ended[bin];
      if (edges[bin] >= 1 - level - kLevelTie) weight += begun[bin];
    }
    return weight;
  }

  std::span<const double> edges;
  std::vector<double> begun;
  std::vector<double> ended;
  std::vector<double> shares;
  std::vector<double> within;  ///< Rows in one bin alone, which are most.
};

/// Weighted sums of the median's errors.
struct Errors {
  double absolute = 0;
  double squared = 0;
  double signed_sum = 0;

  void add(double error, double weight) {
    merge({weight * std::abs(error), weight * error * error, weight * error});
  }
  void merge(const Errors& other) {
    absolute += other.absolute;
    squared += other.squared;
    signed_sum += other.signed_sum;
  }
};

struct LossSums {
  RankTally tally;
  LevelSums levels = {};
  double weight = 0;
  double crps = 0;
  double fair = 0;
  double log = 0;
  Errors errors = {};

  void merge(const LossSums& other) {
    add_each(tally.begun, other.tally.begun);
    add_each(tally.ended, other.tally.ended);
    add_each(tally.shares, other.tally.shares);
    add_each(levels.too_high, other.levels.too_high);
    add_each(levels.too_low, other.levels.too_low);
    weight += other.weight;
    crps += other.crps;
    fair += other.fair;
    log += other.log;
    errors.merge(other.errors);
  }
};

/// A point is below its outcome, above it or on it, so it needs no kernel.
void add_points(const Record& scored, std::size_t row, std::size_t end, LossSums& sums) {
  double above = 0;
  double below = 0;
  double all = 0;
  double too_high = 0;
  double too_low = 0;
  double squares = 0;
  for (; row < end; ++row) {
    const double weight = weight_of_row(scored, row);
    const double error = scored.amounts.forecasts.at(row)[0] - scored.amounts.outcomes[row];
    all += weight;
    // A branch on the sign would be mispredicted half the time.
    const double sign = error == 0 ? 0 : std::copysign(weight, error);
    above += (std::abs(sign) + sign) / 2;
    below += (std::abs(sign) - sign) / 2;
    too_high += weight * (std::abs(error) + error) / 2;
    too_low += weight * (std::abs(error) - error) / 2;
    squares += weight * error * error;
  }
  sums.levels = {{too_high}, {too_low}};
  sums.errors = {too_high + too_low, squares, too_high - too_low};
  sums.tally.add(Standing{0, 0}, above);
  sums.tally.add(Standing{1, 1}, below);
  sums.tally.add(Standing{0, 1}, std::max(0.0, all - above - below));
}

void add_quantiles(const Record& scored, std::size_t row, std::size_t end, LossSums& sums) {
  sums.levels.too_high = sums.levels.too_low =
      std::vector<double>(scored.amounts.forecasts.form().width);
  const Form& form = scored.amounts.forecasts.form();
  const std::size_t median = std::ranges::find(form.levels, 0.5) - form.levels.begin();
  std::array<Standing, kRowsABlock> block{};
  while (row < end) {
    const std::span standings(block.data(), std::min(kRowsABlock, end - row));
    vouch(scored, add_quantile_rows(scored, row, sums.levels, standings));
    if (median < form.width) {
      Errors errors;
      for (std::size_t i = row; i < row + standings.size(); ++i)
        errors.add(scored.amounts.forecasts.at(i)[median] - scored.amounts.outcomes[i],
                   weight_of_row(scored, i));
      sums.errors.merge(errors);
    }
    for (const Standing standing : standings)
      sums.tally.add(standing, weight_of_row(scored, row++));
  }
}

EnsembleRow summary_of(const Forecast& forecast, double y) {
  EnsembleRow row{static_cast<double>(forecast.values().size()), 0, 0, forecast.quantile(0.5), {}};
  for (double pairs = 1 - row.members; const double member : forecast.values()) {
    row.distance += std::abs(member - y);
    row.spread += pairs * (member - row.median);
    pairs += 2;
  }
  return row;
}

void add_ensembles(const Record& scored, std::size_t row, std::size_t end, LossSums& sums) {
  const bool by_network = scored.amounts.forecasts.form().width <= kMostNetworkMembers;
  const SortingNetwork network =
      sorting_network(by_network ? scored.amounts.forecasts.form().width : 0);
  Forecast forecast(scored.amounts.forecasts);
  std::array<EnsembleRow, kRowsABlock> block{};
  while (row < end) {
    const std::span rows(block.data(), std::min(kRowsABlock, end - row));
    if (by_network) summarise_ensembles(scored, row, network, rows);
    for (EnsembleRow& one : rows) {
      const double y = scored.amounts.outcomes[row];
      const double weight = weight_of_row(scored, row);
      vouch(scored, by_network && one.distance + std::abs(y) <= kLargestAmount);
      if (by_network && !std::isnan(one.distance)) {
        sums.tally.add(one.standing, weight);
      } else {
        one = summary_of(forecast.at(row), y);
        sums.tally.add(forecast.ranks(y), weight);
      }
      const double share = weight / one.members;
      sums.crps += share * (one.distance - one.spread / one.members);
      sums.fair += share * (one.distance - one.spread / (one.members - 1));
      sums.errors.add(one.median - y, weight);
      ++row;
    }
  }
}

void add_laws(const Record& scored, std::size_t row, std::size_t end, LossSums& sums) {
  Forecast forecast(scored.amounts.forecasts);
  Loss loss;
  for (; row < end; ++row) {
    const double y = scored.amounts.outcomes[row];
    const double weight = weight_of_row(scored, row);
    if (weight == 0) continue;
    loss.set(forecast.at(row), {});
    sums.crps += weight * loss(y);
    sums.log += weight * forecast.law().log_score(y);
    sums.errors.add(forecast.quantile(0.5) - y, weight);
    sums.tally.add(forecast.ranks(y), weight);
  }
}

void set_quantile_losses(const std::vector<double>& levels, const LossSums& sums,
                         MeanLosses& means) {
  const double share = 1 / (sums.weight * static_cast<double>(levels.size()));
  double pinball = 0;
  double over = 0;
  double under = 0;
  for (std::size_t j = 0; j < levels.size(); ++j) {
    const double too_high = sums.levels.too_high[j];
    const double too_low = sums.levels.too_low[j];
    pinball += share * ((1 - levels[j]) * too_high + levels[j] * too_low);
    const bool is_median = std::abs(levels[j] - 0.5) <= kLevelTie;
    if (is_median || levels[j] < 0.5) over += (is_median ? 1 : 2) * share * too_high;
    if (is_median || levels[j] > 0.5) under += (is_median ? 1 : 2) * share * too_low;
  }
  means.pinball = pinball;
  for (Coverage& interval : means.ranks.coverage) {
    const double outside = 1 - interval.nominal;
    const std::size_t low = nearest_level(levels, outside / 2);
    const std::size_t high = nearest_level(levels, 1 - outside / 2);
    const auto& [too_high, too_low] = sums.levels;
    interval.width =
        (too_high[high] - too_low[high] - (too_high[low] - too_low[low])) / sums.weight;
    interval.interval_score =
        *interval.width + 2 / outside * (too_high[low] + too_low[high]) / sums.weight;
  }
  if (2 * lower_ends(levels).size() + (means.median_error ? 1 : 0) != levels.size()) return;
  means.dispersion = std::max(0.0, 2 * pinball - over - under);
  means.overprediction = over;
  means.underprediction = under;
}

Ranks ranks_of(const Form& form, const LossSums& sums) {
  const RankTally& tally = sums.tally;
  Ranks ranks{{}, {0}, {}};
  const std::size_t merged = form.is_distribution() ? 4 : 1;
  for (std::size_t bin = 0; bin < tally.shares.size(); ++bin) {
    if (bin % merged == 0) {
      ranks.edges.push_back(tally.edges[bin + merged]);
      ranks.shares.push_back(0);
    }
    ranks.shares.back() += tally.shares[bin] / sums.weight;
  }
  std::vector<double> ends = lower_ends(form.is_quantiles() ? form.levels : tested_levels(form));
  if (form.is_distribution()) ends = {0.025, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45};
  if (form.is_ensemble() && !ends.empty() && ends.front() > tally.edges[1])
    ends.insert(ends.begin(), tally.edges[1]);
  std::ranges::reverse(ends);
  for (const double level : ends)
    ranks.coverage.push_back({1 - 2 * level, 1 - tally.outside(level) / sums.weight});
  return ranks;
}

}  // namespace

void restore_infinity(std::optional<double>& mean) {
  constexpr double kLeastShare = 1e-15;
  if (mean && std::abs(*mean) > kLeastShare * kLargestAmount) mean = std::copysign(HUGE_VAL, *mean);
}

std::optional<MeanLosses> mean_losses(const Record& scored) {
  const Form& form = scored.amounts.forecasts.form();
  vouch(scored, scored.rows() * form.width == scored.amounts.forecasts.all->numbers.size());
  const std::vector<double> edges = edges_of(form);
  const LossSums sums =
      reduce_chunks(scored.rows(), kChunkRows / 4, [&](std::size_t first, std::size_t end) {
        LossSums part{RankTally(edges)};
        if (form.is_quantiles())
          (form.is_point ? add_points : add_quantiles)(scored, first, end, part);
        if (form.is_ensemble()) add_ensembles(scored, first, end, part);
        if (form.is_distribution()) add_laws(scored, first, end, part);
        part.tally.settle();
        for (const double weight : part.tally.begun) part.weight += weight;
        return part;
      });
  if (sums.weight == 0) return std::nullopt;
  MeanLosses means;
  means.ranks = ranks_of(form, sums);
  if (form.has_median()) {
    means.median_error = sums.errors.absolute / sums.weight;
    means.root_squared_error = std::sqrt(sums.errors.squared / sums.weight);
    means.bias = sums.errors.signed_sum / sums.weight;
  }
  if (form.is_quantiles()) {
    set_quantile_losses(form.levels, sums, means);
    for (auto* figure :
         {&means.pinball, &means.dispersion, &means.overprediction, &means.underprediction,
          &means.median_error, &means.root_squared_error, &means.bias})
      restore_infinity(*figure);
    means.wis = 2 * *means.pinball;
    for (Coverage& interval : means.ranks.coverage) {
      restore_infinity(interval.width);
      restore_infinity(interval.interval_score);
    }
    return means;
  }
  means.crps = sums.crps / sums.weight;
  if (form.is_distribution()) means.log = sums.log / sums.weight;
  if (form.is_ensemble() && std::isfinite(sums.fair)) means.crps_fair = sums.fair / sums.weight;
  return means;
}

}  // namespace forecheck::amount
