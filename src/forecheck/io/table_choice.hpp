#pragma once

#include <span>

#include "forecheck/io/decoder.hpp"

namespace forecheck::reading {

/// One of the tables in a file: a workbook's sheet, a JSON document's array, a page's table.
struct TableOffer {
  std::string name;
  std::size_t expected_names = 0;
  /// Whether its expected columns hold a number, as a record does and most metadata does not.
  bool has_number = true;
  std::size_t size = 0;
};

[[nodiscard]] std::size_t count_expected(const Names& names, const TextOptions& options);

/// The table that the options name, or else the one that has the columns. Throws InputError if
/// several do. With nothing else to go by, takes the largest, whose columns the user is then shown.
[[nodiscard]] std::size_t choose_table(std::span<const TableOffer> tables, const std::string& file,
                                       const TextOptions& options);

}  // namespace forecheck::reading
