#include "forecheck/game/amount_game.hpp"

#include <algorithm>
#include <utility>

namespace forecheck {

void AmountGame::deal(const QuantileNature& nature, std::size_t days, RandomStream coins) {
  stated_.form = {.width = nature.levels.size(), .levels = nature.levels};
  outcomes_.resize(days);
  states_.resize(days);
  nature.draw(coins, outcomes_, states_);
  truth_.clear();
  for (const AmountNature::State& day : states_) {
    for (const double offset : nature.true_offsets)
      truth_.push_back(nature.rounded(day.centre + day.scale * offset));
  }
}

void AmountGame::deal(std::span<const double> outcomes, std::vector<double> levels) {
  stated_.form = {.width = levels.size(), .levels = std::move(levels)};
  outcomes_.assign(outcomes.begin(), outcomes.end());
}

std::vector<double> AmountGame::forecasts_of(const AmountForecaster& forecaster,
                                             RandomStream coins) const {
  std::vector<double> quantiles(outcomes_.size() * stated_.form.width);
  forecaster(outcomes_, coins, quantiles);
  return quantiles;
}

Record AmountGame::record(std::span<const double> quantiles) {
  stated_.numbers = {quantiles, nullptr};
  return {.kind = Kind::amounts(), .amounts = {.outcomes = outcomes_, .forecasts = {&stated_}}};
}

std::optional<double> AmountGame::relative_size(std::span<const double> quantiles) const {
  const std::vector<double>& levels = stated_.form.levels;
  const auto size_of = [&](std::span<const double> all) {
    double sum = 0;
    for (std::size_t day = 0; day < states_.size(); ++day) {
      const std::span<const double> own = all.subspan(day * levels.size(), levels.size());
      const double median = states_[day].centre;
      sum += std::max(0.0, (levels.back() > 0.5 ? own.back() : median) -
                               (levels.front() < 0.5 ? own.front() : median));
    }
    return sum;
  };
  const double of_truth = size_of(truth_);
  return of_truth > 0 ? std::optional(size_of(quantiles) / of_truth) : std::nullopt;
}

}  // namespace forecheck
