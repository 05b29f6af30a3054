#include "forecheck/stats/best_set.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "forecheck/core/parallel.hpp"
#include "forecheck/core/random.hpp"
#include "forecheck/core/stopping.hpp"
#include "forecheck/stats/distributions.hpp"

namespace forecheck {
namespace {

/// Each forecaster's mean loss, and how far each resample's is from it.
class ResampledMeans {
 public:
  ResampledMeans(std::span<const std::vector<double>> losses, const Resampling& resampling)
      : means_(losses.size()), deviations_(losses.size()) {
    // A long series is resampled in batches of steps, so that the time does not grow with it.
    constexpr std::size_t kMostBatches = 2000;
    const std::size_t steps = losses.front().size();
    const std::size_t size = std::min(steps, kMostBatches);
    const std::size_t block = (resampling.block * size + steps - 1) / steps;
    blocks_ = static_cast<double>(size) / static_cast<double>(block);

    RandomStream coins(resampling.seed, Purpose::kShuffle);
    std::vector<RowIndex> starts(resampling.draws * ((size + block - 1) / block));
    for (RowIndex& start : starts) start = static_cast<RowIndex>(coins.below(size));
    parallel_for(losses.size(), [&](std::size_t who) {
      const std::vector<double>& series = losses[who];
      const auto count = static_cast<double>(steps);
      means_[who] = std::accumulate(series.begin(), series.end(), 0.0) / count;
      std::vector<double> sums(2 * size + 1);  // Running, and twice round the circle.
      for (std::size_t step = 0; step < steps; ++step)
        sums[1 + step * size / steps] += (series[step] - means_[who]) / count;
      std::copy_n(&sums[1], size, &sums[1 + size]);
      std::partial_sum(sums.begin(), sums.end(), sums.begin());
      deviations_[who].resize(resampling.draws);
      auto start = starts.begin();
      for (double& deviation : deviations_[who]) {
        for (std::size_t done = 0; done < size; done += block, ++start)
          deviation += sums[*start + std::min(block, size - done)] - sums[*start];
      }
    });
  }

  [[nodiscard]] double blocks() const noexcept { return blocks_; }
  [[nodiscard]] double gap(std::size_t i, std::size_t j) const { return means_[i] - means_[j]; }

  /// One over the standard error of the gap, or 0 if it does not vary.
  [[nodiscard]] double precision(std::size_t i, std::size_t j) const {
    constexpr double kRounding = 1e-12;
    const std::vector<double>& own = deviations_[i];
    const double squares =
        std::transform_reduce(own.begin(), own.end(), deviations_[j].begin(), 0.0, std::plus(),
                              [](double a, double b) { return (a - b) * (a - b); });
    const double error = std::sqrt(squares / static_cast<double>(own.size()));
    return error > kRounding * (std::abs(means_[i]) + std::abs(means_[j])) ? 1 / error : 0;
  }

  /// Raises each resample's range statistic to this pair's, if that is larger.
  void widen(std::span<double> ranges, std::size_t i, std::size_t j, double precision) const {
    for (std::size_t draw = 0; draw < ranges.size(); ++draw) {
      ranges[draw] =
          std::max(ranges[draw], std::abs(deviations_[i][draw] - deviations_[j][draw]) * precision);
    }
  }

 private:
  std::vector<double> means_;
  std::vector<std::vector<double>> deviations_;
  double blocks_;
};

struct Elimination {
  std::size_t who;
  double statistic;
};

/// Again and again, the loser of the most lopsided pair that is left. The survivor comes last.
std::vector<Elimination> eliminations(const ResampledMeans& means,
                                      const std::vector<std::vector<double>>& precisions) {
  std::vector<std::tuple<double, std::size_t, std::size_t>> gaps;
  for (std::size_t i = 0; i < precisions.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double gap = means.gap(i, j);
      gaps.emplace_back(std::abs(gap) * precisions[i][j], gap >= 0 ? i : j, gap >= 0 ? j : i);
    }
  }
  std::ranges::sort(gaps, std::greater());
  std::vector<bool> is_out(precisions.size());
  std::vector<Elimination> order;
  std::size_t survivor = 0;
  for (const auto& [statistic, worse, better] : gaps) {
    if (is_out[worse] || is_out[better]) continue;
    is_out[worse] = true;
    order.push_back({worse, statistic});
    survivor = better;
  }
  order.push_back({survivor, 0});
  return order;
}

double on_normal_scale(double statistic, double blocks, bool has_order) {
  constexpr double kLeastTail = 1e-15;
  // The bootstrap's variance is too small by one block's share.
  const double tail =
      student_tail(statistic * std::sqrt(1 - 1 / blocks), has_order ? 1.5 * blocks : blocks - 1);
  return -normal_quantile(std::max(tail, kLeastTail));
}

}  // namespace

std::vector<bool> sequential_best_set(std::span<const double> log_e, double level) {
  // In units of what is needed. The set with the lowest mean takes in all who are short of that.
  std::vector<double> shares;
  double shortfall = 0;
  for (const double one : log_e) {
    shares.push_back(std::exp(one + std::log(level)));
    shortfall += std::max(0.0, 1 - shares.back());
  }
  std::vector<bool> stays(shares.size());
  for (std::size_t i = 0; i < shares.size(); ++i) stays[i] = shares[i] - 1 < shortfall;
  stays[std::ranges::min_element(log_e) - log_e.begin()] = true;
  return stays;
}

std::vector<double> model_confidence_p_values(std::span<const std::vector<double>> losses,
                                              Resampling resampling) {
  const std::size_t size = losses.size();
  const ResampledMeans means(losses, resampling);
  std::vector<std::vector<double>> precisions(size);
  parallel_for(size, [&](std::size_t i) {
    for (std::size_t j = 0; j < i; ++j) precisions[i].push_back(means.precision(i, j));
  });
  const std::vector<Elimination> order = eliminations(means, precisions);

  // Backwards, so that the set only grows, and each pair is visited once.
  std::vector<double> p_values(size, 1);
  std::vector<double> ranges(resampling.draws);
  for (std::size_t turn = size - 1; turn-- > 0;) {
    stop_if_asked();
    auto [who, statistic] = order[turn];
    for (const Elimination& later : std::span(order).subspan(turn + 1)) {
      const auto [j, i] = std::minmax(who, later.who);
      means.widen(ranges, i, j, precisions[i][j]);
    }
    if (resampling.allows_for_few_blocks)
      statistic = on_normal_scale(statistic, means.blocks(), resampling.block > 1);
    const auto beyond = std::ranges::count_if(ranges, [z = statistic](double r) { return r >= z; });
    p_values[who] = static_cast<double>(beyond + 1) / static_cast<double>(ranges.size() + 1);
    if (beyond > 0) continue;
    // Bonferroni's bound reaches the levels that so few draws cannot.
    const auto left = static_cast<double>(size - turn);
    p_values[who] = std::min(p_values[who], left * (left - 1) * normal_tail(statistic));
  }
  for (std::size_t turn = 1; turn < size; ++turn)
    p_values[order[turn].who] = std::max(p_values[order[turn].who], p_values[order[turn - 1].who]);
  return p_values;
}

}  // namespace forecheck
