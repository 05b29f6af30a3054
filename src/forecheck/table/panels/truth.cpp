#include "forecheck/table/panels/truth.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "forecheck/core/text.hpp"
#include "forecheck/table/panels/categories.hpp"
#include "forecheck/table/rows/collect.hpp"

namespace forecheck::table {
namespace {

/// Whether the file tells when an event was, and whether it belongs with those that were forecast.
bool can_place_events(const Context& context, const Header& header) {
  const Plan& plan = context.plan;
  const auto has = [&](const std::string& name) { return header.has(name); };
  const auto is_time = [&](const std::string& name) {
    return std::ranges::count(plan.keys.time, name) > 0;
  };
  const bool filtered_alike = context.findings.filtered == 0 ||
                              std::ranges::all_of(plan.keys.event, is_time) ||
                              std::ranges::all_of(plan.conditions, has, &Condition::column);
  return !plan.keys.time.empty() && std::ranges::all_of(plan.keys.time, has) &&
         std::ranges::all_of(plan.by, has) && filtered_alike && plan.keys.segment.empty() &&
         !context.options.segment_size && plan.amounts[kWeight].empty();
}

Plan plan_for_truth(const Context& context, const Header& header) {
  const Plan& whole = context.plan;
  Plan plan;
  plan.outcome = whole.outcome;
  plan.keys.event = whole.keys.event;
  if (can_place_events(context, header)) {
    plan.keys.time = whole.keys.time;
    plan.by = whole.by;
  }
  // --happened marks a row, so it cannot do without the row's category.
  if (!whole.keys.category.empty() &&
      (header.has(whole.keys.category.front()) || !context.options.happened.empty())) {
    plan.keys.category = whole.keys.category;
  }
  for (const Condition& condition : whole.conditions) {
    if (header.has(condition.column())) plan.conditions.push_back(condition);
  }
  return plan;
}

/// Tells the events that could have been forecast from those of other series, whose outcomes would
/// only blur the history. A column of the key whose values last from one time to another, such as
/// a place, names a series. One whose values each go with one time, such as the horizon in a single
/// round of forecasts, is about another round at any other time.
class Scope {
 public:
  explicit Scope(const Context& context) : columns_(context.plan.keys.event.size()) {
    const Keys<Dictionary>& keys = context.table.keys;
    const Keys<Names>& names = context.plan.keys;
    if (names.time.size() == 1)
      time_column_ = std::ranges::find(names.event, names.time.front()) - names.event.begin();
    std::vector<bool> seen(keys.event.size());
    for (const Series& series : context.table.series) {
      for (std::size_t row = 0; row < series.keys.time.size() && columns_.size() > 1; ++row) {
        const Code event = series.keys.event[row];
        if (!seen[event]) add(keys.event[event], keys.time[series.keys.time[row]]);
        seen[event] = true;
      }
    }
  }

  [[nodiscard]] bool has(std::string_view event) const {
    const std::vector<std::string_view> parts = split_at(event, kKeyJoint);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const Column& column = columns_[i];
      const auto found = column.first_times.find(parts[i]);
      const bool is_known = found != column.first_times.end();
      const bool at_another_time =
          is_known && time_column_ < columns_.size() && found->second != parts[time_column_];
      if (column.lasts ? !is_known : at_another_time) return false;
    }
    return true;
  }

 private:
  struct Column {
    std::unordered_map<std::string_view, std::string_view> first_times;
    bool lasts = false;
  };

  void add(std::string_view event, std::string_view time) {
    const std::vector<std::string_view> parts = split_at(event, kKeyJoint);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i].first_times.try_emplace(parts[i], time).first->second != time)
        columns_[i].lasts = true;
    }
  }

  std::vector<Column> columns_;
  std::size_t time_column_ = columns_.size();  ///< Within the key, if it is there.
};

/// How each part of a time is written, which all times must share. Empty if it is none.
std::vector<int> style_of(std::string_view time, const RecordOptions& options) {
  std::vector<int> style;
  for (const std::string_view part : split_at(time, kKeyJoint)) {
    const std::optional<Moment> moment = parse_moment(part, options.date_format);
    if (!moment) return {};
    style.push_back(2 * static_cast<int>(moment->kind) + (moment->order_in_doubt ? 1 : 0));
  }
  return style;
}

/// Which of the truth's times can be ordered among the forecasts'.
std::vector<bool> usable_times(const Context& context, const Dictionary& times) {
  const Dictionary& known = context.table.keys.time;
  std::vector<int> style;
  for (Code code = 0; code < known.size() && style.empty(); ++code)
    style = style_of(known[code], context.options);
  std::vector<bool> usable(times.size());
  for (Code code = 0; code < usable.size() && !style.empty(); ++code)
    usable[code] = style_of(times[code], context.options) == style;
  return usable;
}

/// Drops the rows about events that nobody forecast, but for those that can be history. Returns how
/// many events with an outcome were dropped only for want of a place.
std::size_t drop_unwanted_rows(const Context& context, Table& truth) {
  const Table& table = context.table;
  const std::size_t forecast = table.keys.event.size();
  if (truth.keys.event.size() == forecast) return 0;
  const Scope scope(context);
  const std::vector<bool> usable = usable_times(context, truth.keys.time);

  std::vector<bool> unplaced(truth.keys.event.size());
  for (Series& series : truth.series) {
    std::vector<RowIndex> wanted;
    for (RowIndex row = 0; row < series.size(); ++row) {
      const Code event = series.keys.event[row];
      if (event >= forecast) {
        if (series.group >= table.groups.size() || !scope.has(truth.keys.event[event])) continue;
        if (usable.empty() || !usable[series.keys.time[row]]) {
          if (series.outcomes[row] != kNoOutcome) unplaced[event] = true;
          continue;
        }
      }
      wanted.push_back(row);
    }
    series.take(wanted);
  }
  return std::ranges::count(unplaced, true);
}

void warn_of_unplaced(const Context& context, std::size_t unplaced) {
  // Even a few lost outcomes can let persistence pass, in a long record.
  constexpr double kShareThatMatters = 0.01;
  const Keys<Dictionary>& keys = context.table.keys;
  const double share =
      static_cast<double>(unplaced) / static_cast<double>(unplaced + keys.event.size());
  // One round of forecasts, beside a file of all rounds, is one step and can show nothing.
  const bool one_round = keys.time.size() == 1 && !context.options.independent;
  if (share < kShareThatMatters || one_round) return;
  context.findings.warnings.push_back(fmt::format(
      "Nobody forecast {} of the --truth file ({}). {} So can remembering outcomes that the record "
      "lacks. To keep them as history, give that file the columns of --time, --by and --where.",
      count_of(unplaced, "event"), as_percent(share), kWhyGapsMatter));
}

/// Moves to the table one row for each event that nobody forecast and that has an outcome.
void add_history(const Context& context, Table& truth, const std::string& file) {
  Table& table = context.table;
  const std::size_t forecast = table.keys.event.size();
  const std::size_t lines_above = table.origins.lines();
  std::vector<bool> placed(truth.keys.event.size());
  for (Series& series : truth.series) {
    series.sort_by(series.keys.event);
    std::vector<RowIndex> rows;
    for (RowIndex row = 0; row < series.size(); ++row) {
      const Code event = series.keys.event[row];
      if (event < forecast || series.outcomes[row] == kNoOutcome) continue;
      if (rows.empty() || series.keys.event[rows.back()] != event) rows.push_back(row);
      placed[event] = true;
    }
    if (rows.empty()) continue;
    series.keys.category.clear();
    series.take(rows);
    for (RowIndex& origin : series.origins) origin += static_cast<RowIndex>(lines_above);
    for (Code& time : series.keys.time) time = table.keys.time.add(truth.keys.time[time]);
    series.is_history = true;
    series.forecaster = static_cast<Code>(table.forecasters.size());  // After all the real ones.
    table.series.push_back(std::move(series));
  }
  table.origins.add_file(file, truth.origins.lines());
  context.findings.left_out_events +=
      std::count(placed.begin() + static_cast<long>(forecast), placed.end(), false);
  table.keys.event = std::move(truth.keys.event);
}

std::vector<Outcome> outcomes_by_event(const Table& truth) {
  std::vector<Outcome> outcomes(truth.keys.event.size(), kNoOutcome);
  for (const Series& series : truth.series) {
    for (std::size_t row = 0; row < series.size(); ++row) {
      const Code event = series.keys.event[row];
      const Outcome outcome = series.outcomes[row];
      if (outcome == kNoOutcome) continue;
      if (outcomes[event] != kNoOutcome && outcomes[event] != outcome) {
        throw InputError(
            truth.origins.locate(series.origins[row]),
            fmt::format("the event {} has two outcomes", quoted_key(truth.keys.event[event])),
            "Add the column that tells the two apart to --event, or keep one with --where.");
      }
      outcomes[event] = outcome;
    }
  }
  return outcomes;
}

}  // namespace

void join_truth(const Context& context, TextTable& file, OutcomeReader& reader, const Names& labels,
                const Progress& progress) {
  const Dictionary& events = context.table.keys.event;
  Table truth;
  truth.keys.event = events;  // So that an event has one code in both tables.
  truth.groups = context.table.groups;
  Findings of_truth;
  const Plan plan = plan_for_truth(context, Header(file.name(), file.layout().names));
  if (plan.by.empty()) truth.groups.clear();
  Collector(context.options, reader, {}, of_truth, truth).collect(file, plan, "", progress);
  if (of_truth.filtered > 0) {
    context.findings.notes.push_back(
        fmt::format("--where removed {} of the --truth file.", count_of(of_truth.filtered, "row")));
  }
  const std::size_t unplaced = drop_unwanted_rows(context, truth);
  const auto has_forecast_event = [&](const Series& series) {
    return std::ranges::any_of(series.keys.event,
                               [&](Code event) { return event < events.size(); });
  };
  if (std::ranges::none_of(truth.series, has_forecast_event)) {
    throw InputError(Location{file.name()},
                     "no row is about an event that was forecast, such as " + quoted_key(events[0]),
                     "Check --where, and that both files spell the --event columns' values alike.");
  }
  if (!context.options.category.empty()) settle_category_outcomes(truth, reader, labels);
  const std::vector<Outcome> outcomes = outcomes_by_event(truth);
  for (Series& series : context.table.series) {
    std::ranges::transform(series.keys.event, series.outcomes.begin(),
                           [&](Code event) { return outcomes[event]; });
  }
  warn_of_unplaced(context, unplaced);
  add_history(context, truth, file.name());
}

void trim_history(std::span<const Series> group, Series& history, Findings& findings) {
  std::optional<Code> last;
  for (const Series& series : group) {
    if (series.size() > 0) last = std::max(last.value_or(0), series.keys.time.back());
  }
  std::vector<RowIndex> kept;
  for (RowIndex row = 0; row < history.size(); ++row) {
    if (history.keys.time[row] <= last) kept.push_back(row);
  }
  findings.history_events += kept.size();
  findings.left_out_events += history.size() - kept.size();
  history.take(kept);
}

}  // namespace forecheck::table
