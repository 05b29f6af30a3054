#include "forecheck/stats/scores/mean_scores.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "forecheck/core/likeliest_class.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/stats/numerics/log_sums.hpp"
#include "forecheck/stats/numerics/ties.hpp"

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
    const double weight = weight_of_row(record, row);
    totals.weight += weight;
    totals.sums.brier += weight * brier_of_row(forecast, outcome);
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
  const BinaryRows all{record.forecasts, record.outcomes, record.frame.weights};
  for (; begin < end; begin += kTileRows) {
    const BinaryRows rows = all.slice(begin, std::min(begin + kTileRows, end));
    const auto given = std::span(buffer).first(rows.size());
    const BinaryLosses losses = binary_losses(rows, given);
    totals.merge({losses.weight,
                  {losses.brier, -log_sum(given, rows.weights), losses.spherical, losses.brier,
                   losses.impossible}});
  }
  return totals;
}

struct TopLabelSums {
  double rows = 0;
  double right = 0;
  double confidence = 0;
  std::array<double, kBins> residuals{};

  void merge(const TopLabelSums& other) {
    rows += other.rows;
    right += other.right;
    confidence += other.confidence;
    for (std::size_t bin = 0; bin < kBins; ++bin) residuals[bin] += other.residuals[bin];
  }
};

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
    own += weight_of_row(scored, row) * brier_of_row(scored.forecast(row), scored.outcomes[row]);
    rival += weight_of_row(scored, row) * brier_of_row(baseline, scored.outcomes[row]);
  }
  if (rival == 0) return std::nullopt;
  return 1 - own / rival;
}

TopLabel top_label(const Record& scored) {
  const auto sum_rows = [&](std::size_t begin, std::size_t end) {
    TopLabelSums part;
    for (std::size_t row = begin; row < end; ++row) {
      const std::size_t predicted = likeliest_class(scored.forecast(row));
      const double confidence = probability_of(scored.forecast(row), predicted);
      const double right = predicted == scored.outcomes[row] ? 1 : 0;
      const double weight = weight_of_row(scored, row);
      part.rows += weight;
      part.right += weight * right;
      part.confidence += weight * confidence;
      part.residuals[bin_of(confidence)] += weight * (right - confidence);
    }
    return part;
  };
  const TopLabelSums sums = reduce_chunks(scored.rows(), kChunkRows, sum_rows);
  double gap = 0;
  for (const double residual : sums.residuals) gap += std::abs(residual);
  return {sums.right / sums.rows, sums.confidence / sums.rows, gap / sums.rows};
}

}  // namespace forecheck
