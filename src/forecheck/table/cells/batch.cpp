#include "forecheck/table/cells/batch.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "forecheck/core/text.hpp"

namespace forecheck::table {
namespace {

constexpr double kHundred = 100;
constexpr std::size_t kWord = sizeof(std::uint64_t);

/// One column's cells, untrimmed. A loop can keep this in registers, as it cannot the grid.
class RawCells {
 public:
  RawCells(const CellGrid& grid, std::size_t column)
      : text_(grid.text.data()),
        starts_(grid.starts.data() + column),
        first_cells_(grid.first_cells.data()) {}

  [[nodiscard]] std::string_view operator[](std::size_t row) const noexcept {
    const std::uint32_t* const start = starts_ + first_cells_[row];
    return {text_ + start[0], start[1] - start[0] - 1};
  }

 private:
  const char* text_;
  const std::uint32_t* starts_;
  const std::uint32_t* first_cells_;
};

/// The first `count` bytes of a word, for a count from 0 to 8.
constexpr std::array<std::uint64_t, kWord + 1> kLowBytes = {0,
                                                            0xff,
                                                            0xffff,
                                                            0xffffff,
                                                            0xffffffff,
                                                            0xffffffffff,
                                                            0xffffffffffff,
                                                            0xffffffffffffff,
                                                            ~std::uint64_t{0}};

/// Reads "0." and up to eight digits, the commonest cell of all, at a third of the usual cost. The
/// quotient of two exact numbers is correctly rounded. Looks at ten bytes whatever the size.
bool read_short_fraction(std::string_view text, double& number) {
  const std::size_t count = text.size() - 2;
  if (count > kWord || text[0] != '0' || text[1] != '.') return false;
  constexpr std::uint64_t kZeros = 0x3030303030303030;
  const std::uint64_t digits =
      (fast_float::read_u64(text.data() + 2) & kLowBytes[count]) | (kZeros & ~kLowBytes[count]);
  number = fast_float::parse_eight_digits_unrolled(digits) / 1e8;
  return fast_float::is_made_of_eight_digits_fast(digits);
}

/// Remembers the codes of recent short cells, and finds them with no branch on their length.
class RecentCodes {
 public:
  static constexpr std::size_t kLongest = 2 * kWord;

  /// Looks at kLongest bytes whatever the size.
  Code find_or_add(std::string_view cell, Dictionary& texts) {
    const std::size_t in_low = std::min(cell.size(), kWord);
    const std::uint64_t low =
        fast_float::read_u64(std::to_address(cell.begin())) & kLowBytes[in_low];
    const std::uint64_t high =
        fast_float::read_u64(cell.data() + kWord) & kLowBytes[cell.size() - in_low];
    Entry& entry = entries_[((low + 31 * high) * 0x9e3779b97f4a7c15U) >> 56U];
    if (entry.low != low || entry.high != high) entry = {low, high, texts.add(trimmed(cell))};
    return entry.code;
  }

 private:
  struct Entry {
    std::uint64_t low = ~std::uint64_t{0};  ///< At first no cell's, as it is not UTF-8.
    std::uint64_t high = 0;
    Code code = 0;
  };
  std::array<Entry, 256> entries_;
};

/// How many rows, from the first, have `room` bytes of text from the start of a column's cell.
std::size_t rows_with_room(const CellGrid& grid, std::size_t column, std::size_t room) {
  std::size_t rows = grid.rows();
  while (rows > 0 && grid.starts[grid.first_cells[rows - 1] + column] + room > grid.text.size())
    --rows;
  return rows;
}

}  // namespace

std::size_t TextColumn::first_row(Code code) const {
  return std::ranges::find(codes, code) - codes.begin();
}

std::string Batch::spelled(std::size_t row, std::size_t column) const {
  return has_numbers(column) ? fmt::to_string(number_at(row, column))
                             : std::string(cell(row, column));
}

// Outcomes may come as numbers in one chunk and as text in the next, and have to look the same.
std::uint64_t Batch::fingerprint_by_cells(std::size_t row) const noexcept {
  std::uint64_t print = 1;
  for (std::size_t column = 0; column < grid_.numbers.size(); ++column) {
    const double number = has_numbers(column) ? number_at(row, column) : -1;
    const bool is_bit = number * (number - 1) == 0;
    print = scrambled(
        print + (is_bit ? fingerprint(number == 0 ? "0" : "1") : fingerprint_of(row, column)));
  }
  return print;
}

void Batch::read_numbers(std::size_t column, Unit unit, std::vector<double>& out) const {
  out.resize(rows());
  if (has_numbers(column)) {
    for (std::size_t row = 0; double& number : out) {
      number = number_at(row++, column) + 0.0;
      if (missing_.has_number(number)) number = std::numeric_limits<double>::quiet_NaN();
      if (unit == Unit::kPercent) number /= kHundred;
    }
    return;
  }
  const RawCells cells(grid_, column);
  const bool is_plain = unit == Unit::kFraction && !missing_.includes_numbers();
  const std::size_t quick_rows = is_plain ? rows_with_room(grid_, column, 2 + kWord) : 0;
  for (std::size_t row = 0; double& number : out) {
    if (row >= quick_rows || !read_short_fraction(cells[row], number)) {
      number = read_number(row, column, unit) + 0.0;  // Turns -0 into 0.
    }
    ++row;
  }
}

// Flattened, since fast_float is half as fast when its steps are calls.
[[gnu::flatten, gnu::noinline]] double Batch::read_number(std::size_t row, std::size_t column,
                                                          Unit unit) const {
  const std::string_view text = cell(row, column);
  const char* const end = std::to_address(text.end());
  double number = 0;
  const auto [stop, error] = fast_float::from_chars(std::to_address(text.begin()), end, number);
  if (error != std::errc() || stop != end || !std::isfinite(number) || unit == Unit::kCount ||
      missing_.has_number(number) || (unit == Unit::kAmount && layout_.point_may_group)) {
    return read_unusual_number(row, column, unit);
  }
  return unit == Unit::kPercent ? number / kHundred : number;
}

[[gnu::noinline]] double Batch::read_unusual_number(std::size_t row, std::size_t column,
                                                    Unit unit) const {
  std::string_view text = cell(row, column);
  if (text.empty() || missing_.has(text)) return std::numeric_limits<double>::quiet_NaN();
  const bool is_probability = unit == Unit::kFraction || unit == Unit::kPercent;
  const bool has_percent_sign = is_probability && text.ends_with('%');
  if (has_percent_sign) text.remove_suffix(1);
  const std::optional<double> number = parse_number(text);
  if (!number) {
    refuse_cell(
        row, column, "is not a number",
        fmt::format("Correct the cell or, if it means that there is no value, pass --na={}.",
                    shell_word(cell(row, column))));
  }
  if (unit == Unit::kCount ? may_group_thousands(text, ',') || may_group_thousands(text, '.')
                           : unit == Unit::kAmount && may_be_thousands(text)) {
    refuse_thousands(row, column, *number);
  }
  return has_percent_sign || unit == Unit::kPercent ? *number / kHundred : *number;
}

bool Batch::may_be_thousands(std::string_view text) const {
  return (layout_.comma_may_group && may_group_thousands(text, ',')) ||
         (layout_.point_may_group && may_group_thousands(text, '.'));
}

void Batch::read_zeros_and_ones(std::size_t column, TextColumn& out) const {
  constexpr Code kUnseen = ~Code{0};
  std::array<Code, 2> codes = {kUnseen, kUnseen};
  for (std::size_t row = 0; row < rows(); ++row) {
    const auto bit = static_cast<unsigned>(number_at(row, column));
    if (codes[bit] == kUnseen) codes[bit] = out.texts.add(bit == 0 ? "0" : "1");
    out.codes[row] = codes[bit];
  }
}

void Batch::read_texts(std::span<const std::size_t> columns, TextColumn& out) const {
  out.texts.clear();
  out.codes.resize(rows());
  if (columns.empty()) {
    if (rows() > 0) std::ranges::fill(out.codes, out.texts.add(""));
  } else if (has_numbers(columns.front())) {
    read_zeros_and_ones(columns.front(), out);
  } else if (columns.size() == 1) {
    const RawCells cells(grid_, columns.front());
    const std::size_t quick_rows = rows_with_room(grid_, columns.front(), RecentCodes::kLongest);
    RecentCodes recent;
    for (std::size_t row = 0; Code& code : out.codes) {
      const std::string_view text = cells[row];
      const bool quick = row++ < quick_rows && text.size() <= RecentCodes::kLongest;
      code = quick ? recent.find_or_add(text, out.texts) : out.texts.add(trimmed(text));
    }
  } else {
    std::string key;
    for (std::size_t row = 0; row < rows(); ++row) {
      key.clear();
      for (const std::size_t column : columns) key.append(cell(row, column)).push_back(kKeyJoint);
      key.pop_back();
      out.codes[row] = out.texts.add(key);
    }
  }
}

void Batch::keep(std::span<const Code> codes, const std::vector<bool>& marked) {
  std::size_t kept = 0;
  for (std::size_t row = 0; row < codes.size(); ++row) {
    grid_.first_cells[kept] = grid_.first_cells[row];
    grid_.lines[kept] = grid_.lines[row];
    kept += marked[codes[row]] ? 1 : 0;
  }
  grid_.first_cells.resize(kept);
  grid_.lines.resize(kept);
}

void Batch::refuse_cell(std::size_t row, std::size_t column, const std::string& problem,
                        const std::string& remedy) const {
  throw ChunkError(grid_.lines[row], name(column), in_quotes(spelled(row, column)) + " " + problem,
                   remedy);
}

void Batch::refuse_thousands(std::size_t row, std::size_t column, double number) const {
  refuse_cell(row, column, fmt::format("could be {} or {:.0f}", number, number * 1000),
              "Write the file's numbers without thousands separators, and all their decimals with "
              "a point.");
}

void Batch::refuse_row(std::size_t row, const std::string& problem,
                       const std::string& remedy) const {
  throw ChunkError(grid_.lines[row], "", problem, remedy);
}

}  // namespace forecheck::table
