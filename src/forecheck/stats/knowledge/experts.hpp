#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "forecheck/core/record.hpp"

namespace forecheck {

// The forecasters who see nothing but earlier outcomes. Each family learns a step at a time, and
// writes its members' probabilities for one class `stride` apart.

/// A constant for each class, certain of it, and the running base rate.
class BaseRateExperts {
 public:
  explicit BaseRateExperts(std::size_t classes)
      : counts_(classes, 1 / static_cast<double>(classes)) {}

  [[nodiscard]] std::size_t size() const noexcept { return counts_.size() + 1; }

  [[nodiscard]] double base_rate(Outcome outcome) const noexcept {
    return counts_[outcome] / total_;
  }

  void learn(std::span<const Outcome> step) noexcept {
    for (const Outcome outcome : step) counts_[outcome] += 1;
    total_ += static_cast<double>(step.size());
  }

  void write(Outcome outcome, double* out, std::size_t stride) const noexcept {
    for (std::size_t k = 0; k < counts_.size(); ++k) out[k * stride] = 0;
    out[outcome * stride] = 1;
    out[counts_.size() * stride] = base_rate(outcome);
  }

 private:
  std::vector<double> counts_;
  double total_ = 1;
};

/// Those, and the experts on the recent past: repeat the last step, switch from it, and ten
/// moving averages with rates 1/2, ..., 1/1024.
class HistoryExperts {
 public:
  explicit HistoryExperts(std::size_t classes)
      : base_(classes), recent_(classes), per_other_class_(1 / static_cast<double>(classes - 1)) {
    for (Recent& recent : recent_) recent.averages.fill(1 / static_cast<double>(classes));
  }

  [[nodiscard]] std::size_t size() const noexcept { return base_.size() + 2 + kAverages; }

  void learn(std::span<const Outcome> step) noexcept {
    base_.learn(step);
    if (steps_ < kSlowest) slow_down();
    for (Recent& recent : recent_) recent.last = 0;
    for (const Outcome outcome : step) recent_[outcome].last += 1;
    const std::array<double, kAverages> rates = rates_;
    for (Recent& recent : recent_) {
      if (step.size() > 1) recent.last /= static_cast<double>(step.size());
      // Without the tiny addition, a long absence would sink an average into slow subnormals.
      const double target = recent.last + 1e-30;
#pragma GCC unroll 10
      for (std::size_t j = 0; j < kAverages; ++j) {
        recent.averages[j] += rates[j] * (target - recent.averages[j]);
      }
    }
  }

  void write(Outcome outcome, double* out, std::size_t stride) const noexcept {
    base_.write(outcome, out, stride);
    out += base_.size() * stride;
    const Recent& recent = recent_[outcome];
    out[0] = recent.last;
    out[stride] = (1 - recent.last) * per_other_class_;
#pragma GCC unroll 10
    for (std::size_t j = 0; j < kAverages; ++j) out[(2 + j) * stride] = recent.averages[j];
  }

 private:
  static constexpr std::size_t kAverages = 10;
  static constexpr std::size_t kSlowest = std::size_t{1} << kAverages;

  struct Recent {
    std::array<double, kAverages> averages{};
    double last = 0;
  };

  /// Until it has seen enough steps for its own rate, an average is the plain mean.
  void slow_down() noexcept {
    ++steps_;
    for (std::size_t j = 0; j < kAverages; ++j) {
      rates_[j] = 1 / static_cast<double>(std::min(std::size_t{2} << j, steps_ + 1));
    }
  }

  BaseRateExperts base_;
  std::vector<Recent> recent_;
  double per_other_class_;
  std::array<double, kAverages> rates_{};
  std::size_t steps_ = 0;
};

}  // namespace forecheck
