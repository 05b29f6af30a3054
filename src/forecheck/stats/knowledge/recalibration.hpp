#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "forecheck/stats/knowledge/contested.hpp"

namespace forecheck {

/// A forecaster, recalibrated as its rows arrive: a logistic regression on (1, logit p), or beside
/// a baseline on (1, logit b, logit p - logit b), refitted whenever the rows that are known have
/// grown by an eighth. Classes are each recalibrated against the rest, and rescaled to sum to 1.
class Recalibration {
 public:
  static constexpr std::size_t kMostClasses = 40;

  /// `record` is Contested::record(), or the same with other forecasts.
  Recalibration(const Contested& rows, const Record& record, bool with_baseline);

  /// For up to Tile::kRows rows from `first`, given the steps that each knew: the logarithm of
  /// the probability that it gave to what happened.
  void write_logs(std::size_t first, std::span<const RowIndex> known, std::span<double> logs) const;

  /// Whether, by the end, a higher forecast made the event less likely.
  [[nodiscard]] bool is_backwards() const;

 private:
  void write_features(std::size_t event, std::size_t first, std::size_t size, double* x1,
                      double* x2) const;
  void write_log_odds(std::size_t event, std::size_t first, std::span<const RowIndex> known,
                      std::span<double> log_odds) const;

  Record record_;
  bool with_baseline_;
  std::vector<RowIndex> known_by_fit_;  ///< The steps of the panel that each fit needs.
  std::vector<std::vector<std::array<double, 3>>> fits_;  ///< For each event.
};

}  // namespace forecheck
