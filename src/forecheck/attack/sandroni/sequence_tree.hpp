#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "forecheck/attack/games/posterior.hpp"

namespace forecheck::attacking {

/// The Bayes mixture of all binary sequences of one length, as the weight of each prefix. The empty
/// prefix is node 1, and an outcome leads from a node to twice it plus the outcome.
///
/// The search and the finished cheater both forecast through this class, so the forecasts that
/// were judged are, to the bit, the ones that are made.
class SequenceTree final : public Reweighable {
 public:
  void set_weights(std::span<const double> weights) override {
    sums_.resize(2 * weights.size());
    std::ranges::copy(weights, &sums_[weights.size()]);
    for (std::size_t node = weights.size() - 1; node > 0; --node) {
      sums_[node] = sums_[2 * node] + sums_[2 * node + 1];
    }
  }

  [[nodiscard]] double forecast_at(std::size_t node) const {
    return sums_[2 * node + 1] / sums_[node];
  }

  void start(std::size_t /*horizon*/) override { node_ = 1; }
  void distribution(std::span<double> next) const override { next[0] = forecast_at(node_); }
  void observe(Outcome outcome) override { node_ = 2 * node_ + outcome; }

 private:
  std::vector<double> sums_;
  std::size_t node_ = 1;
};

}  // namespace forecheck::attacking
