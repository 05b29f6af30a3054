#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "forecheck/core/amounts.hpp"
#include "forecheck/core/boxed.hpp"
#include "forecheck/core/checksum.hpp"
#include "forecheck/core/column.hpp"
#include "forecheck/core/diagnostic.hpp"
#include "forecheck/core/owned_record.hpp"
#include "forecheck/core/record.hpp"

namespace forecheck {

/// Each forecast that stood for part of the time that its event was open.
struct Updates {
  std::vector<RowIndex> rows = {};     ///< The event of each. Never falling.
  std::vector<double> forecasts = {};  ///< Kind::width() numbers for each.
  std::vector<double> shares = {};     ///< Of the time. An event's sum to 1.
  std::vector<double> baseline = {};   ///< Laid out as `forecasts`. May be empty.

  [[nodiscard]] bool empty() const noexcept { return rows.empty(); }
};

/// Forecasts of amounts, in place of a column of probabilities.
struct StoredAmounts {
  std::shared_ptr<const AmountForecasts> all = {};
  Column<RowIndex> places = {};  ///< kNoRow is a gap. Empty if there is no forecast at all.

  [[nodiscard]] AmountColumn view() const noexcept {
    return {places.empty() ? nullptr : all.get(), places};
  }
};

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
  std::size_t overdue = 0;  ///< Those of them that are no later than some row that has one.
  Boxed<Location> first_impossible = {};  ///< First row whose outcome had probability 0.
  bool only_baseline = false;             ///< Read as the baseline, and not itself judged.
  StoredAmounts amounts = {};

  // Each of these may be empty. The first three have an entry for each of `forecasts`.

  /// The rank of its time of issue, among all that were read. Equal times have equal ranks.
  std::vector<RowIndex> issued = {};
  /// Its own baseline, in place of the panel's: the others' median, or a price as it then stood.
  Column<double> baseline = {};
  /// A market's decimal odds on each of Kind::classes, margin and all. NaN where there are none.
  Column<double> odds = {};
  StoredAmounts baseline_amounts = {};
  /// If scores are averaged over time. `forecasts` then holds the means of these.
  Updates updates = {};

  [[nodiscard]] bool is_empty() const noexcept {
    return forecasts.empty() && amounts.places.empty();
  }
  [[nodiscard]] bool has_baseline() const noexcept {
    return !baseline.empty() || !baseline_amounts.places.empty();
  }
  /// Its forecasts and their gaps.
  [[nodiscard]] std::size_t entries(Kind kind) const noexcept {
    return kind.has_classes() ? forecasts.size() / kind.width() : amounts.places.size();
  }
  [[nodiscard]] bool has_entry(std::size_t entry, Kind kind) const noexcept {
    return kind.has_classes() ? !std::isnan(forecasts[entry * kind.width()])
                              : amounts.places[entry] != kNoRow;
  }
  [[nodiscard]] RowIndex row_of(std::size_t entry) const noexcept {
    return rows.empty() ? static_cast<RowIndex>(entry) : rows[entry];
  }
};

/// A record with a row for each of a column's updates, weighted by how long it stood. Its mean
/// scores are the means, over the events, of the scores averaged over time.
[[nodiscard]] OwnedRecord record_of_updates(const Record& events, const ForecastColumn& column);

/// A column of the user's that is kept beside the events: numbers, or else labels.
struct Attribute {
  std::string name;
  Column<double> values = {};  ///< For each event, a number or an index into `labels`. NaN if none.
  /// Sorted, and shared by all the panels. Null for numbers.
  std::shared_ptr<const std::vector<std::string>> labels = {};
};

/// Events in time order, with their outcomes and everyone's forecasts for them.
struct Panel {
  std::optional<std::string> group;
  Column<Outcome> outcomes;
  Column<double> amounts;  ///< In place of those, if they are numbers.
  Column<Origin> origins;  ///< Only in a backtest.
  Column<Window> windows;
  OwnedFrame frame;
  std::vector<ForecastColumn> forecasters;
  /// Index into `forecasters`. Where each has a baseline of its own, that column is only a name.
  std::optional<std::size_t> baseline;
  std::vector<Attribute> attributes;      ///< Those that RecordOptions asked for, in its order.
  std::vector<std::string> series_names;  ///< By the numbers in `frame.series`. May be empty.
  std::string first_time;                 ///< For display; empty without a time column.
  std::string last_time;
  /// Set where steps have a time, but `frame.days` has no date to print for them, and for cohorts.
  std::function<std::string(std::size_t step)> time_of_step;

  [[nodiscard]] std::size_t size() const noexcept { return outcomes.size() + amounts.size(); }
  /// The events alone, as a record without forecasts.
  [[nodiscard]] Record events(Kind kind) const {
    return {.kind = kind,
            .outcomes = outcomes,
            .frame = view_of(frame),
            .amounts = {amounts, {}, {}, origins, windows}};
  }
};

enum class BaselineKind : std::uint8_t { kGiven, kCrowd, kMarket };

/// Everything read from the user's files. A group is one panel, or one panel a forecaster when
/// nothing in a long file tells which rows are the same event.
struct Dataset {
  Kind kind;
  std::vector<Panel> panels;
  std::string outcome_name;         ///< The outcome column, for display.
  std::vector<std::string> labels;  ///< One a class. Of two, the second is the event.
  std::vector<Checksum> checksums;  ///< If they were asked for; any file of truth is last.
  Diagnostics diagnostics;
  BaselineKind baseline_is = BaselineKind::kGiven;
  bool is_hub = false;
  std::string score = {};    ///< That a comparison goes by, if it is not the kind's own.
  std::size_t min_rows = 0;  ///< Those with fewer forecasts were left out.
};

}  // namespace forecheck
