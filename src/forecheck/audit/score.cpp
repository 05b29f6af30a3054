#include "forecheck/audit/score.hpp"

#include <fmt/core.h>

#include <atomic>
#include <cmath>
#include <cstdint>

#include "forecheck/core/parallel.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck {
namespace {

struct LabelCounts {
  std::vector<std::size_t> counts;

  void merge(const LabelCounts& other) {
    for (std::size_t k = 0; k < counts.size(); ++k) counts[k] += other.counts[k];
  }
};

Overview overview_of(const Dataset& dataset) {
  Overview overview;
  overview.outcome_name = dataset.outcome_name;
  overview.labels = dataset.labels;
  overview.categorical = dataset.categorical;
  overview.ordinal = dataset.ordinal;
  const LabelCounts none{std::vector<std::size_t>(dataset.labels.size())};
  LabelCounts all = none;
  for (const Panel& panel : dataset.panels) {
    overview.rows += panel.outcomes.size();
    all.merge(
        reduce_chunks(panel.outcomes.size(), kChunkRows, [&](std::size_t row, std::size_t end) {
          LabelCounts part = none;
          for (; row < end; ++row) ++part.counts[panel.outcomes[row]];
          return part;
        }));
    if (panel.baseline) overview.baseline = panel.forecasters[*panel.baseline].name;
  }
  overview.label_counts = all.counts;
  if (dataset.panels.size() == 1) {
    overview.first_time = dataset.panels.front().first_time;
    overview.last_time = dataset.panels.front().last_time;
  }
  return overview;
}

/// Whether 1 - p would score better than p by more than chance explains. Against fair coins,
/// `agreement` has mean 0 and variance `spread`. The more forecasters, the more chance explains.
bool looks_inverted(Figures& figures, std::size_t forecasters) {
  const Record& scored = figures.scored();
  const double brier = figures.scores()->mean.brier;
  if (scored.classes != 2 || brier <= 0.25) return false;
  double agreement = 0;
  double spread = 0;
  for (std::size_t row = 0; row < scored.rows(); ++row) {
    const double lean = 2 * probability_of(scored.forecast(row), scored.outcomes[row]) - 1;
    agreement += lean;
    spread += lean * lean;
  }
  const bool halves_brier = -agreement / static_cast<double>(scored.rows()) > brier / 2;
  const double z_squared =
      (halves_brier ? 2.25 : 9) + 2 * std::log(static_cast<double>(forecasters));
  return -agreement > std::sqrt(z_squared * spread);
}

ForecasterResult scored_entry(const Dataset& dataset, const Entry& entry, Figures& figures) {
  ForecasterResult result;
  result.name = entry.column->name;
  result.group = entry.panel->group;
  result.rows = figures.scored().rows();
  result.dropped = figures.record().rows() - result.rows + entry.column->without_outcome;
  result.first_impossible = entry.column->first_impossible;
  result.is_baseline =
      entry.panel->baseline && &entry.panel->forecasters[*entry.panel->baseline] == entry.column;
  result.scores = figures.scores();
  if (result.scores && dataset.categorical && dataset.labels.size() == 2) {
    // Two categories are stored as one event, but their Brier score sums over both.
    Scores& scores = *result.scores;
    for (double* part : {&scores.mean.brier, &scores.mcb, &scores.dsc, &scores.unc}) *part *= 2;
  }
  return result;
}

}  // namespace

ScoreResult score_dataset(const Dataset& dataset, const Progress& progress,
                          const EntryJob& further) {
  const std::vector<Entry> entries = entries_of(dataset);
  ScoreResult result{overview_of(dataset), std::vector<ForecasterResult>(entries.size()),
                     dataset.notes, dataset.warnings};
  std::vector<std::uint8_t> inverted(entries.size());
  std::atomic<std::size_t> done = 0;
  parallel_for(entries.size(), [&](std::size_t i) {
    progress.update(further ? "Auditing" : "Scoring", done, entries.size());
    const EntryRecord record(entries[i], dataset.labels.size());
    Figures figures(record.view());
    result.forecasters[i] = scored_entry(dataset, entries[i], figures);
    if (result.forecasters[i].scores) {
      inverted[i] = looks_inverted(figures, entries.size()) ? 1 : 0;
      if (further) further(i, figures, result.forecasters[i]);
    }
    ++done;
  });

  const std::string names =
      names_where(result.forecasters, [&](std::size_t i) { return inverted[i] != 0; });
  if (!names.empty()) {
    result.warnings.push_back(fmt::format(
        "The forecasts of {} look inverted: 1 - p would score clearly better. They are read as the "
        "probability that {} is {}; if they are for the other outcome, {}.",
        names, in_quotes(dataset.outcome_name), in_quotes(dataset.labels.back()),
        dataset.categorical ? "swap the two categories' columns" : "name it with --happened"));
  }
  return result;
}

std::string quoted_name(const ForecasterResult& forecaster) {
  return in_quotes(forecaster.name) +
         (forecaster.group ? " in group " + in_quotes(*forecaster.group) : "");
}

std::string names_where(const std::vector<ForecasterResult>& forecasters,
                        const std::function<bool(std::size_t)>& applies) {
  constexpr std::size_t kNamed = 5;
  std::vector<std::string> names;
  std::size_t count = 0;
  for (std::size_t i = 0; i < forecasters.size(); ++i) {
    if (applies(i) && ++count <= kNamed) names.push_back(quoted_name(forecasters[i]));
  }
  return join(names, ", ") +
         (count > kNamed ? " and " + with_commas(count - kNamed) + " more" : "");
}

}  // namespace forecheck
