#include "forecheck/shape/attributes.hpp"
#include "forecheck/shape/stages.hpp"

namespace forecheck::reading {
namespace {

/// Whether the file tells when an event was, and whether it belongs with those that were forecast.
bool can_place_events(const Table& table, const Recipe& recipe, const Header& header) {
  const auto has = [&](const std::string& name) { return header.has(name); };
  const auto is_time = [&](const std::string& name) {
    return std::ranges::count(recipe.keys[kTime], name) > 0;
  };
  // A hub's horizons and types of output are filtered, but its outcomes are the same for all.
  const bool filtered_alike = table.ledger.filtered == 0 || recipe.is_amount() ||
                              !recipe.options.hub.empty() ||
                              std::ranges::all_of(recipe.keys[kEvent], is_time) ||
                              std::ranges::all_of(recipe.conditions, has, &Condition::column);
  return recipe.has(kTime) && std::ranges::all_of(recipe.keys[kTime], has) &&
         std::ranges::all_of(recipe.by, has) && filtered_alike && !recipe.has(kSegment) &&
         !recipe.options.segment_size && recipe.amounts[kWeight].empty() &&
         std::ranges::all_of(recipe.keys[kSeries], has) && table.runners.empty();
}

/// Codes its events and groups as the table does.
Table collect_truth(const Table& table, const Recipe& whole, Input input,
                    const Progress& progress) {
  const Header& header = input.header;
  Recipe recipe{.options = whole.options,
                .purpose = whole.purpose,
                .labels = whole.labels,
                .outcome = whole.outcome,
                .outcome_rule = whole.outcome_rule,
                .thresholds = whole.thresholds,
                .outcome_is_sum = whole.outcome_is_sum,
                .transform = whole.transform};
  recipe.keys[kEvent] = whole.keys[kEvent];
  recipe.keys[kTruthGroup] = whole.by_in_truth;
  recipe.attributes = recipe.attributes_elsewhere = whole.attributes;
  for (const std::string& name : whole.attributes_elsewhere)
    std::erase(recipe.attributes_elsewhere, name);
  if (can_place_events(table, whole, header)) {
    recipe.keys[kTime] = whole.keys[kTime];
    recipe.keys[kSeries] = whole.keys[kSeries];
    recipe.by = whole.by;
  }
  // An outcome that is said to be the event marks a row, so it cannot do without the category.
  if (whole.has(kCategory) &&
      (header.has(whole.keys[kCategory][0]) || !whole.options.happened.empty())) {
    recipe.keys[kCategory] = whole.keys[kCategory];
  }
  std::ranges::copy_if(whole.conditions, std::back_inserter(recipe.conditions),
                       [&](const Condition& condition) { return header.has(condition.column()); });
  Table truth;
  truth.keys[kEvent] = table.keys[kEvent];
  truth.labels = table.labels;
  if (!recipe.by.empty()) truth.groups = table.groups;
  return collect(
      std::move(truth), Names(1), [&] { return std::pair(std::move(input), recipe); }, {},
      progress);
}

/// Tells the events that could have been forecast from those of other series, whose outcomes would
/// only blur the history. A column of the key whose values last from one time to another, such as
/// a place, names a series. One whose values each go with one time, such as the horizon in a single
/// round of forecasts, is about another round at any other time.
class Scope {
 public:
  Scope(const Table& table, const Recipe& recipe) : columns_(recipe.keys[kEvent].size()) {
    const Names& names = recipe.keys[kEvent];
    if (recipe.keys[kTime].size() == 1)
      time_column_ = std::ranges::find(names, recipe.keys[kTime][0]) - names.begin();
    std::vector<bool> seen(table.keys[kEvent].size());
    for (const Submission& own : table.submissions) {
      for (std::size_t row = 0; row < own.keys[kTime].size() && names.size() > 1; ++row) {
        const Code event = own.keys[kEvent][row];
        if (!seen[event]) add(table.keys[kEvent][event], table.keys[kTime][own.keys[kTime][row]]);
        seen[event] = true;
      }
    }
  }

  [[nodiscard]] bool has(std::string_view event) const {
    const std::vector<std::string_view> parts = split_at(event, kKeyJoint);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const KeyPart& column = columns_[i];
      const auto found = column.first_times.find(parts[i]);
      const bool is_known = found != column.first_times.end();
      const bool at_another_time = is_known && time_column_ < columns_.size() &&
                                   text_of(found->second) != parts[time_column_];
      if (column.lasts ? !is_known : at_another_time) return false;
    }
    return true;
  }

 private:
  struct KeyPart {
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

  std::vector<KeyPart> columns_;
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
std::vector<bool> usable_times(const Dictionary& known, const Dictionary& times,
                               const RecordOptions& options) {
  std::vector<int> style;
  for (Code code = 0; code < known.size() && style.empty(); ++code)
    style = style_of(known[code], options);
  std::vector<bool> usable(times.size());
  for (Code code = 0; code < usable.size() && !style.empty(); ++code) {
    usable[code] = style_of(times[code], options) == style;
  }
  return usable;
}

/// Drops the rows about events that nobody forecast, but for those that can be history.
Table drop_unwanted_rows(Table truth, const Table& table, const Recipe& recipe) {
  const std::size_t forecast = table.keys[kEvent].size();
  if (truth.keys[kEvent].size() == forecast) return truth;
  const Scope scope(table, recipe);
  const std::vector<bool> usable =
      usable_times(table.keys[kTime], truth.keys[kTime], recipe.options);
  std::vector<bool> unplaced(truth.keys[kEvent].size());
  for (Submission& own : truth.submissions) {
    own.keep_if([&](RowIndex row) {
      const Code event = own.keys[kEvent][row];
      if (event < forecast) return true;
      if (own.group >= table.groups.size() || !scope.has(truth.keys[kEvent][event])) return false;
      const bool has_place = !usable.empty() && usable[own.keys[kTime][row]];
      if (!has_place && own.outcomes[row] != kNoOutcome) unplaced[event] = true;
      return has_place;
    });
  }
  truth.ledger.unplaced_events = std::ranges::count(unplaced, true);
  return truth;
}

std::vector<double> outcomes_by_event(const Table& truth) {
  std::vector<double> outcomes(truth.keys[kEvent].size(), kNoForecast);
  for (const Submission& own : truth.submissions) {
    for (std::size_t row = 0; row < own.size; ++row) {
      const double outcome = own.outcome_at(row);
      if (std::isnan(outcome)) continue;
      const double earlier = std::exchange(outcomes[own.keys[kEvent][row]], outcome);
      if (std::isnan(earlier) || earlier == outcome) continue;
      truth.refuse_event(
          own, row, "has two outcomes",
          "Add the column that tells the two apart to ⟦--event⟧, or keep one with ⟦--where⟧. If "
          "this file has another name for that column, pass ⟦--truth-key NAME=ITS_NAME⟧.");
    }
  }
  return outcomes;
}

/// Adds one row for each event that nobody forecast and that has an outcome.
Table with_history(Table table, Table truth) {
  const std::size_t forecast = table.keys[kEvent].size();
  std::vector<bool> placed(truth.keys[kEvent].size());
  for (Submission& own : truth.submissions) {
    own.sort_by(own.keys[kEvent]);
    own.keys[kCategory].clear();
    Code last = 0;
    own.keep_if([&](RowIndex row) {
      const Code event = own.keys[kEvent][row];
      if (event < forecast || own.outcomes[row] == kNoOutcome) return false;
      placed[event] = true;
      return std::exchange(last, event) != event;
    });
    if (own.size == 0) continue;
    own.list_origins();
    for (RowIndex& origin : own.origins) origin += static_cast<RowIndex>(table.file_ends.back());
    for (const Key key : {kTime, kSeries}) {
      for (Code& code : own.keys[key]) code = table.keys[key].add(truth.keys[key][code]);
    }
    own.is_history = true;
    own.forecaster = static_cast<Code>(table.forecasters.size());  // After all the real ones.
    table.submissions.push_back(std::move(own));
  }
  table.ledger.left_out_events = std::ranges::count(placed, false) - forecast;
  table.keys[kEvent] = std::move(truth.keys[kEvent]);
  table.files.push_back(truth.files.front());
  table.file_ends.push_back(table.file_ends.back() + truth.file_ends.back());
  return table;
}

Table join_on_events(Table table, const Recipe& recipe, Input input, const Progress& progress) {
  const Dictionary& events = table.keys[kEvent];
  Table truth = collect_truth(table, recipe, std::move(input), progress);
  if (!recipe.by_in_truth.empty()) group_by_truth(table, truth, recipe);
  truth = drop_unwanted_rows(std::move(truth), table, recipe);
  const auto has_forecast_event = [&](const Submission& own) {
    return own.size > 0 && std::ranges::min(own.keys[kEvent]) < events.size();
  };
  if (std::ranges::none_of(truth.submissions, has_forecast_event)) {
    throw InputError(
        Location{truth.files.front()},
        "no row is about an event that was forecast, such as " + quoted_key(events[0]),
        "Check ⟦--where⟧, and that both files spell the ⟦--event⟧ columns' values alike.");
  }
  settle_category_outcomes(truth, table, recipe);
  const std::vector<double> outcomes = outcomes_by_event(truth);
  for (Submission& own : table.submissions) {
    own.set_outcomes(recipe.is_amount(), [&](Code event) { return outcomes[event]; });
  }
  join_attributes(table, truth, recipe);
  table.outcomes_seen = truth.outcomes_seen;
  table.event_seen = truth.event_seen;
  std::ranges::copy(truth.checksums, std::back_inserter(table.checksums));
  table.ledger.truth_filtered = truth.ledger.filtered;
  table.ledger.unplaced_events = truth.ledger.unplaced_events;
  table.ledger.forecast_events = events.size();
  table.ledger.forecast_times = table.keys[kTime].size();
  return with_history(std::move(table), std::move(truth));
}

/// Where several events have one outcome, as a week's horizons do: joins on the columns that tell
/// outcomes apart, and then gives the rows their own events back.
Table join_on_some_columns(Table table, const Recipe& recipe, const Names& shared, Input input,
                           const Progress& progress) {
  Dictionary events = std::exchange(table.keys[kEvent], {});
  std::vector<Code> outcome_of(events.size());
  for (Code event = 0; event < events.size(); ++event) {
    Names parts;
    for (std::size_t i = 0; const std::string_view part : split_at(events[event], kKeyJoint)) {
      if (std::ranges::count(shared, recipe.keys[kEvent][i++]) > 0) parts.emplace_back(part);
    }
    outcome_of[event] = table.keys[kEvent].add(join(parts, {&kKeyJoint, 1}));
  }
  for (Submission& own : table.submissions) {
    own.keys[kWholeEvent] = own.keys[kEvent];
    for (Code& event : own.keys[kEvent]) event = outcome_of[event];
  }
  Recipe coarse = recipe;
  coarse.keys[kEvent] = shared;
  table = join_on_events(std::move(table), coarse, std::move(input), progress);
  for (Submission& own : table.submissions) {
    if (!own.is_history) own.keys[kEvent] = std::exchange(own.keys[kWholeEvent], {});
    for (std::size_t row = 0; own.is_history && row < own.size; ++row)
      own.keys[kEvent][row] = events.add(table.keys[kEvent][own.keys[kEvent][row]]);
  }
  table.keys[kEvent] = std::move(events);
  table.ledger.joined_on = shared;
  return table;
}

}  // namespace

Input open_truth(const RecordOptions& options, const Progress& progress) {
  Input input = open_input(options.truth, options, progress);
  if (options.truth_key.empty()) return input;
  Names names = input.header.names();
  for (const std::string_view item : split_at(options.truth_key, ',')) {
    const std::size_t sign = item.find('=');
    if (sign == std::string::npos) {
      throw InputError(
          "⟦--truth-key⟧ " + in_quotes(item) + " is not a pair of names",
          "Give the forecasts' name, then the truth's: ⟦--truth-key target_date=date⟧.");
    }
    const std::string_view name = trimmed(item.substr(0, sign));
    std::ranges::replace_if(
        names, [&](const std::string& own) { return loose_name(own) == loose_name(name); }, "");
    names[input.header.index(trimmed(item.substr(sign + 1)))] = name;
  }
  input.header = Header(input.header.file(), std::move(names));
  return input;
}

Table join_truth(Table table, const Recipe& recipe, Input input, const Progress& progress) {
  Names shared = recipe.keys[kEvent];
  if (table.runners.empty())
    std::erase_if(shared, [&](const std::string& name) { return !input.header.has(name); });
  if (shared.empty() || shared == recipe.keys[kEvent])
    return join_on_events(std::move(table), recipe, std::move(input), progress);
  return join_on_some_columns(std::move(table), recipe, shared, std::move(input), progress);
}

Table trim_history(Table table, const Recipe& recipe) {
  for_each_group(table.submissions, [&](std::span<Submission> group) {
    Submission& history = group.back();
    if (!history.is_history) return;
    std::optional<Code> last;
    Code first = kNoTime;
    for (const Submission& own : group.first(group.size() - 1)) {
      if (own.size == 0) continue;
      first = std::min(first, own.keys[kTime].front());
      last = std::max(last.value_or(0), own.keys[kTime].back());
    }
    // Years of earlier amounts are of use only to an audit's copy.
    if (!recipe.is_amount() || recipe.purpose == ReadFor::kVerdicts) first = 0;
    table.ledger.left_out_events += history.keep_if([&](RowIndex row) {
      return first <= history.keys[kTime][row] && history.keys[kTime][row] <= last;
    });
    table.ledger.history_events += history.size;
  });
  return table;
}

}  // namespace forecheck::reading
