#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <limits>

#include "forecheck/core/caller.hpp"
#include "forecheck/io/chunk.hpp"
#include "forecheck/io/raw_cells.hpp"

// A chunk's columns as numbers.
namespace forecheck::reading {
namespace {

constexpr double kHundred = 100;
constexpr double kNoNumber = std::numeric_limits<double>::quiet_NaN();

constexpr std::uint64_t kEachByte = 0x0101010101010101;

/// The top bit of each byte that is above 9. It may err after the first.
std::uint64_t non_digits(std::uint64_t digits) {
  return ((digits + (0x80 - 10) * kEachByte) | digits) & 0x80 * kEachByte;
}

/// Of eight digits, one to a byte.
std::uint32_t value_of(std::uint64_t digits) {
  const std::uint64_t twos = (digits * (1 + (10U << 8U)) >> 8U) & 0x00ff00ff00ff00ffU;
  const std::uint64_t fours = (twos * (1 + (100U << 16U)) >> 16U) & 0x0000ffff0000ffffU;
  return static_cast<std::uint32_t>(fours * (1 + (10'000ULL << 32U)) >> 32U);
}

// These two read the commonest cells at a third of the usual cost. The quotient of two exact
// numbers is correctly rounded. They look at kQuickBytes whatever the cell's size.
constexpr std::size_t kQuickBytes = 1 + 2 * kWord;

/// "0." and up to eight digits.
bool read_short_fraction(std::string_view text, double& number) {
  const std::size_t count = text.size() - 2;
  if (count > kWord || text[0] != '0' || text[1] != '.') return false;
  const std::uint64_t digits = first_bytes(text.data() + 2, count, '0' * kEachByte);
  number = value_of(digits) / 1e8;
  return non_digits(digits) == 0;
}

/// Any minus sign, one to seven digits, and any point with up to eight more.
bool read_short_decimal(std::string_view text, double& number) {
  const char* const begin = std::to_address(text.begin());
  const std::size_t sign = *begin == '-' ? 1 : 0;
  const std::uint64_t word = first_bytes(begin + sign, kWord, '0' * kEachByte);
  const std::size_t whole = std::countr_zero(non_digits(word)) / kWord;
  const std::size_t point = sign + whole;
  const std::size_t places = text.size() - point - (text.size() > point ? 1 : 0);
  if (whole - 1 >= kWord - 1 || places > kWord || (text.size() > point && begin[point] != '.'))
    return false;
  const std::uint64_t decimals = first_bytes(begin + point + 1, places, '0' * kEachByte);
  const std::int64_t size =
      std::int64_t{value_of(word << (kWord - whole) * kWord)} * 100'000'000 + value_of(decimals);
  number = static_cast<double>(sign == 0 ? size : -size) / 1e8;
  return non_digits(decimals) == 0;
}

/// Such as -1,527.55 or 1.234.567, where the marks leave no doubt.
std::optional<double> parse_grouped(std::string_view cell) {
  const std::size_t first = cell.find_first_of(",.");
  if (first == std::string_view::npos) return std::nullopt;
  const char mark = cell[first];
  const std::size_t end = std::min(cell.find(mark == ',' ? '.' : ','), cell.size());
  const std::vector<std::string_view> groups = split_at(cell.substr(0, end), mark);
  if (groups.size() < 2 || !may_group_thousands(cell.substr(0, first + 4), mark) ||
      std::ranges::any_of(std::span(groups).subspan(1),
                          [](auto group) { return group.size() != 3; }))
    return std::nullopt;
  std::string plain(cell.substr(0, end));
  std::erase(plain, mark);
  return parse_number(plain.append(cell.substr(end)));
}

/// A word among numbers is likely to mark a gap. Anything with a digit is not.
std::string advice_on_text(const Chunk& chunk, std::size_t row, std::size_t column,
                           bool is_probability) {
  const std::string cell = chunk.text(row, column);
  const std::vector<std::string_view> halves = split_at(cell, '/');
  if (is_probability && halves.size() == 2 && parse_number(halves[0]) && parse_number(halves[1]))
    return "If this column holds odds, pass ⟦--odds⟧. Otherwise write it as a decimal.";
  if (cell.find_first_of("0123456789{[") != std::string::npos) return "Write it as a plain number.";
  bool has_numbers = false;
  bool has_other_words = false;
  for (std::size_t other = 0; other < chunk.rows() && !has_numbers; ++other) {
    const std::string text = chunk.text(other, column);
    has_numbers = std::ranges::any_of(text, is_digit);
    has_other_words = has_other_words || (text != cell && !chunk.missing().has(text));
  }
  if (has_other_words && !has_numbers) return "This column holds words. Name one of numbers.";
  return "Correct the cell or, if it means that there is no value, pass " + option("na", cell) +
         ".";
}

/// Digits that a number would not keep: a leading zero, or more than a double holds.
bool is_identifier(std::string_view cell) {
  constexpr std::size_t kMostExactDigits = 15;
  if (cell.size() > 1 && cell[0] == '0' && is_digit(cell[1])) return true;
  return cell.size() > kMostExactDigits && std::ranges::all_of(cell, is_digit);
}

bool may_be_number(std::string_view cell) {
  return !cell.empty() && (cell[0] <= '9' || cell.starts_with("\u2212")) && !is_identifier(cell);
}

/// Empty for a null, a flag, a time, or a whole number that a double would round.
std::optional<double> plain_number(const TypedCells& cells, std::size_t line) {
  constexpr double kMostExact = 0x1p53;
  const Scalar::Type type = cells.model.type;
  const double number = cells.at(line).number();
  const bool is_whole = type == Scalar::Type::kSigned || type == Scalar::Type::kUnsigned;
  const bool is_plain =
      is_whole ? std::abs(number) < kMostExact : type == Scalar::Type::kReal && !std::isnan(number);
  return is_plain && !cells.is_null(line) ? std::optional(number) : std::nullopt;
}

}  // namespace

void Chunk::read_typed_numbers(std::size_t column, Unit unit, std::vector<double>& out) const {
  const Scalar::Type type = typed(column)->model.type;
  const auto fill = [&](auto number_of) {
    for_each_cell(*typed(column), grid_, [&, to = out.data()](auto row, auto bits, bool null) {
      to[row] = null ? kNoNumber : number_of(bits);
    });
  };
  if (type == Scalar::Type::kReal) {
    fill([](std::uint64_t bits) { return std::bit_cast<double>(bits) + 0.0; });  // Turns -0 into 0.
  } else {
    // Flags and times are no numbers, any more than their spellings are.
    const bool is_number = type == Scalar::Type::kSigned || type == Scalar::Type::kUnsigned;
    fill([&](std::uint64_t bits) { return is_number ? Scalar{type, 0, bits}.number() : HUGE_VAL; });
  }
  const bool is_left_to_caller =
      type == Scalar::Type::kReal && (unit == Unit::kFraction || unit == Unit::kQuantile);
  if (!is_left_to_caller &&
      find_rare(out, [](double number) { return std::abs(number) == HUGE_VAL; })) {
    for (std::size_t row = 0; row < rows(); ++row)
      out[row] = read_unusual_number(row, column, unit);
  } else if (unit == Unit::kPercent || missing_.includes_numbers()) {
    const double whole = unit == Unit::kPercent ? kHundred : 1;
    for (double& number : out) number = missing_.has_number(number) ? kNoNumber : number / whole;
  }
}

Loan Chunk::loan(std::size_t column, std::span<const double> numbers) const {
  if (typed(column) == nullptr || numbers.empty()) return {};
  const Loan& loan = typed(column)->loan;
  const bool is_same = loan.numbers.size() == numbers.size() &&
                       std::memcmp(std::as_bytes(loan.numbers).data(),
                                   std::as_bytes(numbers).data(), numbers.size_bytes()) == 0;
  return is_same ? loan : Loan();
}

void Chunk::read_numbers(std::size_t column, Unit unit, std::vector<double>& out) const {
  out.resize(rows());
  if (typed(column) != nullptr) {
    read_typed_numbers(column, unit, out);
    return;
  }
  refuse_nested(column);
  const RawCells cells(grid_, column);
  const bool is_plain = !missing_.includes_numbers() && unit != Unit::kPercent &&
                        unit != Unit::kCount &&
                        (unit == Unit::kFraction || !layout_.point_may_group);
  const std::size_t quick_rows = is_plain ? rows_with_room(grid_, column, kQuickBytes) : 0;
  const auto read_all = [&](auto read_quickly) {
    for (std::size_t row = 0; double& number : out) {
      if (row >= quick_rows || !read_quickly(cells[row], number))
        number = read_number(row, column, unit) + 0.0;  // Turns -0 into 0.
      ++row;
    }
  };
  if (unit == Unit::kFraction) {
    read_all([](std::string_view cell, double& to) { return read_short_fraction(cell, to); });
  } else {
    read_all([](std::string_view cell, double& to) { return read_short_decimal(cell, to); });
  }
}

// Flattened, since fast_float is half as fast when its steps are calls.
[[gnu::flatten, gnu::noinline]] double Chunk::read_number(std::size_t row, std::size_t column,
                                                          Unit unit) const {
  const std::string_view cell = grid_.cell(row, column);
  const char* const end = std::to_address(cell.end());
  double number = 0;
  const auto [stop, error] = fast_float::from_chars(std::to_address(cell.begin()), end, number);
  if (error != std::errc() || stop != end || !std::isfinite(number) || unit == Unit::kCount ||
      missing_.has_number(number) || (unit >= Unit::kAmount && layout_.point_may_group)) {
    return read_unusual_number(row, column, unit);
  }
  return unit == Unit::kPercent ? number / kHundred : number;
}

[[gnu::noinline]] double Chunk::read_unusual_number(std::size_t row, std::size_t column,
                                                    Unit unit) const {
  const std::string whole = text(row, column);
  std::string_view cell = whole;
  if (cell.empty() || missing_.has(cell)) return kNoNumber;
  const bool is_probability = unit == Unit::kFraction || unit == Unit::kPercent;
  const bool has_percent_sign = is_probability && cell.ends_with('%');
  if (has_percent_sign) cell.remove_suffix(1);
  std::optional<double> number = parse_number(cell);
  if (!number && !is_probability) number = parse_grouped(cell);
  if (!number && unit == Unit::kQuantile &&
      is_among(folded(cell), "inf +inf -inf infinity +infinity -infinity"))
    return cell.front() == '-' ? -HUGE_VAL : HUGE_VAL;
  if (!number) {
    refuse_cell(row, column, "is not a number", advice_on_text(*this, row, column, is_probability));
  }
  if (unit == Unit::kCount ? may_group_thousands(cell, ',') || may_group_thousands(cell, '.')
                           : unit >= Unit::kAmount && may_be_thousands(cell)) {
    refuse_thousands(row, column, *number);
  }
  return has_percent_sign || unit == Unit::kPercent ? *number / kHundred : *number;
}

bool Chunk::may_be_thousands(std::string_view cell) const {
  return (layout_.comma_may_group && may_group_thousands(cell, ',')) ||
         (layout_.point_may_group && may_group_thousands(cell, '.'));
}

void Chunk::refuse_thousands(std::size_t row, std::size_t column, double number) const {
  refuse_cell(row, column, fmt::format("could be {} or {:.0f}", number, number * 1000),
              "Write the file's numbers without thousands separators, and all their decimals with "
              "a point.");
}

void Chunk::read_mixed(std::size_t column, std::vector<double>& out, Dictionary& words) const {
  refuse_nested(column);
  words.clear();
  out.resize(rows());
  const TypedCells* const cells = typed(column);
  Dictionary seen;  // Words recur, and each is looked at once.
  std::vector<double> meanings;
  const auto meaning_of = [&](std::string_view cell) {
    const Code code = seen.add(cell);
    if (code == meanings.size())
      meanings.push_back(missing_.has(cell) ? kNoNumber : as_word(words.add(cell)));
    return meanings[code];
  };
  for (std::size_t row = 0; row < out.size(); ++row) {
    std::optional<double> number;
    if (cells == nullptr) {
      const std::string_view cell = grid_.cell(row, column);
      if (may_be_number(cell) && !may_be_thousands(cell)) number = parse_number(cell);
      if (!number) out[row] = meaning_of(cell);
    } else {
      number = plain_number(*cells, grid_.lines[row] - 1);
      if (!number) out[row] = meaning_of(text(row, column));
    }
    if (number) out[row] = missing_.has_number(*number) ? kNoNumber : *number + 0.0;
  }
}

}  // namespace forecheck::reading
