#pragma once

#include <chrono>
#include <string>

// Dates are held as days since 1970.
namespace forecheck {

[[nodiscard]] std::chrono::year_month_day date_of(double days);

/// Such as "2025-07-01", with the time of day unless that is midnight.
[[nodiscard]] std::string date_words(double days);

}  // namespace forecheck
