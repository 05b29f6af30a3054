#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "forecheck/core/record.hpp"

namespace forecheck::amount {

/// The first so many known values of a series are history only.
inline constexpr std::size_t kWarmUp = 3;

/// A panel's outcomes, series by series. An entry is one series at one step.
class History {
 public:
  explicit History(const Record& events);

  [[nodiscard]] std::size_t size() const noexcept { return steps_.size(); }
  [[nodiscard]] RowIndex step(std::size_t entry) const noexcept { return steps_[entry]; }
  [[nodiscard]] std::size_t series() const noexcept { return starts_.size() - 1; }
  [[nodiscard]] RowIndex start(std::size_t of_series) const noexcept { return starts_[of_series]; }
  /// One past a series' last entry among the panel's first `known` steps.
  [[nodiscard]] RowIndex end(std::size_t of_series, std::size_t known) const noexcept;

  /// Each entry's mean outcome, on some scale.
  [[nodiscard]] std::vector<double> values(const std::function<double(double)>& scale) const;

 private:
  std::span<const double> amounts_;
  std::vector<RowIndex> rows_;  ///< By series.
  std::vector<RowIndex> row_ends_;
  std::vector<RowIndex> steps_;
  std::vector<RowIndex> starts_;
};

/// What is remembered of a series, once an entry is known.
struct Memory {
  double mean = 0;
  std::array<double, 3> averages = {};  ///< Moving, at the rates 1/8, 1/3 and 1/32.
  /// Moving averages of the absolute changes, at the rates 1/16 and 1/4; and their running mean.
  std::array<double, 3> changes = {};
  /// The roots of moving averages of the squared deviations, at the rates 0.1 (blended three to one
  /// with their running mean), 0.25 and 0.03; and that of the running mean.
  std::array<double, 4> deviations = {};
};

/// The memories at some entries. Their measures of spread are all above 0.
[[nodiscard]] std::vector<Memory> memories(const History& history, std::span<const double> values,
                                           std::span<const RowIndex> entries);

}  // namespace forecheck::amount
