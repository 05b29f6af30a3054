#pragma once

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

  template <class Visit>
  void for_each_tie(const Visit& visit) const {
    const std::uint64_t* keys = keys_.get();
    for (std::size_t begin = 0, end = 0; begin < size_; begin = end) {
      const std::uint64_t last = keys[begin] | 1U;
      std::size_t events = 0;
      for (; end < size_ && keys[end] <= last; ++end) events += keys[end] & 1U;
      const double forecast =
          static_cast<double>(static_cast<std::int64_t>(last >> 1U)) / kTieUnits;
      if (weights_.empty()) {
        visit(Tie{forecast, static_cast<double>(events), static_cast<double>(end - begin)});
      } else {
        const double event_weight = weight_of(end - events, end);
        visit(Tie{forecast, event_weight, weight_of(begin, end - events) + event_weight});
      }
    }
  }

 private:
  void sort_in_buckets(const BinaryRows& rows);
  void sort_with_weights(const BinaryRows& rows);
  [[nodiscard]] double weight_of(std::size_t begin, std::size_t end) const;

  std::size_t size_;
  std::unique_ptr<std::uint64_t[]> keys_;  // Not a vector, which would zero it on one thread.
  std::vector<double> weights_;
};

}  // namespace forecheck
