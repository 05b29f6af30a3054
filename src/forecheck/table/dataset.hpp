#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "forecheck/core/checksum.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/record.hpp"

namespace forecheck::table {

/// One forecaster's forecasts for the events of a panel.
struct ForecastColumn {
  std::string name;
  /// forecast_width(classes) numbers for each entry of `rows`, or for every row of the panel
  /// when `rows` is empty. kNoForecast marks a gap. Empty if there is no forecast at all.
  std::vector<double> forecasts;
  std::vector<RowIndex> rows;  ///< Rising. Saves memory when forecasters answer few events each.
  std::size_t without_forecast = 0;          ///< Events of the panel that it gave no forecast for.
  std::size_t without_outcome = 0;           ///< Its rows that were dropped for want of an outcome.
  std::optional<Location> first_impossible;  ///< First row whose outcome was given probability 0.
  bool only_baseline = false;                ///< Read for --baseline, and not itself judged.
};

/// Events in time order, with their outcomes and everyone's forecasts for them. The columns
/// mean what they do in Record.
struct Panel {
  std::optional<std::string> group;  ///< The value of the --by column.
  std::vector<Outcome> outcomes;
  std::vector<RowIndex> step_ends;
  std::vector<RowIndex> segments;
  std::vector<double> weights;
  Timing timing;
  std::vector<ForecastColumn> forecasters;
  std::optional<std::size_t> baseline;  ///< Index into `forecasters`.
  std::string first_time;               ///< For display; empty without a time column.
  std::string last_time;
};

/// Everything read from the user's files. A group is one panel, or one panel a forecaster when
/// nothing in a long file tells which rows are the same event.
struct Dataset {
  std::vector<Panel> panels;
  std::string outcome_name;         ///< The outcome column, for display.
  std::vector<std::string> labels;  ///< One a class. Of two, the second is the event.
  bool categorical = false;         ///< Given as categories, even if there are only two.
  bool ordinal = false;             ///< The order of the categories means something.
  std::vector<Checksum> checksums;  ///< With RecordOptions::checksums; any --truth file is last.

  std::vector<std::string> notes;     ///< What was chosen, merged or filtered, as sentences.
  std::vector<std::string> warnings;  ///< What may be wrong, as sentences.
  /// Set when no verdict would be valid: why, and which flags mend it.
  std::optional<std::string> verdicts_withheld;
};

}  // namespace forecheck::table
