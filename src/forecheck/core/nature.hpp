#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "forecheck/core/forecaster.hpp"
#include "forecheck/core/random.hpp"
#include "forecheck/core/record.hpp"

namespace forecheck {

/// Anything that draws outcomes. It may keep hidden state.
class Source {
 public:
  virtual ~Source() = default;

  [[nodiscard]] virtual std::size_t classes() const { return 2; }

  /// Forgets any earlier game.
  virtual void start(std::size_t horizon) = 0;

  /// Draws the next outcome. It is called before the day's forecast, so a source may read the
  /// forecaster's expected forecast but never today's coins.
  virtual Outcome draw(RandomStream& coins, const Forecaster& forecaster) = 0;
};

/// A deterministic map from the horizon and the public history to the next outcome's
/// distribution (Chung, Lui and Pass, section 2). Any state is a cache of that history.
class Nature : public Source {
 public:
  /// Fills forecast_width(classes()) numbers.
  virtual void distribution(std::span<double> next) const = 0;

  virtual void observe(Outcome outcome) = 0;

  Outcome draw(RandomStream& coins, const Forecaster& /*forecaster*/) final {
    next_.resize(forecast_width(classes()));
    distribution(next_);
    const Outcome outcome = coins.draw(next_);
    observe(outcome);
    return outcome;
  }

 private:
  std::vector<double> next_;
};

}  // namespace forecheck
