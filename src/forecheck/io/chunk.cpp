#include "forecheck/io/chunk.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include "forecheck/core/caller.hpp"

namespace forecheck::reading {
namespace {

constexpr double kHundred = 100;
constexpr double kNoNumber = std::numeric_limits<double>::quiet_NaN();
constexpr std::uint64_t kOddMixer = 0x9e3779b97f4a7c15;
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

/// The first `count` of the eight bytes that are looked at, with the first as the lowest.
std::uint64_t first_bytes(const char* text, std::size_t count, std::uint64_t less = 0) {
  static constexpr auto kMasks = [] {
    std::array<std::uint64_t, kWord + 1> masks = {};
    for (std::size_t i = 1; i <= kWord; ++i) masks[i] = masks[i - 1] << 8U | 0xffU;
    return masks;
  }();
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t word = 0;
  std::memcpy(&word, text, kWord);
  return (word ^ less) & kMasks[count];
}

/// Reads "0." and up to eight digits, the commonest cell of all, at a third of the usual cost. The
/// quotient of two exact numbers is correctly rounded. Looks at ten bytes whatever the size.
bool read_short_fraction(std::string_view text, double& number) {
  const std::size_t count = text.size() - 2;
  if (count > kWord || text[0] != '0' || text[1] != '.') return false;
  constexpr std::uint64_t kEachByte = 0x0101010101010101;
  const std::uint64_t digits = first_bytes(text.data() + 2, count, '0' * kEachByte);
  const std::uint64_t twos = (digits * (1 + (10U << 8U)) >> 8U) & 0x00ff00ff00ff00ffU;
  const std::uint64_t fours = (twos * (1 + (100U << 16U)) >> 16U) & 0x0000ffff0000ffffU;
  number = static_cast<std::uint32_t>(fours * (1 + (10'000ULL << 32U)) >> 32U) / 1e8;
  return (((digits + (0x80 - 10) * kEachByte) | digits) & 0x80 * kEachByte) == 0;
}

/// Remembers the codes of recent cells that fit two words, and finds them with one branch.
template <unsigned Bits>
class RecentCodes {
 public:
  template <class Add>
  Code find_or(std::uint64_t low, std::uint64_t high, const Add& add) {
    Entry& entry = entries_[((low + 31 * high) * kOddMixer) >> (64U - Bits)];
    if (entry.low != low || entry.high != high) entry = {low, high, add()};
    return entry.code;
  }

 private:
  struct Entry {
    std::uint64_t low = 0;
    std::uint64_t high = ~std::uint64_t{0};  ///< At first no cell's, as it is not UTF-8.
    Code code = 0;
  };
  std::array<Entry, std::size_t{1} << Bits> entries_;
};

/// How many rows, from the first, have `room` bytes of text from the start of a column's cell.
std::size_t rows_with_room(const CellGrid& grid, std::size_t column, std::size_t room) {
  std::size_t rows = grid.rows();
  while (rows > 0 && grid.starts[grid.first_cells[rows - 1] + column] + room > grid.text.size())
    --rows;
  return rows;
}

void code_texts(const CellGrid& grid, std::size_t column, CodedColumn& out) {
  const RawCells cells(grid, column);
  const std::size_t quick_rows = rows_with_room(grid, column, 2 * kWord);
  RecentCodes<8> recent;
  for (std::size_t row = 0; Code& code : out.codes) {
    const std::string_view text = cells[row];
    const auto add = [&] { return out.cells.add(trimmed(text)); };
    const std::size_t in_low = std::min(text.size(), kWord);
    code = row++ >= quick_rows || text.size() > 2 * kWord
               ? add()
               : recent.find_or(first_bytes(std::to_address(text.begin()), in_low),
                                first_bytes(text.data() + kWord, text.size() - in_low), add);
  }
}

/// Calls visit(row, bits, is_null) for each row, from a loop that is plain wherever it can be.
template <class Visit>
void for_each_cell(const TypedCells& cells, const CellGrid& grid, Visit visit) {
  const char* const values = cells.values;
  const std::size_t rows = grid.rows();
  if (cells.nulls.empty() && rows == grid.line_count) {
    for (std::size_t row = 0; row < rows; ++row)
      visit(row, value_at<std::uint64_t>(values, row), false);
    return;
  }
  for (std::size_t row = 0; row < rows; ++row) {
    const std::size_t line = grid.lines[row] - 1;
    visit(row, value_at<std::uint64_t>(values, line), cells.is_null(line));
  }
}

template <class Add>
void code_scalars(const TypedCells& cells, const CellGrid& grid, const Add& add, CodedColumn& out) {
  // Most outcomes are just 0 and 1, which need no search.
  const auto first = value_at<std::uint64_t>(cells.values, grid.lines.front() - 1);
  std::uint64_t changed = cells.nulls.empty() ? 0 : 2;
  for_each_cell(cells, grid, [&, first, to = out.codes.data()](auto row, auto bits, bool /*null*/) {
    changed |= bits ^ first;
    to[row] = static_cast<Code>(bits ^ first);
  });
  if (changed <= 1 && add(0) == 0 && add(changed == 0 ? 0 : out.first_row(1)) == changed) return;
  RecentCodes<12> recent;  // Typed chunks are longer, and spelling a date is dear.
  for_each_cell(cells, grid, [&, to = out.codes.data()](auto row, auto bits, bool null) {
    to[row] = recent.find_or(bits, null ? 1 : 0, [&] { return add(row); });
  });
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

}  // namespace

void Chunk::append_cell(std::size_t row, std::size_t column, bool packs, std::string& out) const {
  if (is_derived(column)) {
    out += derived(column).cell(*this, row);
    return;
  }
  const TypedCells* const cells = typed(column);
  if (cells == nullptr) {
    out += grid_.cell(row, column);
    return;
  }
  const std::size_t line = grid_.lines[row] - 1;
  const Scalar scalar{cells->model.type, cells->model.unit,
                      value_at<std::uint64_t>(cells->values, line)};
  if (cells->is_null(line) || std::isnan(scalar.number())) return;
  const bool is_moment = scalar.type != Scalar::Type::kFlag && std::isfinite(scalar.number());
  (packs && is_moment ? append_packed : append_spelled)(scalar, out);
}

std::string Chunk::text(std::size_t row, std::size_t column) const {
  std::string out;
  append_cell(row, column, false, out);
  return out;
}

std::optional<std::size_t> Chunk::find_nested(std::size_t column) const {
  for (std::size_t row = 0; grid_.has_nested && !is_derived(column) && row < rows(); ++row) {
    if (grid_.cell(row, column).starts_with(kNestedMark)) return row;
  }
  return std::nullopt;
}

void Chunk::refuse_nested(std::size_t column) const {
  const std::optional<std::size_t> row = find_nested(column);
  if (!row) return;
  const bool is_list = grid_.cell(*row, column).substr(1).starts_with('[');
  Names parts;
  for (const std::string& other : layout_.names) {
    if (other.starts_with(name(column) + ".")) parts.push_back(other);
  }
  std::string remedy = "Name one of its parts: " + quoted_list(parts) + ".";
  if (is_list) {
    remedy =
        "Name one of its items, counting from 0, as in " + in_quotes(name(column) + ".0") + ".";
  } else if (parts.empty()) {
    remedy = "Name one of its parts, as in " + in_quotes(name(column) + ".KEY") + ".";
  }
  throw ChunkError(grid_.lines[*row], name(column),
                   is_list ? "the value is a list" : "the value is an object", remedy);
}

void Chunk::read_fingerprints(std::optional<std::size_t> column,
                              std::vector<std::uint64_t>& out) const {
  const std::size_t first = column.value_or(0);
  const std::size_t last = column.value_or(layout_.names.size() - 1);
  // Rows that share their cells have no text.
  const bool has_text = column ? typed(first) == nullptr : rows() < 2 || grid_.first_cells[1] > 0;
  out.resize(rows());
  for (std::size_t row = 0; has_text && row < out.size(); ++row)
    out[row] = fingerprint(grid_.cells(row, first, last));
  // No option could name such a column, so it is no clue to anything.
  if (column && find_nested(*column)) std::ranges::fill(out, 0);
  bool is_begun = has_text;
  for (std::size_t i = first; i <= last && !grid_.typed.empty(); ++i) {
    if (typed(i) == nullptr) continue;
    const bool is_real = typed(i)->model.type == Scalar::Type::kReal;
    const auto print = [is_real](std::uint64_t bits, bool null) {
      constexpr std::uint64_t kUnlikely = 0x7ff9'e377'9b97'f4a7;
      return null || (is_real && std::isnan(std::bit_cast<double>(bits))) ? 0 : bits ^ kUnlikely;
    };
    std::uint64_t* const to = out.data();
    if (std::exchange(is_begun, true)) {
      for_each_cell(*typed(i), grid_, [=](auto row, auto bits, bool null) {
        to[row] = (to[row] ^ to[row] >> 32U) * kOddMixer + print(bits, null);
      });
    } else {
      for_each_cell(*typed(i), grid_,
                    [=](auto row, auto bits, bool null) { to[row] = print(bits, null); });
    }
  }
}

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

void Chunk::read_coded(std::span<const std::size_t> columns, bool packs, CodedColumn& out) const {
  for (const std::size_t column : columns) refuse_nested(column);
  out.cells.clear();
  out.codes.resize(rows());
  std::string key;
  const auto add = [&](std::size_t row) {
    key.clear();
    for (const std::size_t& column : columns) {
      if (&column != columns.data()) key += kKeyJoint;
      append_cell(row, column, packs, key);
    }
    return out.cells.add(key);
  };
  if (rows() == 0) return;
  if (columns.empty()) {
    std::ranges::fill(out.codes, add(0));
  } else if (columns.size() > 1 || is_derived(columns.front())) {
    for (std::size_t row = 0; row < rows(); ++row) out.codes[row] = add(row);
  } else if (const TypedCells* const cells = typed(columns.front())) {
    code_scalars(*cells, grid_, add, out);
  } else {
    code_texts(grid_, columns.front(), out);
  }
}

void Chunk::read_texts(std::span<const std::size_t> columns, CodedColumn& out) const {
  read_coded(columns, false, out);
}

void Chunk::read_times(std::span<const std::size_t> columns, const std::string& date_format,
                       CodedColumn& out) const {
  read_coded(columns, date_format.empty() && !missing_.has_extra(), out);
}

std::optional<std::size_t> Chunk::find_stray_word(std::size_t column) const {
  if (typed(column) != nullptr) return std::nullopt;
  const RawCells cells(grid_, column);
  std::optional<std::size_t> first;
  std::size_t numbers = 0;
  for (std::size_t row = 0; row < rows(); ++row) {
    const std::string_view cell = cells[row];
    const bool is_number = !cell.empty() && is_digit(cell.front());
    numbers += is_number ? 1 : 0;
    if (!is_number && !first && !missing_.has(trimmed(cell))) first = row;
  }
  return 2 * numbers > rows() ? first : std::nullopt;
}

void Chunk::keep(std::span<const Code> codes, const std::vector<bool>& marked) {
  std::size_t kept = 0;
  for (std::size_t row = 0; row < codes.size(); ++row) {
    grid_.first_cells[kept] = grid_.first_cells[row];
    grid_.lines[kept] = grid_.lines[row];
    kept += marked[codes[row]] ? 1 : 0;
  }
  grid_.first_cells.resize(kept);
  grid_.lines.resize(kept);
}

void Chunk::refuse_cell(std::size_t row, std::size_t column, const std::string& problem,
                        const std::string& remedy) const {
  throw ChunkError(grid_.lines[row], name(column), in_quotes(text(row, column)) + " " + problem,
                   remedy);
}

void Chunk::refuse_thousands(std::size_t row, std::size_t column, double number) const {
  refuse_cell(row, column, fmt::format("could be {} or {:.0f}", number, number * 1000),
              "Write the file's numbers without thousands separators, and all their decimals with "
              "a point.");
}

void Chunk::refuse_row(std::size_t row, const std::string& problem,
                       const std::string& remedy) const {
  throw ChunkError(grid_.lines[row], "", problem, remedy);
}

}  // namespace forecheck::reading
