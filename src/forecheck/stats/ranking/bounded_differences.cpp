#include "forecheck/stats/ranking/differences.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace forecheck {
namespace {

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

Differences::Differences(const Record& paired, PairedLosses losses)
    : size_(paired.rows()), values_(std::make_unique_for_overwrite<double[]>(size_)) {
  bounds_ = std::move(losses.could);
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
    totals_.could = {std::min(totals_.could.lower, bounds_[row].lower),
                     std::max(totals_.could.upper, bounds_[row].upper)};
  }
}

}  // namespace forecheck
