#include "forecheck/stats/scores/mean_scores.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "forecheck/core/parallel.hpp"
#include "forecheck/stats/numerics/log_sums.hpp"
#include "forecheck/stats/scores/binary_losses.hpp"

namespace forecheck {
namespace {

struct LossTotals {
  double weight = 0;
  MeanScores sums;

  void merge(const LossTotals& other) {
    weight += other.weight;
    sums.brier += other.sums.brier;
    sums.log += other.sums.log;
    sums.spherical += other.sums.spherical;
    sums.rps += other.sums.rps;
    sums.impossible += other.sums.impossible;
  }
};

double weight_of(const Record& record, std::size_t row) {
  return record.frame.weights.empty() ? 1 : record.frame.weights[row];
}

double brier_of(std::span<const double> forecast, Outcome outcome) {
  if (forecast.size() == 1) return (forecast[0] - outcome) * (forecast[0] - outcome);
  double sum = 0;
  for (std::size_t k = 0; k < forecast.size(); ++k) {
    const double error = forecast[k] - (k == outcome ? 1 : 0);
    sum += error * error;
  }
  return sum;
}

LossTotals categorical_totals(const Record& record, std::size_t begin, std::size_t end) {
  LossTotals totals;
  for (std::size_t row = begin; row < end; ++row) {
    const auto forecast = record.forecast(row);
    const Outcome outcome = record.outcomes[row];
    double squares = 0;
    double cumulative = 0;
    double ranked = 0;
    for (std::size_t k = 0; k < forecast.size(); ++k) {
      squares += forecast[k] * forecast[k];
      cumulative += forecast[k] - (k == outcome ? 1 : 0);
      if (k + 1 < forecast.size()) ranked += cumulative * cumulative;
    }
    const double weight = weight_of(record, row);
    totals.weight += weight;
    totals.sums.brier += weight * brier_of(forecast, outcome);
    totals.sums.log -= weight * std::log(forecast[outcome]);
    totals.sums.spherical += weight * (1 - forecast[outcome] / std::sqrt(squares));
    totals.sums.rps += weight * ranked / static_cast<double>(forecast.size() - 1);
    totals.sums.impossible += forecast[outcome] == 0 ? 1 : 0;
  }
  return totals;
}

LossTotals binary_totals(const Record& record, std::size_t begin, std::size_t end) {
  LossTotals totals;
  std::array<double, kTileRows> buffer;
  for (std::size_t first = begin; first < end; first += kTileRows) {
    const std::size_t size = std::min(kTileRows, end - first);
    const auto weights = record.frame.weights.empty() ? record.frame.weights
                                                      : record.frame.weights.subspan(first, size);
    const auto given = std::span(buffer).first(size);
    const BinaryLosses losses = binary_losses(
        {record.forecasts.subspan(first, size), record.outcomes.subspan(first, size), weights},
        given);
    totals.merge({losses.weight,
                  {losses.brier, -log_sum(given, weights), losses.spherical, losses.brier,
                   losses.impossible}});
  }
  return totals;
}

}  // namespace

std::optional<MeanScores> mean_scores(const Record& scored) {
  if (scored.rows() == 0) return std::nullopt;
  const auto [weight, sums] =
      reduce_chunks(scored.rows(), kChunkRows, [&](std::size_t begin, std::size_t end) {
        return scored.kind.is_one_event() ? binary_totals(scored, begin, end)
                                          : categorical_totals(scored, begin, end);
      });
  std::size_t impossible = sums.impossible;
  for (std::size_t row = 0; row < scored.rows() && scored.frame.timing.counted; ++row)
    impossible += probability_of(scored.forecast(row), scored.outcomes[row]) == 0
                      ? scored.trials(row) - 1
                      : 0;
  return MeanScores{scored.kind.brier_per_event() * sums.brier / weight, sums.log / weight,
                    sums.spherical / weight, sums.rps / weight, impossible};
}

std::optional<double> baseline_skill(const Record& scored) {
  if (scored.baseline.empty()) return std::nullopt;
  double own = 0;
  double rival = 0;
  for (std::size_t row = 0; row < scored.rows(); ++row) {
    const auto baseline = scored.baseline.subspan(row * scored.width(), scored.width());
    if (std::isnan(baseline[0])) continue;
    own += weight_of(scored, row) * brier_of(scored.forecast(row), scored.outcomes[row]);
    rival += weight_of(scored, row) * brier_of(baseline, scored.outcomes[row]);
  }
  if (rival == 0) return std::nullopt;
  return 1 - own / rival;
}

}  // namespace forecheck
