#include "forecheck/table/rows/rows.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "forecheck/core/large_vector.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck::table {
namespace {

template <class T>
void take_from(std::vector<T>& column, std::size_t size, std::span<const RowIndex> rows) {
  if (column.empty()) return;
  const std::size_t width = column.size() / size;
  std::vector<T> taken = large_vector<T>(rows.size() * width);
  parallel_for((rows.size() + kChunkRows - 1) / kChunkRows, [&](std::size_t chunk) {
    const std::size_t end = std::min(rows.size(), (chunk + 1) * kChunkRows);
    for (std::size_t i = chunk * kChunkRows; i < end; ++i) {
      for (std::size_t k = 0; k < width; ++k) taken[i * width + k] = column[rows[i] * width + k];
    }
  });
  column = std::move(taken);
}

bool same_number(double first, double second) {
  return first == second || (std::isnan(first) && std::isnan(second));
}

}  // namespace

void Rows::take(std::span<const RowIndex> rows) {
  const std::size_t held = size();
  for (auto& column : forecasts) take_from(column, held, rows);
  for (auto& column : amounts) take_from(column, held, rows);
  for (std::size_t key = 0; key < Keys<Code>::kCount; ++key) take_from(keys[key], held, rows);
  take_from(outcomes, held, rows);
  take_from(origins, held, rows);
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
         agree(first.keys.segment, second.keys.segment) &&
         std::ranges::equal(first.amounts, second.amounts, agree);
}

bool same_forecasts(const Rows& rows, std::size_t first, std::size_t second) {
  for (std::size_t source = 0; source < rows.forecasts.size(); ++source) {
    if (!std::ranges::equal(rows.forecast(source, first), rows.forecast(source, second),
                            same_number)) {
      return false;
    }
  }
  return true;
}

std::vector<RowIndex> stable_order(std::span<const Code> keys) {
  std::vector<std::uint64_t> pairs = large_vector<std::uint64_t>(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) pairs[i] = std::uint64_t{keys[i]} << 32U | i;
  hwy::Sorter()(pairs.data(), pairs.size(), hwy::SortAscending());
  std::vector<RowIndex> order = large_vector<RowIndex>(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) order[i] = static_cast<RowIndex>(pairs[i]);
  return order;
}

void Origins::add_file(const std::string& name, std::size_t lines) {
  files_.push_back(name);
  ends_.push_back(this->lines() + lines);
}

Location Origins::locate(RowIndex origin, const Names& columns) const {
  const std::size_t file = std::ranges::lower_bound(ends_, origin) - ends_.begin();
  return {files_[file], origin - (file == 0 ? 0 : ends_[file - 1]), join(columns, ",")};
}

}  // namespace forecheck::table
