#pragma once

#include <cstring>
#include <memory>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/io/scalar.hpp"

namespace forecheck::reading {

/// A fault in a chunk of a file. Chunks are parsed before the rows above them have been counted,
/// so this becomes an InputError only when the chunk's turn comes.
struct ChunkError : std::runtime_error {
  ChunkError(std::size_t in_line, std::string in_column, const std::string& problem,
             std::string how_to_fix)
      : std::runtime_error(problem),
        line(in_line),
        column(std::move(in_column)),
        remedy(std::move(how_to_fix)) {}

  [[nodiscard]] InputError located(const std::string& file, std::uint64_t lines_above) const {
    return {{file, lines_above + line, column}, what(), remedy};
  }

  std::size_t line;  ///< From 1, within the chunk.
  std::string column;
  std::string remedy;
};

/// Buffers need not be aligned.
template <class T>
[[nodiscard]] T value_at(const char* values, std::size_t i) {
  T value;
  std::memcpy(&value, values + i * sizeof value, sizeof value);
  return value;
}

/// Numbers that stay where they are for as long as the owner is held.
struct Loan {
  std::span<const double> numbers = {};
  std::shared_ptr<const void> owner = {};
};

/// A column of scalars, with an entry for each line. NaN is missing, as a null is.
struct TypedCells {
  Scalar model;
  const char* values = nullptr;  ///< Eight bytes a line: the table's own memory, or else `widened`.
  std::vector<std::uint64_t> widened;
  std::vector<std::uint8_t> nulls;  ///< Empty if there are none.
  Loan loan;                        ///< Of the values, if they are stored as doubles.

  [[nodiscard]] Scalar at(std::size_t i) const {
    return {model.type, model.unit, value_at<std::uint64_t>(values, i)};
  }
  [[nodiscard]] bool is_null(std::size_t i) const { return !nulls.empty() && nulls[i] != 0; }
};

/// Starts a cell that stands for an object or an array. Its opening bracket follows.
inline constexpr char kNestedMark = '\x1e';

/// The cells of one chunk of a file. A line is any row, be it blank, a comment or data.
struct CellGrid {
  std::string_view text;                   ///< The cells, each followed by one byte.
  std::vector<std::uint32_t> starts;       ///< Of each cell in `text`, then of what follows.
  std::vector<std::uint32_t> first_cells;  ///< For each row of data, an index into `starts`.
  std::vector<std::uint32_t> lines;        ///< For each row of data, its line, from 1.
  /// For each row of data, how many of its first cells are known to be as in the row before. Empty
  /// if that would tell little.
  std::vector<std::uint8_t> repeated_cells;
  std::uint32_t line_count = 0;
  std::uint32_t comment_count = 0;
  bool known_ascii = false;
  bool has_nested = false;
  std::string storage;  ///< Holds `text` when the cells had to be copied.
  /// By column, in a format that has types. Where it has values, they stand in place of the text.
  std::vector<TypedCells> typed;

  [[nodiscard]] std::size_t rows() const noexcept { return lines.size(); }

  /// Cells `from` to `to` of a row, both included, with what lies between them.
  [[nodiscard]] std::string_view cells(std::size_t row, std::size_t from,
                                       std::size_t to) const noexcept {
    const std::uint32_t* const start = starts.data() + first_cells[row];
    return trimmed({text.data() + start[from], start[to + 1] - start[from] - 1});
  }
  [[nodiscard]] std::string_view cell(std::size_t row, std::size_t column) const noexcept {
    return cells(row, column, column);
  }

  /// The first row of each run that is alike in all its cells up to a column, and then rows().
  /// Empty if the runs are short, or not known.
  [[nodiscard]] std::vector<std::uint32_t> runs_up_to(std::size_t column) const;

  /// Empties the grid, to be filled with copy_cell() and add_row().
  void start_copying() {
    storage.clear();
    starts.assign(1, 0);
    first_cells.clear();
    lines.clear();
    repeated_cells.clear();
    line_count = 0;
    comment_count = 0;
    known_ascii = false;
  }
  void copy_cell(std::string_view content) {
    storage.append(content).push_back(',');
    starts.push_back(static_cast<std::uint32_t>(storage.size()));
    text = storage;
  }
  /// Makes a row of data of the current line.
  void add_row(std::size_t first_cell) {
    first_cells.push_back(static_cast<std::uint32_t>(first_cell));
    lines.push_back(line_count);
  }
};

}  // namespace forecheck::reading
