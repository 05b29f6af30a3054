#include "forecheck/report/numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "forecheck/core/text.hpp"

namespace forecheck {

std::string decimals(std::optional<double> value, int places) {
  if (!value) return "-";
  const std::string text = fmt::format("{:.{}f}", *value, places);
  const bool negative_zero =
      text.starts_with('-') && text.find_first_not_of("-0.") == std::string::npos;
  return negative_zero ? text.substr(1) : text;
}

int places_for(double scale, int least) {
  constexpr int kMost = 10;
  if (scale <= 0) return least;
  return std::clamp(2 - static_cast<int>(std::floor(std::log10(scale))), least, kMost);
}

std::string odds_text(double log_e) {
  const double digits = log_e / std::numbers::ln10;
  if (digits >= 6) return fmt::format("10^{:.0f} to 1", std::floor(digits));
  const double odds = std::exp(log_e);
  if (odds < 1.1) return "none";
  if (odds < 100) return fmt::format("{:.1f} to 1", std::floor(10 * odds) / 10);
  return with_commas(static_cast<std::uint64_t>(odds)) + " to 1";
}

std::string needed_text(double log_needed) {
  const double odds = std::exp(log_needed);
  if (odds < 100 || odds >= 1e15) return fmt::format("{:.3g}", odds);
  return with_commas(static_cast<std::uint64_t>(std::llround(odds)));
}

}  // namespace forecheck
