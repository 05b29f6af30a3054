#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "forecheck/table/text/cell_grid.hpp"

namespace forecheck::table {

/// How a file's text divides into rows and cells. Faults are thrown as ChunkError.
class RowFormat {
 public:
  virtual ~RowFormat() = default;

  /// How many bytes at the start of `text` are whole, well-formed rows. Throws if the very first
  /// row is malformed. Sees the file once, in order.
  [[nodiscard]] virtual std::size_t take_whole_rows(std::string_view text) = 0;

  /// Throws unless the file may end with `rest` left over.
  virtual void check_end(std::string_view rest) const = 0;

  /// Called from several threads at once. The grid may point into `rows`.
  virtual void split(std::string_view rows, CellGrid& grid) const = 0;
};

/// What the start of a file says about the rest.
struct Layout {
  std::unique_ptr<RowFormat> format;
  std::vector<std::string> names;
  std::size_t header_bytes = 0;  ///< Up to the first row of data.
  std::size_t header_lines = 0;
  std::size_t title_lines = 0;   ///< Above the header, and neither blank nor comments.
  bool comma_may_group = true;   ///< Whether 1,200 may be twelve hundred in this file.
  bool point_may_group = false;  ///< Likewise 1.200.
};

}  // namespace forecheck::table
