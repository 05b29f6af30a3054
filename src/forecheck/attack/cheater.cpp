#include "forecheck/attack/cheater.hpp"

#include <fmt/core.h>

#include <utility>

#include "forecheck/attack/games/amount_posterior.hpp"
#include "forecheck/attack/sandroni/sequence_tree.hpp"
#include "forecheck/core/error.hpp"

namespace forecheck {
namespace {

void require_classes(std::size_t own, std::size_t classes) {
  if (own == classes) return;
  throw InputError(
      fmt::format("the cheater forecasts {} outcomes, but there are {} here", own, classes),
      fmt::format("Build one on a pool of natures with {} outcomes.", classes));
}

}  // namespace

Cheater::Cheater(std::shared_ptr<const Strategy> strategy, const Pool& pool)
    : strategy_(std::move(strategy)) {
  if (strategy_->natures.empty()) {
    mixture_ = std::make_unique<attacking::SequenceTree>();
  } else {
    mixture_ = std::make_unique<attacking::Posterior>(pool);
  }
}

void Cheater::start(std::size_t /*horizon*/, std::size_t classes, RandomStream coins) {
  require_classes(strategy_->classes, classes);
  coins_ = coins;
  start_afresh();
}

void Cheater::expected_forecast(std::span<double> forecast) const {
  mixture_->distribution(forecast);
}

void Cheater::forecast(std::span<double> rows) {
  const std::size_t width = forecast_width(strategy_->classes);
  for (std::size_t at = 0; at < rows.size(); at += width)
    expected_forecast(rows.subspan(at, width));
}

void Cheater::observe(const ResolvedStep& step) {
  for (const Outcome outcome : step.outcomes) {
    mixture_->observe(outcome);
    if (--turns_left_ == 0) start_afresh();
  }
}

void Cheater::start_afresh() {
  turns_left_ = strategy_->turns();
  mixture_->set_weights(strategy_->draw_round(coins_).weights());
  mixture_->start(turns_left_);
}

void Restarting::start(std::size_t /*horizon*/, std::size_t classes, RandomStream coins) {
  require_classes(classes_, classes);
  coins_ = coins;
  seen_ = 0;
  inner_->start(days_, classes_, coins);
}

void Restarting::observe(const ResolvedStep& step) {
  inner_->observe(step);
  seen_ += step.outcomes.size();
  if (seen_ >= days_) start(days_, classes_, {coins_.bits(), Purpose::kForecaster});
}

AmountForecaster cheater_on_amounts(std::shared_ptr<const Strategy> strategy, Pool pool,
                                    AmountForecaster named) {
  return [saved = std::move(strategy), natures = std::move(pool), other = std::move(named)](
             std::span<const double> outcomes, RandomStream coins, std::span<double> quantiles) {
    const std::size_t width = saved->levels.size();
    for (std::size_t first = 0; first < outcomes.size(); first += saved->days) {
      const auto block = outcomes.subspan(first, std::min(saved->days, outcomes.size() - first));
      const auto said = quantiles.subspan(first * width, block.size() * width);
      if (other) {
        other(block, coins, said);
      } else {
        attacking::forecast_amounts(natures, saved->draw_round(coins).weights(),
                                    attacking::Precision::kExact, block, said);
      }
      coins = {coins.bits(), Purpose::kForecaster};
    }
  };
}

}  // namespace forecheck
