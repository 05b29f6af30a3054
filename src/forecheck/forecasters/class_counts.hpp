#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "forecheck/core/record.hpp"

namespace forecheck {

/// How often each class has happened.
class ClassCounts {
 public:
  explicit ClassCounts(std::size_t classes = 2) : counts_(classes) {}

  void add(std::span<const Outcome> outcomes) noexcept {
    for (const Outcome outcome : outcomes) counts_[outcome] += 1;
    total_ += static_cast<double>(outcomes.size());
  }

  void clear() noexcept {
    std::ranges::fill(counts_, 0);
    total_ = 0;
  }

  /// The lowest class, among equals.
  [[nodiscard]] std::size_t commonest() const noexcept {
    return std::ranges::max_element(counts_) - counts_.begin();
  }

  /// The frequencies, after one imaginary row shared equally among the classes (Perks 1947).
  void write_frequencies(std::span<double> forecast) const noexcept {
    const double share = 1 / static_cast<double>(counts_.size());
    const std::size_t first = counts_.size() - forecast.size();
    for (std::size_t k = 0; k < forecast.size(); ++k) {
      forecast[k] = (share + counts_[first + k]) / (1 + total_);
    }
  }

 private:
  std::vector<double> counts_;
  double total_ = 0;
};

}  // namespace forecheck
