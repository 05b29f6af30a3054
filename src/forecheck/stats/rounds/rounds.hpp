#pragma once

#include <cstddef>
#include <vector>

#include "forecheck/core/parallel.hpp"
#include "forecheck/core/record.hpp"
#include "forecheck/stats/rounds/step_weights.hpp"

namespace forecheck {

/// The tests on rounds need this many that do not overlap.
inline constexpr std::size_t kFewestRounds = 5;

/// How the sums that a test is given stand to each other.
struct RoundLayout {
  std::size_t lead = 1;     ///< The most rounds that were open at once.
  std::size_t per_sum = 1;  ///< Rounds in each sum.
  bool serial = true;       ///< False if the rounds are taken to be independent.
};

/// A record's rows, dealt into rounds: those issued together, or else those that share a time. Rows
/// that are taken to be independent are a round each.
class Rounds {
 public:
  /// A longer record has several rounds in each sum, so that a test's cost does not grow with it.
  static constexpr std::size_t kMostSums = 1024;

  /// The record has no gaps, and the bundles are its own.
  Rounds(const Record& scored, const StepWeights& step_weights);

  [[nodiscard]] std::size_t count() const noexcept { return count_; }
  [[nodiscard]] std::size_t sums() const noexcept { return first_runs_.size() - 1; }
  [[nodiscard]] const RoundLayout& layout() const noexcept { return layout_; }

  /// Calls visit(sum, begin, end) on each run of rows. The runs of one sum come in order, on one
  /// thread.
  template <class Visit>
  void for_each_run(const Visit& visit) const {
    const auto visit_sum = [&](std::size_t sum) {
      for (std::size_t i = first_runs_[sum]; i < first_runs_[sum + 1]; ++i)
        visit(sum, std::size_t{runs_[i].begin}, std::size_t{runs_[i].end});
    };
    if (rows_ > kChunkRows) return parallel_for(sums(), visit_sum);
    for (std::size_t sum = 0; sum < sums(); ++sum) visit_sum(sum);
  }

 private:
  struct Run {
    RowIndex begin;
    RowIndex end;
  };

  void set_count(std::size_t count);
  void deal_by_issue(const Record& scored, const StepWeights& step_weights);

  std::size_t rows_;
  std::size_t count_ = 0;
  RoundLayout layout_;
  std::vector<Run> runs_;
  std::vector<std::size_t> first_runs_;  ///< Of each sum, and then the number of runs.
};

}  // namespace forecheck
