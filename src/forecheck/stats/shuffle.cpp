#include "forecheck/stats/shuffle.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "forecheck/core/random.hpp"
#include "forecheck/stats/ties.hpp"
#include "forecheck/stats/vector_sort.hpp"

namespace forecheck {
namespace {

std::uint64_t key_or_last(double p) { return std::isnan(p) ? kTieUnits + 1 : tie_key(p); }

bool has_smaller_numbers(const Record& record, std::size_t a, std::size_t b) {
  for (const auto column : {record.forecasts, record.baseline}) {
    for (std::size_t k = 0; k < record.width() && !column.empty(); ++k) {
      const std::uint64_t of_a = key_or_last(column[a * record.width() + k]);
      const std::uint64_t of_b = key_or_last(column[b * record.width() + k]);
      if (of_a != of_b) return of_a < of_b;
    }
  }
  return a < b;
}

std::vector<RowIndex> canonical_order(const Record& record) {
  std::vector<hwy::uint128_t> keys(record.rows());
  for (std::size_t row = 0; row < keys.size(); ++row) {
    keys[row] = {.lo = row,
                 .hi = key_or_last(record.forecast(row)[0]) << 8U | record.outcomes[row]};
  }
  vector_sort(std::span(keys));
  std::vector<RowIndex> order(keys.size());
  std::ranges::transform(keys, order.begin(),
                         [](auto key) { return static_cast<RowIndex>(key.lo); });
  if (record.width() == 1 && record.baseline.empty()) return order;

  for (std::size_t begin = 0, end = 0; begin < keys.size(); begin = end) {
    while (end < keys.size() && keys[end].hi == keys[begin].hi) ++end;
    std::sort(order.data() + begin, order.data() + end,
              [&](RowIndex a, RowIndex b) { return has_smaller_numbers(record, a, b); });
  }
  return order;
}

template <class T>
std::vector<T> in_order(std::span<const T> column, const std::vector<RowIndex>& order) {
  std::vector<T> result(column.size());
  const std::size_t width = column.empty() ? 0 : column.size() / order.size();
  for (std::size_t row = 0; row < order.size(); ++row) {
    for (std::size_t k = 0; k < width; ++k)
      result[row * width + k] = column[order[row] * width + k];
  }
  return result;
}

}  // namespace

OwnedRecord shuffled(const Record& record, std::uint64_t seed) {
  std::vector<RowIndex> order = canonical_order(record);
  RandomStream coins(seed, Purpose::kShuffle);
  for (std::size_t left = order.size(); left > 1; --left) {
    std::swap(order[left - 1], order[coins.below(left)]);
  }
  return {.classes = record.classes,
          .outcomes = in_order(record.outcomes, order),
          .forecasts = in_order(record.forecasts, order),
          .baseline = in_order(record.baseline, order),
          .segments = in_order(record.segments, order),
          .timing = {.independent = true, .ordered = false}};
}

}  // namespace forecheck
