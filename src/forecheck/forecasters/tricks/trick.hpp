#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "forecheck/core/forecaster.hpp"

namespace forecheck {

/// Rewrites another forecaster's probabilities of an event so that a figure looks better. It sees
/// only past outcomes, so it adds no knowledge. Of more than two classes, the event is the last.
///
/// Saved cheaters name tricks and their settings, so what those do must never change.
class Trick {
 public:
  virtual ~Trick() = default;

  /// Forgets any earlier game.
  virtual void start(std::size_t horizon) = 0;

  /// What it would say in place of `honest`.
  [[nodiscard]] virtual double peek(double honest) const = 0;
  [[nodiscard]] virtual double say(double honest) = 0;

  /// Of `rows` on which it said `said`, `events` happened.
  virtual void learn(double said, double events, double rows) = 0;

  /// Rewrites a whole game's forecasts, a row a step, exactly as Tricked would.
  virtual void retell(std::span<double> forecasts, std::span<const Outcome> outcomes) = 0;
};

/// Gives a final class a retell() that makes no virtual calls.
template <class Final>
class TrickOf : public Trick {
 public:
  [[nodiscard]] double say(double honest) override { return self().peek(honest); }

  void retell(std::span<double> forecasts, std::span<const Outcome> outcomes) final {
    Final own = std::move(self());  // As a local, it can stay in registers.
    own.start(outcomes.size());
    for (std::size_t row = 0; row < outcomes.size(); ++row) {
      const double said = own.say(forecasts[row]);
      own.learn(said, outcomes[row], 1);
      forecasts[row] = said;
    }
    self() = std::move(own);
  }

 private:
  friend Final;
  TrickOf() = default;
  Final& self() { return static_cast<Final&>(*this); }
};

/// Trick::retell() for any number of classes.
void retell(Trick& trick, std::span<double> forecasts, std::span<const Outcome> outcomes);

class Tricked : public Forecaster {
 public:
  Tricked(std::unique_ptr<Forecaster> honest, std::unique_ptr<Trick> trick)
      : honest_(std::move(honest)), trick_(std::move(trick)) {}

  void start(std::size_t horizon, std::size_t classes, RandomStream coins) override;
  void expected_forecast(std::span<double> forecast) const override;
  void forecast(std::span<double> rows) override;
  void observe(const ResolvedStep& step) override;

 private:
  std::unique_ptr<Forecaster> honest_;
  std::unique_ptr<Trick> trick_;
  std::size_t classes_ = 2;
  std::deque<double> unresolved_;  ///< The honest forecasts of rows not yet observed.
  std::vector<double> resolved_;
};

}  // namespace forecheck
