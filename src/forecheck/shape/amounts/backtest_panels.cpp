#include "forecheck/core/text.hpp"
#include "forecheck/shape/amounts/amounts.hpp"
#include "forecheck/shape/stages/stages.hpp"

// The panels of a backtest, cut down to the rows that have a scale or to those of one lead.
namespace forecheck::reading {
namespace {

/// With only its forecasts of some events, which `places` renumbers. The others are kNoRow there.
ForecastColumn narrowed(const ForecastColumn& column, const RowList& places, std::size_t events) {
  RowList entries;
  ForecastColumn kept = {.name = column.name,
                         .without_outcome = column.without_outcome,
                         .only_baseline = column.only_baseline};
  for (RowIndex entry = 0; entry < column.amounts.places.size(); ++entry) {
    if (column.amounts.places[entry] == kNoRow || places[column.row_of(entry)] == kNoRow) continue;
    entries.push_back(entry);
    kept.rows.push_back(places[column.row_of(entry)]);
  }
  kept.amounts = {column.amounts.all, gathered(column.amounts.places, 1, entries)};
  kept.baseline_amounts = {column.baseline_amounts.all,
                           gathered(column.baseline_amounts.places, 1, entries)};
  kept.known_steps = gathered(column.known_steps, 1, entries);
  kept.issued = gathered(column.issued, 1, entries);
  kept.without_forecast = events - entries.size();
  if (kept.without_forecast == 0) kept.rows.clear();
  return kept;
}

/// With `as_history`, the other events stay, without their forecasts.
Panel with_rows(const Panel& whole, const RowList& rows, bool as_history) {
  RowList places(whole.size(), kNoRow);
  for (RowIndex i = 0; i < rows.size(); ++i) places[rows[i]] = as_history ? rows[i] : i;
  Panel part = whole;
  for (ForecastColumn& column : part.forecasters)
    column = narrowed(column, places, as_history ? whole.size() : rows.size());
  if (as_history) return part;
  const RowList steps = copy_events(whole, Kind::amounts(), rows, {}, part);
  for (ForecastColumn& column : part.forecasters) {
    for (RowIndex& known : column.known_steps)
      known = static_cast<RowIndex>(std::ranges::lower_bound(steps, known) - steps.begin());
  }
  return part;
}

struct Unscaled {
  std::size_t rows = 0;
  std::size_t too_short = 0;
  std::size_t constant = 0;

  explicit Unscaled(const Dataset& dataset) {
    for (const Panel& panel : dataset.panels) {
      for (const Origin origin : panel.origins) {
        if (origin.window == kNoRow) continue;
        ++rows;
        too_short += std::isnan(panel.windows[origin.window].absolute) ? 1 : 0;
        constant += panel.windows[origin.window].absolute == 0 ? 1 : 0;
      }
    }
  }

  [[nodiscard]] std::size_t count() const noexcept { return too_short + constant; }
  [[nodiscard]] std::string words() const {
    Names parts;
    if (too_short > 0)
      parts.push_back(count_of(too_short, "row") + " with no more than a season of history");
    if (constant > 0)
      parts.push_back(count_of(constant, "row") + " whose history repeats exactly, as zeros do");
    return join(parts, ", and ");
  }
};

void keep_scaled_rows(Dataset& dataset) {
  for (Panel& panel : std::exchange(dataset.panels, {})) {
    const RowList rows = rows_where(panel.origins.size(), [&](RowIndex row) {
      const RowIndex window = panel.origins[row].window;
      return window != kNoRow && panel.windows[window].absolute > 0;
    });
    if (!rows.empty())
      dataset.panels.push_back(rows.size() == panel.size() ? std::move(panel)
                                                           : with_rows(panel, rows, false));
  }
}

/// Leaving out the first rounds would often leave too few for a verdict. Returns whether most rows
/// then have a scale.
bool fill_in_hindsight(Table& table) {
  std::vector<Window> windows(table.shared_windows.begin(), table.shared_windows.end());
  for (Window& window : windows)
    window.absolute = window.absolute > 0 ? window.absolute : window.in_hindsight;
  const Column<Window> filled = std::move(windows);
  for (Panel& panel : table.dataset.panels) panel.windows = filled;
  const Unscaled left(table.dataset);
  return 2 * left.count() < left.rows;
}

}  // namespace

void settle_scales(Table& table, const Recipe& recipe) {
  Dataset& dataset = table.dataset;
  const Unscaled unscaled(dataset);
  const Amounts& rule = *recipe.outcome_rule.as<Amounts>();
  const bool is_comparison = recipe.purpose == ReadFor::kComparison;
  if (unscaled.rows == 0 || !rule.cuts.cuts.empty()) return;
  const bool has_series = std::ranges::any_of(
      dataset.panels, [](const Panel& panel) { return !panel.frame.series.empty(); });
  const bool by_default =
      is_comparison && recipe.score.empty() && has_series && !recipe.hub &&
      rule.transform == Transform::kNone &&
      (recipe.strict ? unscaled.count() < unscaled.rows : fill_in_hindsight(table));
  const std::string season = table.seasons.size() == 1 ? count_of(*table.seasons.begin(), "step")
                                                       : "each series' own length";
  if (is_comparison && !by_default && !recipe.has_scaled_score()) {
    if (recipe.has_naive_baseline() && recipe.baseline.as<Rival>()->name != "naive")
      table.ledger.note("scales", "Took a season of {}.", season);
    return;
  }
  if (recipe.has_scaled_score() && unscaled.count() == unscaled.rows)
    throw InputError("no row has a scale: there are " + unscaled.words(),
                     "Give earlier outcomes with ⟦--truth FILE⟧, or a shorter ⟦--season⟧.");
  std::string& note = table.ledger
                          .add(Severity::kNote, "scales",
                               "Scaled scores divide by the error of repeating a season of {}, in "
                               "what each series had shown by then.",
                               season)
                          .message;
  const Unscaled left(dataset);
  if (left.count() < unscaled.count())
    note += fmt::format(" For {} with no such scale, the whole series gives one.",
                        count_of(unscaled.count() - left.count(), "row"));
  if (left.count() > 0) note += " They leave out " + left.words() + ".";
  if (table.mixes_series)
    note += " Rows of one time differ: name their series with ⟦--series COL⟧.";
  if (unscaled.too_short > 0 && recipe.truth.empty())
    note += " ⟦--truth FILE⟧ can add earlier outcomes.";
  if (by_default) dataset.score = "scaled_wis";
  if (is_comparison) keep_scaled_rows(dataset);
}

void split_by_lead(Table& table, const Recipe& recipe) {
  constexpr std::size_t kMostLeads = 1000;
  for (const Panel& panel : std::exchange(table.dataset.panels, {})) {
    std::map<RowIndex, RowList> by_lead;
    for (RowIndex row = 0; row < panel.origins.size(); ++row) {
      if (panel.origins[row].window != kNoRow) by_lead[panel.origins[row].lead].push_back(row);
    }
    if (by_lead.size() > kMostLeads)
      throw InputError("there are over " + count_of(kMostLeads, "lead"),
                       "Check ⟦--time⟧ and ⟦--issued⟧, or group by a column.");
    for (const auto& [lead, rows] : by_lead) {
      // An audit's copy has to see the outcomes of the other leads.
      Panel& part = table.dataset.panels.emplace_back(
          with_rows(panel, rows, recipe.purpose == ReadFor::kVerdicts));
      part.group = (panel.group ? *panel.group + ", " : "") + std::to_string(lead);
    }
  }
}

}  // namespace forecheck::reading
