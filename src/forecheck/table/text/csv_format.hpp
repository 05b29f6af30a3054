#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "forecheck/table/text/row_format.hpp"

namespace forecheck::table {

/// As a delimiter, any run of spaces and tabs.
inline constexpr char kAlignedSpaces = ' ';

/// Where a row ends, past its line end; no end if it is misquoted or the text stops short.
struct RowEnd {
  std::optional<std::size_t> end = {};
  bool misquoted = false;
};
[[nodiscard]] RowEnd end_of_row(std::string_view text, std::size_t start, char delimiter);

/// The same, with no regard to quotes.
[[nodiscard]] std::optional<std::size_t> end_of_line(std::string_view text, std::size_t start);

[[nodiscard]] std::vector<std::string> cells_of_row(std::string_view row, char delimiter);

/// Rows of delimited text, under a header of `width` cells and `unnamed` empty ones after them.
class CsvFormat final : public RowFormat {
 public:
  CsvFormat(char delimiter, std::size_t width, std::size_t unnamed)
      : delimiter_(delimiter), width_(width), unnamed_(unnamed) {}

  [[nodiscard]] std::size_t take_whole_rows(std::string_view text) override;
  void check_end(std::string_view rest) const override;
  void split(std::string_view rows, CellGrid& grid) const override;

  /// The general path, which the fast one must equal.
  void split_with_libcsv(std::string_view rows, CellGrid& grid) const;

 private:
  char delimiter_;
  std::size_t width_;
  std::size_t unnamed_;
};

}  // namespace forecheck::table
