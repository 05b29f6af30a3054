#include "forecheck/stats/calibration/classical.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "forecheck/core/parallel.hpp"
#include "forecheck/stats/calibration/residual_sums.hpp"
#include "forecheck/stats/numerics/distributions.hpp"
#include "forecheck/stats/numerics/ties.hpp"

namespace forecheck {
namespace {

struct BinSums {
  std::array<double, kBins> by_bin{};

  void merge(const BinSums& other) {
    for (std::size_t bin = 0; bin < kBins; ++bin) by_bin[bin] += other.by_bin[bin];
  }
};

struct Group {
  double rows = 0;
  double residual = 0;
  double variance = 0;
};

constexpr std::size_t kGroups = 10;

std::optional<ClassicalTest> hosmer_lemeshow(const std::array<Group, kGroups>& tenths) {
  std::array<Group, kGroups> groups = tenths;
  std::size_t count = kGroups;
  // The group with least variance joins its smaller neighbour, so the mirror image merges alike.
  for (;; --count) {
    const auto least =
        std::ranges::min_element(groups.begin(), groups.begin() + count, {}, &Group::variance);
    if (least->variance >= kLeastVariance) break;
    if (count == 1) return std::nullopt;
    const bool joins_next = least == groups.begin() || (least + 1 < groups.begin() + count &&
                                                        least[1].variance < least[-1].variance);
    least[joins_next ? 1 : -1].residual += least->residual;
    least[joins_next ? 1 : -1].variance += least->variance;
    std::shift_left(least, groups.end(), 1);
  }
  double statistic = 0;
  for (const Group& group : std::span(groups).first(count))
    statistic += group.residual * group.residual / group.variance;
  return ClassicalTest{statistic, chi_squared_tail(statistic, count)};
}

}  // namespace

std::optional<double> calibration_error(const BinaryRows& rows) {
  if (rows.size() == 0) return std::nullopt;
  const BinSums sums =
      reduce_chunks(rows.size(), kChunkRows, [&](std::size_t begin, std::size_t end) {
        BinSums part;
        for (std::size_t row = begin; row < end; ++row) {
          part.by_bin[bin_of(rows.forecasts[row])] +=
              rows.weight(row) * (rows.outcomes[row] - rows.forecasts[row]);
        }
        return part;
      });
  double gap = 0;
  for (const double residual : sums.by_bin) gap += std::abs(residual);
  return gap / (rows.weights.empty() ? static_cast<double>(rows.size())
                                     : std::reduce(rows.weights.begin(), rows.weights.end()));
}

ResidualTests residual_tests(const BinaryRows& rows) {
  const ResidualSums sums = reduce_chunks(
      rows.size(), kChunkRows,
      [&](std::size_t begin, std::size_t end) { return residual_sums(rows.slice(begin, end)); });

  ResidualTests tests;
  tests.variance = sums.variance;
  if (sums.tilted_variance > 0) {
    const double z = sums.tilted / std::sqrt(sums.tilted_variance);
    tests.spiegelhalter = {z, 2 * normal_tail(std::abs(z))};
  }
  return tests;
}

RankTests rank_tests(const RankedRows& ranked) {
  std::array<Group, kGroups> groups{};
  Group all;
  double lowest = 0;
  double highest = 0;
  const auto size = static_cast<double>(ranked.size());
  std::size_t group = 0;
  ranked.for_each_tie([&](const Tie& tie) {
    // A tie goes by its middle rank, so that swapping the two outcomes mirrors the groups.
    const double middle = all.rows + tie.rows / 2;
    while (group + 1 < kGroups && middle * kGroups >= static_cast<double>(group + 1) * size)
      ++group;
    for (Group* sums : {&groups[group], &all}) {
      sums->rows += tie.rows;
      sums->residual += tie.events - tie.rows * tie.forecast;
      sums->variance += tie.rows * tie.forecast * (1 - tie.forecast);
    }
    lowest = std::min(lowest, all.residual);
    highest = std::max(highest, all.residual);
  });

  if (all.variance == 0) return {};
  const double range = (highest - lowest) / std::sqrt(all.variance);
  const double magnitude = std::max(highest, -lowest) / std::sqrt(all.variance);
  return {hosmer_lemeshow(groups), ClassicalTest{range, brownian_range_tail(range)},
          ClassicalTest{magnitude, brownian_maximum_tail(magnitude)}};
}

}  // namespace forecheck
