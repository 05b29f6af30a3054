#pragma once

#include <vector>

#include "forecheck/stats/scores/ranked_rows.hpp"

namespace forecheck {

/// A range of forecasts that the isotonic fit maps to one frequency.
struct IsotonicBlock {
  double lowest;
  double highest;
  double events;
  double rows;

  [[nodiscard]] double frequency() const noexcept { return events / rows; }
};

/// The rising function of the forecast nearest to the outcomes, by pooling adjacent violators
/// (Ayer et al. 1955).
class IsotonicFit {
 public:
  /// Ties must come in rising order of forecast.
  void add(const Tie& tie) {
    IsotonicBlock block{tie.forecast, tie.forecast, tie.events, tie.rows};
    while (!blocks_.empty() &&
           blocks_.back().events * block.rows >= block.events * blocks_.back().rows) {
      block.lowest = blocks_.back().lowest;
      block.events += blocks_.back().events;
      block.rows += blocks_.back().rows;
      blocks_.pop_back();
    }
    blocks_.push_back(block);
  }

  [[nodiscard]] const std::vector<IsotonicBlock>& blocks() const noexcept { return blocks_; }

 private:
  std::vector<IsotonicBlock> blocks_;
};

}  // namespace forecheck
