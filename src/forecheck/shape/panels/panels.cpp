#include <fmt/format.h>

#include "forecheck/core/names.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/shape/amounts/amounts.hpp"
#include "forecheck/shape/panels/placement.hpp"

namespace forecheck::reading {
namespace {

Names names_in(const Panel& panel) { return mapped(panel.forecasters, &ForecastColumn::name); }

/// Takes the time of each event.
Steps steps_at(std::vector<Code> times) {
  RowList ends;
  if (std::ranges::adjacent_find(times) != times.end()) {
    for_each_run(times, [&](RowIndex /*begin*/, RowIndex end) { ends.push_back(end); });
    times.erase(std::ranges::unique(times).begin(), times.end());
  }
  return {std::move(ends), std::move(times)};
}

void set_steps(Steps steps, const Timeline& timeline, Panel& panel) {
  const std::vector<Code>& times = steps.times;
  if (times.empty()) return;
  panel.frame.step_ends = std::move(steps.ends);
  panel.first_time = timeline.spelling(times.front());
  panel.last_time = timeline.spelling(times.back());
  const bool are_cohorts = panel.frame.timing.cohorts;
  if (timeline.is_dated) panel.frame.days = gathered(timeline.values, 1, times);
  if (timeline.is_dated && !are_cohorts) return;
  if (!timeline.values.empty() && !are_cohorts) {
    panel.time_of_step = [numbers = Column(gathered(timeline.values, 1, times))](std::size_t step) {
      return fmt::to_string(numbers[step]);
    };
  } else {
    Names labels = mapped(times, [&](Code time) { return timeline.spelling(time); });
    panel.time_of_step = [all = Column(std::move(labels))](std::size_t step) { return all[step]; };
  }
}

/// From 0, in the same order. Empty if there is only one.
RowList dense_series(const std::vector<Code>& series) {
  if (std::ranges::adjacent_find(series, std::not_equal_to()) == series.end()) return {};
  if (const std::size_t codes = std::ranges::max(series) + 1; codes <= series.size()) {
    std::vector<bool> is_used(codes);
    for (const Code code : series) is_used[code] = true;
    if (std::ranges::count(is_used, false) == 0) return series;
  }
  const RowList order = stable_order(series);
  RowList dense(series.size());
  for (std::size_t i = 1; i < order.size(); ++i)
    dense[order[i]] = dense[order[i - 1]] + (series[order[i]] == series[order[i - 1]] ? 0 : 1);
  return dense;
}

void add_named_baseline(Panel& panel, const std::string& name, std::size_t events) {
  panel.baseline = panel.forecasters.size();
  panel.forecasters.push_back({.name = name, .without_forecast = events, .only_baseline = true});
}

class PanelMaker {
 public:
  PanelMaker(Table& table, std::span<Submission> submissions, const Recipe& recipe)
      : table_(table),
        recipe_(recipe),
        attributes_(settle_attributes(table, submissions, recipe)) {}

  void add_group(std::span<Submission> all) {
    const std::span<Submission> group = without_history(all);
    const bool are_several = all.size() > 1;
    if (auto alignment = are_several ? align(table_, recipe_, all, scratch_) : std::nullopt) {
      add_panel(group, alignment->events, alignment->places, false);
      return;
    }
    if (are_several && recipe_.baseline.as<Rival>() && !recipe_.baseline_formula &&
        !recipe_.has_naive_baseline()) {
      throw InputError(
          "nothing tells which of the baseline's rows and the others' are about the same event",
          kNameTheEvent);
    }
    for (Submission& own : group) {
      if (are_several) {
        Submission& kept = table_.submissions.emplace_back();
        kept.size = own.size;
        kept.keys[kTime] = own.keys[kTime];
        kept.group = own.group;
        kept.forecaster = own.forecaster;
      }
      add_panel({&own, 1}, own, std::vector<RowList>(1), are_several);
    }
  }

  Names unresolved;  ///< Forecasters with no outcome at all, each with its group.

 private:
  void add_panel(std::span<Submission> group, Rows& events, const std::vector<RowList>& places,
                 bool is_apart) {
    const std::string group_name = display_name(table_.groups[group.front().group]);
    if (events.size == 0) {
      unresolved.push_back(
          column_name(table_, recipe_, group.front(), recipe_.formulas.front(), is_apart) +
          (recipe_.by.empty() ? "" : " in " + group_name));
      return;
    }
    Steps steps = steps_at(std::move(events.keys[kTime]));
    Panel panel = place_forecasts(table_, recipe_, group, places, events.size, steps, is_apart);
    if (!recipe_.by.empty()) panel.group = group_name;
    if (const auto* rival = recipe_.baseline.as<Rival>();
        rival && !panel.baseline && !recipe_.has_naive_baseline())
      panel.baseline = find_label(names_in(panel), rival->name);
    if (recipe_.baseline.as<Crowd>()) add_named_baseline(panel, "crowd", events.size);
    panel.attributes = attributes_;
    for (std::size_t i = 0; i < attributes_.size(); ++i)
      panel.attributes[i].values = std::move(events.attributes[i]);
    if (recipe_.is_amount()) {
      hand_over_amounts(std::move(events.amounts[kValue]), panel);
    } else {
      panel.outcomes = std::move(events.outcomes);
    }
    panel.frame.weights = std::move(events.amounts[kWeight]);
    panel.frame.segments = segments_of(events);
    panel.frame.series = dense_series(events.keys[kSeries]);
    for (std::size_t row = 0; row < panel.frame.series.size(); ++row) {
      Names& names = panel.series_names;
      const RowIndex series = panel.frame.series[row];
      names.resize(std::max<std::size_t>(names.size(), series + 1));
      if (names[series].empty()) names[series] = table_.series_names[events.keys[kSeries][row]];
    }
    if (has_runners(events)) panel.frame.runners = std::move(events.keys[kRunners]);
    // Counts of trials have no order, unless something gives them one.
    const bool ordered =
        recipe_.order != Order::kNone && !(recipe_.has_counts() && recipe_.lacks_order());
    panel.frame.timing = {recipe_.lead, recipe_.independent, ordered,
                          recipe_.order == Order::kCohorts, recipe_.strict};
    hand_over_history(table_, recipe_, events, panel);
    set_steps(std::move(steps), table_.timelines.resolved, panel);
    if (recipe_.has_counts())
      panel = expand_trials(std::move(panel), events, recipe_.weighs_counts());
    table_.dataset.panels.push_back(std::move(panel));
    std::ranges::for_each(group, [](Submission& own) { own = Submission(); });
  }

  RowList segments_of(const Rows& events) {
    scratch_.restart();
    const std::vector<Code>& codes = events.keys[kSegment];
    if (recipe_.has(kSegment) || (recipe_.segment_size == 0 && !recipe_.has_counts()))
      return tabulate(codes.size(), [&](RowIndex row) { return scratch_(codes[row]); });
    // With counts these are rows of the file: the order of the trials within one is not known.
    const std::size_t size = std::max<std::size_t>(recipe_.segment_size, 1);
    return tabulate(events.size, [&](RowIndex row) { return static_cast<RowIndex>(row / size); });
  }

  /// Merely listing some of the categories tells much, unless the options say that all could
  /// happen.
  [[nodiscard]] bool has_runners(const Rows& events) const {
    const std::vector<Code>& listed = events.keys[kRunners];
    return recipe_.labels.empty() && !listed.empty() &&
           (!table_.runners.empty() || std::ranges::min(listed) < table_.labels.size());
  }

  Table& table_;
  const Recipe& recipe_;
  std::vector<Attribute> attributes_;  ///< Without values.
  Renumbering scratch_;
};

/// A group that lacks the baseline gets an empty one, and so is not held to a lower bar.
void require_baseline_in_each(Table& table, const char* flag, const std::string& wanted) {
  std::vector<Panel>& panels = table.dataset.panels;
  if (panels.empty()) return;
  const auto has_baseline = [](const Panel& panel) {
    return panel.baseline &&
           (!panel.forecasters[*panel.baseline].is_empty() || has_own_baselines(panel));
  };
  const auto model = std::ranges::find_if(panels, has_baseline);
  if (model == panels.end()) {
    throw InputError(fmt::format("⟦--{}⟧ {} has no forecasts", flag, in_quotes(wanted)),
                     panels.front().baseline
                         ? (is_among(wanted, "naive seasonal_naive")
                                ? "It needs earlier outcomes: give them with ⟦--truth FILE⟧, or a "
                                  "shorter ⟦--season⟧."
                                : "Check its column, and any ⟦--where⟧ and ⟦--na⟧.")
                         : "Name a column of probabilities or one of the forecasters: " +
                               quoted_list(names_in(panels.front())) + ".");
  }
  const std::string name = model->forecasters[*model->baseline].name;
  Names groups;  // Or else forecasters.
  for (Panel& panel : panels) {
    if (has_baseline(panel)) continue;
    groups.push_back(panel.group.value_or(panel.forecasters.front().name));
    if (!panel.baseline) add_named_baseline(panel, name, panel.size());
  }
  if (!groups.empty())
    table.ledger.warn(
        "missing_baseline",
        "The baseline {} has no forecasts for {}, so no row there can be tested against it.",
        name_in_quotes(name), names_in_quotes(groups, 8));
}

void require_usable_rows(const std::vector<Panel>& panels, const Recipe& recipe) {
  const auto has_forecasts = [](const Panel& panel) {
    return !std::ranges::all_of(panel.forecasters, &ForecastColumn::is_empty);
  };
  if (!recipe.one_of_groups && std::ranges::none_of(panels, has_forecasts)) {
    throw InputError(
        panels.empty() ? "no row has an outcome" : "no row has both a forecast and an outcome",
        "Check that the right columns were named, that none is empty, and any ⟦--na⟧.");
  }
  for (const Panel& panel : panels) {
    if (panel.frame.weights.empty() || std::ranges::max(panel.frame.weights) > 0) continue;
    throw InputError(
        "every weight is 0" + (panel.group ? " in the group " + in_quotes(*panel.group) : ""),
        "Check the column that ⟦--weight⟧ names.");
  }
}

void note_left_out(const Names& names, const Recipe& recipe, Table& table) {
  if (names.empty()) return;
  table.ledger.note("occasional_entrants", "⟦--min-rows {}⟧ left out {}: {}.{}", recipe.min_rows,
                    count_of(names.size(), "forecaster"), names_in_quotes(names),
                    recipe.baseline.as<Crowd>() ? " They still count in the crowd." : "");
}

}  // namespace

void make_panels(Table& table, const Recipe& recipe) {
  describe_outcomes(table, recipe);
  std::vector<Submission> submissions = std::exchange(table.submissions, {});
  table.dataset.panels.reserve(table.groups.size());
  PanelMaker maker(table, submissions, recipe);
  for_each_group(submissions, [&](std::span<Submission> group) {
    recipe.progress.update("ordering", group.front().group, table.groups.size());
    maker.add_group(group);
  });
  if (!maker.unresolved.empty())
    table.ledger.warn("no_outcomes", "Left out, as no row has an outcome: {}.",
                      names_in_quotes(maker.unresolved, 8));
  if (const auto* rival = recipe.baseline.as<Rival>())
    require_baseline_in_each(table, "baseline", rival->name);
  if (const auto* market = recipe.baseline.as<Market>()) {
    require_baseline_in_each(table, "baseline-odds", market->columns);
    table.dataset.baseline_is = BaselineKind::kMarket;
    if (recipe.is_binary())
      table.ledger.note("market_margin",
                        "Odds on one side alone still hold the bookmaker's margin, so the market's "
                        "probabilities are too high, and its scores worse than they should be.");
  }
  if (recipe.baseline.as<Crowd>()) {
    table.dataset.baseline_is = BaselineKind::kCrowd;
  } else if (std::ranges::any_of(table.dataset.panels, has_own_baselines)) {
    table.ledger.note("own_baselines",
                      "The baseline differs between forecasters' rows, so each is set against the "
                      "one in its own.");
  }
  require_usable_rows(table.dataset.panels, recipe);
}

void drop_occasional_entrants(Table& table, const Recipe& recipe) {
  const std::size_t least = table.dataset.min_rows = recipe.min_rows;
  Names names;
  std::size_t most = 0;
  for (Panel& panel : table.dataset.panels) {
    const std::optional<std::size_t> baseline = panel.baseline;
    std::vector<ForecastColumn> all = std::exchange(panel.forecasters, {});
    for (std::size_t i = 0; i < all.size(); ++i) {
      const std::size_t rows = panel.size() - all[i].without_forecast;
      if (!all[i].only_baseline) most = std::max(most, rows);
      if (rows < least && !all[i].only_baseline) {
        names.push_back(all[i].name + (panel.group ? " in " + *panel.group : ""));
        if (baseline != i) continue;
        all[i].only_baseline = true;  // The others still have to beat it.
      }
      if (baseline == i) panel.baseline = panel.forecasters.size();
      panel.forecasters.push_back(std::move(all[i]));
    }
  }
  std::erase_if(table.dataset.panels, [](const Panel& panel) {
    return std::ranges::all_of(panel.forecasters, &ForecastColumn::only_baseline);
  });
  std::erase_if(table.submissions, [&](const Submission& own) { return own.size < least; });
  note_left_out(names, recipe, table);
  if (most >= least || recipe.one_of_groups) return;
  throw InputError(option("min-rows", std::to_string(least)) + " leaves out every forecaster",
                   "The most that any has is " + count_of(most, "forecast") + " with an outcome.");
}

RowList copy_events(const Panel& whole, Kind kind, const RowList& rows, const RowList& known_steps,
                    Panel& part) {
  const Record events = whole.events(kind);
  OwnedRecord kept = keep_rows(events, rows, known_steps);
  part.group = whole.group;
  part.first_time = whole.first_time;
  part.last_time = whole.last_time;
  part.frame = std::move(kept.frame);
  part.amounts = std::move(kept.amounts.outcomes);
  part.origins = std::move(kept.amounts.origins);
  part.attributes = whole.attributes;
  for (Attribute& attribute : part.attributes)
    attribute.values = gathered(attribute.values, 1, rows);
  RowList steps =
      mapped(rows, [&](RowIndex row) { return static_cast<RowIndex>(events.step_of(row)); });
  steps.erase(std::ranges::unique(steps).begin(), steps.end());
  if (whole.time_of_step)
    part.time_of_step = [of = Column(steps), time = whole.time_of_step](std::size_t step) {
      return time(of[step]);
    };
  return steps;
}

}  // namespace forecheck::reading
