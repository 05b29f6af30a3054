#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "forecheck/core/parallel.hpp"
#include "forecheck/core/record.hpp"
#include "forecheck/stats/cautious.hpp"

namespace forecheck {

/// Whether the knowledge test scores a row: the forecaster, and any baseline, must have spoken.
[[nodiscard]] inline bool is_contested(const Record& record, std::size_t row) noexcept {
  return record.has_forecast(row) &&
         (record.baseline.empty() || !std::isnan(record.baseline[row * record.width()]));
}

/// Replays a record to a family of experts. Storing their forecasts would take a double a row for
/// each, so it keeps only their state at the start of each chunk, which threads replay apart.
template <class Experts>
class History {
 public:
  explicit History(const Record& record) : record_(record) {
    Experts experts(record.kind.classes);
    const std::size_t lead = record.frame.timing.lead;
    std::size_t learned = 0;
    for (std::size_t step = lead; step < record.steps();) {
      for (; learned + lead < step; ++learned) experts.learn(outcomes_of(learned));
      starts_.push_back({step, experts});
      step = first_step_from_row(record.step_begin(step) + kChunkRows);
    }
  }

  [[nodiscard]] const Record& record() const noexcept { return record_; }
  [[nodiscard]] std::size_t chunks() const noexcept { return starts_.size(); }

  /// Calls visit(experts, first row, end row, each row's weight) for each step of a chunk that has
  /// a contested row. The experts have learned the steps at least a lead earlier.
  template <class Visit>
  void replay(std::size_t chunk, const Visit& visit) const {
    const Record record = record_;
    const bool cautious = is_cautious(record);
    Experts experts = starts_[chunk].experts;
    const std::size_t last = chunk + 1 < chunks() ? starts_[chunk + 1].step : record.steps();
    for (std::size_t step = starts_[chunk].step; step < last; ++step) {
      experts.learn(outcomes_of(step - record.frame.timing.lead));
      const std::size_t begin = record.step_begin(step);
      const std::size_t end = record.step_begin(step + 1);
      std::size_t contested = 0;
      for (std::size_t row = begin; row < end; ++row)
        contested += is_contested(record, row) ? 1 : 0;
      if (contested == 0) continue;
      visit(experts, begin, end, cautious ? cautious_weight(record.frame.timing, contested) : 1.0);
    }
  }

 private:
  struct Start {
    std::size_t step;
    Experts experts;
  };

  [[nodiscard]] std::span<const Outcome> outcomes_of(std::size_t step) const noexcept {
    const std::size_t begin = record_.step_begin(step);
    return record_.outcomes.subspan(begin, record_.step_begin(step + 1) - begin);
  }

  [[nodiscard]] std::size_t first_step_from_row(std::size_t row) const noexcept {
    if (record_.frame.step_ends.empty()) return row;
    return 1 + (std::ranges::lower_bound(record_.frame.step_ends, row) -
                record_.frame.step_ends.begin());
  }

  Record record_;
  std::vector<Start> starts_;
};

}  // namespace forecheck
