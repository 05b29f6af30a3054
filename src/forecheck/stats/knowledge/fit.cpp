#include "forecheck/stats/knowledge/fit.hpp"

#include <cmath>

namespace forecheck::copy {
namespace {

/// A term with less of its square left than this adds only rounding.
constexpr double kLeastNew = 1e-14;

}  // namespace

Fit::Fit(std::span<const double> target, std::span<const double> weights)
    : target_(target.begin(), target.end()),
      weights_(weights.begin(), weights.end()),
      left_(times(target, weights)),
      rows_(static_cast<double>(weights.size() - std::ranges::count(weights, 0.0))) {
  add(weights_);
}

Values Fit::fitted() const {
  Values values = target_;
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] -= weights_[i] > 0 ? left_[i] / weights_[i] : 0;
  return values;
}

Values Fit::project(Values& values) const {
  Values coordinates;
  coordinates.reserve(size() + 1);
  for (const Term& term : terms_)
    subtract(values, coordinates.emplace_back(dot(values, term.direction)), term.direction);
  return coordinates;
}

Values Fit::left_robustly() const {
  constexpr int kRefits = 8;
  constexpr double kFurthest = 4;
  Values left = left_;
  for (int refit = 0; refit < kRefits; ++refit) {
    Values clipped = left;
    for (double& error : clipped) error = std::abs(error);
    const auto median = clipped.end() - 1 - static_cast<std::ptrdiff_t>(rows_ / 2);
    std::ranges::nth_element(clipped, median);
    const double limit = kFurthest * *median;
    for (std::size_t i = 0; i < left.size(); ++i) clipped[i] = std::clamp(left[i], -limit, limit);
    for (const Term& term : terms_) subtract(left, dot(clipped, term.direction), term.direction);
  }
  return left;
}

double Fit::gain_of(Values term) const {
  const double whole = dot(term, term);
  project(term);
  const double fresh = dot(term, term);
  return fresh > kLeastNew * whole ? std::pow(dot(term, left_), 2) / fresh : 0;
}

bool Fit::add(Values term, std::vector<const PublicColumn*> columns) {
  const double whole = dot(term, term);
  Values coordinates = project(term);
  const double fresh = dot(term, term);
  if (!(fresh > kLeastNew * whole)) return false;
  const double length = coordinates.emplace_back(std::sqrt(fresh));
  for (double& value : term) value /= length;
  const double coefficient = dot(term, left_);
  subtract(left_, coefficient, term);
  terms_.push_back({std::move(term), std::move(coordinates), coefficient, std::move(columns)});
  return true;
}

void Fit::keep_first(std::size_t terms) {
  for (; size() > terms; terms_.pop_back())
    subtract(left_, -terms_.back().coefficient, direction());
}

/// The same fit again, with a row for each direction.
double Fit::loss_of(const std::vector<bool>& dropped) const {
  Fit small;
  for (const Term& term : terms_) small.left_.push_back(term.coefficient);
  for (std::size_t i = 0; i < size(); ++i) {
    Values term = terms_[i].coordinates;
    term.resize(size());
    if (!dropped[i]) small.add(std::move(term));
  }
  return small.error();
}

}  // namespace forecheck::copy
