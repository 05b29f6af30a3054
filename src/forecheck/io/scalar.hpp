#pragma once

#include <bit>
#include <cstdint>
#include <string>

#include "forecheck/io/moment.hpp"

namespace forecheck::reading {

/// A cell that came as a number, a flag or a time, and so never needs to be parsed.
struct Scalar {
  /// The last three count ticks, from midnight or from 1970.
  enum class Type : std::uint8_t { kFlag, kSigned, kUnsigned, kReal, kClock, kDate, kZonedDate };

  Type type = Type::kReal;
  std::uint8_t unit = 0;  ///< A second has 1000 to this power ticks.
  std::uint64_t bits = 0;

  [[nodiscard]] double per_second() const noexcept { return std::array{1e0, 1e3, 1e6, 1e9}[unit]; }
  /// For a time, its seconds.
  [[nodiscard]] double number() const noexcept {
    if (type == Type::kReal) return std::bit_cast<double>(bits);
    if (type == Type::kUnsigned) return static_cast<double>(bits);
    return static_cast<double>(static_cast<std::int64_t>(bits)) / per_second();
  }
};

/// As a file would hold it. Numbers get the shortest spelling that reads back the same.
void append_spelled(const Scalar& scalar, std::string& out);

/// So that a Dictionary can hold it: bytes that are no text, and that rise with a count of ticks.
void append_packed(const Scalar& scalar, std::string& out);
[[nodiscard]] Scalar unpacked(std::string_view cell);

/// A cell as text, whether it was packed or not.
[[nodiscard]] std::string text_of(std::string_view cell);

/// The double nearest to a float's shortest spelling, so that 0.1f is 0.1, as it is in a file.
[[nodiscard]] double as_written(float number);

}  // namespace forecheck::reading
