#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "forecheck/core/column.hpp"

namespace forecheck {

struct ArrowStream;

struct SuppliedSheet {
  std::string name;
  std::string csv_file;       ///< UTF-8, with commas.
  std::string unworked_cell;  ///< The first formula with no saved value, if there is one.
};

/// Quantiles or members, row by row, in the caller's memory.
struct LentMatrix {
  Column<double> numbers;
  std::size_t width = 1;
};
using LentMatrices = std::map<std::string, LentMatrix>;

/// A table that the caller opened, in a form that forecheck cannot open for itself.
struct SuppliedTable {
  std::shared_ptr<ArrowStream> stream = {};  ///< Its deleter releases it.
  std::vector<SuppliedSheet> sheets = {};    ///< Or those of a workbook.
  bool is_file = false;                      ///< Its name is that of a file, with a checksum.
  bool is_in_parts = false;  ///< It joins several files, whose order may be an accident.
  /// For each, the table has a column of the same name, which numbers its rows from 0.
  LentMatrices matrices = {};
};

/// Given a name from the options, returns the table, or nothing to have it read as a text file.
using TableSupplier = std::function<std::optional<SuppliedTable>(const std::string& name)>;

}  // namespace forecheck
