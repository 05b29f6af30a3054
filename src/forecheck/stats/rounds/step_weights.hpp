#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "forecheck/core/parallel.hpp"
#include "forecheck/core/record.hpp"

namespace forecheck {

/// Rows of one step that were forecast on the same knowledge.
struct Bundle {
  std::size_t begin;
  std::size_t end;
  std::size_t step;
  double weight;  ///< Of each row.

  [[nodiscard]] double rows() const noexcept { return static_cast<double>(end - begin); }
  [[nodiscard]] double total_weight() const noexcept { return weight * rows(); }
};

/// How much each row of a record without gaps may count in a product of bets.
///
/// A row is open from its forecast to its outcome. Cautious weights sum to at most 1 over the rows
/// that are open at any one time. Such rows can be dealt into sequences that never overlap, so by
/// Holder's inequality the weighted product has mean at most 1, however open rows depend on each
/// other.
class StepWeights {
 public:
  explicit StepWeights(const Record& scored);

  [[nodiscard]] std::size_t size() const noexcept {
    return listed_.empty() ? record_.steps() : listed_.size();
  }
  [[nodiscard]] Bundle operator[](std::size_t index) const noexcept {
    if (!listed_.empty()) return listed_[index];
    const std::size_t begin = record_.step_begin(index);
    const std::size_t end = record_.step_begin(index + 1);
    return {begin, end, index, cautious_ ? 1 / static_cast<double>(lead_ * (end - begin)) : 1};
  }

  /// How many come before a step.
  [[nodiscard]] std::size_t before(std::size_t step) const noexcept {
    if (listed_.empty()) return step;
    return std::ranges::lower_bound(listed_, step, {}, &Bundle::step) - listed_.begin();
  }

  /// False if every weight is 1.
  [[nodiscard]] bool cautious() const noexcept { return cautious_; }
  /// The most steps for which a row was open.
  [[nodiscard]] std::size_t lead() const noexcept { return lead_; }
  /// Comes off ln E. Where steps overlap, dividing E by e keeps it valid at all times (Vovk and
  /// Wang 2021).
  [[nodiscard]] double log_penalty() const noexcept { return cautious_ && lead_ > 1 ? 1 : 0; }

  /// The bundles that hold about kChunkRows rows.
  [[nodiscard]] std::size_t per_chunk() const noexcept {
    return std::max<std::size_t>(1, kChunkRows * size() / std::max<std::size_t>(1, record_.rows()));
  }

 private:
  void list_by_issue();

  Record record_;
  std::size_t lead_;
  bool cautious_;
  std::vector<Bundle> listed_;  ///< Only where rows have leads of their own.
};

/// The steps that a forecast for `step` may have known, given what it says of itself.
[[nodiscard]] inline std::size_t known_at(std::size_t step, const Timing& timing,
                                          std::size_t claimed = SIZE_MAX) noexcept {
  return std::min(claimed, step + 1 - std::min(step + 1, timing.lead));
}

}  // namespace forecheck
