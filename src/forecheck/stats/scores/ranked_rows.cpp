#include "forecheck/stats/scores/ranked_rows.hpp"

#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "forecheck/core/parallel.hpp"
#include "forecheck/stats/numerics/vector_sort.hpp"

namespace forecheck {
namespace {

std::uint64_t key_of(const BinaryRows& rows, std::size_t row) {
  return tie_key(rows.forecasts[row]) << 1U | rows.outcomes[row];
}

// Buckets follow a key's leading bits as a float, so rare-event forecasts spread out as well.
constexpr unsigned kBucketBits = 5;
constexpr std::size_t kBuckets = std::size_t{42} << kBucketBits;

std::size_t bucket_of(std::uint64_t key) {
  const auto bits =
      std::bit_cast<std::uint64_t>(static_cast<double>(static_cast<std::int64_t>(key + 1)));
  return (bits - std::bit_cast<std::uint64_t>(1.0)) >> (52 - kBucketBits);
}

}  // namespace

RankedRows::RankedRows(const BinaryRows& rows)
    : size_(rows.size()), keys_(std::make_unique_for_overwrite<std::uint64_t[]>(size_)) {
  if (!rows.weights.empty()) {
    sort_with_weights(rows);
  } else if (size_ > 4 * kChunkRows) {
    sort_in_buckets(rows);
  } else {
    for (std::size_t row = 0; row < size_; ++row) keys_[row] = key_of(rows, row);
    vector_sort(std::span(keys_.get(), size_));
  }
}

/// Deals the keys into buckets that threads can sort apart, each within a core's cache.
void RankedRows::sort_in_buckets(const BinaryRows& rows) {
  constexpr std::size_t kParts = 32;
  std::vector<std::array<std::size_t, kBuckets>> cursors(kParts);
  const auto for_each_key = [&](const auto& visit) {
    parallel_for(kParts, [&](std::size_t part) {
      const BinaryRows slice = rows.slice(size_ * part / kParts, size_ * (part + 1) / kParts);
      auto& cursor = cursors[part];
      for (std::size_t row = 0; row < slice.size(); ++row) {
        const std::uint64_t key = key_of(slice, row);
        visit(key, cursor[bucket_of(key)]++);
      }
    });
  };

  for_each_key([](std::uint64_t /*key*/, std::size_t /*rank*/) {});
  std::vector<std::size_t> starts(kBuckets + 1, size_);
  for (std::size_t bucket = 0, next = 0; bucket < kBuckets; ++bucket) {
    starts[bucket] = next;
    for (auto& cursor : cursors) next += std::exchange(cursor[bucket], next);
  }
  std::uint64_t* const keys = keys_.get();
  for_each_key([keys](std::uint64_t key, std::size_t place) { keys[place] = key; });
  parallel_for(kBuckets, [&](std::size_t bucket) {
    vector_sort(std::span(keys + starts[bucket], keys + starts[bucket + 1]));
  });
}

void RankedRows::sort_with_weights(const BinaryRows& rows) {
  // The weight breaks ties, so that weights are always summed in one order.
  std::vector<hwy::uint128_t> pairs(size_);
  for (std::size_t row = 0; row < size_; ++row) {
    pairs[row] = {.lo = std::bit_cast<std::uint64_t>(rows.weights[row]), .hi = key_of(rows, row)};
  }
  vector_sort(std::span(pairs));
  weights_.resize(size_);
  for (std::size_t row = 0; row < size_; ++row) {
    keys_[row] = pairs[row].hi;
    weights_[row] = std::bit_cast<double>(pairs[row].lo);
  }
}

double RankedRows::weight_of(std::size_t begin, std::size_t end) const {
  return std::accumulate(weights_.data() + begin, weights_.data() + end, 0.0);
}

}  // namespace forecheck
