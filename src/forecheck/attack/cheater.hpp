#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>

#include "forecheck/attack/games/posterior.hpp"
#include "forecheck/attack/strategy.hpp"
#include "forecheck/core/forecaster.hpp"
#include "forecheck/natures/pool.hpp"

namespace forecheck {

/// Plays a strategy. In a game longer than the one it was built for, it starts afresh, with a new
/// round, each time that many outcomes have been seen.
///
/// With public state it plays the flattened game, a turn for each outcome and each bit of state.
/// Its forecasts on the outcomes' turns are the cheater's of Chung, Lui and Pass, appendix F.1.
class Cheater final : public Forecaster {
 public:
  /// `pool` holds the natures that the strategy names.
  Cheater(std::shared_ptr<const Strategy> strategy, const Pool& pool);

  void start(std::size_t horizon, std::size_t classes, RandomStream coins) override;
  void expected_forecast(std::span<double> forecast) const override;
  void forecast(std::span<double> rows) override;
  void observe(const ResolvedStep& step) override;

 private:
  void start_afresh();

  std::shared_ptr<const Strategy> strategy_;
  std::unique_ptr<attacking::Reweighable> mixture_;
  RandomStream coins_;
  std::size_t turns_left_ = 0;
};

/// Plays a forecaster that was tuned for games of one length, afresh each time that many outcomes
/// have been seen.
class Restarting final : public Forecaster {
 public:
  Restarting(std::unique_ptr<Forecaster> inner, std::size_t days, std::size_t classes)
      : inner_(std::move(inner)), days_(days), classes_(classes) {}

  void start(std::size_t horizon, std::size_t classes, RandomStream coins) override;
  void expected_forecast(std::span<double> forecast) const override {
    inner_->expected_forecast(forecast);
  }
  void forecast(std::span<double> rows) override { inner_->forecast(rows); }
  void observe(const ResolvedStep& step) override;

 private:
  std::unique_ptr<Forecaster> inner_;
  std::size_t days_;
  std::size_t classes_;
  RandomStream coins_;
  std::size_t seen_ = 0;
};

/// Those two for amounts: it plays `named` or, if that is empty, the strategy's rounds.
[[nodiscard]] AmountForecaster cheater_on_amounts(std::shared_ptr<const Strategy> strategy,
                                                  Pool pool, AmountForecaster named);

}  // namespace forecheck
