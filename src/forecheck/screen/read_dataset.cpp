#include "forecheck/screen/read_dataset.hpp"

#include "forecheck/core/best_first.hpp"
#include "forecheck/screen/traps.hpp"
#include "forecheck/shape/amounts/amounts.hpp"
#include "forecheck/shape/hub/hub.hpp"

namespace forecheck {
namespace reading {
namespace {

constexpr std::string_view kTrapCodes =
    "averaged_scores both_sides cut_short event_never_happens hard_labels hidden_event "
    "hidden_history "
    "late_forecasts lead_units missing_baseline missing_forecasts missing_outcomes "
    "needless_independence needless_percent no_forecasts no_outcomes odds_margin other_outcomes "
    "repeated_rows selected_outcomes short_records sorted_rows too_good total_row twin_names "
    "two_scales "
    "unlike_members unnamed_target unplaced_events unread_files unused_dates unused_issue "
    "upper_tail";

/// Keys, or else their codes, in the order in which they are shown. Any other comes last.
constexpr std::string_view kOrderShown =
    // What was chosen.
    "layout columns_chosen constant_only unread_files unnamed_target hub unused_issue issue_chosen "
    "series_chosen hard_labels files_as_forecasters both_sides "
    // The outcomes, and who forecast them.
    "joined_on filtered/truth selected_outcomes unplaced_events other_outcomes event_never_happens "
    "no_outcomes short_records missing_baseline kept_apart own_runners winners_hidden "
    // The order of the rows.
    "unused_dates/periods sorted_rows no_time hidden_event repeated_rows late_forecasts "
    "issue_times_unchecked lead_units leads_from_0 unused_dates "
    // What was merged, mended or left out.
    "skipped/titles skipped/comments filtered unforecast_events/history unforecast_events/left_out "
    "dropped/late sides_merged updates_merged lead_assumed dropped rescaled retimed repeated_parts "
    "odd_levels quantiles_sorted incomplete_forecasts missing_members transformed unlike_levels "
    // What looks wrong, and then what the options were taken to mean.
    "no_forecasts missing_forecasts missing_outcomes hidden_history needless_independence "
    "twin_names odds_margin needless_percent two_scales too_good occasional_entrants crowd "
    "own_baselines market_margin averaged_scores top_label";

using Stage = std::function<void(Table&, const Recipe&)>;
/// Each with whether the recipe calls for it.
using Stages = std::vector<std::pair<bool, Stage>>;

/// They leave each forecaster with one row an event, in time order.
Stages stages_for_rows(const Recipe& recipe, std::optional<Input>& truth) {
  const bool has_categories = recipe.forecasts.as<CategoryRows>();
  return {{recipe.is_amount(), store_amounts},
          {has_categories && recipe.labels.empty(), label_categories},
          {truth.has_value(),
           [&](Table& table, auto&) { join_truth(table, recipe, std::move(*truth)); }},
          {has_categories && !truth,
           [&](Table& table, auto&) { settle_category_outcomes(table, table, recipe); }},
          {recipe.outcome_rule.as<Happened>(), other_outcomes},
          {!recipe.predicted.empty() && recipe.lacks_order(), note_sorted_labels},
          {true, rank_times},
          {recipe.has_leads, rank_leads},
          {has_categories, gather_categories},
          {true, sort_by_event},
          {recipe.has(kSide), merge_named_sides},
          {recipe.drops_late, drop_late_forecasts},
          {recipe.baseline.as<Crowd>(), add_crowd_baseline},
          {recipe.keep == Keep::kAverage, average_updates},
          {true, merge_updates},
          {recipe.may_have_sides() && recipe.keys[kEvent].size() > 1, merge_mirrored_sides},
          {recipe.has(kIssued), report_late_forecasts},
          {recipe.wants_history(), measure_history},
          {!recipe.keeps_file_order(), sort_by_time},
          {truth.has_value(), trim_history},
          {recipe.has(kSeries), number_series},
          {recipe.outcome_rule.as<Always>(), hide_winners},
          {recipe.may_have_sides() && recipe.for_verdicts(), both_sides},
          {recipe.rival_series.size() > 1, refuse_doubtful_series}};
}

Stages stages_for_panels(const Recipe& recipe, const Lookouts& lookouts) {
  const auto review = [&](Table& table, auto&) {
    for (const auto& lookout : lookouts) lookout->review(table);
  };
  return {{recipe.has_counts(), check_trial_total},
          {true, make_panels},
          {recipe.marks_wrong_classes(), pair_top_labels},
          {recipe.min_rows > 0, drop_occasional_entrants},
          // Amounts may only rise in true time order, and sorting them would only help their copy.
          {recipe.lacks_order() && !recipe.is_amount(), unorder_sorted_rows},
          {recipe.lacks_order(), row_order},
          {recipe.for_verdicts(), doubtful_timing},
          {true, review},
          {true, row_counts},
          {true, short_records},
          {true, gaps},
          {true, twin_names},
          {true, stray_words},
          {true, wrong_scale},
          {recipe.is_amount(), tail_at_risk},
          {!recipe.marks_wrong_classes(), recipe.is_amount() ? unlike_levels : too_good},
          {true, selected_outcomes},
          {recipe.wants_history(), settle_scales},
          {recipe.is_by_lead, split_by_lead},
          {recipe.is_amount() && !recipe.outcome_rule.as<Amounts>()->cuts.cuts.empty(),
           cut_into_classes},
          {recipe.has_outcomes_apart(), require_some_hits},
          {recipe.judges_top_label,
           recipe.purpose == ReadFor::kComparison ? pair_top_labels : take_top_labels}};
}

void run(const Stages& stages, Table& table, const Recipe& recipe) {
  for (const auto& [is_called_for, stage] : stages) {
    if (is_called_for) stage(table, recipe);
  }
}

/// Each trap that is overruled leaves a note in place of its alarms.
Diagnostics as_shown(Diagnostics found, const Recipe& recipe) {
  const std::vector<std::string_view> order = split_at(kOrderShown, ' ');
  put_best_first(found, [&](const Diagnostic& one) {
    const auto place = std::ranges::find(order, one.key);
    return order.end() - (place != order.end() ? place : std::ranges::find(order, one.code()));
  });
  Diagnostics kept;
  for (const Diagnostic& one : found) {
    const Diagnostic allowed{Severity::kNote, "allowed",
                             "A trap was found, and ⟦--allow " + one.code() + "⟧ overrules it."};
    if (one.severity == Severity::kNote || !recipe.allows(one.code())) {
      kept.push_back(one);
    } else if (std::ranges::count(kept, allowed) == 0) {
      kept.push_back(allowed);
    }
  }
  return kept;
}

Dataset read(const Settings& settings, Input first) {
  std::optional<Input> truth;
  if (!settings.truth.empty()) truth = open_input(settings.truth, settings, true);
  const Header* const truth_header = truth ? &truth->header : nullptr;
  Recipe recipe = make_recipe(settings, first.header, truth_header);
  Lookouts lookouts;
  for (auto& lookout : std::array{look_for_dates(recipe), look_for_keys(recipe, truth_header),
                                  look_for_repeats(recipe), look_for_probabilities(recipe),
                                  look_for_file_parts(recipe), look_for_hidden_history(recipe),
                                  look_for_stray_rows(recipe)}) {
    if (lookout) lookouts.push_back(std::move(lookout));
  }
  Table table = collect_forecasts(recipe, std::move(first), truth_header, lookouts);
  if (table.submissions.empty()) {  // Then it is one of several groups.
    table.ledger.clear();
    table.ledger.note("no_rows", "No row was kept.");
  } else {
    require_keys(table, recipe);
    take_sides_as_runners(table, recipe);
    for (const auto& lookout : lookouts) lookout->conclude(table, recipe);
    run(stages_for_rows(recipe, truth), table, recipe);
    run(stages_for_panels(recipe, lookouts), table, recipe);
  }
  note_choices(table, recipe);
  Dataset& dataset = table.dataset;
  dataset.diagnostics = as_shown(table.ledger, recipe);
  if (recipe.hub) {
    if (!recipe.hub->target.empty()) dataset.outcome_name = recipe.hub->target;
    std::ranges::copy(recipe.hub->checksums, std::back_inserter(dataset.checksums));
  }
  return std::move(dataset);
}

}  // namespace
}  // namespace reading

Dataset read_dataset(const RecordOptions& options, const ReadContext& context) {
  reading::Settings settings = reading::parse_options(options, context);
  const auto open_first = [&] { return reading::open_input(settings.files.front(), settings); };
  reading::Input first = open_first();
  if (settings.awaits_layout) settings = reading::parse_options(options, context, &first.header);
  try {
    return reading::read(settings, std::move(first));
  } catch (const reading::UnreadFiles& unread) {
    reading::go_on_without(unread, settings);
    return reading::read(settings, open_first());
  }
}

std::vector<std::string> trap_codes() {
  const std::vector<std::string_view> codes = reading::split_at(reading::kTrapCodes, ' ');
  return {codes.begin(), codes.end()};
}

}  // namespace forecheck
