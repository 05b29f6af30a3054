#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "forecheck/checks/findings.hpp"
#include "forecheck/stats/calibration/default_tests.hpp"

namespace forecheck {

enum class Light : std::uint8_t { kGreen, kAmber, kRed };

/// The p-value that makes a light red, as a share of the one that makes it amber.
inline constexpr double kRedShareOfLevel = 0.2;

/// The correlation of one year's shock with the next, which the test over cohorts allows for.
inline constexpr double kShockPersistence = 0.6;

/// One grade in one cohort, or a total.
struct GradeRow {
  std::optional<std::size_t> grade = {};   ///< Index into GradeTable::grades. Empty in their total.
  std::optional<std::size_t> cohort = {};  ///< Likewise.
  DefaultCount count = {};
  Interval rate = {};  ///< Jeffreys' two-sided interval.
  double binomial_p = 1;
  double jeffreys_p = 1;
  /// Of a total over cohorts, it is of their shocks together.
  std::optional<double> vasicek_p = {};
  Light light = Light::kGreen;
  // Only in a total over the grades.
  std::optional<double> auc = {};
  std::optional<Interval> auc_interval = {};
};

/// A model that nobody would want, made so that all its lights are green.
struct GreenDecoy {
  std::optional<double> value;  ///< Its factor or its PD. Empty if no value would do.
  bool meets_requirements = false;
};

/// One forecaster in one group.
struct GradeTable {
  std::string name;
  std::optional<std::string> group;
  std::vector<std::string> grades = {};   ///< By rising mean PD.
  std::vector<std::string> cohorts = {};  ///< Empty if none were named.
  std::vector<GradeRow> cells = {};       ///< By cohort, and then by grade.
  std::vector<GradeRow> cohort_totals = {};
  std::vector<GradeRow> grade_totals = {};  ///< Empty too if there are no cohorts.
  GradeRow total = {};
  // How many cells would have each light, on average, if every PD were right.
  double amber_by_chance = 0;
  double red_by_chance = 0;
  /// The cells that fail by Holm's method, on the binomial p-value or else Vasicek's.
  std::size_t too_low = 0;
  GreenDecoy inflated = {};
  GreenDecoy single_grade = {};
};

struct BacktestResult {
  Overview overview;
  std::vector<GradeTable> tables;
  Diagnostics diagnostics;
  double level = kDefaultLevel;
  std::optional<double> correlation = {};
  bool has_bins = false;  ///< In place of grades.
  bool has_requirements = false;
  std::vector<std::string> unmet = {};
};

}  // namespace forecheck
