#include "forecheck/stats/calibration/calibration_bets.hpp"

#include <cmath>

#include "forecheck/stats/calibration/odds_wealth.hpp"
#include "forecheck/stats/numerics/log_sums.hpp"

namespace forecheck {
namespace {

/// The bets against forecasts of 0 and 1.
class Certainties {
 public:
  using Logs = std::array<double, kCalibrationStakes / 2>;

  explicit Certainties(double rounded_zero) : chance_(rounded_zero) {
    for (std::size_t j = 0; j < thetas_.size() && chance_ > 0; ++j) {
      thetas_[j] = std::pow(chance_, -std::ldexp(1, -static_cast<int>(j)));
    }
  }

  /// Adds to Z's logarithms, for a bundle of `rows` rows of which some were certain.
  void add(double certain, double wrong, double rows, double power, Logs& logs) const {
    for (std::size_t j = 0; j < logs.size() && certain > 0; ++j) {
      const double paid = (certain + wrong * (thetas_[j] - 1)) / (1 + chance_ * (thetas_[j] - 1));
      logs[j] += power * std::log((rows - certain + paid) / rows);
    }
  }

 private:
  double chance_;
  Logs thetas_{};
};

struct Ledger {
  std::array<OddsRatios, kOddsBins + 1> logs{};  ///< By bin, and last of all rows together.
  Certainties::Logs certain{};

  void merge(const Ledger& other) {
    for (std::size_t bin = 0; bin < logs.size(); ++bin) {
      for (std::size_t j = 0; j < logs[bin].size(); ++j) logs[bin][j] += other.logs[bin][j];
    }
    for (std::size_t j = 0; j < certain.size(); ++j) certain[j] += other.certain[j];
  }
};

class Bookmaker {
 public:
  explicit Bookmaker(const OddsBets& bets) : bets_(bets), certainties_(bets.rounded_zero()) {}

  /// Each row on its own.
  Ledger take_rows(std::size_t begin, std::size_t end) && {
    place(begin, end, &OddsWealth::multiply_each);
    if (certain_ > 0) {
      certainties_.add(1, 1, 1, wrong_, ledger_.certain);
      certainties_.add(1, 0, 1, certain_ - wrong_, ledger_.certain);
    }
    return finish();
  }

  Ledger take_bundles(const StepWeights& step_weights, std::size_t first, std::size_t end) && {
    for (; first < end; ++first) {
      const Bundle bundle = step_weights[first];
      certain_ = wrong_ = 0;
      place(bundle.begin, bundle.end, &OddsWealth::add_to_bundle);
      wealth_.close_bundle(bundle.rows(), bundle.total_weight());
      if (certain_ == 0) continue;
      certainties_.add(certain_, wrong_, bundle.rows(), bundle.total_weight(), ledger_.certain);
    }
    return finish();
  }

 private:
  void place(std::size_t begin, std::size_t end,
             void (OddsWealth::*take)(std::span<const OddsBet>)) {
    std::array<OddsBet, 128> bets;
    while (begin < end) {
      const std::size_t size = std::min(bets.size(), end - begin);
      for (std::size_t i = 0; i < size; ++i, ++begin) {
        bets[i] = bets_[begin];
        const double p = bets_.rows().forecasts[begin];
        if (!is_certain(p)) continue;
        certain_ += 1;
        wrong_ += std::abs(bets[i].outcome - p) > 0.5 ? 1 : 0;
      }
      (wealth_.*take)({bets.data(), size});
    }
  }

  Ledger finish() {
    wealth_.write_logs(ledger_.logs);
    return ledger_;
  }

  const OddsBets& bets_;
  Certainties certainties_;
  OddsWealth wealth_;
  Ledger ledger_;
  double certain_ = 0;
  double wrong_ = 0;
};

bool won_by_raising(std::span<const double> logs) {
  return (std::ranges::max_element(logs) - logs.begin()) % 2 == 0;
}

/// Of the bundles from `first` up to `end`.
Ledger ledger_of(const OddsBets& bets, const StepWeights& step_weights, std::size_t first,
                 std::size_t end) {
  if (first == end) return {};
  if (step_weights.cautious()) {
    return reduce_chunks(
        end - first, step_weights.per_chunk(), [&](std::size_t from, std::size_t to) {
          return Bookmaker(bets).take_bundles(step_weights, first + from, first + to);
        });
  }
  const std::size_t row = step_weights[first].begin;
  return reduce_chunks(step_weights[end - 1].end - row, kChunkRows,
                       [&](std::size_t from, std::size_t to) {
                         return Bookmaker(bets).take_rows(row + from, row + to);
                       });
}

CalibrationEvidence evidence_in(const Ledger& ledger, const OddsBets& bets,
                                const StepWeights& step_weights) {
  OddsRatios all = ledger.logs.back();
  std::array<double, kOddsBins> bins{};
  double product = 0;
  for (std::size_t bin = 0; bin < kOddsBins; ++bin) {
    const OddsRatios& logs = ledger.logs[bin];
    if (logs[0] == 0 && logs[1] == 0) continue;
    bins[bin] = log_mean_exp(std::span(logs).first(kCalibrationStakes));
    product += log_mean_exp(std::array{0.0, bins[bin]});
    for (std::size_t j = 0; j < all.size() && !step_weights.cautious(); ++j) all[j] += logs[j];
  }
  const bool bins_depend = step_weights.cautious() && step_weights.size() < bets.rows().size();
  const auto bias = std::span(all).first(kCalibrationStakes);
  const auto confidence = std::span(all).subspan(kCalibrationStakes, kCalibrationStakes);
  const double third = std::log(5.0 / 16);
  const std::array terms = {third + log_mean_exp(bias), third + log_mean_exp(confidence),
                            third + (bins_depend ? log_mean_exp(bins) : product),
                            std::log(1.0 / 16) + log_mean_exp(ledger.certain)};
  const std::array kinds = {
      won_by_raising(bias) ? Miscalibration::kTooLow : Miscalibration::kTooHigh,
      won_by_raising(confidence) ? Miscalibration::kUnderconfident : Miscalibration::kOverconfident,
      Miscalibration::kLocal,
      bets.rounded_zero() > 0 ? Miscalibration::kFalseCertainty : Miscalibration::kLocal};
  // With enough rows the bins win most from any fault, so a simpler one is named if it comes near.
  // In simulations a wrong slope won over 0.8 of their log evidence, and a dent or ripple seldom
  // 2/3.
  std::array faults = terms;
  faults[2] -= std::max(0.0, terms[2] / 3);
  return {log_sum_exp(terms), kinds[std::ranges::max_element(faults) - faults.begin()]};
}

}  // namespace

CalibrationEvidence calibration_evidence(const BinaryRows& rows, const StepWeights& step_weights) {
  const OddsBets bets(rows);
  return evidence_in(ledger_of(bets, step_weights, 0, step_weights.size()), bets, step_weights);
}

std::vector<double> calibration_path(const BinaryRows& rows, const StepWeights& step_weights,
                                     std::span<const std::size_t> steps) {
  const OddsBets bets(rows);
  std::vector<Ledger> parts(steps.size());
  parallel_for(parts.size(), [&](std::size_t i) {
    parts[i] = ledger_of(bets, step_weights, i == 0 ? 0 : step_weights.before(steps[i - 1]),
                         step_weights.before(steps[i]));
  });
  std::vector<double> path;
  path.reserve(parts.size());
  Ledger so_far;
  for (const Ledger& part : parts) {
    so_far.merge(part);
    path.push_back(evidence_in(so_far, bets, step_weights).log_e);
  }
  return path;
}

}  // namespace forecheck
