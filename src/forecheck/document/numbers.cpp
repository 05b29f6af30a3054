#include "forecheck/document/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "forecheck/core/text.hpp"
#include "forecheck/document/words.hpp"

namespace forecheck {

std::string decimals(std::optional<double> value, int places) {
  if (!value) return "-";
  constexpr int kMostPlaces = 10;
  if (std::abs(*value) >= 1e12 || places > kMostPlaces) return fmt::format("{:.4g}", *value + 0.0);
  const std::string text = fmt::format("{:.{}f}", *value, places);
  const bool negative_zero =
      text.starts_with('-') && text.find_first_not_of("-0.") == std::string::npos;
  return negative_zero ? text.substr(1) : text;
}

int places_for(double scale, int least) {
  constexpr int kMost = 200;
  if (scale <= 0) return least;
  return std::clamp(2 - static_cast<int>(std::floor(std::log10(scale))), least, kMost);
}

std::string interval_text(Interval interval, int places) {
  const double scale = std::pow(10, places);
  return decimals(std::floor(interval.lower * scale) / scale, places) + " to " +
         decimals(std::ceil(interval.upper * scale) / scale, places);
}

std::string rough_count(std::uint64_t count) {
  std::uint64_t unit = 1;
  while (count / unit >= 100) unit *= 10;
  return with_commas((count + unit - 1) / unit * unit);
}

bool is_some_evidence(double log_e) { return std::exp(log_e) >= 1.1; }

std::string odds_words(double log_e) {
  if (!is_some_evidence(log_e)) return "none";
  if (const double digits = std::floor(log_e / std::numbers::ln10); digits >= 6) {
    const std::string plain = fmt::format("10^{:.0f}", digits);
    return report::either(plain, std::isinf(digits) ? plain : power_of_ten(std::llround(digits))) +
           " to 1";
  }
  const double odds = std::exp(log_e);
  if (odds < 100) return fmt::format("{:.1f} to 1", std::floor(10 * odds) / 10);
  return with_commas(static_cast<std::uint64_t>(odds)) + " to 1";
}

std::string power_of_ten(std::int64_t exponent) {
  constexpr std::array kRaised = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string text = "10";
  for (const char c : std::to_string(exponent)) text += c == '-' ? "⁻" : kRaised.at(c - '0');
  return text;
}

std::string confidence_text(double level) { return fmt::format("{:g}%", 100 * (1 - level)); }

std::string p_value_words(double p) {
  constexpr double kLeast = 1e-6;
  if (p < kLeast) return "p < 0.000001";
  return fmt::format("p = {:.{}f}", p, std::max(3, -static_cast<int>(std::floor(std::log10(p)))));
}

std::string needed_text(double log_needed) {
  const double odds = std::exp(log_needed);
  if (odds < 100 || odds >= 1e15) return fmt::format("{:.3g}", odds);
  return with_commas(static_cast<std::uint64_t>(std::llround(odds)));
}

}  // namespace forecheck
