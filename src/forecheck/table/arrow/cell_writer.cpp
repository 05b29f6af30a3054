#include "forecheck/table/arrow/cell_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstring>
#include <iterator>
#include <string_view>
#include <utility>

#include "forecheck/table/cells/moment.hpp"
#include "forecheck/table/cells/spelling.hpp"

// Until cell_writer() wraps them, the writers take an index that includes the column's offset.

namespace forecheck::table {
namespace {

using Index = std::int64_t;

constexpr auto kSecondsInDay = static_cast<std::int64_t>(kDay);

const char* bytes_of(const ArrowArray& column, Index buffer) {
  return static_cast<const char*>(column.buffers[buffer]);
}

/// Buffers need not be aligned.
template <class T>
T value_at(const ArrowArray& column, Index i) {
  T value;
  std::memcpy(&value, bytes_of(column, 1) + i * sizeof value, sizeof value);
  return value;
}

bool bit_at(const char* bits, Index i) { return ((bits[i / 8] >> (i % 8)) & 1) != 0; }

template <class T>
void append_number(T value, std::string& out) {
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(value)) return;
  }
  std::array<char, 64> text;
  char* const end = text.data() + text.size();
  if constexpr (std::is_floating_point_v<T>) {
    // A column of whole numbers with a gap is often stored so, and 1e+05 would be another key.
    if (std::abs(value) >= 1 && std::abs(value) < 1e18) {
      out.append(text.data(), std::to_chars(text.data(), end, value, std::chars_format::fixed).ptr);
      return;
    }
  }
  out.append(text.data(), std::to_chars(text.data(), end, value).ptr);
}

template <class T>
void write_number(const ArrowArray& column, Index i, std::string& out) {
  append_number(value_at<T>(column, i), out);
}

template <class T>
void copy_numbers(const ArrowArray& column, Index row, std::span<double> out) {
  const char* const present = bytes_of(column, 0);
  for (Index i = column.offset + row; double& number : out) {
    const bool is_null = present != nullptr && !bit_at(present, i);
    number = is_null ? NAN : static_cast<double>(value_at<T>(column, i));
    ++i;
  }
}

void write_half(const ArrowArray& column, Index i, std::string& out) {
  const int bits = value_at<std::uint16_t>(column, i);
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  double size = std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  append_number((bits >> 15) == 0 ? size : -size, out);
}

void write_boolean(const ArrowArray& column, Index i, std::string& out) {
  out += bit_at(bytes_of(column, 1), i) ? "true" : "false";
}

template <class Offset>
std::string_view between_offsets(const ArrowArray& column, Index i) {
  return {bytes_of(column, 2) + value_at<Offset>(column, i),
          bytes_of(column, 2) + value_at<Offset>(column, i + 1)};
}

std::string_view viewed(const ArrowArray& column, Index i) {
  constexpr int kMostInline = 12;
  const auto [size, prefix, buffer, offset] = value_at<std::array<std::int32_t, 4>>(column, i);
  return {size <= kMostInline ? bytes_of(column, 1) + 16 * i + 4
                              : bytes_of(column, 2 + buffer) + offset,
          static_cast<std::size_t>(size)};
}

template <class Read>
CellWriter text_writer(Read read, bool is_binary) {
  return [=](const ArrowArray& column, Index i, std::string& out) {
    const std::string_view text = read(column, i);
    if (!is_binary) {
      out += text;
      return;
    }
    out += "0x";
    for (const unsigned char byte : text) fmt::format_to(std::back_inserter(out), "{:02x}", byte);
  };
}

std::pair<std::int64_t, std::int64_t> floor_divide(std::int64_t count, std::int64_t unit) {
  const std::int64_t rest = count % unit;
  return rest < 0 ? std::pair(count / unit - 1, rest + unit) : std::pair(count / unit, rest);
}

void append_date(std::int64_t days, std::string& out) {
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
  fmt::format_to(std::back_inserter(out), "{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                 static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

void append_clock(std::int64_t ticks, std::int64_t per_second, std::string& out) {
  const auto [seconds, rest] = floor_divide(ticks, per_second);
  fmt::format_to(std::back_inserter(out), "{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60,
                 seconds % 60);
  if (rest == 0) return;
  fmt::format_to(std::back_inserter(out), ".{:09}", rest * (1'000'000'000 / per_second));
  out.erase(out.find_last_not_of('0') + 1);
}

CellWriter time_writer(std::string_view format) {
  if (format == "tdD") {
    return [](const ArrowArray& column, Index i, std::string& out) {
      append_date(value_at<std::int32_t>(column, i), out);
    };
  }
  const std::size_t unit = std::string_view("smun").find(format.at(2));
  if (format[1] == 'i' || unit == std::string_view::npos) return {};
  const std::int64_t per_second = std::array{1, 1'000, 1'000'000, 1'000'000'000}.at(unit);
  if (format[1] == 'D') {
    return [day = static_cast<double>(kSecondsInDay * per_second)](const ArrowArray& column,
                                                                   Index i, std::string& out) {
      append_number(static_cast<double>(value_at<std::int64_t>(column, i)) / day, out);
    };
  }
  if (format[1] == 't') {
    return [=](const ArrowArray& column, Index i, std::string& out) {
      append_clock(unit < 2 ? value_at<std::int32_t>(column, i) : value_at<std::int64_t>(column, i),
                   per_second, out);
    };
  }
  const bool zoned = format.size() > 4;  // The count is then in UTC.
  return [=](const ArrowArray& column, Index i, std::string& out) {
    const auto [days, ticks] =
        floor_divide(value_at<std::int64_t>(column, i), kSecondsInDay * per_second);
    append_date(days, out);
    if (ticks == 0 && !zoned) return;
    out += ' ';
    append_clock(ticks, per_second, out);
    if (zoned) out += 'Z';
  };
}

/// The format is d:PRECISION,SCALE[,BITS].
CellWriter decimal_writer(std::string_view format) {
  const std::vector<std::string_view> parts = split_at(format, ',');
  const int scale = std::stoi(std::string(parts.at(1)));
  const std::size_t size = parts.size() > 2 ? std::stoul(std::string(parts[2])) / 8 : 16;
  if (size > sizeof(__uint128_t)) return {};
  return [=](const ArrowArray& column, Index i, std::string& out) {
    const char* const bytes = bytes_of(column, 1) + i * size;
    const bool negative = bit_at(bytes + size - 1, 7);
    __uint128_t units = negative ? ~__uint128_t{0} : 0;
    std::memcpy(&units, bytes, size);
    std::string digits = fmt::format("{:0{}}", negative ? -units : units, std::max(scale, 0) + 1);
    if (scale > 0) {
      digits.insert(digits.size() - scale, ".");
    } else {
      digits.append(-scale, '0');
    }
    if (negative) out += '-';
    out += digits;
  };
}

/// Calls `use` with a zero of the integer type that a format names.
template <class Use>
auto with_integer(std::string_view format, const Use& use) -> decltype(use(0)) {
  if (format == "c") return use(std::int8_t{});
  if (format == "C") return use(std::uint8_t{});
  if (format == "s") return use(std::int16_t{});
  if (format == "S") return use(std::uint16_t{});
  if (format == "i") return use(std::int32_t{});
  if (format == "I") return use(std::uint32_t{});
  if (format == "l") return use(std::int64_t{});
  if (format == "L") return use(std::uint64_t{});
  return {};
}

CellWriter dictionary_writer(const ArrowSchema& type) {
  const CellWriter write = cell_writer(*type.dictionary);
  if (!write) return {};
  return with_integer(type.format, [&]<class Code>(Code) -> CellWriter {
    return [write](const ArrowArray& column, Index i, std::string& out) {
      write(*column.dictionary, static_cast<Index>(value_at<Code>(column, i)), out);
    };
  });
}

CellWriter value_writer(const ArrowSchema& type) {
  const std::string_view format = type.format;
  if (type.dictionary != nullptr) return dictionary_writer(type);
  if (format == "b") return write_boolean;
  if (format == "e") return write_half;
  if (format == "f") return write_number<float>;
  if (format == "g") return write_number<double>;
  if (format == "u" || format == "z") return text_writer(between_offsets<int>, format == "z");
  if (format == "U" || format == "Z") return text_writer(between_offsets<Index>, format == "Z");
  if (format == "vu" || format == "vz") return text_writer(viewed, format == "vz");
  if (format.starts_with("w:")) {
    const auto fixed = [size = std::stoul(type.format + 2)](const ArrowArray& column, Index i) {
      return std::string_view(bytes_of(column, 1) + i * size, size);
    };
    return text_writer(fixed, true);
  }
  if (format.starts_with("d:")) return decimal_writer(format);
  if (format.starts_with('t')) return time_writer(format);
  return with_integer(format, []<class T>(T) -> CellWriter { return write_number<T>; });
}

}  // namespace

CellWriter cell_writer(const ArrowSchema& type) {
  if (std::string_view(type.format) == "n") return [](const ArrowArray&, Index, std::string&) {};
  CellWriter write = value_writer(type);
  if (!write) return {};
  return [write = std::move(write)](const ArrowArray& column, Index row, std::string& out) {
    const Index i = column.offset + row;
    const char* const present = bytes_of(column, 0);
    if (present == nullptr || bit_at(present, i)) write(column, i, out);
  };
}

NumberCopier number_copier(const ArrowSchema& type) {
  if (type.dictionary != nullptr) return {};
  if (std::string_view(type.format) == "g") return copy_numbers<double>;
  return with_integer(type.format, []<class T>(T) -> NumberCopier { return copy_numbers<T>; });
}

std::string_view extension_name(const ArrowSchema& type) {
  if (type.metadata == nullptr) return {};
  const char* next = type.metadata;
  const auto take_count = [&] {
    std::int32_t count = 0;
    std::memcpy(&count, std::exchange(next, next + sizeof count), sizeof count);
    return static_cast<std::size_t>(count);
  };
  const auto take_text = [&] {
    const std::size_t size = take_count();
    return std::string_view(std::exchange(next, next + size), size);
  };
  for (std::size_t pairs = take_count(); pairs > 0; --pairs) {
    const std::string_view key = take_text();
    const std::string_view value = take_text();
    if (key == "ARROW:extension:name") return value;
  }
  return {};
}

}  // namespace forecheck::table
