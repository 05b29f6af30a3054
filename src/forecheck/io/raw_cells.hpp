#pragma once

#include <array>
#include <bit>
#include <cstring>

#include "forecheck/io/cell_grid.hpp"

// What the loops over a whole column share.
namespace forecheck::reading {

inline constexpr std::size_t kWord = sizeof(std::uint64_t);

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

/// How many rows, from the first, have `room` bytes of text from the start of a column's cell.
inline std::size_t rows_with_room(const CellGrid& grid, std::size_t column, std::size_t room) {
  std::size_t rows = grid.rows();
  while (rows > 0 && grid.starts[grid.first_cells[rows - 1] + column] + room > grid.text.size())
    --rows;
  return rows;
}

/// The first `count` of the eight bytes that are looked at, with the first as the lowest.
inline std::uint64_t first_bytes(const char* text, std::size_t count, std::uint64_t less = 0) {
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

}  // namespace forecheck::reading
