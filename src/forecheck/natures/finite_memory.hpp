#pragma once

#include <cstddef>
#include <span>

#include "forecheck/core/nature.hpp"

namespace forecheck {

/// A nature that depends only on the horizon, the day and the last few outcomes, and so can be
/// written out as a table. A context is those outcomes read as a number, the latest being its
/// lowest digit; outcomes before the first count as class 0.
class FiniteMemoryNature : public Nature {
 public:
  /// classes() to the power of the number of outcomes remembered.
  [[nodiscard]] virtual std::size_t contexts() const = 0;

  /// Days count from 0.
  virtual void distribution_at(std::size_t horizon, std::size_t day, std::size_t context,
                               std::span<double> next) const = 0;

  void start(std::size_t horizon) final {
    horizon_ = horizon;
    day_ = 0;
    context_ = 0;
  }
  void distribution(std::span<double> next) const final {
    distribution_at(horizon_, day_, context_, next);
  }
  void observe(Outcome outcome) final {
    ++day_;
    context_ = (context_ * classes() + outcome) % contexts();
  }

 private:
  std::size_t horizon_ = 0;
  std::size_t day_ = 0;
  std::size_t context_ = 0;
};

}  // namespace forecheck
