#include "forecheck/table/cells/batch.hpp"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "forecheck/core/text.hpp"

namespace forecheck::table {
namespace {

constexpr double kHundred = 100;

}  // namespace

std::size_t TextColumn::first_row(Code code) const {
  return std::ranges::find(codes, code) - codes.begin();
}

// Flattened, since fast_float is half as fast when its steps are calls.
[[gnu::flatten]] void Batch::read_numbers(std::size_t column, Unit unit,
                                          std::vector<double>& out) const {
  out.resize(rows());
  for (std::size_t row = 0; row < out.size(); ++row) {
    const std::string_view text = cell(row, column);
    const char* const end = std::to_address(text.end());
    double number = 0;
    const auto [stop, error] = fast_float::from_chars(std::to_address(text.begin()), end, number);
    const bool usual = error == std::errc() && stop == end && std::isfinite(number) &&
                       unit != Unit::kCount && !missing_.has_number(number);
    if (!usual) {
      number = read_unusual_number(row, column, unit);
    } else if (unit == Unit::kPercent) {
      number /= kHundred;
    }
    out[row] = number;
  }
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
  const bool comma_in_doubt = unit == Unit::kAmount && !layout_.commas_are_decimal;
  if (((comma_in_doubt || unit == Unit::kCount) && may_group_thousands(text, ',')) ||
      (unit == Unit::kCount && may_group_thousands(text, '.'))) {
    refuse_cell(row, column, fmt::format("could be {} or {:.0f}", *number, *number * 1000),
                "Write the column without thousands separators, and decimals with a point.");
  }
  return has_percent_sign || unit == Unit::kPercent ? *number / kHundred : *number;
}

void Batch::read_texts(std::span<const std::size_t> columns, TextColumn& out) const {
  out.texts.clear();
  out.codes.resize(rows());
  if (columns.empty()) {
    if (rows() > 0) std::ranges::fill(out.codes, out.texts.add(""));
  } else if (columns.size() == 1) {
    const std::size_t column = columns.front();
    for (std::size_t row = 0; Code& code : out.codes) code = out.texts.add(cell(row++, column));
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
  throw ChunkError(grid_.lines[row], name(column), in_quotes(cell(row, column)) + " " + problem,
                   remedy);
}

void Batch::refuse_row(std::size_t row, const std::string& problem,
                       const std::string& remedy) const {
  throw ChunkError(grid_.lines[row], "", problem, remedy);
}

}  // namespace forecheck::table
