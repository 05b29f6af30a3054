#include "forecheck/stats/calibration_bets.hpp"

#include <algorithm>
#include <vector>

#include "forecheck/core/parallel.hpp"
#include "forecheck/stats/ties.hpp"

namespace forecheck {
namespace {

using LogWealth = std::array<double, kCalibrationStakes>;

void add_to(LogWealth& total, const LogWealth& part) {
  for (std::size_t j = 0; j < total.size(); ++j) total[j] += part[j];
}

/// The bets on bias need no sums of their own: they are the bins' bets, multiplied together.
struct Ledger {
  std::array<LogWealth, kBins> by_bin{};
  LogWealth confidence{};

  void merge(const Ledger& other) {
    for (std::size_t bin = 0; bin < kBins; ++bin) add_to(by_bin[bin], other.by_bin[bin]);
    add_to(confidence, other.confidence);
  }
};

/// Residuals waiting to be bet on, a tile at a time.
class Pending {
 public:
  void add(double residual, const BinaryRows& rows, std::size_t row, LogWealth& wealth) {
    residuals_[size_] = residual;
    weighted_ = !rows.weights.empty();
    if (weighted_) weights_[size_] = rows.weights[row];
    if (++size_ == kTileRows) settle(wealth);
  }

  void settle(LogWealth& wealth) {
    add_log_sums({residuals_.data(), size_}, {weights_.data(), weighted_ ? size_ : 0},
                 kCalibrationBets, wealth);
    size_ = 0;
  }

 private:
  std::size_t size_ = 0;
  bool weighted_ = false;
  std::array<double, kTileRows> residuals_;
  std::array<double, kTileRows> weights_;
};

Ledger bet_on(const BinaryRows& rows) {
  Ledger ledger;
  std::array<Pending, kBins> by_bin;
  Pending confidence;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const double p = rows.forecasts[row];
    const double residual = rows.outcomes[row] - p;
    const std::size_t bin = bin_of(p);
    by_bin[bin].add(residual, rows, row, ledger.by_bin[bin]);
    confidence.add((2 * p - 1) * residual, rows, row, ledger.confidence);
  }
  for (std::size_t bin = 0; bin < kBins; ++bin) by_bin[bin].settle(ledger.by_bin[bin]);
  confidence.settle(ledger.confidence);
  return ledger;
}

bool won_with_positive_stake(const LogWealth& wealth) {
  return kCalibrationBets[std::ranges::max_element(wealth) - wealth.begin()].slope > 0;
}

}  // namespace

CalibrationEvidence calibration_evidence(const BinaryRows& rows) {
  const Ledger ledger = reduce_chunks(
      rows.size(), kChunkRows,
      [&](std::size_t begin, std::size_t end) { return bet_on(rows.slice(begin, end)); });
  LogWealth bias{};
  double local = 0;
  for (const LogWealth& wealth : ledger.by_bin) {
    add_to(bias, wealth);
    local += log_mean_exp(std::array{0.0, log_mean_exp(wealth)});
  }
  const std::array terms = {log_mean_exp(bias), log_mean_exp(ledger.confidence), local};
  const std::array kinds = {
      won_with_positive_stake(bias) ? Miscalibration::kTooLow : Miscalibration::kTooHigh,
      won_with_positive_stake(ledger.confidence) ? Miscalibration::kUnderconfident
                                                 : Miscalibration::kOverconfident,
      Miscalibration::kLocal};
  return {log_mean_exp(terms), kinds[std::ranges::max_element(terms) - terms.begin()]};
}

}  // namespace forecheck
