#include "forecheck/audit/score.hpp"

#include <fmt/core.h>

#include <atomic>
#include <memory>
#include <mutex>

#include "forecheck/audit/inversion.hpp"
#include "forecheck/audit/other_entrants.hpp"
#include "forecheck/core/names.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/stats/scores/class_totals.hpp"
#include "forecheck/stats/subgroups/subgroups.hpp"

namespace forecheck {
namespace {

/// What a panel's forecasters share, which is kept only until the last of them has it.
struct SharedPanel {
  std::shared_ptr<const Past> past;
  std::shared_ptr<const Subgroups> subgroups;
  std::shared_ptr<const OtherEntrants> entrants;
};

struct PanelKeeper {
  std::mutex guard;
  std::size_t waiting = 0;
  SharedPanel shared;

  SharedPanel take(const Panel& panel, const Dataset& dataset, const AuditOptions& options) {
    const Kind kind = dataset.kind;
    const std::scoped_lock lock(guard);
    if (!shared.past) {
      const auto is_in = [](const std::string& list, const Attribute& attribute) {
        return ("," + list + ",").find("," + attribute.name + ",") != std::string::npos;
      };
      std::vector<const Attribute*> given;
      std::vector<Attribute> scanned;
      for (const Attribute& attribute : panel.attributes) {
        const bool is_given = options.scan.empty() || is_in(options.given, attribute);
        if (is_given) given.push_back(&attribute);
        if (!is_given || is_in(options.scan, attribute)) scanned.push_back(attribute);
      }
      shared.past = std::make_shared<Past>(panel.events(kind), std::move(given));
      if (dataset.baseline_is == BaselineKind::kCrowd && kind.has_classes())
        shared.entrants = std::make_shared<OtherEntrants>(panel, kind);
      if (!scanned.empty()) shared.subgroups = std::make_shared<Subgroups>(scanned);
    }
    return --waiting == 0 ? std::move(shared) : shared;
  }
};

/// Each forecast counts for as long as it stood.
Scores scores_over_time(const Entry& entry, Kind kind) {
  OwnedRecord updates = record_of_updates(entry.panel->events(kind), *entry.column);
  const std::vector<RowIndex>& events = entry.column->updates.rows;
  std::fill_n(updates.frame.weights.begin(),
              std::ranges::lower_bound(events, entry.first_row) - events.begin(), 0);
  Figures figures(updates.view());
  return Scores::of(figures);
}

ForecasterResult scored_entry(const Entry& entry, Figures& figures) {
  ForecasterResult result;
  result.name = entry.column->name;
  result.group = entry.panel->group;
  result.rows = figures.scored().trials();
  result.dropped = entry.panel->events(figures.record().kind).trials() - entry.first_row -
                   result.rows + entry.column->without_outcome;
  result.overdue = entry.first_row == 0 ? entry.column->overdue : 0;
  result.first_impossible = entry.column->first_impossible;
  result.is_baseline =
      entry.panel->baseline && &entry.panel->forecasters[*entry.panel->baseline] == entry.column;
  if (result.rows == 0) return result;
  result.scores = entry.column->updates.empty() ? Scores::of(figures)
                                                : scores_over_time(entry, figures.record().kind);
  return result;
}

}  // namespace

Overview overview_of(const Dataset& dataset) {
  Overview overview;
  overview.checksums = dataset.checksums;
  overview.outcome_name = dataset.outcome_name;
  overview.labels = dataset.labels;
  overview.label_counts.resize(dataset.labels.size());
  overview.kind = dataset.kind;
  overview.baseline_is = dataset.baseline_is;
  for (const Panel& panel : dataset.panels) {
    const Record events = panel.events(dataset.kind);
    overview.rows += events.trials();
    std::vector<std::size_t> counts = dataset.kind.has_classes()
                                          ? count_classes(panel.outcomes, dataset.labels.size())
                                          : std::vector{panel.size()};
    for (std::size_t row = 0; row < panel.size() && events.frame.timing.counted; ++row)
      counts[panel.outcomes[row]] += events.trials(row) - 1;
    for (std::size_t k = 0; k < counts.size(); ++k) overview.label_counts[k] += counts[k];
    if (panel.baseline) overview.baseline = panel.forecasters[*panel.baseline].name;
  }
  if (dataset.kind.has_own_outcomes()) overview.rows /= 2;  // Each is in two contests.
  if (dataset.panels.size() == 1) {
    overview.first_time = dataset.panels.front().first_time;
    overview.last_time = dataset.panels.front().last_time;
  }
  return overview;
}

ScoreResult score_entries(const Dataset& dataset, const Progress& progress, const EntryJob& further,
                          const AuditOptions& options) {
  const std::vector<Entry> entries = entries_of(dataset, options.last);
  ScoreResult result{overview_of(dataset), std::vector<ForecasterResult>(entries.size()),
                     dataset.diagnostics};
  std::vector<PanelKeeper> keepers(dataset.panels.size());
  for (const Entry& entry : entries) ++keepers[entry.panel - dataset.panels.data()].waiting;
  const bool affords_all = kind_of(dataset.kind).affords_all_scores(dataset);
  std::atomic<std::size_t> done = 0;
  parallel_for(entries.size(), [&](std::size_t i) {
    progress.update(further ? "Auditing" : "Scoring", done, entries.size());
    const EntryRecord record(entries[i], dataset.kind);
    const Panel& panel = *entries[i].panel;
    const SharedPanel shared =
        further ? keepers[&panel - dataset.panels.data()].take(panel, dataset, options)
                : SharedPanel();
    Placement placement = further ? record.placed_in(shared.past) : Placement();
    placement.subgroups = shared.subgroups.get();
    placement.series_names = panel.series_names;
    if (shared.entrants) shared.entrants->show_to(*entries[i].column, placement);
    Figures figures(record.view(), std::move(placement));
    if (!affords_all) figures.skip_dear_scores();
    result.forecasters[i] = scored_entry(entries[i], figures);
    if (result.forecasters[i].scores) {
      result.forecasters[i].inversion =
          inversion_of(figures.scored(), find_figure("brier")->of(figures).value_or(0));
      if (further) further(i, figures, result.forecasters[i]);
    }
    ++done;
  });
  return result;
}

void warn_of_inversions(ScoreResult& result) {
  const std::string names = names_where(result.forecasters, [&](std::size_t i) {
    return looks_inverted(result.forecasters[i].inversion, result.forecasters.size());
  });
  if (!names.empty()) result.diagnostics.push_back(inversion_warning(names, result.overview));
}

ScoreResult score_dataset(const Dataset& dataset, const Progress& progress) {
  ScoreResult result = score_entries(dataset, progress, {});
  warn_of_inversions(result);
  return result;
}

Diagnostic dependence_warning(const std::string& names, double design_effect) {
  return {Severity::kDoubt, "dependent_rows",
          fmt::format("⟦--independent⟧ looks wrong{}{}: rows that share a time move together "
                      "(design effect {:.2f}, where independent rows give about 1). These verdicts "
                      "may be false; run without it.",
                      names.empty() ? "" : " for ", printable(names), design_effect)};
}

void refuse_if_strict(const Dataset& dataset) {
  if (dataset.panels.empty() || !dataset.panels.front().frame.timing.strict) return;
  throw InputError("⟦--strict⟧ accepts only what is proved, and ⟦--final⟧ accepts the usual test",
                   "Choose one.");
}

std::string quoted_name(const std::string& name, const std::optional<std::string>& group) {
  return name_in_quotes(brief_name(name)) + (group ? " in group " + name_in_quotes(*group) : "");
}

std::string names_where(const std::vector<ForecasterResult>& forecasters,
                        const std::function<bool(std::size_t)>& applies) {
  constexpr std::size_t kNamed = 5;
  std::vector<std::string> names;
  std::size_t count = 0;
  for (std::size_t i = 0; i < forecasters.size(); ++i) {
    if (applies(i) && ++count <= kNamed)
      names.push_back(quoted_name(forecasters[i].name, forecasters[i].group));
  }
  return join(names, ", ") +
         (count > kNamed ? " and " + with_commas(count - kNamed) + " more" : "");
}

}  // namespace forecheck
