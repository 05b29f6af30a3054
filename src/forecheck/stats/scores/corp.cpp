#include "forecheck/stats/scores/corp.hpp"

#include <algorithm>

namespace forecheck {

Corp corp(const RankedRows& ranked) {
  IsotonicFit fit;
  double events = 0;
  double others = 0;
  double concordant = 0;
  double forecast_sum = 0;
  double loss = 0;
  ranked.for_each_tie([&](const Tie& tie) {
    const double p = tie.forecast;
    const double misses = tie.rows - tie.events;
    concordant += tie.events * (others + misses / 2);
    events += tie.events;
    others += misses;
    forecast_sum += tie.rows * p;
    loss += tie.events * (1 - p) * (1 - p) + misses * p * p;
    fit.add(tie);
  });

  const double rows = events + others;
  double fitted_loss = 0;
  for (const IsotonicBlock& block : fit.blocks())
    fitted_loss += block.events * (1 - block.frequency());

  Corp result;
  result.base_rate = events / rows;
  result.mean_forecast = forecast_sum / rows;
  result.unc = result.base_rate * (1 - result.base_rate);
  // Neither can be negative, but rounding could make it so.
  result.mcb = std::max(0.0, (loss - fitted_loss) / rows);
  result.dsc = fit.blocks().size() == 1 ? 0 : std::max(0.0, result.unc - fitted_loss / rows);
  if (events > 0 && others > 0) result.auc = concordant / (events * others);
  result.curve = fit.blocks();
  return result;
}

}  // namespace forecheck
