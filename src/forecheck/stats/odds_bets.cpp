#include "forecheck/stats/odds_bets.hpp"

#include <cmath>

namespace forecheck {
namespace {

constexpr int kLeanings = 32;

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
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and lround is a slow call.
  return kRatiosByLeaning[static_cast<int>(2 * kLeanings * p + 0.5)];
}

const OddsRatios& OddsBets::ratios_if_certain(bool of_event) noexcept {
  return kRatiosIfCertain[of_event ? 1 : 0];
}

OddsBets::OddsBets(const BinaryRows& rows) : rows_(rows) {
  if (std::ranges::none_of(rows.forecasts, [](double p) { return is_certain(p); })) return;
  double least = 0.01;
  for (const double p : rows.forecasts)
    least = std::min(least, is_certain(p) ? 1 : std::min(p, 1 - p));
  rounded_zero_ = least / 2;
}

}  // namespace forecheck
