#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

// Installed.

namespace forecheck {

/// How to find forecasts and outcomes in a table. Each member is the flag of the same name, which
/// `forecheck audit --help-all` explains. A list such as "A,B" is split only once the header is
/// known, since a column's own name may hold a comma or a plus sign. Empty means not given.
struct RecordOptions {
  std::vector<std::string> files = {};  ///< Set from a job's `Data`. "-" is standard input.

  std::vector<std::string> forecast = {};
  std::vector<std::string> constant = {};
  std::string forecaster = {};
  std::vector<std::string> categories = {};
  std::string category = {};
  std::string order = {};
  std::string baseline = {};

  std::string outcome = {};
  std::string happened = {};
  std::string thresholds = {};
  std::string always = {};
  std::string truth = {};
  std::string truth_key = {};

  std::string time = {};
  bool file_order = false;
  bool unordered = false;
  std::string event = {};
  std::string keep = {};
  std::string issued = {};
  std::string closes = {};
  bool drop_late = false;
  std::size_t lead = 1;
  std::string lead_column = {};  ///< The flag `--lead`, when it names a column.
  bool independent = false;
  std::string series = {};
  std::string cohort = {};

  std::string segment = {};
  std::optional<std::size_t> segment_size = {};
  std::string successes = {};
  std::string trials = {};

  std::string by = {};
  std::vector<std::string> where = {};
  std::string weight = {};
  std::vector<std::string> allow = {};  ///< The codes of the traps to overrule.

  bool percent = false;
  bool odds = false;
  std::string odds_format = {};
  double sum_tolerance = 0.02;  ///< How far from 1 a row's categories may sum.
  std::vector<std::string> na = {};
  std::string sheet = {};
  std::string delimiter = {};
  std::string encoding = {};
  std::string date_format = {};

  // Forecasts of an amount.
  std::vector<std::string> quantiles = {};
  std::vector<std::string> value_at_risk = {};
  std::string levels = {};
  std::string quantile_level = {};
  std::vector<std::string> interval = {};
  std::optional<double> coverage = {};
  std::vector<std::string> members = {};
  std::string member = {};
  std::vector<std::string> distribution = {};
  std::string transform = {};
  bool sort_quantiles = false;
  std::vector<std::string> point = {};
  std::optional<std::size_t> season = {};
  std::optional<double> floor = {};
  std::optional<double> above = {};
  std::optional<double> below = {};

  // Tournaments, markets and hubs.
  bool crowd = false;
  std::string baseline_odds = {};
  std::optional<std::size_t> min_rows = {};
  std::string hub = {};
  std::string target = {};

  // Classifiers.
  bool top_label = false;
  std::string predicted = {};
  bool logprob = false;

  bool strict = false;
};

}  // namespace forecheck
