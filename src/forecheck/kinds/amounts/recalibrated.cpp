#include <algorithm>
#include <numeric>
#include <queue>

#include "forecheck/core/parallel.hpp"
#include "forecheck/kinds/amounts/forecast.hpp"
#include "forecheck/kinds/amounts/scores.hpp"
#include "forecheck/stats/scores/scored_rows.hpp"

namespace forecheck::amount {
namespace {

constexpr std::size_t kStandInLevels = 50;

struct Pairing {
  double quantile;
  double y;
  double weight;
};

/// The least pinball loss of a rising function of the quantile. The least loss so far is convex in
/// the last fitted value, and a heap holds its kinks (Rote 2019). Among equal quantiles the
/// outcomes fall, which makes their fitted values equal.
double isotonic_pinball(std::vector<Pairing>& rows, double level) {
  std::ranges::sort(rows, [](const Pairing& one, const Pairing& other) {
    return one.quantile != other.quantile ? one.quantile < other.quantile : one.y > other.y;
  });
  std::priority_queue<std::pair<double, double>> kinks;
  double loss = 0;
  for (const Pairing& row : rows) {
    kinks.emplace(row.y, row.weight);
    for (double excess = (1 - level) * row.weight; excess > 0 && !kinks.empty();) {
      const auto [place, turn] = kinks.top();
      kinks.pop();
      loss += std::min(turn, excess) * (place - row.y);
      if (turn > excess) kinks.emplace(place, turn - excess);
      excess -= turn;
    }
  }
  return loss;
}

/// The rows are in order of outcome.
double constant_pinball(const std::vector<Pairing>& rows, double level, double weight) {
  auto best = rows.begin();
  for (double below = best->weight; below < level * weight && best + 1 != rows.end();)
    below += (++best)->weight;
  double loss = 0;
  for (const Pairing& row : rows)
    loss += row.weight * (row.y - best->y) * (row.y < best->y ? level - 1 : level);
  return loss;
}

}  // namespace

std::size_t recalibrated_levels(const Form& form) {
  return form.is_distribution() ? kStandInLevels : form.width;
}

Recalibrated recalibrated(const Record& scored) {
  const Form& form = scored.amounts.forecasts.form();
  const std::size_t count = recalibrated_levels(form);
  const auto level_at = [&](std::size_t j) {
    return form.is_quantiles() ? form.levels[j]
                               : (static_cast<double>(j) + 0.5) / static_cast<double>(count);
  };
  std::vector<RowIndex> order(scored.rows());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](RowIndex row) { return scored.amounts.outcomes[row]; });

  std::vector<Pairing> outcomes;
  std::vector<double> quantiles;
  double weight = 0;
  Forecast forecast(scored.amounts.forecasts);
  for (const RowIndex row : order) {
    const std::span<const double> values = forecast.at(row).values();
    for (std::size_t j = 0; j < count; ++j) {
      quantiles.push_back(form.is_distribution()
                              ? forecast.quantile(level_at(j))
                              : values[(2 * j + 1) * values.size() / (2 * count)]);
    }
    outcomes.push_back({0, scored.amounts.outcomes[row], weight_of_row(scored, row)});
    weight += outcomes.back().weight;
  }
  const double share = 2 / (weight * static_cast<double>(count));
  return reduce_chunks(count, 1, [&](std::size_t j, std::size_t /*end*/) {
    std::vector<Pairing> rows = outcomes;
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i].quantile = quantiles[i * count + j];
    return Recalibrated{share * isotonic_pinball(rows, level_at(j)),
                        share * constant_pinball(outcomes, level_at(j), weight)};
  });
}

}  // namespace forecheck::amount
