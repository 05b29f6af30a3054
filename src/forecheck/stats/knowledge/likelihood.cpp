#include "forecheck/stats/knowledge/likelihood.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "forecheck/stats/log_sums.hpp"
#include "forecheck/stats/tile.hpp"

namespace forecheck {
namespace {

constexpr Factor shrink(double lambda) { return {1 - lambda, lambda}; }

/// Each is applied to p / (base rate), whose denominator is summed apart.
constexpr std::array kShrinks = {shrink(1),       shrink(15.0 / 16), shrink(3.0 / 4),
                                 shrink(1.0 / 2), shrink(1.0 / 4),   shrink(1.0 / 16)};
constexpr std::array kPriors = {4.0 / 16, 4.0 / 16, 4.0 / 16, 2.0 / 16, 1.0 / 16, 1.0 / 16};
constexpr std::size_t kRecalibratedTerm = kShrinks.size();
constexpr double kRecalibratedPrior = 0.25;

}  // namespace

/// A tile of consecutive rows.
struct Likelihood::Rows {
  std::size_t first = 0;
  std::size_t size = 0;
  std::array<double, Tile::kRows> weights;
  std::array<double, Tile::kRows> base_rates;
  std::array<double, Tile::kRows> ratios;
  std::array<double, Tile::kRows> recalibrated_logs;
  std::array<RowIndex, Tile::kRows> known;
  std::array<RowIndex, Tile::kRows> times;
};

struct Likelihood::Sums {
  std::array<double, kShrinks.size()> ratios{};
  double base_rate = 0;
  double recalibrated = 0;

  void merge(const Sums& other) {
    for (std::size_t j = 0; j < ratios.size(); ++j) ratios[j] += other.ratios[j];
    base_rate += other.base_rate;
    recalibrated += other.recalibrated;
  }
};

template <class Visit>
void Likelihood::for_each_tile(std::size_t chunk, const Visit& visit) const {
  Track::Reader reader(contested_.past().pooled(false));
  const Record record = record_;
  Rows rows;
  const auto finish_tile = [&] {
    for (std::size_t i = 0; i < rows.size; ++i) rows.ratios[i] /= rows.base_rates[i];
    if (recalibration_) {
      recalibration_->write_logs(rows.first, {rows.known.data(), rows.size},
                                 {rows.recalibrated_logs.data(), rows.size});
    }
    visit(rows);
    rows.size = 0;
  };
  contested_.for_each_run(chunk, [&](const Run& run) {
    const Memory memory = reader.after(run.known);
    for (std::size_t row = run.begin; row < run.end;) {
      if (rows.size == 0) rows.first = row;
      const std::size_t end = std::min(Tile::kRows, rows.size + run.end - row);
      for (std::size_t i = rows.size; i < end; ++i, ++row) {
        rows.weights[i] = run.weight;
        rows.base_rates[i] = memory.base_rate(record.outcomes[row]);
        rows.ratios[i] = probability_of(record.forecast(row), record.outcomes[row]);
        rows.known[i] = run.known;
        rows.times[i] = run.time;
      }
      rows.size = end;
      if (end == Tile::kRows) finish_tile();
    }
  });
  if (rows.size > 0) finish_tile();
}

Likelihood::Likelihood(const Contested& rows, std::span<const double> forecasts,
                       bool beside_baseline)
    : contested_(rows), record_(rows.with(forecasts, storage_)) {
  if (rows.totals().rows == 0) return;
  if (record_.kind.classes <= Recalibration::kMostClasses) {
    recalibration_.emplace(rows, record_, beside_baseline);
  }
  const bool cautious = rows.bundles().cautious();
  const Sums sums = reduce_chunks(rows.chunks(), 1, [&](std::size_t chunk, std::size_t /*end*/) {
    Sums part;
    for_each_tile(chunk, [&](const Rows& tile) {
      const std::span<const double> weights(tile.weights.data(), cautious ? tile.size : 0);
      add_log_sums({tile.ratios.data(), tile.size}, weights, kShrinks, part.ratios);
      part.base_rate += log_sum({tile.base_rates.data(), tile.size}, weights);
      if (!recalibration_) return;
      part.recalibrated +=
          std::transform_reduce(tile.weights.begin(), tile.weights.begin() + tile.size,
                                tile.recalibrated_logs.begin(), 0.0);
    });
    return part;
  });

  std::vector<double> terms;
  terms.reserve(kShrinks.size() + 1);
  const double rest = recalibration_ ? 1 - kRecalibratedPrior : 1;
  for (std::size_t j = 0; j < kShrinks.size(); ++j) {
    terms.push_back(std::log(rest * kPriors[j]) + sums.base_rate + sums.ratios[j]);
  }
  if (recalibration_) terms.push_back(std::log(kRecalibratedPrior) + sums.recalibrated);
  largest_ = std::ranges::max_element(terms) - terms.begin();
  log_value_ = log_sum_exp(terms);
}

double Likelihood::series_mean_fit() const {
  const auto series = record_.frame.series;
  const std::size_t classes = record_.kind.classes;
  std::vector<double> rows(std::ranges::max(series) + std::size_t{1});
  std::vector<double> sums(rows.size() * classes);
  for (std::size_t row = 0; row < record_.rows(); ++row) {
    rows[series[row]] += 1;
    for (std::size_t k = 0; k < classes; ++k)
      sums[series[row] * classes + k] += probability_of(record_.forecast(row), k);
  }
  const Contested::Totals& totals = contested_.totals();
  double fit = 0;
  contested_.for_each_run([&](const Run& run) {
    for (std::size_t row = run.begin; row < run.end; ++row) {
      const Outcome y = record_.outcomes[row];
      const double others = rows[series[row]] - 1;
      const double mean =
          others == 0
              ? totals.by_class[y] / totals.weight
              : (sums[series[row] * classes + y] - probability_of(record_.forecast(row), y)) /
                    others;
      fit += run.weight * std::log(std::max(mean, kLeastChance));
    }
  });
  return fit;
}

Credit Likelihood::credit() const {
  if (largest_ == kRecalibratedTerm) {
    return recalibration_->is_backwards() ? Credit::kBackwards : Credit::kRecalibrated;
  }
  return kShrinks[largest_].slope <= 0.5 ? Credit::kTonedDown : Credit::kAsGiven;
}

void Likelihood::add_by_time(std::span<double> by_time) const {
  const auto log_of = [&](const Rows& tile, std::size_t i) {
    if (largest_ == kRecalibratedTerm) return tile.recalibrated_logs[i];
    const Factor factor = kShrinks[largest_];
    return std::log(tile.base_rates[i] * (factor.offset + factor.slope * tile.ratios[i]));
  };
  for (std::size_t chunk = 0; chunk < contested_.chunks(); ++chunk) {
    for_each_tile(chunk, [&](const Rows& tile) {
      for (std::size_t i = 0; i < tile.size; ++i) {
        by_time[tile.times[i]] += tile.weights[i] * log_of(tile, i);
      }
    });
  }
}

}  // namespace forecheck
