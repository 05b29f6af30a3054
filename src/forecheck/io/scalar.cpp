#include "forecheck/io/scalar.hpp"

#include <fmt/format.h>

#include <charconv>
#include <chrono>
#include <cmath>
#include <iterator>

#include "forecheck/io/spelling.hpp"

namespace forecheck::reading {
namespace {

constexpr std::uint64_t kSignBit = std::uint64_t{1} << 63U;

template <class Real>
void append_real(Real number, std::string& out) {
  std::array<char, 64> text = {};
  char* const end = text.data() + text.size();
  // A column of whole numbers with a gap is often stored so, and 1e+05 would be another key.
  const bool in_full = std::abs(number) >= 1 && std::abs(number) < 1e18;
  out.append(text.data(),
             in_full ? std::to_chars(text.data(), end, number, std::chars_format::fixed).ptr
                     : std::to_chars(text.data(), end, number).ptr);
}

void append_time(const Scalar& time, std::string& out) {
  const auto per_second = static_cast<std::int64_t>(time.per_second());
  const std::int64_t per_day = static_cast<std::int64_t>(kDay) * per_second;
  const std::int64_t ticks = (static_cast<std::int64_t>(time.bits) % per_day + per_day) % per_day;
  const auto to = std::back_inserter(out);
  if (time.type != Scalar::Type::kClock) {
    const std::chrono::days days(static_cast<std::int64_t>(time.bits - ticks) / per_day);
    const std::chrono::year_month_day date{std::chrono::sys_days(days)};
    fmt::format_to(to, "{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                   static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
    if (ticks == 0 && time.type == Scalar::Type::kDate) return;
    out += ' ';
  }
  const std::int64_t seconds = ticks / per_second;
  fmt::format_to(to, "{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  if (ticks % per_second != 0) {
    fmt::format_to(to, ".{:0{}}", ticks % per_second, 3 * time.unit);
    out.erase(out.find_last_not_of('0') + 1);
  }
  if (time.type == Scalar::Type::kZonedDate) out += 'Z';
}

/// For the floats of one exponent.
struct FloatScales {
  /// The least power of ten that makes the last bit worth 1 or more, and a tenth of that.
  std::array<double, 2> powers = {};
  double reach = 0;  ///< Half of the last bit, times that tenth.
};
constexpr std::array<FloatScales, 256> kFloatScales = [] {
  std::array<FloatScales, 256> scales = {};
  constexpr std::size_t kWholeNumbers = 150;  // The exponent at which the last bit is worth 1.
  constexpr double kLargestExact = 1e12;      // Times 24 bits, it still fits a double.
  double power = 10;
  double last_bit = 0.5;
  for (std::size_t exponent = kWholeNumbers - 1; power <= kLargestExact; --exponent) {
    scales[exponent] = {{power, power / 10}, last_bit / 2 * (power / 10)};
    last_bit /= 2;
    if (last_bit * power < 1) power *= 10;
  }
  return scales;
}();

[[gnu::noinline]] double by_spelling(float number) {
  if (number == 0 || !std::isfinite(number)) return number;
  std::string text;
  append_real(number, text);
  return parse_number(text).value_or(number);
}

}  // namespace

void append_spelled(const Scalar& scalar, std::string& out) {
  switch (scalar.type) {
    case Scalar::Type::kFlag:
      out += scalar.bits == 0 ? "false" : "true";
      break;
    case Scalar::Type::kSigned:
      out += std::to_string(static_cast<std::int64_t>(scalar.bits));
      break;
    case Scalar::Type::kUnsigned:
      out += std::to_string(scalar.bits);
      break;
    case Scalar::Type::kReal:
      append_real(scalar.number(), out);
      break;
    default:
      append_time(scalar, out);
  }
}

// Seven bits a byte, so that none is white space or the joint of a key.
void append_packed(const Scalar& scalar, std::string& out) {
  std::array<char, 12> bytes = {
      kPackedMark,
      static_cast<char>(0x80U | static_cast<unsigned>(scalar.type) << 2U | scalar.unit)};
  std::uint64_t bits = scalar.bits ^ kSignBit;
  for (std::size_t i = bytes.size(); i-- > 2; bits >>= 7U)
    bytes[i] = static_cast<char>(bits | 0x80U);
  out.append(bytes.data(), bytes.size());
}

Scalar unpacked(std::string_view cell) {
  std::uint64_t bits = 0;
  for (const unsigned char byte : cell.substr(2)) bits = bits << 7U | (byte & 0x7fU);
  const unsigned tag = static_cast<unsigned char>(cell[1]) & 0x7fU;
  return {static_cast<Scalar::Type>(tag >> 2U), static_cast<std::uint8_t>(tag & 3U),
          bits ^ kSignBit};
}

std::string text_of(std::string_view cell) {
  if (!cell.starts_with(kPackedMark)) return std::string(cell);
  std::string text;
  append_spelled(unpacked(cell), text);
  return text;
}

// Of the decimals that round to a float, at most one has the fewer digits, and is then the
// shortest; and at least one has the more (Giulietti 2020, The Schubfach way to render doubles).
double as_written(float number) {
  constexpr double kRounder = 0x1.8p52;  // Adding it leaves no bits for a fraction.
  const auto& [powers, reach] = kFloatScales[std::bit_cast<std::uint32_t>(number) >> 23U & 0xffU];
  const double coarse = number * powers[1];
  const double power = powers[std::abs(coarse + kRounder - kRounder - coarse) < reach ? 1 : 0];
  const double nearest = (number * power + kRounder - kRounder) / power;
  return static_cast<float>(nearest) == number ? nearest : by_spelling(number);
}

}  // namespace forecheck::reading
