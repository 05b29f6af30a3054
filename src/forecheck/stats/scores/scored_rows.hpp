#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "forecheck/core/owned_record.hpp"
#include "forecheck/core/parallel.hpp"

namespace forecheck {

/// Forecasts of one event, with no gaps.
struct BinaryRows {
  std::span<const double> forecasts;
  std::span<const Outcome> outcomes;     ///< 0 or 1.
  std::span<const double> weights = {};  ///< Positive; empty means 1.
  bool at_most = false;                  ///< The forecasts say only how high a chance may be.

  [[nodiscard]] std::size_t size() const noexcept { return outcomes.size(); }
  [[nodiscard]] double weight(std::size_t row) const noexcept {
    return weights.empty() ? 1 : weights[row];
  }
  [[nodiscard]] BinaryRows slice(std::size_t begin, std::size_t end) const noexcept {
    return {forecasts.subspan(begin, end - begin), outcomes.subspan(begin, end - begin),
            weights.empty() ? weights : weights.subspan(begin, end - begin), at_most};
  }
};

[[nodiscard]] inline double weight_of_row(const Record& record, std::size_t row) noexcept {
  return record.frame.weights.empty() ? 1 : record.frame.weights[row];
}

/// The rows that are to be kept, or nothing if all of them are.
template <class Keeps>
[[nodiscard]] std::optional<std::vector<RowIndex>> rows_where(const Record& record,
                                                              const Keeps& keeps) {
  const std::size_t kept =
      sum_chunks(record.rows(), kChunkRows, [&](std::size_t begin, std::size_t end) {
        std::size_t count = 0;
        for (std::size_t row = begin; row < end; ++row) count += keeps(row) ? 1 : 0;
        return count;
      });
  if (kept == record.rows()) return std::nullopt;
  std::vector<RowIndex> rows;
  rows.reserve(kept);
  for (RowIndex row = 0; row < record.rows(); ++row) {
    if (keeps(row)) rows.push_back(row);
  }
  return rows;
}

/// A record without its history-only and zero-weight rows. It copies only if there are any.
class ScoredRows {
 public:
  explicit ScoredRows(const Record& record);
  ScoredRows(const ScoredRows&) = delete;
  ScoredRows& operator=(const ScoredRows&) = delete;
  ~ScoredRows() = default;

  [[nodiscard]] const Record& record() const noexcept { return view_; }

 private:
  OwnedRecord copy_;
  Record view_;
};

/// The binary events that a record without gaps is judged on: its own event or, with more than
/// two classes, each class against the rest.
class Event {
 public:
  /// `index` is below scored.width().
  Event(const Record& scored, std::size_t index);
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() = default;

  [[nodiscard]] const BinaryRows& rows() const noexcept { return rows_; }

 private:
  std::vector<double> forecasts_;
  std::vector<Outcome> outcomes_;
  BinaryRows rows_;
};

}  // namespace forecheck
