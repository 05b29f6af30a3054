#pragma once

#include <numeric>
#include <queue>

namespace forecheck {

/// Of items in order of value(item), with weight(item). It is `otherwise` if nothing has a weight.
double weighted_median(const auto& items, const auto& value, const auto& weight, double otherwise) {
  double whole = 0;
  for (const auto* item : items) whole += weight(*item);
  double below = 0;
  for (const auto* item : items) {
    if (weight(*item) == 0) continue;
    if (2 * below == whole) return std::midpoint(otherwise, value(*item));
    otherwise = value(*item);
    below += weight(*item);
    if (2 * below > whole) break;
  }
  return otherwise;
}

/// Of value(item), where counts(item) is not 0. It is `otherwise` if none counts.
double mean_where(const auto& items, const auto& value, const auto& counts, double otherwise) {
  double sum = 0;
  double count = 0;
  for (const auto* item : items) {
    if (counts(*item) == 0) continue;
    sum += value(*item);
    count += 1;
  }
  return count > 0 ? sum / count : otherwise;
}

/// The median of the values so far.
class RunningMedian {
 public:
  void add(double value) {
    const bool is_low = low_.empty() || value <= low_.top();
    auto& own = is_low ? low_ : high_;
    own.push(is_low ? value : -value);
    if (low_.size() == high_.size() || low_.size() == high_.size() + 1) return;
    (is_low ? high_ : low_).push(-own.top());
    own.pop();
  }
  [[nodiscard]] double value_or(double otherwise) const {
    if (low_.empty()) return otherwise;
    return low_.size() > high_.size() ? low_.top() : std::midpoint(low_.top(), -high_.top());
  }

 private:
  std::priority_queue<double> low_;
  std::priority_queue<double> high_;  ///< Negated.
};

}  // namespace forecheck
