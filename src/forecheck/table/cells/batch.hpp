#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "forecheck/table/cells/dictionary.hpp"
#include "forecheck/table/cells/spelling.hpp"
#include "forecheck/table/text/cell_grid.hpp"
#include "forecheck/table/text/row_format.hpp"

namespace forecheck::table {

/// A column of texts, each distinct one held once, so that a rule is applied once to each.
struct TextColumn {
  Dictionary texts;
  std::vector<Code> codes;

  /// The first row with this code.
  [[nodiscard]] std::size_t first_row(Code code) const;
};

/// What a column of numbers holds, which decides the spellings that it may use.
enum class Unit : std::uint8_t {
  kFraction,  ///< 0.7 or 70%.
  kPercent,   ///< 70 or 70%, given as 0.7.
  kAmount,
  kCount,
};

/// Some rows of a file as typed columns. Every rule about columns is written against this.
class Batch {
 public:
  Batch(CellGrid& grid, const Layout& layout, const MissingValues& missing)
      : grid_(grid), layout_(layout), missing_(missing) {}

  [[nodiscard]] std::size_t rows() const noexcept { return grid_.rows(); }
  [[nodiscard]] std::size_t comments() const noexcept { return grid_.comment_count; }
  [[nodiscard]] std::span<const std::uint32_t> lines() const noexcept { return grid_.lines; }
  [[nodiscard]] const MissingValues& missing() const noexcept { return missing_; }
  [[nodiscard]] const std::string& name(std::size_t column) const { return layout_.names[column]; }
  [[nodiscard]] std::string_view cell(std::size_t row, std::size_t column) const noexcept {
    return grid_.cell(row, column);
  }

  /// Unlike cell(), these also see a column that came as numbers. An empty cell's fingerprint is 0.
  [[nodiscard]] std::string spelled(std::size_t row, std::size_t column) const;
  [[nodiscard]] std::uint64_t fingerprint_of(std::size_t row, std::size_t column) const noexcept {
    if (!has_numbers(column)) return fingerprint(cell(row, column));
    const double number = number_at(row, column);
    return std::isnan(number) ? 0 : ~std::bit_cast<std::uint64_t>(number);
  }
  [[nodiscard]] std::uint64_t fingerprint_of_row(std::size_t row) const noexcept {
    if (!grid_.numbers.empty()) return fingerprint_by_cells(row);
    return fingerprint(grid_.cells(row, 0, layout_.names.size() - 1));
  }

  /// A missing value is NaN. Refuses any other cell that is not a number.
  void read_numbers(std::size_t column, Unit unit, std::vector<double>& out) const;

  /// Whether the mark in a number such as 1,200 could separate thousands in this file.
  [[nodiscard]] bool may_be_thousands(std::string_view text) const;

  /// The cells of several columns are joined by kKeyJoint; those of none are empty. A column
  /// that came as numbers has to be alone, and hold only 0 and 1.
  void read_texts(std::span<const std::size_t> columns, TextColumn& out) const;

  /// Drops the rows whose code is not marked.
  void keep(std::span<const Code> codes, const std::vector<bool>& marked);

  /// Throws: the cell in quotes, then `problem`.
  [[noreturn]] void refuse_cell(std::size_t row, std::size_t column, const std::string& problem,
                                const std::string& remedy) const;
  /// Throws: the cell could be `number`, or a thousand times that.
  [[noreturn]] void refuse_thousands(std::size_t row, std::size_t column, double number) const;
  [[noreturn]] void refuse_row(std::size_t row, const std::string& problem,
                               const std::string& remedy) const;

 private:
  [[nodiscard]] bool has_numbers(std::size_t column) const noexcept {
    return !grid_.numbers.empty() && !grid_.numbers[column].empty();
  }
  [[nodiscard]] double number_at(std::size_t row, std::size_t column) const noexcept {
    return grid_.numbers[column][grid_.lines[row] - 1];
  }
  [[nodiscard]] std::uint64_t fingerprint_by_cells(std::size_t row) const noexcept;
  void read_zeros_and_ones(std::size_t column, TextColumn& out) const;
  [[nodiscard]] double read_number(std::size_t row, std::size_t column, Unit unit) const;
  [[nodiscard]] double read_unusual_number(std::size_t row, std::size_t column, Unit unit) const;

  CellGrid& grid_;
  const Layout& layout_;
  const MissingValues& missing_;
};

}  // namespace forecheck::table
