#include "forecheck/stats/scores/ranked_rows.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "forecheck/core/large_vector.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/stats/numerics/vector_sort.hpp"

namespace forecheck {
namespace {

std::uint64_t key_of(const BinaryRows& rows, std::size_t row) {
  return tie_key(rows.forecasts[row]) << 1U | rows.outcomes[row];
}

// Buckets follow a key's high half. Where that is small, they follow its leading bits as a float,
// so that rare-event forecasts spread out as well.
constexpr unsigned kHalf = 32;
constexpr std::uint64_t kLargestFloated = std::uint64_t{1} << 36U;

constexpr std::size_t floated(std::uint64_t key) {
  constexpr unsigned kBitsKept = 3;
  const auto size = static_cast<std::int64_t>(std::min(key | 1U, kLargestFloated));
  return (std::bit_cast<std::uint64_t>(static_cast<double>(size)) -
          std::bit_cast<std::uint64_t>(1.0)) >>
         (52 - kBitsKept);
}
constexpr std::size_t bucket_of(std::uint64_t key) { return floated(key) + (key >> kHalf); }
constexpr std::size_t kBuckets = bucket_of(2 * kTieUnits + 1) + 1;

}  // namespace

RankedRows::RankedRows(const BinaryRows& rows)
    : size_(rows.size()), lows_(std::make_unique_for_overwrite<std::uint32_t[]>(size_)) {
  if (!rows.weights.empty()) {
    sort_with_weights(rows);
  } else if (size_ > 4 * kChunkRows) {
    sort_in_buckets(rows);
  } else {
    std::vector<std::uint64_t> keys(size_);
    for (std::size_t row = 0; row < size_; ++row) keys[row] = key_of(rows, row);
    vector_sort(std::span(keys));
    for (std::size_t rank = 0; rank < size_; ++rank) put(rank, keys[rank]);
  }
}

std::size_t RankedRows::start_of_tie_from(std::size_t rank) const {
  if (rank == 0) return 0;
  const std::uint32_t* const lows = lows_.get();
  const std::size_t end = std::ranges::lower_bound(stretches_, rank, {}, &Stretch::end)->end;
  return std::upper_bound(lows + rank, lows + end, lows[rank - 1] | 1U) - lows;
}

/// Ranks come in order.
void RankedRows::put(std::size_t rank, std::uint64_t key) {
  const std::uint64_t high = key >> kHalf << kHalf;
  if (stretches_.empty() || stretches_.back().high != high) stretches_.push_back({rank, high});
  ++stretches_.back().end;
  lows_[rank] = static_cast<std::uint32_t>(key);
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
  for (std::uint64_t high = 0; high <= 2 * kTieUnits; high += std::uint64_t{1} << kHalf) {
    const std::size_t next = bucket_of(high + (std::uint64_t{1} << kHalf));
    stretches_.push_back({starts[std::min(next, kBuckets)], high});
  }
  std::uint32_t* const lows = lows_.get();
  prefer_huge_pages(lows, size_ * sizeof *lows);
  for_each_key([lows](std::uint64_t key, std::size_t place) {
    lows[place] = static_cast<std::uint32_t>(key);
  });
  parallel_for(kBuckets, [&](std::size_t bucket) {
    vector_sort(std::span(lows + starts[bucket], lows + starts[bucket + 1]));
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
    put(row, pairs[row].hi);
    weights_[row] = std::bit_cast<double>(pairs[row].lo);
  }
}

double RankedRows::weight_of(std::size_t begin, std::size_t end) const {
  return std::accumulate(weights_.data() + begin, weights_.data() + end, 0.0);
}

}  // namespace forecheck
