#include "forecheck/stats/calibration/odds_bets.hpp"

#include <cmath>

namespace forecheck {
namespace {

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

const auto kRatiosIfCertain = [] {
  std::array table = {ratios_for(-1), ratios_for(1)};
  for (double& theta : table[0]) theta = std::max(theta, 1.0);
  for (double& theta : table[1]) theta = std::min(theta, 1.0);
  return table;
}();

}  // namespace

const OddsRatios& odds_ratios_at(double p) noexcept {
  // It is never negative, and lround is a slow call.
  // NOLINTNEXTLINE(bugprone-incorrect-roundings)
  return kRatiosByLeaning[static_cast<int>(2 * kLeanings * p + 0.5)];
}

const OddsRatios& OddsBets::ratios_if_certain(bool of_event) noexcept {
  return kRatiosIfCertain[of_event ? 1 : 0];
}

OddsBets::OddsBets(const BinaryRows& rows) : rows_(rows) {
  if (rows.at_most) return;
  find_grid();
  if (std::ranges::none_of(rows.forecasts, [](double p) { return is_certain(p); })) return;
  double least = std::max(grid_, 0.01);
  for (const double p : rows.forecasts)
    least = std::min(least, is_certain(p) ? 1 : std::min(p, 1 - p));
  rounded_zero_ = least / 2;
}

/// A column is on a grid if it has only its marks, and two that are neighbours. The chances that
/// were rounded to a mark lean toward its busier neighbour. If their density is smooth, their mean
/// moves by the log ratio of the neighbours' counts over 12, in half steps. The slack is three
/// times that, up to the half step.
void OddsBets::find_grid() {
  constexpr double kFloatRounding = 1e-5;
  std::array<double, kMarks + 1> counts{};
  std::size_t stride = 2;
  for (const double p : rows_.forecasts) {
    const std::size_t mark = mark_of(p);
    if (std::abs(kMarks * p - static_cast<double>(mark)) > kFloatRounding) return;
    counts[mark] += mark % kMarks == 0 ? 2 : 1;  // The end marks stand for half as wide a range.
    if (mark % 2 == 1) stride = 1;
  }
  for (std::size_t mark = 0; mark < kMarks; mark += stride) {
    if (counts[mark] > 0 && counts[mark + stride] > 0) grid_ = static_cast<double>(stride) / kMarks;
  }
  for (std::size_t mark = stride; mark < kMarks; mark += stride) {
    const double lean = std::log((counts[mark + stride] + 1) / (counts[mark - stride] + 1));
    slacks_[mark] = grid_ / 2 * std::min(1.0, std::abs(lean) / 4);
  }
}

}  // namespace forecheck
