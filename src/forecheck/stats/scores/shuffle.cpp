#include "forecheck/stats/scores/shuffle.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "forecheck/core/random.hpp"
#include "forecheck/stats/numerics/ties.hpp"
#include "forecheck/stats/numerics/vector_sort.hpp"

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

std::vector<RowIndex> order_of_amounts(const Record& record) {
  std::vector<RowIndex> order(record.rows());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](RowIndex a, RowIndex b) {
    if (record.amounts.outcomes[a] != record.amounts.outcomes[b])
      return record.amounts.outcomes[a] < record.amounts.outcomes[b];
    const auto bits = [](double number) { return std::bit_cast<std::uint64_t>(number); };
    return std::ranges::lexicographical_compare(record.amounts.forecasts.at(a),
                                                record.amounts.forecasts.at(b), {}, bits, bits);
  });
  return order;
}

std::vector<RowIndex> canonical_order(const Record& record) {
  if (!record.kind.has_classes()) return order_of_amounts(record);
  std::vector<hwy::uint128_t> keys(record.rows());
  for (std::size_t row = 0; row < keys.size(); ++row) {
    keys[row] = {.lo = row,
                 .hi = key_or_last(record.forecast(row)[0]) << 16U | record.outcomes[row]};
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

}  // namespace

OwnedRecord shuffled(const Record& record, std::uint64_t seed) {
  return unordered_copy(record, shuffled_order(record, seed));
}

std::vector<RowIndex> shuffled_order(const Record& record, std::uint64_t seed) {
  std::vector<RowIndex> order = canonical_order(record);
  RandomStream coins(seed, Purpose::kShuffle);
  for (std::size_t left = order.size(); left > 1; --left) {
    std::swap(order[left - 1], order[coins.below(left)]);
  }
  return order;
}

OwnedRecord unordered_copy(const Record& record, std::span<const RowIndex> order) {
  OwnedRecord copy = gather_rows(record, order);
  copy.frame.timing = {.independent = true, .ordered = false, .strict = record.frame.timing.strict};
  return copy;
}

}  // namespace forecheck
