#include "forecheck/stats/knowledge/shrunk_likelihood.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "forecheck/core/parallel.hpp"
#include "forecheck/stats/log_sums.hpp"

namespace forecheck {
namespace {

constexpr Factor shrink(double lambda) { return {1 - lambda, lambda}; }

/// Each is applied to p / (base rate), whose denominator is summed apart.
constexpr std::array kShrinks = {shrink(1),       shrink(15.0 / 16), shrink(3.0 / 4),
                                 shrink(1.0 / 2), shrink(1.0 / 4),   shrink(1.0 / 16)};
constexpr std::array kPriors = {4.0 / 16, 4.0 / 16, 4.0 / 16, 2.0 / 16, 1.0 / 16, 1.0 / 16};

struct Sums {
  std::array<double, kShrinks.size()> ratios{};
  double base_rate = 0;
  std::size_t rows = 0;

  void merge(const Sums& other) {
    for (std::size_t j = 0; j < ratios.size(); ++j) ratios[j] += other.ratios[j];
    base_rate += other.base_rate;
    rows += other.rows;
  }
};

Sums shrunk_sums(const History<BaseRateExperts>& history, std::size_t chunk,
                 std::span<const double> forecasts) {
  const Record record = history.record();
  const bool cautious = is_cautious(record);
  Sums sums;
  std::array<double, kTileRows> ratios;
  std::array<double, kTileRows> base_rates;
  std::array<double, kTileRows> weights;
  std::size_t size = 0;
  const auto sum_tile = [&] {
    const std::span<const double> tile_weights(weights.data(), cautious ? size : 0);
    add_log_sums({ratios.data(), size}, tile_weights, kShrinks, sums.ratios);
    sums.base_rate += log_sum({base_rates.data(), size}, tile_weights);
    sums.rows += size;
    size = 0;
  };
  history.replay(chunk, [&](const BaseRateExperts& experts, std::size_t begin, std::size_t end,
                            double weight) {
    for (std::size_t row = begin; row < end; ++row) {
      if (!is_contested(record, row)) continue;
      const Outcome outcome = record.outcomes[row];
      base_rates[size] = experts.base_rate(outcome);
      ratios[size] =
          probability_of(forecasts.subspan(row * record.width(), record.width()), outcome) /
          base_rates[size];
      weights[size] = weight;
      if (++size == kTileRows) sum_tile();
    }
  });
  sum_tile();
  return sums;
}

}  // namespace

ShrunkLikelihood shrunk_likelihood(const History<BaseRateExperts>& history,
                                   std::span<const double> forecasts) {
  if (history.chunks() == 0) return {};
  const Sums sums = reduce_chunks(history.chunks(), 1, [&](std::size_t chunk, std::size_t /*end*/) {
    return shrunk_sums(history, chunk, forecasts);
  });
  std::array<double, kShrinks.size()> terms{};
  for (std::size_t j = 0; j < terms.size(); ++j) terms[j] = std::log(kPriors[j]) + sums.ratios[j];
  const Factor largest = kShrinks[std::ranges::max_element(terms) - terms.begin()];
  return {sums.base_rate + log_sum_exp(terms), largest.slope <= 0.5, sums.rows};
}

}  // namespace forecheck
