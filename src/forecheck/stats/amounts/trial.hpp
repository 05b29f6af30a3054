#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "forecheck/stats/amounts/forecast.hpp"
#include "forecheck/stats/amounts/history.hpp"
#include "forecheck/stats/amounts/support.hpp"
#include "forecheck/stats/knowledge/contested.hpp"
#include "forecheck/stats/knowledge/rival.hpp"

namespace forecheck::amount {

/// A row on which a forecaster meets its rivals.
struct Bout {
  RowIndex row;   ///< In Contested::record().
  RowIndex time;  ///< Below Contested::times().
  RowIndex step;  ///< Of the panel.
  RowIndex series;
  RowIndex last;  ///< The latest entry of the history that was known.
  double weight;
  Cell cell;
};

/// What the rivals are fitted to.
struct Trial {
  const Contested& contested;
  const History& history;
  const Support& support;
  std::span<const Bout> bouts;

  [[nodiscard]] const Record& record() const noexcept { return contested.record(); }
  [[nodiscard]] bool is_ordered() const noexcept { return record().frame.timing.ordered; }
  /// Empty where steps have no dates.
  [[nodiscard]] std::span<const double> days() const noexcept {
    return contested.past().events().frame.days;
  }
  /// The weighted sum of a value for each bout.
  [[nodiscard]] double total(std::span<const double> values) const;
};

/// A rival, by the logarithm of the chance that it gave to each bout's cell.
struct Showing {
  Rival rival = Rival::kBaseRate;
  double log_likelihood = -std::numeric_limits<double>::infinity();
  std::vector<double> logs = {};
};

/// The distribution of the panel's outcomes. No constant forecast fits constant cells better.
[[nodiscard]] Showing climatology(const Trial& trial);

/// The best of that and of the autoregressions. It stops at the first that reaches `enough`. Adds
/// each kind of rival that it fits to `tried`.
[[nodiscard]] Showing strongest_rival(const Trial& trial, double enough, std::vector<Rival>& tried);

}  // namespace forecheck::amount
