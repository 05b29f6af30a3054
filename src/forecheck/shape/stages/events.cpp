#include "forecheck/shape/stages/stages.hpp"

namespace forecheck::reading {
namespace {

void refuse_rows_with(const Table& table, const Recipe& recipe, Key key, Code bad,
                      const char* what) {
  for (const Submission& own : table.submissions) {
    const auto found = std::ranges::find(own.keys[key], bad);
    if (found == own.keys[key].end()) continue;
    table.refuse_missing(recipe.keys[key], own.origin(found - own.keys[key].begin()), what);
  }
}

/// An outcome belongs to the event, so a row that lacks one takes it from the event's other rows.
void share_outcomes(const Table& table, const Recipe& recipe, std::span<Submission> group,
                    Renumbering& number_of) {
  std::vector<double> outcomes;
  RowList origins;
  number_of.restart();
  for (const Submission& own : group) {
    for (std::size_t row = 0; row < own.size; ++row) {
      const RowIndex event = number_of(own.keys[kEvent][row]);
      if (event == outcomes.size()) {
        outcomes.push_back(kNoForecast);
        origins.push_back(0);
      }
      if (std::isnan(outcomes[event])) {
        outcomes[event] = own.outcome_at(row);
        origins[event] = own.origin(row);
      } else if (own.outcome_at(row) != outcomes[event] && own.outcomes[row] != kNoOutcome) {
        const std::string side = recipe.has(kSide) ? recipe.keys[kSide].front() : "COL";
        table.refuse_event(
            own, row, "has another outcome in " + describe(table.locate(origins[event])),
            recipe.is_amount()
                ? "Add the column that tells the two apart to ⟦--event⟧, or correct the rows."
                : "If the rows are rivals in one contest, keep one of them, chosen without regard "
                  "to who won, with " +
                      option("where", side + "=VALUE") +
                      ", or name their column as ⟦--category⟧. If they are different events, add "
                      "the column that tells them apart to ⟦--event⟧.");
      }
    }
  }
  for (Submission& own : group)
    own.set_outcomes([&](Code event) { return outcomes[number_of(event)]; });
}

/// Rows that come after every outcome may simply not be due yet.
std::size_t count_overdue(const Rows& rows) {
  const auto place = [&](std::size_t row) {
    return rows.keys[kTime].empty() ? rows.origin(row) : rows.keys[kTime][row];
  };
  RowIndex last_known = 0;
  std::size_t changes = 0;
  for (std::size_t row = 0; row < rows.size; ++row) {
    if (rows.outcomes[row] != kNoOutcome) last_known = std::max(last_known, place(row));
    changes += row > 0 && rows.outcomes[row] != rows.outcomes[row - 1] ? 1 : 0;
  }
  // A file that is sorted by outcome has its gaps last, whenever they were due.
  if (rows.keys[kTime].empty() && changes == 2) last_known = kNoRow;
  std::size_t overdue = 0;
  for (std::size_t row = 0; row < rows.size; ++row)
    overdue += rows.outcomes[row] == kNoOutcome && place(row) <= last_known ? 1 : 0;
  return overdue;
}

void drop_rows_without_outcome(Table& table) {
  for (Submission& own : table.submissions) {
    Outcome most = 0;  // A maximum vectorises in full width, as a count does not.
    for (const Outcome outcome : own.outcomes) most = std::max(most, outcome);
    if (most != kNoOutcome) continue;
    own.overdue = count_overdue(own);
    own.without_outcome =
        own.keep_if([&](RowIndex row) { return own.outcomes[row] != kNoOutcome; });
    table.ledger.without_outcome += own.without_outcome;
  }
}

/// Makes one row of each event's rows, which are in order of issue. Each formula has its own first
/// and last forecast.
class UpdateMerger {
 public:
  UpdateMerger(Table& table, const Recipe& recipe, Submission& own)
      : table_(table), recipe_(recipe), own_(own), chosen_(own.forecasts.size()) {}

  void merge() {
    for_each_run(own_.keys[kEvent], [&](RowIndex begin, RowIndex end) { add_event(begin, end); });
    if (kept_.size() == own_.size) return;
    table_.ledger.repeats += own_.size - kept_.size();
    std::vector<Column<double>> forecasts = those_chosen(std::exchange(own_.forecasts, {}));
    std::vector<Column<double>> crowds = those_chosen(std::exchange(own_.crowds, {}));
    own_.take(kept_);
    own_.forecasts = std::move(forecasts);
    own_.crowds = std::move(crowds);
  }

 private:
  [[nodiscard]] std::vector<Column<double>> those_chosen(
      std::vector<Column<double>> columns) const {
    for (std::size_t i = 0; i < columns.size(); ++i)
      columns[i] = gathered(columns[i], own_.width, chosen_[i]);
    return columns;
  }

  void add_event(RowIndex begin, RowIndex end) {
    RowIndex earliest = end;
    RowIndex latest = begin;
    for (std::size_t i = 0; i < chosen_.size(); ++i) {
      const RowIndex row = chosen_[i].emplace_back(row_that_counts(i, begin, end));
      if (row == end || recipe_.formulas[i].is_shared()) continue;
      earliest = std::min(earliest, row);
      latest = std::max(latest, row);
    }
    // The latest: placed earlier, a forecaster could know outcomes that the history lacks.
    const bool is_forecast = earliest != end;
    const bool takes_last = !is_forecast && keeps_last_ && own_.outcomes[begin] != kNoOutcome;
    const RowIndex kept = kept_.emplace_back(takes_last ? end - 1 : latest);
    for (std::size_t i = 0; i < chosen_.size(); ++i) {
      RowIndex& row = chosen_[i].back();
      // A baseline is taken from beside the forecast, where it is given there. Odds always are,
      // since those of another time could not have been had.
      const Formula& formula = recipe_.formulas[i];
      if (row == end || formula.is_market || (formula.is_shared() && has_forecast(i, kept)))
        row = kept;
      if (is_forecast && end - begin > 1) require_no_rival(i, row, begin, end);
      if (!agree(kIssued, row, kept))
        own_.moved_issues[{i, own_.origin(kept)}] = own_.keys[kIssued][row];
      const auto is_certain = [](double p) { return p == 0 || p == 1; };
      if (row != kept && std::ranges::any_of(own_.forecast(i, row), is_certain)) {
        own_.moved_certainties[{i, own_.origin(kept)}] = own_.origin(row);
      }
    }
    table_.ledger.retimed += is_forecast && !agree(kTime, earliest, kept) ? 1 : 0;
  }

  [[nodiscard]] bool has_forecast(std::size_t formula, RowIndex row) const {
    return !std::isnan(own_.forecast(formula, row)[0]);
  }
  [[nodiscard]] std::span<const double> numbers(std::size_t formula, RowIndex row) const {
    const std::span<const double> forecast = own_.forecast(formula, row);
    if (own_.stated.empty() || !has_forecast(formula, row)) return forecast;
    return own_.stated[formula]->at(static_cast<std::size_t>(forecast[0]));
  }

  [[nodiscard]] bool agree(Key key, RowIndex row, RowIndex other) const {
    return own_.keys[key].empty() || own_.keys[key][row] == own_.keys[key][other];
  }

  /// The end, if the formula has no forecast or the event has no outcome.
  [[nodiscard]] RowIndex row_that_counts(std::size_t formula, RowIndex begin, RowIndex end) const {
    for (RowIndex i = 0; i < end - begin && own_.outcomes[begin] != kNoOutcome; ++i) {
      const RowIndex row = keeps_last_ ? end - 1 - i : begin + i;
      if (has_forecast(formula, row)) return row;
    }
    return end;
  }

  /// Throws if another forecast of the formula has as good a claim to count.
  void require_no_rival(std::size_t formula, RowIndex chosen, RowIndex begin, RowIndex end) const {
    if (!recipe_.has(recipe_.issue_key()) && recipe_.order == Order::kFile) return;
    for (RowIndex row = begin; row < end; ++row) {
      if (!has_forecast(formula, row) || !agree(recipe_.issue_key(), row, chosen)) continue;
      if (std::ranges::equal(numbers(formula, row), numbers(formula, chosen), same_number) &&
          same_facts(own_, row, own_, chosen) && agree(kTime, row, chosen)) {
        continue;
      }
      table_.refuse_event(own_, row,
                          "has a different forecast in " +
                              describe(table_.locate(own_.origin(chosen))) +
                              ", and nothing says which came first",
                          "Name the column that tells them apart as ⟦--issued⟧ or ⟦--forecaster⟧, "
                          "add it to ⟦--event⟧, or keep one with ⟦--where⟧.");
    }
  }

  Table& table_;
  const Recipe& recipe_;
  Submission& own_;
  bool keeps_last_ = recipe_.keep != Keep::kFirst;
  RowList kept_;                 ///< The row that stands for each event.
  std::vector<RowList> chosen_;  ///< By formula, the row whose forecast counts.
};

}  // namespace

void require_keys(const Table& table, const Recipe& recipe) {
  for (const auto& [key, what] :
       {std::pair(kEvent, "event"), std::pair(kSegment, "segment"), std::pair(kSeries, "series")}) {
    if (key == kSeries && !recipe.is_named(kSeries)) continue;
    for (Code code = 0; code < table.keys[key].size(); ++code) {
      const bool is_blank = table.keys[key][code].find_first_not_of(kKeyJoint) == std::string::npos;
      if (is_blank) refuse_rows_with(table, recipe, key, code, what);
    }
  }
}

void sort_by_event(Table& table, const Recipe& recipe) {
  const auto place = [](const Submission& own) { return std::pair(own.group, own.forecaster); };
  if (!std::ranges::is_sorted(table.submissions, {}, place))
    std::ranges::sort(table.submissions, {}, place);
  if (!recipe.has(kEvent)) return;
  // A row without counts has no outcome to take from its event.
  if (recipe.has_counts()) drop_rows_without_outcome(table);
  for (Submission& own : table.submissions) {
    own.sort_by(own.keys[recipe.issue_key()]);
    own.sort_by(own.keys[kEvent]);
  }
}

void merge_updates(Table& table, const Recipe& recipe) {
  if (recipe.has(kEvent)) {
    Renumbering scratch;
    for_each_group(table.submissions, [&](std::span<Submission> group) {
      // Whether a prediction was right is not the same for all forecasters.
      const std::size_t together = recipe.has_outcomes_apart() ? 1 : group.size();
      for (std::size_t i = 0; i < group.size(); i += together)
        share_outcomes(table, recipe, group.subspan(i, together), scratch);
    });
    refuse_rows_with(table, recipe, recipe.issue_was_chosen ? kTime : recipe.issue_key(), kNoTime,
                     recipe.has_leads ? "lead" : "time");
    for (Submission& own : table.submissions) {
      if (!own.is_history) UpdateMerger(table, recipe, own).merge();
    }
  }
  drop_rows_without_outcome(table);
  refuse_rows_with(table, recipe, kTime, kNoTime, "time");
}

void sort_by_time(Table& table, const Recipe& /*recipe*/) {
  for (Submission& own : table.submissions) {
    own.sort_by(own.origins);
    own.sort_by(own.keys[kTime]);
  }
}

void number_series(Table& table, const Recipe& /*recipe*/) {
  const Dictionary& cells = table.keys[kSeries];
  Names names =
      tabulate(cells.size(), [&](Code code) { return std::string(cells[code]) + kKeyJoint; });
  table.recode(kSeries, sort_into_ranks(names));
  for (std::string& name : names) name = join(cells_of_key(name.erase(name.size() - 1)), ", ");
  table.series_names = names;
  if (names.size() > 1) return;
  for (Submission& own : table.submissions) own.keys[kSeries] = std::vector<Code>();
}

}  // namespace forecheck::reading
