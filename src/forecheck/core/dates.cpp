#include "forecheck/core/dates.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdint>

namespace forecheck {

std::chrono::year_month_day date_of(double days) {
  return std::chrono::sys_days(std::chrono::days(std::llround(std::floor(days + 1e-9))));
}

std::string date_words(double days) {
  constexpr std::int64_t kMinutesADay = 1440;
  const std::chrono::year_month_day date = date_of(days);
  const std::string day =
      fmt::format("{}-{:02}-{:02}", static_cast<int>(date.year()),
                  static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  const std::int64_t minute =
      std::llround(std::floor((days - std::floor(days + 1e-9)) * kMinutesADay + 1e-3));
  return minute <= 0 ? day : fmt::format("{} {:02}:{:02}", day, minute / 60, minute % 60);
}

}  // namespace forecheck
