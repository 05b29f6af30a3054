#include "forecheck/attack/cheater.hpp"

#include <fmt/core.h>

#include <utility>

#include "forecheck/attack/sandroni/sequence_tree.hpp"
#include "forecheck/core/error.hpp"

namespace forecheck {

Cheater::Cheater(std::shared_ptr<const Strategy> strategy, const Pool& pool)
    : strategy_(std::move(strategy)) {
  if (strategy_->natures.empty()) {
    mixture_ = std::make_unique<attacking::SequenceTree>();
  } else {
    mixture_ = std::make_unique<attacking::Posterior>(pool);
  }
}

void Cheater::start(std::size_t /*horizon*/, std::size_t classes, RandomStream coins) {
  if (classes != strategy_->classes) {
    throw InputError(fmt::format("the cheater forecasts {} outcomes, but there are {} here",
                                 strategy_->classes, classes),
                     fmt::format("Build one on a pool of natures with {} outcomes.", classes));
  }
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

}  // namespace forecheck
