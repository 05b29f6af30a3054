#include "forecheck/shape/table.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <numeric>

#include "forecheck/core/large_vector.hpp"
#include "forecheck/core/parallel.hpp"

namespace forecheck::reading {
namespace {

template <class T>
std::vector<T> gather(std::span<const T> column, std::size_t width,
                      std::span<const RowIndex> rows) {
  if (column.empty()) return {};
  std::vector<T> taken = large_vector<T>(rows.size() * width);
  parallel_for((rows.size() + kChunkRows - 1) / kChunkRows, [&](std::size_t chunk) {
    const std::size_t end = std::min(rows.size(), (chunk + 1) * kChunkRows);
    for (std::size_t i = chunk * kChunkRows; i < end; ++i) {
      for (std::size_t k = 0; k < width; ++k) taken[i * width + k] = column[rows[i] * width + k];
    }
  });
  return taken;
}

}  // namespace

std::vector<double> gathered(std::span<const double> column, std::size_t width,
                             std::span<const RowIndex> rows) {
  return gather(column, width, rows);
}

void Rows::list_origins() {
  if (!origins.empty()) return;
  origins = large_vector<RowIndex>(size);
  std::iota(origins.begin(), origins.end(), first_origin);
}

Rows Rows::part(std::span<const RowIndex> rows) const {
  Rows copy;
  copy.size = rows.size();
  copy.width = width;
  copy.all_uncertain = all_uncertain;
  for (const Column<double>& column : forecasts)
    copy.forecasts.emplace_back(gather<double>(column, width, rows));
  for (std::size_t i = 0; i < kAmountCount; ++i)
    copy.amounts[i] = gather<double>(amounts[i], 1, rows);
  for (std::size_t i = 0; i < kKeyCount; ++i) copy.keys[i] = gather<Code>(keys[i], 1, rows);
  for (const std::vector<double>& column : attributes)
    copy.attributes.push_back(gather<double>(column, 1, rows));
  for (const Column<double>& column : crowds)
    copy.crowds.emplace_back(gather<double>(column, width, rows));
  copy.books = gather<double>(books, 1, rows);
  copy.outcomes = gather<Outcome>(outcomes, 1, rows);
  for (const RowIndex row : rows) copy.origins.push_back(origin(row));
  return copy;
}

void Rows::take(std::span<const RowIndex> rows) {
  for (Column<double>& column : forecasts) column = gather<double>(column, width, rows);
  for (std::vector<double>& column : amounts) column = gather<double>(column, 1, rows);
  for (std::vector<Code>& column : keys) column = gather<Code>(column, 1, rows);
  for (std::vector<double>& column : attributes) column = gather<double>(column, 1, rows);
  for (Column<double>& column : crowds) column = gather<double>(column, width, rows);
  books = gather<double>(books, 1, rows);
  outcomes = gather<Outcome>(outcomes, 1, rows);
  list_origins();
  origins = gather<RowIndex>(origins, 1, rows);
  size = rows.size();
}

void Rows::sort_by(const std::vector<Code>& column) {
  if (!std::ranges::is_sorted(column)) take(stable_order(column));
}

bool same_facts(const Rows& first, std::size_t first_row, const Rows& second,
                std::size_t second_row) {
  const auto agree = [&](const auto& one, const auto& other) {
    return one.empty() || same_number(one[first_row], other[second_row]);
  };
  return first.outcomes[first_row] == second.outcomes[second_row] &&
         agree(first.keys[kSegment], second.keys[kSegment]) &&
         agree(first.keys[kSeries], second.keys[kSeries]) &&
         std::ranges::equal(first.amounts, second.amounts, agree);
}

bool same_forecasts(const Rows& rows, std::size_t first, std::size_t second) {
  for (std::size_t i = 0; i < rows.forecasts.size(); ++i) {
    if (!std::ranges::equal(rows.forecast(i, first), rows.forecast(i, second), same_number))
      return false;
  }
  return true;
}

RowList stable_order(std::span<const Code> keys) {
  std::vector<std::uint64_t> pairs = large_vector<std::uint64_t>(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) pairs[i] = std::uint64_t{keys[i]} << 32U | i;
  hwy::Sorter()(pairs.data(), pairs.size(), hwy::SortAscending());
  RowList order = large_vector<RowIndex>(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) order[i] = static_cast<RowIndex>(pairs[i]);
  return order;
}

Location Table::locate(RowIndex origin, const Names& columns) const {
  const std::size_t file = std::ranges::lower_bound(file_ends, origin) - file_ends.begin() - 1;
  return {files[file], origin - file_ends[file], join(columns, ",")};
}

RowIndex Table::first_origin_of(Key key, Code code) const {
  RowIndex origin = ~RowIndex{0};
  for (const Submission& own : submissions) {
    for (std::size_t row = 0; row < own.keys[key].size(); ++row) {
      if (own.keys[key][row] == code) origin = std::min(origin, own.origin(row));
    }
  }
  return origin;
}

void Table::refuse_event(const Rows& rows, std::size_t row, const std::string& problem,
                         const std::string& remedy) const {
  throw InputError(locate(rows.origin(row)),
                   "the event " + quoted_key(keys[kEvent][rows.keys[kEvent][row]]) + " " + problem,
                   remedy);
}

}  // namespace forecheck::reading
