#include "forecheck/stats/amounts/support.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "forecheck/stats/amounts/law.hpp"
#include "forecheck/stats/vector_sort.hpp"

namespace forecheck::amount {
namespace {

/// In spacings. A value with more digits is this near to a grid by a chance of 1 in 500.
constexpr double kOnGrid = 1e-3;

bool lies_on_grid(std::span<const double> sample, double spacing) {
  constexpr double kMostSpacings = 1e11;
  const auto on = std::ranges::count_if(sample, [spacing](double value) {
    const double place = std::abs(value) / spacing;
    return place < kMostSpacings && std::abs(place - std::round(place)) <= kOnGrid &&
           (place > 0.5 || value == 0);
  });
  return 4 * on >= 3 * std::ssize(sample);  // A few may have been filled in or corrected.
}

}  // namespace

Support::Support(std::span<const double> amounts) : values_(amounts.begin(), amounts.end()) {
  vector_sort(std::span(values_));
  for (std::size_t i = 1; i <= values_.size(); ++i) {
    if (i == values_.size() || values_[i] != values_[i - 1]) totals_.push_back(i);
  }
  values_.erase(std::ranges::unique(values_).begin(), values_.end());
  if (values_.size() > 2) find_grid();
}

/// The coarsest, on any scale: amounts may have been transformed before they were saved.
void Support::find_grid() {
  constexpr std::size_t kMostTried = 200;
  double fewest_points = std::numeric_limits<double>::infinity();
  for (const Transform transform : {Transform::kNone, Transform::kLog1p, Transform::kSqrt}) {
    std::vector<double> sample;
    for (std::size_t i = 0; i < values_.size(); i += 1 + values_.size() / kMostTried)
      sample.push_back(untransformed(values_[i], transform));
    double least_gap = std::numeric_limits<double>::infinity();
    for (std::size_t i = 1; i < sample.size(); ++i)
      least_gap = std::min(least_gap, sample[i] - sample[i - 1]);
    for (const double spacing : {least_gap, least_gap / 2, least_gap / 3, 1e3, 100.0, 10.0, 5.0,
                                 1.0, 0.5, 0.25, 0.1, 0.05, 0.01, 1e-3, 1e-4}) {
      const double points = (sample.back() - sample.front()) / spacing;
      if (!(points < 0.99 * fewest_points) || !lies_on_grid(sample, spacing)) continue;
      fewest_points = points;
      grid_ = {transform, spacing};
    }
  }
}

double Support::between_values(double cut) const {
  constexpr double kFar = std::numeric_limits<double>::infinity();
  if (std::isinf(cut)) return cut;
  const std::size_t next = std::ranges::upper_bound(values_, cut) - values_.begin();
  // A value that recurs has a mass of its own, on a grid or off it.
  const auto recurs = [&](std::size_t index) {
    return index < values_.size() && count_of(index) >= (grid_ ? 4U : 2U);
  };
  if (next == 0 && recurs(0)) return -kFar;
  if (next == values_.size() && recurs(next - 1)) return kFar;
  if (recurs(next) || recurs(next - 1)) return std::midpoint(values_[next - 1], values_[next]);
  if (!grid_) return cut;

  const auto place_of = [&](double value) {
    return untransformed(value, grid_->transform) / grid_->spacing;
  };
  const auto value_at = [&](double place) {
    return transformed(place * grid_->spacing, grid_->transform);
  };
  double below = std::floor(place_of(cut));
  // Rounding must not move a cut past an outcome.
  if (next > 0) below = std::max(below, std::floor(place_of(values_[next - 1]) + kOnGrid));
  if (next < values_.size())
    below = std::min(below, std::ceil(place_of(values_[next]) - kOnGrid) - 1);
  const double moved = value_at(below + 0.5);
  const bool keeps_sides = (next == 0 || values_[next - 1] <= moved) &&
                           (next == values_.size() || moved < values_[next]);
  return keeps_sides && std::isfinite(moved) ? moved : cut;
}

double Support::share_at_most(double cut) const {
  return static_cast<double>(totals_[std::ranges::upper_bound(values_, cut) - values_.begin()]) /
         static_cast<double>(totals_.back());
}

NormalScores::NormalScores(const Support& support, std::size_t pieces) {
  const std::vector<double>& values = support.values_;
  const std::size_t all = support.totals_.back();
  for (std::size_t i = 1, reached = 0; i < values.size(); ++i) {
    const std::size_t below = support.totals_[i];
    // Pieces hold less in the tails, and a value with a large mass gets a knot on either side.
    const std::size_t piece = std::min({all / pieces, 3 * reached + 2, (all - reached) * 3 / 4});
    if (below - reached < piece && support.count_of(i) * pieces < all) continue;
    knots_.push_back(std::midpoint(values[i - 1], values[i]));
    scores_.push_back(probit(static_cast<double>(below) / static_cast<double>(all)));
    reached = below;
  }
  if (knots_.empty()) {
    knots_ = {values.front()};
    scores_ = {0};
  }
  const double range = values.back() - values.front();
  if (range > 0) outer_slope_ = std::max(1.0, scores_.back() - scores_.front()) / range;
}

std::pair<double, double> NormalScores::with_slope(double value) const {
  const std::size_t next = std::ranges::upper_bound(knots_, value) - knots_.begin();
  const std::size_t from = next == 0 ? 0 : next - 1;
  const double slope = next == 0 || next == knots_.size()
                           ? outer_slope_
                           : (scores_[next] - scores_[from]) / (knots_[next] - knots_[from]);
  return {scores_[from] + slope * (value - knots_[from]), slope};
}

}  // namespace forecheck::amount
