#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "forecheck/stats/numerics/interval.hpp"

namespace forecheck {

/// With a fixed number of decimals, or an exponent if it is vast or tiny; "inf" if infinite, and
/// "-" if undefined.
[[nodiscard]] std::string decimals(std::optional<double> value, int places);

/// Enough decimals to show three digits of numbers as large as `scale`, and at least `least`.
[[nodiscard]] int places_for(double scale, int least);

/// Its ends are rounded outward, so that a claim stays true.
[[nodiscard]] std::string interval_text(Interval interval, int places);

/// Rounded up to two digits, such as "1,300".
[[nodiscard]] std::string rough_count(std::uint64_t count);

/// An e-value as odds, such as "368 to 1" or "10^137 to 1", and "none" up to 1. It rounds down,
/// so that evidence just short of a threshold never reads as reaching it. On a page, an exponent is
/// raised.
[[nodiscard]] std::string odds_words(double log_e);

/// Whether that gives odds.
[[nodiscard]] bool is_some_evidence(double log_e);

/// Such as "10⁻⁶".
[[nodiscard]] std::string power_of_ten(std::int64_t exponent);

/// Such as "95%", for a level of 0.05.
[[nodiscard]] std::string confidence_text(double level);

/// For example: "p = 0.012".
[[nodiscard]] std::string p_value_words(double p);

/// The odds that a claim needs, such as "20".
[[nodiscard]] std::string needed_text(double log_needed);

}  // namespace forecheck
