#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>

#include "forecheck/core/nature.hpp"
#include "forecheck/natures/parameter_stream.hpp"

// The k-segment natures of Chung, Lui and Pass, Definition 27.

namespace forecheck {

/// Each segment is `length` independent trials of one probability, which the seed picks uniformly
/// from `low` to `high`.
class IndependentSegments final : public Nature {
 public:
  IndependentSegments(std::size_t length, double low, double high, std::uint64_t seed)
      : length_(length), low_(low), high_(high), seed_(seed) {}

  void start(std::size_t /*horizon*/) override {
    probabilities_ = parameter_stream(seed_, 0);
    begin_segment();
  }
  void distribution(std::span<double> next) const override { next[0] = probability_; }
  void observe(Outcome /*outcome*/) override {
    if (--left_ == 0) begin_segment();
  }

 private:
  void begin_segment() {
    probability_ = low_ + (high_ - low_) * probabilities_.uniform();
    left_ = length_;
  }

  std::size_t length_;
  double low_;
  double high_;
  std::uint64_t seed_;
  RandomStream probabilities_;
  double probability_ = 0;
  std::size_t left_ = 0;
};

/// IndependentSegments as it looks to someone who does not know its seed: within a segment, the
/// posterior mean of a probability that is uniform on its range, by the midpoint rule.
class HiddenSegments final : public Nature {
 public:
  HiddenSegments(std::size_t length, double low, double high) : length_(length) {
    for (std::size_t i = 0; i < kPoints; ++i) {
      points_[i] = low + (high - low) * (static_cast<double>(i) + 0.5) / kPoints;
    }
  }

  void start(std::size_t /*horizon*/) override {
    weights_.fill(1.0 / kPoints);
    left_ = length_;
  }
  void distribution(std::span<double> next) const override { next[0] = mean(); }
  void observe(Outcome outcome) override {
    const double before = mean();
    const double chance = probability_of({&before, 1}, outcome);
    for (std::size_t i = 0; chance > 0 && i < kPoints; ++i) {
      weights_[i] *= probability_of({&points_[i], 1}, outcome) / chance;
    }
    if (--left_ == 0) start(0);
  }

 private:
  static constexpr std::size_t kPoints = 64;

  [[nodiscard]] double mean() const {
    return std::inner_product(points_.begin(), points_.end(), weights_.begin(), 0.0) /
           std::accumulate(weights_.begin(), weights_.end(), 0.0);
  }

  std::size_t length_;
  std::size_t left_ = 0;
  std::array<double, kPoints> points_{};
  std::array<double, kPoints> weights_{};
};

/// Fair trials that are only pairwise independent. Trials 1, 2, 4, 8, ... of a segment are coin
/// flips, and trial j is the XOR of those whose numbers add up to j.
class XorSegments final : public Nature {
 public:
  explicit XorSegments(std::size_t length) : length_(length) {}

  void start(std::size_t /*horizon*/) override {
    trial_ = 1;
    flips_ = 0;
  }
  void distribution(std::span<double> next) const override {
    next[0] = std::has_single_bit(trial_) ? 0.5 : std::popcount(trial_ & flips_) % 2;
  }
  void observe(Outcome outcome) override {
    if (std::has_single_bit(trial_) && outcome == 1) flips_ |= trial_;
    if (trial_++ == length_) start(0);
  }

 private:
  std::size_t length_;
  std::size_t trial_ = 1;
  std::size_t flips_ = 0;
};

}  // namespace forecheck
