#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace forecheck::reading {

inline constexpr double kDay = 86'400;  ///< In seconds.

/// The ways to read a date such as 01/02/03.
enum DateOrder : std::uint8_t { kDayFirst, kMonthFirst, kYearFirst };

/// A cell of a time column. Moments can be compared only with others of their kind.
struct Moment {
  enum class Kind : std::uint8_t { kNumber, kClock, kDate, kZonedDate };

  Kind kind = Kind::kNumber;
  /// The number, or the seconds, by each DateOrder; NaN where that gives no date. All are equal
  /// when the spelling leaves no doubt.
  std::array<double, 3> readings = {};
  bool order_in_doubt = false;
  bool short_year = false;
  bool fits_format = false;
  std::uint16_t days = 1;  ///< At most how long a date lasts: more for a week, month or year.

  [[nodiscard]] bool is_date() const noexcept { return kind >= Kind::kDate; }
};

/// Reads a packed Scalar, a number or a usual spelling of a date or time. `date_format` is tried
/// first.
[[nodiscard]] std::optional<Moment> parse_moment(std::string_view text,
                                                 const std::string& date_format);

/// The seconds at the start of a date; NaN if there is none such.
[[nodiscard]] double midnight(int year, int month, int day);

}  // namespace forecheck::reading
