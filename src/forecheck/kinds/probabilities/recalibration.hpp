#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "forecheck/core/record.hpp"

namespace forecheck {

/// What is learned of a record as its rows arrive: the base rate, and a logistic regression of the
/// outcome on (1, logit p). Both are refitted at each stage, when the known rows have grown by an
/// eighth. Classes are each recalibrated against the rest, and rescaled to sum to 1.
class Recalibration {
 public:
  /// With more, the recalibrated forecast is the base rate.
  static constexpr std::size_t kMostClasses = 40;

  /// The record has no gaps.
  explicit Recalibration(const Record& scored);

  /// The last stage that needs only so many steps. The search starts from `near`.
  [[nodiscard]] std::size_t stage_after(std::size_t known, std::size_t near) const noexcept {
    while (steps_needed_[near] > known) --near;
    while (near + 1 < steps_needed_.size() && steps_needed_[near + 1] <= known) ++near;
    return near;
  }

  [[nodiscard]] double base_rate(std::size_t stage, Outcome outcome) const noexcept {
    return rates_[stage * record_.kind.classes + outcome];
  }

  /// For up to Tile::kRows rows from `first`, each at its stage: the logarithm of the recalibrated
  /// probability of what happened.
  void write_logs(std::size_t first, std::span<const RowIndex> stages,
                  std::span<double> logs) const;

  /// Whether, by the end, a higher forecast made the event less likely.
  [[nodiscard]] bool is_backwards() const;

 private:
  void fit_event(std::size_t event, std::span<const RowIndex> ends);
  void write_log_odds(std::size_t event, std::size_t first, std::span<double> log_odds) const;

  Record record_;
  std::vector<RowIndex> steps_needed_ = {0};
  std::vector<double> rates_;
  std::vector<std::vector<std::array<double, 2>>> fits_;  ///< For each event and stage.
};

}  // namespace forecheck
