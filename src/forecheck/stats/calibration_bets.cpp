#include "forecheck/stats/calibration_bets.hpp"

#include <cmath>
#include <numeric>

#include "forecheck/stats/log_sums.hpp"
#include "forecheck/stats/odds_wealth.hpp"

namespace forecheck {
namespace {

constexpr int kLeanings = 32;
constexpr double kCertain = 1e-12;

OddsRatios ratios_for(double leaning) noexcept {
  OddsRatios ratios{};
  ratios.fill(1);
  for (std::size_t j = 0; j < kCalibrationStakes; ++j) {
    const double stake = std::ldexp(j % 2 == 0 ? 4 : -4, -static_cast<int>(j / 2));
    ratios[j] = std::exp(stake);
    ratios[kCalibrationStakes + j] = std::exp(stake * leaning);
  }
  return ratios;
}

const auto kRatiosByLeaning = [] {
  std::array<OddsRatios, 2 * kLeanings + 1> table{};
  for (int i = 0; i <= 2 * kLeanings; ++i) table[i] = ratios_for(i / double{kLeanings} - 1);
  return table;
}();

/// The bets on forecasts of 0 and 1. Published forecasts are rounded, so a 0 stands for up to half
/// the smallest chance that the column does give, and never more than 0.005. It takes only bets
/// that the event will happen.
class Certainties {
 public:
  explicit Certainties(const BinaryRows& rows) {
    double least = 0.01;
    for (const double p : rows.forecasts) {
      const double chance = std::min(p, 1 - p);
      least = std::min(least, chance < kCertain ? 1 : chance);
    }
    chance_ = least / 2;
    for (std::size_t j = 0; j < kCalibrationStakes; j += 2) {
      thetas_[j / 2] = std::pow(chance_, -std::ldexp(1, -static_cast<int>(j / 2)));
    }
    for (std::size_t side = 0; side < 2; ++side) {
      ratios_[side] = odds_ratios_at(static_cast<double>(side));
      for (double& theta : ratios_[side])
        theta = side == 0 ? std::max(theta, 1.0) : std::min(theta, 1.0);
    }
  }

  using Logs = std::array<double, kCalibrationStakes / 2>;

  [[nodiscard]] OddsBet bet(double p, Outcome outcome) const noexcept {
    return {&ratios_[p < 0.5 ? 0 : 1], p < 0.5 ? chance_ : 1 - chance_, outcome, odds_bin_of(p)};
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
  std::array<OddsRatios, 2> ratios_{};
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
  Bookmaker(const BinaryRows& rows, const Certainties* certainties)
      : rows_(rows), certainties_(certainties) {}

  /// Each row on its own.
  Ledger take_rows(std::size_t begin, std::size_t end) && {
    place(begin, end, &OddsWealth::multiply_each);
    if (certainties_ != nullptr) {
      certainties_->add(1, 1, 1, wrong_, ledger_.certain);
      certainties_->add(1, 0, 1, certain_ - wrong_, ledger_.certain);
    }
    return finish();
  }

  Ledger take_bundles(const Bundles& bundles, std::size_t first, std::size_t end) && {
    for (; first < end; ++first) {
      const Bundle bundle = bundles[first];
      certain_ = wrong_ = 0;
      place(bundle.begin, bundle.end, &OddsWealth::add_to_bundle);
      wealth_.close_bundle(bundle.rows(), bundle.total_weight());
      if (certain_ == 0) continue;
      certainties_->add(certain_, wrong_, bundle.rows(), bundle.total_weight(), ledger_.certain);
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
        const double p = rows_.forecasts[begin];
        const Outcome outcome = rows_.outcomes[begin];
        if (std::min(p, 1 - p) >= kCertain) {
          bets[i] = {&odds_ratios_at(p), p, outcome, odds_bin_of(p)};
          continue;
        }
        bets[i] = certainties_->bet(p, outcome);
        certain_ += 1;
        wrong_ += std::abs(outcome - p) > 0.5 ? 1 : 0;
      }
      (wealth_.*take)({bets.data(), size});
    }
  }

  Ledger finish() {
    wealth_.write_logs(ledger_.logs);
    return ledger_;
  }

  BinaryRows rows_;
  const Certainties* certainties_;
  OddsWealth wealth_;
  Ledger ledger_;
  double certain_ = 0;
  double wrong_ = 0;
};

bool won_by_raising(std::span<const double> logs) {
  return (std::ranges::max_element(logs) - logs.begin()) % 2 == 0;
}

}  // namespace

const OddsRatios& odds_ratios_at(double p) noexcept {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and lround is a slow call.
  return kRatiosByLeaning[static_cast<int>(2 * kLeanings * p + 0.5)];
}

CalibrationEvidence calibration_evidence(const BinaryRows& rows, const Bundles& bundles) {
  std::optional<Certainties> certainties;
  if (std::ranges::any_of(rows.forecasts, [](double p) { return std::min(p, 1 - p) < kCertain; })) {
    certainties.emplace(rows);
  }
  const Certainties* const certain = certainties ? &*certainties : nullptr;
  Ledger ledger =
      bundles.cautious()
          ? reduce_chunks(bundles.size(), bundles.per_chunk(),
                          [&](std::size_t first, std::size_t end) {
                            return Bookmaker(rows, certain).take_bundles(bundles, first, end);
                          })
          : reduce_chunks(rows.size(), kChunkRows, [&](std::size_t begin, std::size_t end) {
              return Bookmaker(rows, certain).take_rows(begin, end);
            });

  OddsRatios& all = ledger.logs.back();
  std::array<double, kOddsBins> bins{};
  double product = 0;
  for (std::size_t bin = 0; bin < kOddsBins; ++bin) {
    const OddsRatios& logs = ledger.logs[bin];
    if (logs[0] == 0 && logs[1] == 0) continue;
    bins[bin] = log_mean_exp(std::span(logs).first(kCalibrationStakes));
    product += log_mean_exp(std::array{0.0, bins[bin]});
    for (std::size_t j = 0; j < all.size() && !bundles.cautious(); ++j) all[j] += logs[j];
  }
  const bool bins_depend = bundles.cautious() && bundles.size() < rows.size();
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
      certain != nullptr ? Miscalibration::kFalseCertainty : Miscalibration::kLocal};
  return {log_sum_exp(terms), kinds[std::ranges::max_element(terms) - terms.begin()]};
}

}  // namespace forecheck
