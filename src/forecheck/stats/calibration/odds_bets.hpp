#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "forecheck/stats/scores/scored_rows.hpp"

// A bet that the true odds are theta times the forecast's pays theta^y / (1 - p + theta p). If the
// forecast is right, that has mean 1. The stakes are ln theta = +-4 g / 2^j, where g is 1 for a bet
// on bias and 2p - 1 for a bet on confidence.
namespace forecheck {

inline constexpr std::size_t kCalibrationStakes = 18;
/// The first of those. Tests that pay for choosing a start or a subgroup gain nothing from the
/// rest.
inline constexpr std::size_t kLargerStakes = 16;

/// theta for each stake on bias, then for each on confidence, then 1s to fill a vector. Even
/// stakes raise the odds where g is positive.
struct alignas(64) OddsRatios : std::array<double, 40> {};

/// g = 2p - 1 is rounded to a multiple of one over this, so that the ratios can be looked up.
inline constexpr int kLeanings = 32;

[[nodiscard]] const OddsRatios& odds_ratios_at(double p) noexcept;

/// Bins are cut at these, at 1/2, and at their mirror images.
inline constexpr std::array kOddsCuts = {0.001, 0.01, 0.03, 0.1, 0.2, 0.35};
inline constexpr std::size_t kOddsBins = 2 * (kOddsCuts.size() + 1);
inline constexpr double kBinTie = 5e-13;

[[nodiscard]] inline std::size_t odds_bin_of(double p) noexcept {
  std::size_t from_end = 0;
  for (const double cut : kOddsCuts) from_end += std::min(p, 1 - p) + kBinTie >= cut ? 1 : 0;
  return p + kBinTie < 0.5 ? from_end : kOddsBins - 1 - from_end;
}

[[nodiscard]] inline bool is_certain(double p) noexcept { return std::min(p, 1 - p) < 1e-12; }

/// One row's bets, at every stake.
struct OddsBet {
  const OddsRatios* ratios;
  double forecast;
  Outcome outcome;
  std::size_t bin;
  double slack = 0;  ///< Each bet is priced as if the forecast were this much further its way.
};

/// The bets on each row. Published forecasts are rounded. So a 0 stands for up to half the smallest
/// chance that the column does give, and no more than 0.005. It takes only bets that the event
/// will happen, and a 1 only bets that it will not. In a column of tenths or twentieths, a 0 stands
/// for up to half of one, and the other values have slack.
class OddsBets {
 public:
  explicit OddsBets(const BinaryRows& rows);

  [[nodiscard]] const BinaryRows& rows() const noexcept { return rows_; }
  /// What a 0 stands for; 0 if no forecast is certain.
  [[nodiscard]] double rounded_zero() const noexcept { return rounded_zero_; }

  [[nodiscard]] bool is_on_grid() const noexcept { return grid_ > 0; }

  [[nodiscard]] OddsBet operator[](std::size_t row) const noexcept {
    const double p = rows_.forecasts[row];
    const Outcome outcome = rows_.outcomes[row];
    if (rows_.at_most) return {&ratios_if_certain(false), p, outcome, odds_bin_of(p)};
    if (!is_certain(p))
      return {&odds_ratios_at(p), p, outcome, odds_bin_of(p), grid_ > 0 ? slacks_[mark_of(p)] : 0};
    return {&ratios_if_certain(p > 0.5), p > 0.5 ? 1 - rounded_zero_ : rounded_zero_, outcome,
            odds_bin_of(p)};
  }

 private:
  static constexpr std::size_t kMarks = 20;

  [[nodiscard]] static const OddsRatios& ratios_if_certain(bool of_event) noexcept;
  [[nodiscard]] static std::size_t mark_of(double p) noexcept {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and lround is a slow call.
    return static_cast<std::size_t>(kMarks * p + 0.5);
  }
  void find_grid();

  BinaryRows rows_;
  double rounded_zero_ = 0;
  double grid_ = 0;
  std::array<double, kMarks + 1> slacks_{};
};

}  // namespace forecheck
