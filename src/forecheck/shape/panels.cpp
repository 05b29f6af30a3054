#include <fmt/format.h>

#include "forecheck/core/large_vector.hpp"
#include "forecheck/shape/attributes.hpp"
#include "forecheck/shape/placement.hpp"
#include "forecheck/shape/stages.hpp"

namespace forecheck::reading {
namespace {

Names names_in(const Panel& panel) {
  Names names(panel.forecasters.size());
  std::ranges::transform(panel.forecasters, names.begin(), &ForecastColumn::name);
  return names;
}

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
    Names labels(times.size());
    std::ranges::transform(times, labels.begin(),
                           [&](Code time) { return timeline.spelling(time); });
    panel.time_of_step = [all = Column(std::move(labels))](std::size_t step) { return all[step]; };
  }
}

/// From 0, in the same order. Empty if there is only one.
RowList dense_series(const std::vector<Code>& series) {
  if (std::ranges::adjacent_find(series, std::not_equal_to()) == series.end()) return {};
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
  PanelMaker(Shaped& shaped, std::span<Submission> submissions, const Recipe& recipe)
      : shaped_(shaped),
        recipe_(recipe),
        attributes_(settle_attributes(shaped.table, submissions, recipe)) {}

  /// Any history is the last submission.
  void add_group(std::span<Submission> all) {
    const std::span<Submission> group = all.first(all.size() - (all.back().is_history ? 1 : 0));
    const bool are_several = all.size() > 1;
    if (auto alignment =
            are_several ? align(shaped_.table, recipe_, all, scratch_) : std::nullopt) {
      add_panel(group, alignment->events, alignment->places, false);
      return;
    }
    if (are_several && !recipe_.options.baseline.empty() && !recipe_.baseline) {
      throw InputError(
          "nothing tells which of the baseline's rows and the others' are about the same event",
          "Name the columns that identify one event: ⟦--event COL,COL⟧.");
    }
    for (Submission& own : group) {
      if (are_several) {
        Submission& kept = shaped_.table.submissions.emplace_back();
        kept.size = own.size;
        kept.keys[kTime] = own.keys[kTime];
        kept.group = own.group;
        kept.forecaster = own.forecaster;
      }
      add_panel({&own, 1}, own, std::vector<RowList>(1), are_several);
    }
  }

 private:
  void add_panel(std::span<Submission> group, Rows& events, const std::vector<RowList>& places,
                 bool is_apart) {
    const Table& table = shaped_.table;
    const RecordOptions& options = recipe_.options;
    const std::string group_name = display_name(table.groups[group.front().group]);
    if (events.size == 0) {
      shaped_.unresolved.push_back(
          column_name(table, recipe_, group.front(), recipe_.formulas.front(), is_apart) +
          (recipe_.by.empty() ? "" : " in " + group_name));
      return;
    }
    Steps steps = steps_at(std::move(events.keys[kTime]));
    Panel panel = place_forecasts(table, recipe_, group, places, events.size, steps, is_apart);
    if (!recipe_.by.empty()) panel.group = group_name;
    if (!options.baseline.empty() && !panel.baseline)
      panel.baseline = find_label(names_in(panel), options.baseline);
    if (options.crowd) add_named_baseline(panel, "crowd", events.size);
    panel.attributes = attributes_;
    for (std::size_t i = 0; i < attributes_.size(); ++i)
      panel.attributes[i].values = std::move(events.attributes[i]);
    panel.outcomes = std::move(events.outcomes);
    panel.amounts = std::move(events.amounts[kValue]);
    panel.frame.weights = std::move(events.amounts[kWeight]);
    panel.frame.segments = segments_of(events);
    panel.frame.series = dense_series(events.keys[kSeries]);
    if (has_runners(events)) panel.frame.runners = std::move(events.keys[kRunners]);
    // Counts of trials have no order, unless something gives them one.
    const bool ordered = !options.unordered && !(recipe_.has_counts() && recipe_.lacks_order());
    panel.frame.timing = {options.lead, options.independent, ordered, !options.cohort.empty(),
                          options.strict};
    set_steps(std::move(steps), table.timelines.resolved, panel);
    if (recipe_.has_counts()) panel = expand_trials(std::move(panel), events);
    shaped_.dataset.panels.push_back(std::move(panel));
    std::ranges::for_each(group, [](Submission& own) { own = Submission(); });
  }

  RowList segments_of(const Rows& events) {
    RowList segments;
    scratch_.restart();
    for (const Code code : events.keys[kSegment]) segments.push_back(scratch_(code));
    if (recipe_.has(kSegment) || (!recipe_.options.segment_size && !recipe_.has_counts()))
      return segments;
    // With counts these are rows of the file: the order of the trials within one is not known.
    const std::size_t size = recipe_.options.segment_size.value_or(1);
    for (std::size_t row = 0; row < events.size; ++row)
      segments.push_back(static_cast<RowIndex>(row / size));
    return segments;
  }

  /// Merely listing some of the categories tells much, unless the options say that all could
  /// happen.
  [[nodiscard]] bool has_runners(const Rows& events) const {
    const Table& table = shaped_.table;
    const std::vector<Code>& listed = events.keys[kRunners];
    return recipe_.labels.empty() && !listed.empty() &&
           (!table.runners.empty() || std::ranges::min(listed) < table.labels.size());
  }

  Shaped& shaped_;
  const Recipe& recipe_;
  std::vector<Attribute> attributes_;  ///< Without values.
  Renumbering scratch_;
};

/// A group that lacks the baseline gets an empty one, and so is not held to a lower bar.
Shaped with_baseline_in_each(Shaped shaped, const Recipe& recipe) {
  const std::string wanted = recipe.options.baseline + recipe.options.baseline_odds;
  std::vector<Panel>& panels = shaped.dataset.panels;
  if (wanted.empty() || panels.empty()) return shaped;
  const auto has_baseline = [](const Panel& panel) {
    return panel.baseline &&
           (!panel.forecasters[*panel.baseline].forecasts.empty() || has_own_baselines(panel));
  };
  const auto model = std::ranges::find_if(panels, has_baseline);
  if (model == panels.end()) {
    throw InputError((recipe.has_market() ? "⟦--baseline-odds⟧ " : "⟦--baseline⟧ ") +
                         in_quotes(wanted) + " has no forecasts",
                     panels.front().baseline
                         ? "Check its column, and any ⟦--where⟧ and ⟦--na⟧."
                         : "Name a column of probabilities or one of the forecasters: " +
                               quoted_list(names_in(panels.front())) + ".");
  }
  const std::string name = shaped.baseline = model->forecasters[*model->baseline].name;
  for (Panel& panel : panels) {
    if (has_baseline(panel)) continue;
    shaped.without_baseline.push_back(panel.group.value_or(panel.forecasters.front().name));
    if (!panel.baseline) add_named_baseline(panel, name, panel.outcomes.size());
  }
  return shaped;
}

void require_usable_rows(const std::vector<Panel>& panels, const RecordOptions& options) {
  const auto has_forecasts = [](const Panel& panel) {
    return !std::ranges::all_of(panel.forecasters, &Column<double>::empty,
                                &ForecastColumn::forecasts);
  };
  if (!options.one_of_groups && std::ranges::none_of(panels, has_forecasts)) {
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

}  // namespace

Shaped make_panels(Table table, const Recipe& recipe, const Progress& progress) {
  check_trial_total(table);
  Dataset dataset;
  if (!recipe.is_binary()) {
    const bool has_order = !recipe.labels.empty() && recipe.options.always.empty();
    dataset.kind = (has_order ? Kind::ordered : Kind::categories)(table.labels.size());
  }
  dataset.labels = recipe.is_binary() ? binary_labels(table, recipe) : table.labels;
  if (recipe.is_amount()) {
    dataset.kind = Kind::amounts();
    dataset.labels = {"amount"};
  }
  dataset.outcome_name = join(recipe.has_counts() ? recipe.amounts[kSuccesses] : recipe.outcome,
                              recipe.outcome_is_sum ? "+" : ",");
  dataset.checksums = table.checksums;
  if (recipe.options.crowd) dataset.baseline_is = BaselineKind::kCrowd;
  if (recipe.has_market()) dataset.baseline_is = BaselineKind::kMarket;
  std::vector<Submission> submissions = std::exchange(table.submissions, {});
  Shaped shaped{std::move(dataset), std::move(table)};
  PanelMaker maker(shaped, submissions, recipe);
  for_each_group(submissions, [&](std::span<Submission> group) {
    progress.update("ordering", group.front().group, shaped.table.groups.size());
    maker.add_group(group);
  });
  shaped = with_baseline_in_each(std::move(shaped), recipe);
  require_usable_rows(shaped.dataset.panels, recipe.options);
  return shaped;
}

}  // namespace forecheck::reading
