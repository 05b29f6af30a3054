#include "forecheck/core/names.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/io/scalar.hpp"
#include "forecheck/shape/stages/stages.hpp"

namespace forecheck::reading {
namespace {

void count_left_out(Table& table, std::size_t events) {
  table.ledger.count("unforecast_events/left_out",
                     "Left out {} of the ⟦--truth⟧ file that nobody forecast.", events, "event");
}

/// Whether the file tells when an event was, and whether it belongs with those that were forecast.
bool can_place_events(const Table& table, const Recipe& recipe, const Header& header) {
  const auto is_time = [&](const std::string& name) {
    return std::ranges::count(recipe.keys[kTime], name) > 0;
  };
  // A hub's horizons and types of output are filtered, but its outcomes are the same for all.
  const bool filtered_alike = table.ledger.filtered == 0 || recipe.is_amount() || recipe.hub ||
                              std::ranges::all_of(recipe.keys[kEvent], is_time) ||
                              header.has_all(mapped(recipe.conditions, &Condition::column));
  return recipe.has(kTime) && header.has_all(recipe.keys[kTime]) && header.has_all(recipe.by) &&
         filtered_alike && !recipe.has(kSegment) && recipe.segment_size == 0 &&
         recipe.amounts[kWeight].empty() && header.has_all(recipe.keys[kSeries]) &&
         table.runners.empty();
}

/// Codes its events and groups as the table does.
Table collect_truth(const Table& table, const Recipe& whole, Input input) {
  const Header& header = input.header;
  Recipe recipe{static_cast<const Settings&>(whole)};
  recipe.outcome = whole.outcome;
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
      (header.has(whole.keys[kCategory][0]) || whole.outcome_rule.as<Happened>())) {
    recipe.keys[kCategory] = whole.keys[kCategory];
  }
  std::ranges::copy_if(whole.conditions, std::back_inserter(recipe.conditions),
                       [&](const Condition& condition) { return header.has(condition.column()); });
  Table truth;
  truth.keys[kEvent] = table.keys[kEvent];
  truth.labels = table.labels;
  if (!recipe.by.empty()) truth.groups = table.groups;
  collect(truth, recipe, Names(1), [&] { return std::move(input); });
  return truth;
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
std::vector<int> style_of(std::string_view time, const std::string& date_format) {
  std::vector<int> style;
  for (const std::string_view part : split_at(time, kKeyJoint)) {
    const std::optional<Moment> moment = parse_moment(part, date_format);
    if (!moment) return {};
    style.push_back(2 * static_cast<int>(moment->kind) + (moment->order_in_doubt ? 1 : 0));
  }
  return style;
}

/// Which of the truth's times can be ordered among the forecasts'.
std::vector<bool> usable_times(const Dictionary& known, const Dictionary& times,
                               const std::string& date_format) {
  std::vector<int> style;
  for (Code code = 0; code < known.size() && style.empty(); ++code)
    style = style_of(known[code], date_format);
  return mapped(times, [&](std::string_view time) {
    return !style.empty() && style_of(time, date_format) == style;
  });
}

/// Drops the rows about events that nobody forecast, but for those that can be history.
void drop_unwanted_rows(Table& truth, Table& table, const Recipe& recipe) {
  const std::size_t forecast = table.keys[kEvent].size();
  if (truth.keys[kEvent].size() == forecast) return;
  const Scope scope(table, recipe);
  const std::vector<bool> usable =
      usable_times(table.keys[kTime], truth.keys[kTime], recipe.date_format);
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
  // Even a few lost outcomes can let persistence pass, in a long record.
  constexpr double kShareThatMatters = 0.01;
  const std::uint64_t count = std::ranges::count(unplaced, true);
  const double share = ratio(count, count + forecast);
  // One round of forecasts, beside a file of all rounds, is one step and can show nothing.
  if (share >= kShareThatMatters && (table.keys[kTime].size() != 1 || recipe.independent))
    table.ledger.warn("unplaced_events",
                      "Nobody forecast {} of the ⟦--truth⟧ file ({}). {} So can remembering "
                      "outcomes that the record lacks. To keep them as history, give that file the "
                      "columns of ⟦--time⟧, ⟦--by⟧ and ⟦--where⟧.",
                      count_of(count, "event"), share_in_words(share), kWhyGapsMatter);
}

/// The value that the rows give each event, or NaN. Throws if they give it two.
template <class ValueOf>
std::vector<double> by_event(const Table& truth, const ValueOf& value_of,
                             const std::string& problem, const char* remedy) {
  std::vector<double> values(truth.keys[kEvent].size(), kNoForecast);
  for (const Submission& own : truth.submissions) {
    for (std::size_t row = 0; row < own.size; ++row) {
      if (!fill_gap(values[own.keys[kEvent][row]], value_of(own, row)))
        truth.refuse_event(own, row, problem, remedy);
    }
  }
  return values;
}

/// Gives the forecasts those that the truth has, and the truth gaps for the others.
void join_attributes(Table& table, Table& truth, const Recipe& recipe) {
  for (std::size_t i = 0; i < recipe.attributes.size(); ++i) {
    if (std::ranges::count(recipe.attributes_elsewhere, recipe.attributes[i]) == 0) {
      for (Submission& own : truth.submissions) own.attributes[i].assign(own.size, kNoForecast);
      continue;
    }
    const auto value_of = [i](const Rows& own, std::size_t row) { return own.attributes[i][row]; };
    const std::vector<double> values =
        by_event(truth, value_of, "has two values of " + in_quotes(recipe.attributes[i]),
                 "Name a column that has one value for each event.");
    for (Submission& own : table.submissions)
      own.attributes[i] = gathered(values, 1, own.keys[kEvent]);
    table.words[i] = std::move(truth.words[i]);
  }
}

/// The cells from both files, in the order in which the options name their columns.
std::string whole_group(const Recipe& recipe, std::string_view own, std::string_view of_truth) {
  const std::array parts = {split_at(own, kKeyJoint), split_at(of_truth, kKeyJoint)};
  std::array<std::size_t, 2> taken = {};
  Names cells;
  for (const std::string& name : recipe.by) {
    const std::size_t file = std::ranges::count(recipe.by_in_truth, name) > 0 ? 1 : 0;
    cells.emplace_back(parts[file][taken[file]++]);
  }
  return key_of(cells);
}

/// Splits the submissions by the group that the truth gives each event.
void group_by_truth(Table& table, Table& truth, const Recipe& recipe) {
  const auto group_of = [&](const Rows& own, std::size_t row) {
    return own.keys[kEvent][row] < table.keys[kEvent].size() ? own.keys[kTruthGroup][row]
                                                             : kNoForecast;
  };
  const std::vector<double> of_event =
      by_event(truth, group_of, "is in two groups of ⟦--by⟧",
               "Keep one of its rows with ⟦--where⟧, or correct them.");
  const Dictionary groups = std::exchange(table.groups, {});
  for (Submission& own : std::exchange(table.submissions, {})) {
    Rows rows = std::exchange(static_cast<Rows&>(own), {});
    const std::vector<Code>& events = rows.keys[kEvent];
    table.ledger.without_outcome +=
        rows.keep_if([&](RowIndex row) { return !std::isnan(of_event[events[row]]); });
    std::vector<Code> cells =
        mapped(events, [&](Code event) { return static_cast<Code>(of_event[event]); });
    const RowList order = stable_order(cells);
    std::ranges::sort(cells);
    for_each_run(cells, [&](RowIndex begin, RowIndex end) {
      Submission& part = table.submissions.emplace_back(own);
      part.copy(rows, std::span(order).subspan(begin, end - begin));
      part.group = table.groups.add(
          whole_group(recipe, groups[own.group], truth.keys[kTruthGroup][cells[begin]]));
    });
  }
  const Dictionary truth_groups = std::exchange(truth.groups, table.groups);
  for (Submission& own : truth.submissions) {
    // If its events cannot be history, the truth was read as one group.
    if (!own.keys[kTime].empty()) own.group = truth.groups.add(truth_groups[own.group]);
    own.keys[kTruthGroup] = std::vector<Code>();
  }
}

/// Adds one row for each event that nobody forecast and that has an outcome.
void add_history(Table& table, Table truth) {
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
  count_left_out(table, std::ranges::count(placed, false) - forecast);
  table.keys[kEvent] = std::move(truth.keys[kEvent]);
  table.files.push_back(truth.files.front());
  table.file_ends.push_back(table.file_ends.back() + truth.file_ends.back());
}

void join_on_events(Table& table, const Recipe& recipe, Input input) {
  const Dictionary& events = table.keys[kEvent];
  Table truth = collect_truth(table, recipe, std::move(input));
  if (!recipe.by_in_truth.empty()) group_by_truth(table, truth, recipe);
  drop_unwanted_rows(truth, table, recipe);
  const auto has_forecast_event = [&](const Submission& own) {
    return own.size > 0 && std::ranges::min(own.keys[kEvent]) < events.size();
  };
  if (!recipe.has_own_outcomes && std::ranges::none_of(truth.submissions, has_forecast_event)) {
    throw InputError(
        Location{truth.files.front()},
        "no row is about an event that was forecast, such as " + quoted_key(events[0]),
        "Check ⟦--where⟧, and that both files spell the ⟦--event⟧ columns' values alike.");
  }
  if (recipe.has(kCategory)) settle_category_outcomes(truth, table, recipe);
  std::vector<double> outcomes = by_event(
      truth, std::mem_fn(&Rows::outcome_at), "has two outcomes",
      "Add the column that tells the two apart to ⟦--event⟧, or keep one with ⟦--where⟧. If "
      "this file has another name for that column, pass ⟦--truth-key NAME=ITS_NAME⟧.");
  for (const Submission& own : table.submissions) {
    for (std::size_t row = 0; recipe.has_own_outcomes && row < own.size; ++row) {
      if (std::isnan(outcomes[own.keys[kEvent][row]]))
        outcomes[own.keys[kEvent][row]] = own.outcome_at(row);
    }
  }
  for (Submission& own : table.submissions)
    own.set_outcomes([&](Code event) { return outcomes[event]; });
  join_attributes(table, truth, recipe);
  table.outcomes_seen = truth.outcomes_seen;
  table.event_seen = truth.event_seen;
  std::ranges::copy(truth.dataset.checksums, std::back_inserter(table.dataset.checksums));
  table.ledger.count("filtered/truth", "⟦--where⟧ removed {} of the ⟦--truth⟧ file.",
                     truth.ledger.filtered);
  add_history(table, std::move(truth));
}

/// Where several events have one outcome, as a week's horizons do: joins on the columns that tell
/// outcomes apart, and then gives the rows their own events back.
void join_on_some_columns(Table& table, const Recipe& recipe, const Names& shared, Input input) {
  Dictionary events = std::exchange(table.keys[kEvent], {});
  const std::vector<Code> outcome_of = tabulate(events.size(), [&](Code event) {
    Names parts;
    for (std::size_t i = 0; const std::string_view part : split_at(events[event], kKeyJoint)) {
      if (std::ranges::count(shared, recipe.keys[kEvent][i++]) > 0) parts.emplace_back(part);
    }
    return table.keys[kEvent].add(key_of(parts));
  });
  for (Submission& own : table.submissions) own.keys[kWholeEvent] = own.keys[kEvent];
  table.recode(kEvent, outcome_of);
  Recipe coarse = recipe;
  coarse.keys[kEvent] = shared;
  join_on_events(table, coarse, std::move(input));
  for (Submission& own : table.submissions) {
    if (!own.is_history) own.keys[kEvent] = std::exchange(own.keys[kWholeEvent], {});
    for (std::size_t row = 0; own.is_history && row < own.size; ++row)
      own.keys[kEvent][row] = events.add(table.keys[kEvent][own.keys[kEvent][row]]);
  }
  table.keys[kEvent] = std::move(events);
  if (!recipe.hub)
    table.ledger.note(
        "joined_on",
        "The ⟦--truth⟧ file lacks some of the event's columns, so it was joined on {}.",
        names_in_quotes(shared));
}

}  // namespace

void join_truth(Table& table, const Recipe& recipe, Input input) {
  Names shared = recipe.keys[kEvent];
  if (table.runners.empty())
    std::erase_if(shared, [&](const std::string& name) { return !input.header.has(name); });
  if (shared.empty() || shared == recipe.keys[kEvent]) {
    join_on_events(table, recipe, std::move(input));
  } else {
    join_on_some_columns(table, recipe, shared, std::move(input));
  }
}

void trim_history(Table& table, const Recipe& recipe) {
  for_each_group(table.submissions, [&](std::span<Submission> group) {
    Submission& history = group.back();
    if (!history.is_history) return;
    std::optional<Code> last;
    Code first = kNoTime;
    for (const Submission& own : without_history(group)) {
      if (own.size == 0) continue;
      first = std::min(first, own.keys[kTime].front());
      last = std::max(last.value_or(0), own.keys[kTime].back());
    }
    // Years of earlier amounts are of use only to an audit's copy.
    if (!recipe.is_amount() || recipe.purpose == ReadFor::kVerdicts) first = 0;
    const std::vector<Code>& times = history.keys[kTime];
    const std::size_t unused =
        history.keep_if([&](RowIndex row) { return first <= times[row] && times[row] <= last; });
    if (!recipe.wants_history()) count_left_out(table, unused);  // Or else they gave the scales.
    table.ledger.count("unforecast_events/history",
                       "Kept as history {} of the ⟦--truth⟧ file that nobody forecast.",
                       history.size, "event");
  });
}

}  // namespace forecheck::reading
