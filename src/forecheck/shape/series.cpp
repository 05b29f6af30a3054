#include <numeric>

#include "forecheck/shape/stages.hpp"

namespace forecheck::reading {
namespace {

/// For each cell of the key, the rank by name of what it has in some of its columns.
std::vector<Code> ranks_by(const Dictionary& cells, std::span<const std::size_t> columns) {
  Names names(cells.size());
  for (Code code = 0; code < cells.size(); ++code) {
    const std::vector<std::string_view> parts = split_at(cells[code], kKeyJoint);
    for (const std::size_t column : columns) names[code].append(parts[column]).push_back(kKeyJoint);
  }
  Names sorted = names;
  std::ranges::sort(sorted);
  std::vector<Code> ranks(names.size());
  std::ranges::transform(names, ranks.begin(), [&](const std::string& name) {
    return static_cast<Code>(std::ranges::lower_bound(sorted, name) - sorted.begin());
  });
  return ranks;
}

/// Whether most rows have a value that is also seen at another time.
bool recurs(const Table& table, std::span<const std::size_t> columns) {
  const std::vector<Code> values = ranks_by(table.keys[kSeries], columns);
  std::vector<Code> first_times(values.size(), kNoTime);
  std::vector<bool> lasts(values.size());
  std::vector<std::size_t> rows(values.size());
  for (const Submission& own : table.submissions) {
    for (std::size_t row = 0; row < own.size; ++row) {
      const Code value = values[own.keys[kSeries][row]];
      if (rows[value]++ == 0) first_times[value] = own.keys[kTime][row];
      if (first_times[value] != own.keys[kTime][row]) lasts[value] = true;
    }
  }
  std::size_t lasting = 0;
  for (std::size_t value = 0; value < rows.size(); ++value)
    lasting += lasts[value] ? rows[value] : 0;
  return 2 * lasting > std::reduce(rows.begin(), rows.end());
}

/// Each in turn is taken if the values still recur with it.
Columns recurring_columns(const Table& table, std::size_t count) {
  Columns columns;
  for (std::size_t column = 0; column < count; ++column) {
    columns.push_back(column);
    if (!recurs(table, columns)) columns.pop_back();
  }
  return columns;
}

}  // namespace

Table number_series(Table table, const Recipe& recipe) {
  const Names& names = recipe.keys[kSeries];
  if (names.empty()) return table;
  Columns columns(names.size());
  std::iota(columns.begin(), columns.end(), 0);
  if (recipe.infers_series()) columns = recurring_columns(table, names.size());
  for (const std::size_t column : columns) table.ledger.series.push_back(names[column]);
  const std::vector<Code> ranks = ranks_by(table.keys[kSeries], columns);
  const bool are_several = !ranks.empty() && std::ranges::max(ranks) > 0;
  if (!are_several) table.ledger.series.clear();
  for (Submission& own : table.submissions) {
    if (!are_several) own.keys[kSeries] = std::vector<Code>();
    for (Code& code : own.keys[kSeries]) code = ranks[code];
  }
  return table;
}

}  // namespace forecheck::reading
