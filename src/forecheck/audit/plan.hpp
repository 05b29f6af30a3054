#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "forecheck/core/verdict.hpp"
#include "forecheck/kinds/probabilities/biased.hpp"
#include "forecheck/stats/rounds/planning.hpp"

namespace forecheck {

/// Show that calibrated forecasts, which save `gain` on the base rate's Brier score, know
/// something.
struct KnowledgeGoal {
  double base_rate;
  double gain;
};

/// Show an advantage in Brier score, where a row's difference has standard deviation `sd`.
struct ComparisonGoal {
  double advantage;
  double sd;
};

/// Certify the truth itself as within `distance` of the truth, with segments of `trials`.
struct DistanceGoal {
  double distance;
  std::uint64_t trials;
};

struct Study {
  std::variant<KnowledgeGoal, ComparisonGoal, Bias, DistanceGoal> goal;
  double level = kDefaultLevel;
  double power = kDefaultPower;
  std::uint64_t lead = 1;
  std::uint64_t rows_per_step = 1;  ///< Rows that share a time, and may depend on each other.
};

/// Counts are whole numbers, held as doubles since a theorem's can be vast.
struct PlanResult {
  Study study;
  double rows = 0;
  /// For a comparison that also tests the other direction, as `compare` does.
  std::optional<double> rows_two_sided = {};
  /// What the paper's own bound asks for. Infinite if no number is enough.
  std::optional<double> paper_rows = {};
  /// For knowledge: enough if the forecasts stay near the base rate, where `rows` is enough anyhow.
  std::optional<double> rows_hopeful = {};
  /// For a comparison: enough for the usual test.
  std::optional<double> rows_ahead = {};
};

/// Throws InputError on a value that is out of range.
[[nodiscard]] PlanResult plan_study(const Study& study);

}  // namespace forecheck
