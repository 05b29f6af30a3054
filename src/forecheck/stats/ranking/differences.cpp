#include "forecheck/stats/ranking/differences.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "forecheck/core/large_vector.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/stats/numerics/log_sums.hpp"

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
    totals.could.cover({std::min(difference, otherwise), std::max(difference, otherwise)});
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
    for (std::size_t y = 0; y < own.size(); ++y) totals.could.cover({difference(y), difference(y)});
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
    lead.cover({own[y] - rival[y], own[y] - rival[y]});
  }
  return {shared + lead.lower, shared + lead.upper};
}

/// Over some rows.
struct DifferenceSums {
  DifferenceSums(const Record& paired, const Differences& differences, std::size_t row,
                 std::size_t end) {
    for (; row < end; ++row) {
      const Interval own = differences.bounds().empty() ? possible_differences(paired, row)
                                                        : differences.bounds()[row];
      sum += differences.values()[row];
      could = {could.lower + own.lower, could.upper + own.upper};
      widest_variance -= own.lower * own.upper;
    }
  }

  double sum = 0;
  Interval could;
  double widest_variance = 0;  ///< Of independent rows with mean 0, which take only those ends.
};

double magnitude(Interval bounds) { return std::max(-bounds.lower, bounds.upper); }

double first_bound(const Record& paired, std::span<const Interval> bounds) {
  for (std::size_t step = 0; step < paired.steps(); ++step) {
    const std::size_t first = paired.step_begin(step);
    const std::size_t end = paired.step_begin(step + 1);
    double sum = 0;
    for (std::size_t row = first; row < end; ++row) sum += magnitude(bounds[row]);
    if (sum > 0) return sum / static_cast<double>(end - first);
  }
  return 1;
}

}  // namespace

void Totals::merge(const Totals& other) {
  own_loss += other.own_loss;
  rival_loss += other.rival_loss;
  squares += other.squares;
  own_log += other.own_log;
  rival_log += other.rival_log;
  could.cover(other.could);
}

Differences::Differences(const Record& paired)
    : size_(paired.rows()),
      values_(std::make_unique_for_overwrite<double[]>(size_)),
      unit_(paired.kind.is_binary() ? 1 : 2) {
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

Differences::Differences(const Record& paired, PairedLosses losses)
    : size_(paired.rows()),
      values_(std::make_unique_for_overwrite<double[]>(size_)),
      bounds_(std::move(losses.could)) {
  double largest = 0;
  for (const Interval bounds : bounds_) largest = std::max(largest, magnitude(bounds));

  // Each set of stakes is 2^8 times smaller than the last. The first has 15/16 of the prior, and
  // the others halve what is left, so any one of them may be picked afterwards.
  constexpr double kBetweenSets = 256;
  unit_ = first_bound(paired, bounds_);
  log_cost_ = std::log(16.0 / 15);
  for (int set = 1; largest > kBetweenSets * unit_; ++set) {
    unit_ *= kBetweenSets;
    log_cost_ = (4 + set) * std::numbers::ln2;
  }
  constexpr double kBeyondAnyBet = 1e9;
  if (losses.is_unbounded) log_cost_ = kBeyondAnyBet;
  totals_.own_loss = losses.own / unit_;
  totals_.rival_loss = losses.rival / unit_;
  totals_.own_log = totals_.rival_log = -std::numeric_limits<double>::infinity();
  for (std::size_t row = 0; row < size_; ++row) {
    values_[row] = losses.gains[row] / unit_;
    bounds_[row] = {bounds_[row].lower / unit_, bounds_[row].upper / unit_};
    totals_.squares += values_[row] * values_[row];
    totals_.could.cover(bounds_[row]);
  }
}

BundleBets::BundleBets(const Record& paired, const Differences& differences,
                       const StepWeights& step_weights)
    : values(step_weights.size()), weights(step_weights.size()) {
  const double first_weight = step_weights[0].weight;
  for (std::size_t i = 0; i < step_weights.size(); ++i) {
    const Bundle bundle = step_weights[i];
    const DifferenceSums sums(paired, differences, bundle.begin, bundle.end);
    weights[i] = bundle.total_weight();
    const double scale = first_weight / weights[i];
    values[i] = scale * sums.sum;
    could.cover({scale * sums.could.lower, scale * sums.could.upper});
  }
  to_rows = std::reduce(weights.begin(), weights.end()) /
            (first_weight * static_cast<double>(paired.rows()));
}

std::array<std::vector<RoundSum>, 2> round_differences(const Record& paired,
                                                       const Differences& differences,
                                                       const Rounds& rounds) {
  // With two outcomes, equal forecasters' rows have just the widest variance. Half of that is a
  // floor that binds only where a rare outcome has yet to come.
  const double floor = paired.kind.is_one_event() && differences.bounds().empty() ? 0.5 : 0;
  std::array claims = {std::vector<RoundSum>(rounds.sums()), std::vector<RoundSum>(rounds.sums())};
  rounds.for_each_run([&](std::size_t index, std::size_t begin, std::size_t end) {
    const DifferenceSums sums(paired, differences, begin, end);
    const auto add = [&](RoundSum& to, double gain, double worst) {
      to = {to.rows + static_cast<double>(end - begin), to.gain + gain, to.worst + worst,
            to.least_variance + floor * sums.widest_variance};
    };
    add(claims[0][index], sums.sum, -sums.could.lower);
    add(claims[1][index], -sums.sum, sums.could.upper);
  });
  return claims;
}

double mean_of(std::span<const double> series) {
  const double sum = sum_chunks(series.size(), kChunkRows, [&](std::size_t first, std::size_t end) {
    const auto part = series.subspan(first, end - first);
    return std::reduce(part.begin(), part.end());
  });
  return sum / static_cast<double>(series.size());
}

}  // namespace forecheck
