#include "forecheck/stats/differences.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "forecheck/core/large_vector.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/stats/distributions.hpp"
#include "forecheck/stats/log_sums.hpp"

namespace forecheck {
namespace {

using Totals = Differences::Totals;

/// The probabilities that each forecaster gave to what happened.
struct Given {
  std::array<double, kTileRows> own;
  std::array<double, kTileRows> rival;
};

Totals binary_tile(const Record& paired, std::size_t first, std::span<double> x, Given& given) {
  Totals totals;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double miss = 1 - paired.outcomes[first + i];
    const double own = std::abs(miss - paired.forecasts[first + i]);
    const double rival = std::abs(miss - paired.baseline[first + i]);
    const double difference = (own - rival) * (2 - own - rival);
    const double otherwise = (rival - own) * (own + rival);
    totals.could = {std::min(totals.could.lower, std::min(difference, otherwise)),
                    std::max(totals.could.upper, std::max(difference, otherwise))};
    totals.own_loss += (1 - own) * (1 - own);
    totals.rival_loss += (1 - rival) * (1 - rival);
    totals.squares += difference * difference;
    x[i] = difference;
    given.own[i] = own;
    given.rival[i] = rival;
  }
  return {totals};  // A copy, so that the sums stay in registers.
}

/// Half the Brier loss is (1 + |p|^2) / 2 - p(y).
Totals categorical_tile(const Record& paired, std::size_t first, std::span<double> x,
                        Given& given) {
  Totals totals;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const auto own = paired.forecast(first + i);
    const auto rival = paired.baseline.subspan((first + i) * own.size(), own.size());
    const double own_part = std::inner_product(own.begin(), own.end(), own.begin(), 1.0) / 2;
    const double rival_part =
        std::inner_product(rival.begin(), rival.end(), rival.begin(), 1.0) / 2;
    const auto difference = [&](std::size_t y) {
      return (rival_part - own_part) + (own[y] - rival[y]);
    };
    for (std::size_t y = 0; y < own.size(); ++y) {
      totals.could = {std::min(totals.could.lower, difference(y)),
                      std::max(totals.could.upper, difference(y))};
    }
    const Outcome outcome = paired.outcomes[first + i];
    x[i] = difference(outcome);
    given.own[i] = own[outcome];
    given.rival[i] = rival[outcome];
    totals.own_loss += own_part - own[outcome];
    totals.rival_loss += rival_part - rival[outcome];
    totals.squares += x[i] * x[i];
  }
  return totals;
}

/// The least and the most that a row's difference could have been.
Interval possible_differences(const Record& paired, std::size_t row) {
  const auto own = paired.forecast(row);
  const auto rival = paired.baseline.subspan(row * own.size(), own.size());
  if (own.size() == 1) {
    const double if_not = (rival[0] - own[0]) * (rival[0] + own[0]);
    const double if_so = if_not - 2 * (rival[0] - own[0]);
    return {std::min(if_not, if_so), std::max(if_not, if_so)};
  }
  double shared = 0;
  Interval lead;
  for (std::size_t y = 0; y < own.size(); ++y) {
    shared += (rival[y] - own[y]) * (rival[y] + own[y]) / 2;
    lead = {std::min(lead.lower, own[y] - rival[y]), std::max(lead.upper, own[y] - rival[y])};
  }
  return {shared + lead.lower, shared + lead.upper};
}

/// Of the centred series, padded with zeros. Their mean is the Bartlett estimate.
double squared_moving_sums(std::span<const double> series, double mean, std::size_t window) {
  const auto centred = [&](std::size_t i) { return i < series.size() ? series[i] - mean : 0; };
  const std::size_t chunk = std::max(kChunkRows, 16 * window);  // Each reads a window before it.
  return sum_chunks(series.size() + window - 1, chunk, [&](std::size_t first, std::size_t end) {
    double moving = 0;
    for (std::size_t i = first - std::min(first, window); i < first; ++i) moving += centred(i);
    double squares = 0;
    for (std::size_t i = first; i < end; ++i) {
      moving += centred(i) - (i >= window ? centred(i - window) : 0);
      squares += moving * moving;
    }
    return squares;
  });
}

}  // namespace

void Totals::merge(const Totals& other) {
  own_loss += other.own_loss;
  rival_loss += other.rival_loss;
  squares += other.squares;
  own_log += other.own_log;
  rival_log += other.rival_log;
  could = {std::min(could.lower, other.could.lower), std::max(could.upper, other.could.upper)};
}

Differences::Differences(const Record& paired)
    : size_(paired.rows()), values_(std::make_unique_for_overwrite<double[]>(size_)) {
  prefer_huge_pages(values_.get(), size_ * sizeof(double));
  const auto tile_of = paired.kind.is_one_event() ? binary_tile : categorical_tile;
  totals_ = reduce_chunks(size_, kChunkRows, [&](std::size_t first, std::size_t end) {
    Totals totals;
    Given given;
    for (; first < end; first += kTileRows) {
      const std::size_t size = std::min(kTileRows, end - first);
      Totals tile = tile_of(paired, first, {values_.get() + first, size}, given);
      tile.own_log = log_sum({given.own.data(), size});
      tile.rival_log = log_sum({given.rival.data(), size});
      totals.merge(tile);
    }
    return totals;
  });
}

BundleMeans::BundleMeans(const Record& paired, const Differences& differences,
                         const Bundles& bundles)
    : means(bundles.size()), weights(bundles.size()), by_step(paired.steps()) {
  for (std::size_t i = 0; i < bundles.size(); ++i) {
    const Bundle bundle = bundles[i];
    Interval sums;
    double sum = 0;
    for (std::size_t row = bundle.begin; row < bundle.end; ++row) {
      const Interval possible = differences.bounds().empty() ? possible_differences(paired, row)
                                                             : differences.bounds()[row];
      sums = {sums.lower + possible.lower, sums.upper + possible.upper};
      sum += differences.values()[row];
    }
    means[i] = sum / bundle.rows();
    weights[i] = bundle.total_weight();
    by_step[bundle.step] += bundle.weight * sum;
    could = {std::min(could.lower, sums.lower / bundle.rows()),
             std::max(could.upper, sums.upper / bundle.rows())};
  }
}

double mean_of(std::span<const double> series) {
  const double sum = sum_chunks(series.size(), kChunkRows, [&](std::size_t first, std::size_t end) {
    const auto part = series.subspan(first, end - first);
    return std::reduce(part.begin(), part.end());
  });
  return sum / static_cast<double>(series.size());
}

std::size_t dependence_window(std::size_t steps, const Timing& timing) {
  const auto root = static_cast<std::size_t>(std::ceil(std::sqrt(static_cast<double>(steps))));
  return timing.ordered ? std::max(2 * timing.lead - 1, root) : 1;
}

std::optional<ClassicalTest> diebold_mariano(std::span<const double> series, const Timing& timing) {
  if (series.size() < 2) return std::nullopt;
  const auto n = static_cast<double>(series.size());
  const std::size_t window = dependence_window(series.size(), timing);
  if (window >= series.size()) return std::nullopt;
  const double mean = mean_of(series);
  const double squares = squared_moving_sums(series, mean, window);
  const auto width = static_cast<double>(window);
  const double variance = squares / (timing.ordered ? width * n : n - 1);
  constexpr double kRounding = 1e-20;
  if (variance <= kRounding * mean * mean) return std::nullopt;
  const double statistic = mean / std::sqrt(variance / n);
  const double degrees = timing.ordered ? 1.5 * n / width : n - 1;
  return ClassicalTest{statistic, 2 * student_tail(std::abs(statistic), degrees)};
}

}  // namespace forecheck
