#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "forecheck/stats/numerics/ties.hpp"
#include "forecheck/stats/scores/scored_rows.hpp"

namespace forecheck {

/// The rows that share one forecast, as weighted counts.
struct Tie {
  double forecast;
  double events;
  double rows;
};

/// Rows in rising order of forecast. Each is one sortable word: its tie key, then its outcome.
class RankedRows {
 public:
  explicit RankedRows(const BinaryRows& rows);

  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  /// With `from` and `to`, only the ties whose first rank lies in that range.
  template <class Visit>
  void for_each_tie(const Visit& visit, std::size_t from = 0, std::size_t to = SIZE_MAX) const {
    const std::uint32_t* lows = lows_.get();
    auto stretch = stretches_.begin();
    for (std::size_t begin = start_of_tie_from(from), end = begin; begin < std::min(to, size_);
         begin = end) {
      while (stretch->end <= begin) ++stretch;
      const std::uint32_t last = lows[begin] | 1U;
      std::size_t events = 0;
      for (; end < stretch->end && lows[end] <= last; ++end) events += lows[end] & 1U;
      const double forecast =
          static_cast<double>(static_cast<std::int64_t>((stretch->high | last) >> 1U)) / kTieUnits;
      if (weights_.empty()) {
        visit(Tie{forecast, static_cast<double>(events), static_cast<double>(end - begin)});
      } else {
        const double event_weight = weight_of(end - events, end);
        visit(Tie{forecast, event_weight, weight_of(begin, end - events) + event_weight});
      }
    }
  }

 private:
  /// Words that share their high half, so that only the low one need be stored and sorted.
  struct Stretch {
    std::size_t end;
    std::uint64_t high;
  };

  /// The first rank from this one on that is not tied with the one before.
  [[nodiscard]] std::size_t start_of_tie_from(std::size_t rank) const;
  void put(std::size_t rank, std::uint64_t key);
  void sort_in_buckets(const BinaryRows& rows);
  void sort_with_weights(const BinaryRows& rows);
  [[nodiscard]] double weight_of(std::size_t begin, std::size_t end) const;

  std::size_t size_;
  std::vector<Stretch> stretches_;
  std::unique_ptr<std::uint32_t[]> lows_;  // Not a vector, which would zero it on one thread.
  std::vector<double> weights_;
};

}  // namespace forecheck
