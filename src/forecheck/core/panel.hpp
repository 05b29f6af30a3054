#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "forecheck/core/checksum.hpp"
#include "forecheck/core/column.hpp"
#include "forecheck/core/diagnostic.hpp"
#include "forecheck/core/record.hpp"
#include "forecheck/core/stated.hpp"

namespace forecheck {

/// One forecaster's forecasts for the events of a panel.
struct ForecastColumn {
  std::string name;
  /// Kind::width() numbers for each entry of `rows`, or for every row of the panel when `rows` is
  /// empty. kNoForecast marks a gap. Empty if there is no forecast at all.
  Column<double> forecasts = {};
  std::vector<RowIndex> rows = {};         ///< Rising: the events that it answered.
  std::vector<RowIndex> known_steps = {};  ///< As in Frame, for each forecast. May be empty.
  std::size_t without_forecast = 0;        ///< Events of the panel that it gave no forecast for.
  std::size_t without_outcome = 0;         ///< Its rows that were dropped for want of an outcome.
  std::optional<Location> first_impossible = {};  ///< First row whose outcome had probability 0.
  bool only_baseline = false;                     ///< Read as the baseline, and not itself judged.
  std::shared_ptr<const Stated> stated = {};      ///< Of amounts: what `forecasts` are places in.
};

/// Events in time order, with their outcomes and everyone's forecasts for them.
struct Panel {
  std::optional<std::string> group;
  Column<Outcome> outcomes;
  Column<double> amounts;  ///< As in Record.
  OwnedFrame frame;
  std::vector<ForecastColumn> forecasters;
  std::optional<std::size_t> baseline;  ///< Index into `forecasters`.
  std::string first_time;               ///< For display; empty without a time column.
  std::string last_time;
  /// Set where steps have a time, but `frame.days` has no date to print for them.
  std::function<std::string(std::size_t step)> time_of_step;

  /// The events alone, as a record without forecasts.
  [[nodiscard]] Record events(Kind kind) const {
    return {.kind = kind, .outcomes = outcomes, .frame = view_of(frame), .amounts = amounts};
  }
};

/// Everything read from the user's files. A group is one panel, or one panel a forecaster when
/// nothing in a long file tells which rows are the same event.
struct Dataset {
  Kind kind;
  std::vector<Panel> panels;
  std::string outcome_name;         ///< The outcome column, for display.
  std::vector<std::string> labels;  ///< One a class. Of two, the second is the event.
  std::vector<Checksum> checksums;  ///< If they were asked for; any file of truth is last.
  Diagnostics diagnostics;
};

}  // namespace forecheck
