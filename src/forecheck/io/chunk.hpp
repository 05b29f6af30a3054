#pragma once

#include <algorithm>
#include <bit>
#include <functional>
#include <optional>

#include "forecheck/io/cell_grid.hpp"
#include "forecheck/io/dictionary.hpp"
#include "forecheck/io/spelling.hpp"

namespace forecheck::reading {

class Chunk;

/// Indices into a layout's names.
using Columns = std::vector<std::size_t>;

/// A column of texts that the table lacks, and that is worked out from each row.
struct DerivedColumn {
  std::string name;
  Columns sources;  ///< All that its cells depend on.
  std::function<std::string(const Chunk&, std::size_t row)> cell;
};

/// What a table's header, or its schema, says about the rest.
struct Layout {
  Names names;
  std::size_t header_lines = 0;
  std::size_t title_lines = 0;              ///< Above the header, and neither blank nor comments.
  bool comma_may_group = true;              ///< Whether 1,200 may be twelve hundred in this file.
  bool point_may_group = false;             ///< Likewise 1.200.
  bool names_are_sampled = false;           ///< They are the keys of only the first rows.
  std::vector<DerivedColumn> derived = {};  ///< They are numbered on from the names.
};

/// A column that holds each distinct cell once, so that a rule is applied once to each.
struct CodedColumn {
  Dictionary cells;
  std::vector<Code> codes;

  [[nodiscard]] std::size_t first_row(Code code) const {
    return std::ranges::find(codes, code) - codes.begin();
  }
  /// Gives each row the meaning of its cell.
  template <class T>
  void translate(const std::vector<T>& meanings, std::vector<T>& out) const {
    out.resize(codes.size());
    std::ranges::transform(codes, out.begin(),
                           [of = meanings.data()](Code code) { return of[code]; });
  }
};

/// What a column of numbers holds, which decides the spellings that it may use.
enum class Unit : std::uint8_t {
  kFraction,  ///< 0.7 or 70%.
  kPercent,   ///< 70 or 70%, given as 0.7.
  kAmount,
  kQuantile,  ///< An amount that may be infinite.
  kCount,
};

/// A column that may mix numbers and words keeps each word's code in the bits of a NaN.
inline constexpr std::uint64_t kFirstWord = 0x7ffc'0000'0000'0000;
[[nodiscard]] inline double as_word(Code code) noexcept {
  return std::bit_cast<double>(kFirstWord + code);
}
[[nodiscard]] inline std::optional<Code> word_in(double value) noexcept {
  const std::uint64_t code = std::bit_cast<std::uint64_t>(value) - kFirstWord;
  return code <= ~Code{0} ? std::optional(static_cast<Code>(code)) : std::nullopt;
}

/// Some rows of a table, whatever its format, which gives each column in the type that is asked
/// for. Text is parsed, and a typed cell is spelled only to serve as a name or in a message.
class Chunk {
 public:
  Chunk(CellGrid& grid, const Layout& layout, const MissingValues& missing)
      : grid_(grid), layout_(layout), missing_(missing) {}

  [[nodiscard]] std::size_t rows() const noexcept { return grid_.rows(); }
  [[nodiscard]] std::size_t comments() const noexcept { return grid_.comment_count; }
  [[nodiscard]] std::span<const std::uint32_t> lines() const noexcept { return grid_.lines; }
  [[nodiscard]] const MissingValues& missing() const noexcept { return missing_; }
  [[nodiscard]] const std::string& name(std::size_t column) const {
    return is_derived(column) ? derived(column).name : layout_.names[column];
  }
  [[nodiscard]] std::string text(std::size_t row, std::size_t column) const;

  /// The first row whose cell is an object or an array. The three readers below refuse that.
  [[nodiscard]] std::optional<std::size_t> find_nested(std::size_t column) const;

  /// A missing value is NaN. Refuses any other cell that is not a number, but for an infinite
  /// probability in a typed column.
  void read_numbers(std::size_t column, Unit unit, std::vector<double>& out) const;
  /// The table's own memory, if that holds exactly these numbers of a column. Otherwise empty.
  [[nodiscard]] Loan loan(std::size_t column, std::span<const double> numbers) const;

  /// Refuses no text: a cell that is no plain number is as_word() of its code in `words`. So is
  /// one that may be an identifier, such as 007. A missing value is any other NaN.
  void read_mixed(std::size_t column, std::vector<double>& out, Dictionary& words) const;

  /// The cells of several columns are joined by kKeyJoint; those of none are empty.
  void read_texts(std::span<const std::size_t> columns, CodedColumn& out) const {
    read_coded(columns, false, out);
  }
  /// The same for parse_moment(): typed cells are packed, unless an option speaks of their text.
  void read_times(std::span<const std::size_t> columns, const std::string& date_format,
                  CodedColumn& out) const {
    read_coded(columns, date_format.empty() && !missing_.has_extra(), out);
  }

  /// Equal for equal cells of a column, and 0 for an empty one. With no column, of whole rows.
  void read_fingerprints(std::optional<std::size_t> column, std::vector<std::uint64_t>& out) const;

  /// Whether the mark in a number such as 1,200 could separate thousands in this file.
  [[nodiscard]] bool may_be_thousands(std::string_view cell) const;

  /// The first row whose cell starts with a letter, in a column that mostly starts with digits.
  [[nodiscard]] std::optional<std::size_t> find_stray_word(std::size_t column) const;

  /// Drops the rows whose code is not marked.
  void keep(std::span<const Code> codes, const std::vector<bool>& marked);

  /// Keeps the first of each run of lines that differ only in `free` columns, unless `bound` ones
  /// depend on those. Returns the rows that they were, and then how many there were.
  [[nodiscard]] std::vector<std::uint32_t> keep_first_of_runs(Columns free, const Columns& bound);

  /// Throws: the cell in quotes, then `problem`.
  [[noreturn]] void refuse_cell(std::size_t row, std::size_t column, const std::string& problem,
                                const std::string& remedy) const;
  /// Throws: the cell could be `number`, or a thousand times that.
  [[noreturn]] void refuse_thousands(std::size_t row, std::size_t column, double number) const;
  [[noreturn]] void refuse_row(std::size_t row, const std::string& problem,
                               const std::string& remedy) const;

 private:
  /// A derived cell is dear, and is kept while its sources stay the same.
  struct KeyColumn {
    std::size_t column;
    Columns sources;
    std::string cell = {};
  };

  [[nodiscard]] bool is_derived(std::size_t column) const noexcept {
    return column >= layout_.names.size();
  }
  [[nodiscard]] const DerivedColumn& derived(std::size_t column) const {
    return layout_.derived[column - layout_.names.size()];
  }
  /// Null for a column of text.
  [[nodiscard]] const TypedCells* typed(std::size_t column) const noexcept {
    return grid_.typed.empty() || grid_.typed[column].values == nullptr ? nullptr
                                                                        : &grid_.typed[column];
  }
  /// With each derived column replaced by those that it comes from.
  [[nodiscard]] Columns sources_of(std::span<const std::size_t> columns) const;
  [[nodiscard]] bool repeats_row_above(std::size_t row, std::span<const std::size_t> columns) const;
  void refuse_nested(std::size_t column) const;
  void append_cell(std::size_t row, std::size_t column, bool packs, std::string& out) const;
  void spell_key(std::size_t row, std::span<KeyColumn> parts, bool packs, std::string& key) const;
  void read_coded(std::span<const std::size_t> columns, bool packs, CodedColumn& out) const;
  void read_typed_numbers(std::size_t column, Unit unit, std::vector<double>& out) const;
  [[nodiscard]] double read_number(std::size_t row, std::size_t column, Unit unit) const;
  [[nodiscard]] double read_unusual_number(std::size_t row, std::size_t column, Unit unit) const;

  CellGrid& grid_;
  const Layout& layout_;
  const MissingValues& missing_;
};

/// The first number that passes a test which nearly all fail. Testing them all is what vectorises.
template <class Test>
[[nodiscard]] std::optional<std::size_t> find_rare(std::span<const double> numbers, Test test) {
  std::uint64_t passed = 0;
  for (const double x : numbers) passed |= std::bit_cast<std::uint64_t>(test(x) ? 1.0 : 0.0);
  if (passed == 0) return std::nullopt;
  return std::ranges::find_if(numbers, test) - numbers.begin();
}

}  // namespace forecheck::reading
