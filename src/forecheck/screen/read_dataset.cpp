#include "forecheck/screen/read_dataset.hpp"

#include "forecheck/screen/glances.hpp"
#include "forecheck/screen/lookouts.hpp"
#include "forecheck/screen/traps.hpp"
#include "forecheck/screen/unused_keys.hpp"
#include "forecheck/shape/amounts.hpp"
#include "forecheck/shape/hub.hpp"

namespace forecheck {
namespace reading {
namespace {

/// Leaves each forecaster with one row an event, in time order.
Table one_row_an_event(Table table, const Recipe& recipe, std::optional<Input> truth,
                       const Progress& progress) {
  table = label_categories(stow_amounts(std::move(table), recipe), recipe);
  if (truth) {
    table = join_truth(std::move(table), recipe, std::move(*truth), progress);
  } else {
    settle_category_outcomes(table, table, recipe);
  }
  require_the_event(table, recipe);
  for (const auto stage :
       {rank_times, gather_categories, sort_by_event, merge_named_sides, drop_late_forecasts,
        hear_crowd, average_updates, merge_updates, merge_mirrored_sides, count_late_forecasts,
        sort_by_time, trim_history, number_series, hide_winners}) {
    table = stage(std::move(table), recipe);
  }
  return table;
}

/// Each trap that is overruled leaves a note in place of its alarms.
Diagnostics less_allowed(const Diagnostics& found, const Recipe& recipe) {
  Diagnostics kept;
  for (const Diagnostic& one : found) {
    const Diagnostic allowed = note("allowed", {{"code", one.code()}});
    if (one.severity == Severity::kNote || !allows(recipe, one.code())) {
      kept.push_back(one);
    } else if (std::ranges::count(kept, allowed) == 0) {
      kept.push_back(allowed);
    }
  }
  return kept;
}

/// `hub` is the one that the options are for, or null.
Dataset read(const RecordOptions& options, const Hub* hub, ReadFor purpose,
             const Progress& progress) {
  check_options(options, purpose);
  Input first = open_input(options.files.front(), options, progress);
  std::optional<Input> truth;
  if (!options.truth.empty()) truth = open_truth(options, progress);
  const Header* const truth_header = truth ? &truth->header : nullptr;
  Recipe recipe = make_recipe(options, purpose, first.header, truth_header);
  recipe.leads_start_at_0 = hub != nullptr && hub->has_horizon_0;
  recipe.hub_has_no_time = hub != nullptr && hub->has_no_time && recipe.for_verdicts();

  UnusedKeys keys(recipe, truth_header);
  RepeatSample repeats(recipe);
  UnusedDates dates(recipe);
  HardLabels labels(recipe);
  FileSpans spans(recipe);
  Table table = collect_forecasts(recipe, std::move(first), truth_header,
                                  std::array<Lookout*, 5>{&keys, &repeats, &dates, &labels, &spans},
                                  progress);
  take_sides_as_runners(table, recipe);
  dates.refuse_doubtful_time(table.files.front());
  const Diagnostics inferred = keys.take_issue_and_series(table, recipe);
  Diagnostics found = chosen_columns(recipe);
  const auto add = [&](const Diagnostics& more) {
    found.insert(found.end(), more.begin(), more.end());
  };
  if (hub != nullptr) {
    add(hub->diagnostics);
    add(silent_models(table, hub->models));
  }
  if (table.submissions.empty()) {  // Then it is one of several groups.
    add({note("no_rows")});
    Dataset none;
    none.checksums = table.checksums;
    none.diagnostics = found;
    return none;
  }
  add(inferred);
  add(labels.report(table));
  add(spans.report());

  table = one_row_an_event(std::move(table), recipe, std::move(truth), progress);
  const Diagnostics sides = both_sides(table, recipe);
  if (sides.empty()) keys.refuse_doubtful_series(table.files.front());
  add(sides);
  Shaped shaped = drop_occasional_entrants(make_panels(std::move(table), recipe, progress), recipe);
  shaped.dataset = with_sorted_rows_unordered(std::move(shaped.dataset), recipe);
  const auto screen = [&](std::initializer_list<Trap> traps) {
    for (const Trap trap : traps) add(trap(shaped, recipe));
  };
  // In the order in which they are shown.
  screen({truth_left_out, other_outcomes, no_outcomes, short_records, missing_baseline, kept_apart,
          inferred_structure, row_order});
  add(repeats.report());
  screen({late_forecasts, lead_units});
  add(dates.report(shaped.dataset));
  screen({row_counts, amount_counts, unlike_levels, gaps, hidden_history, needless_independence,
          twin_names, wrong_scale, too_good});
  screen({occasional_entrants, baseline_rule, averaged_scores, top_label, stray_words});
  if (options.top_label && options.predicted.empty())
    shaped.dataset =
        as_top_labels(shaped.dataset, purpose == ReadFor::kVerdicts && options.cohort.empty());
  shaped.dataset.diagnostics = less_allowed(found, recipe);
  return std::move(shaped.dataset);
}

}  // namespace
}  // namespace reading

Dataset read_dataset(const RecordOptions& options, ReadFor purpose, const Progress& progress) {
  if (!reading::names_a_hub(options)) return reading::read(options, nullptr, purpose, progress);
  const reading::Hub hub = reading::open_hub(options, purpose, progress);
  Dataset dataset = reading::read(hub.options, &hub, purpose, progress);
  if (!hub.options.target.empty()) dataset.outcome_name = hub.options.target;
  std::ranges::copy(hub.checksums, std::back_inserter(dataset.checksums));
  return dataset;
}

std::vector<std::string> trap_codes() {
  return {"averaged_scores",
          "both_sides",
          "event_never_happens",
          "hard_labels",
          "hidden_event",
          "late_forecasts",
          "lead_units",
          "missing_baseline",
          "missing_forecasts",
          "missing_outcomes",
          "needless_independence",
          "needless_percent",
          "no_forecasts",
          "no_outcomes",
          "odds_margin",
          "other_outcomes",
          "repeated_rows",
          "short_records",
          "sorted_rows",
          "too_good",
          "twin_names",
          "two_scales",
          "unnamed_target",
          "unplaced_events",
          "unread_files",
          "unused_dates",
          "unused_issue"};
}

}  // namespace forecheck
