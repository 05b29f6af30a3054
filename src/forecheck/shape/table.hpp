#pragma once

#include <limits>
#include <map>

#include "forecheck/core/panel.hpp"
#include "forecheck/shape/recipe.hpp"
#include "forecheck/shape/runners.hpp"
#include "forecheck/shape/timeline.hpp"

namespace forecheck::reading {

inline constexpr Outcome kNoOutcome = std::numeric_limits<Outcome>::max();

using RowList = std::vector<RowIndex>;

/// Typed rows, as columns. A column that was not read is empty.
struct Rows {
  std::size_t size = 0;
  std::size_t width = 1;                  ///< Of a forecast.
  std::vector<Column<double>> forecasts;  ///< By formula.
  bool all_uncertain = true;  ///< No forecast has a gap, a 0 or a 1, which saves looking for them.
  std::vector<Outcome> outcomes;
  std::array<std::vector<Code>, kKeyCount> keys;
  std::array<std::vector<double>, kAmountCount> amounts;
  std::vector<std::vector<double>> attributes;  ///< As Chunk::read_mixed() gives them.
  std::vector<Column<double>> crowds;           ///< By formula: what the others were saying.
  std::vector<double> books;  ///< What the market's odds summed to, before they were rescaled.
  /// Each row's line, counted on through all the files. Empty while they follow `first_origin`.
  RowList origins;
  RowIndex first_origin = 0;

  [[nodiscard]] RowIndex origin(std::size_t row) const noexcept {
    return origins.empty() ? first_origin + static_cast<RowIndex>(row) : origins[row];
  }
  [[nodiscard]] std::span<const double> forecast(std::size_t formula, std::size_t row) const {
    return {forecasts[formula].data() + row * width, width};
  }
  /// The outcome's amount or class. NaN if there is none.
  [[nodiscard]] double outcome_at(std::size_t row) const noexcept {
    if (outcomes[row] == kNoOutcome) return kNoForecast;
    return amounts[kValue].empty() ? outcomes[row] : amounts[kValue][row];
  }
  /// Gives each row the outcome_at() of its event.
  template <class OfEvent>
  void set_outcomes(bool are_amounts, const OfEvent& outcome_of) {
    if (are_amounts) amounts[kValue].resize(size);
    for (std::size_t row = 0; row < size; ++row) {
      const double outcome = outcome_of(keys[kEvent][row]);
      if (are_amounts) amounts[kValue][row] = outcome;
      outcomes[row] =
          std::isnan(outcome) ? kNoOutcome : static_cast<Outcome>(are_amounts ? 0 : outcome);
    }
  }

  void list_origins();

  /// A copy of these rows, in this order.
  [[nodiscard]] Rows part(std::span<const RowIndex> rows) const;
  /// Keeps just these rows, in this order.
  void take(std::span<const RowIndex> rows);
  /// Keeps the rows that pass a test of their index, and returns how many did not.
  template <class Test>
  std::size_t keep_if(const Test& is_kept) {
    RowList kept;
    for (RowIndex row = 0; row < size; ++row) {
      if (is_kept(row)) kept.push_back(row);
    }
    const std::size_t dropped = size - kept.size();
    if (dropped > 0) take(kept);
    return dropped;
  }
  /// Sorts by a column of keys or origins; equal rows keep their order. None leaves all as is.
  void sort_by(const std::vector<Code>& column);
};

/// Some rows of a column, with `width` numbers in each.
[[nodiscard]] std::vector<double> gathered(std::span<const double> column, std::size_t width,
                                           std::span<const RowIndex> rows);

[[nodiscard]] inline bool same_number(double first, double second) {
  return first == second || (std::isnan(first) && std::isnan(second));
}

/// Whether two rows agree on all that belongs to the event rather than to the forecaster.
[[nodiscard]] bool same_facts(const Rows& first, std::size_t first_row, const Rows& second,
                              std::size_t second_row);

/// Whether two rows give the same forecasts, and leave the same gaps.
[[nodiscard]] bool same_forecasts(const Rows& rows, std::size_t first, std::size_t second);

/// The indices of `keys`, by rising key and then rising index.
[[nodiscard]] RowList stable_order(std::span<const Code> keys);

/// Calls visit(begin, end) for each stretch of equal keys.
template <class Visit>
void for_each_run(std::span<const Code> keys, const Visit& visit) {
  for (RowIndex begin = 0, end = 0; begin < keys.size(); begin = end) {
    while (end < keys.size() && keys[end] == keys[begin]) ++end;
    visit(begin, end);
  }
}

/// One forecaster's rows in one group. A wide file has one such forecaster, with many formulas.
struct Submission : Rows {
  Code group = 0;
  Code forecaster = 0;
  std::size_t without_outcome = 0;
  std::vector<std::shared_ptr<const Stated>> stated;  ///< By formula, for amounts.
  std::shared_ptr<const Stated> crowd_stated;
  /// By formula, where scores are averaged over time. Their `rows` are the codes of events.
  std::vector<Updates> updates;
  bool is_history = false;  ///< Events of the truth file, with no forecaster and no forecasts.
  /// Where a forecast with a 0 or a 1 was read, if in another row: by formula and its row's origin.
  std::map<std::pair<std::size_t, RowIndex>, RowIndex> moved_certainties;
  /// Likewise, when a forecast was issued, if not when its row says.
  std::map<std::pair<std::size_t, RowIndex>, Code> moved_issues;
};

/// What became of forecasts of amounts.
struct AmountLedger {
  std::size_t repeats = 0;
  std::size_t at_odd_levels = 0;
  std::size_t incomplete = 0;
  std::size_t sorted = 0;
  std::size_t missing_members = 0;
  std::size_t short_ensembles = 0;

  void merge(const AmountLedger& other) {
    repeats += other.repeats;
    at_odd_levels += other.at_odd_levels;
    incomplete += other.incomplete;
    sorted += other.sorted;
    missing_members += other.missing_members;
    short_ensembles += other.short_ensembles;
  }
};

/// What became of the rows that were read, so that none is lost without a word.
struct Ledger {
  std::size_t titles = 0;
  std::size_t comments = 0;
  std::size_t filtered = 0;
  std::size_t renormalised = 0;
  std::size_t repeats = 0;
  std::size_t second_sides = 0;
  std::size_t without_outcome = 0;
  std::size_t retimed = 0;
  bool crowd_has_times = false;  ///< Some event's forecasts were issued at different times.
  AmountLedger of_amounts;

  // Of the truth file: rows, and then events that nobody forecast.
  Names joined_on;  ///< The event's columns that it has, if it lacks some.
  std::size_t truth_filtered = 0;
  std::size_t history_events = 0;
  std::size_t left_out_events = 0;
  std::size_t unplaced_events = 0;  ///< Left out only for want of a place.
  std::size_t forecast_events = 0;  ///< The others, and the times that they are at.
  std::size_t forecast_times = 0;

  std::size_t dropped_late = 0;
  std::size_t late = 0;  ///< Forecasts that count, and were issued after their event's time.
  struct Late {
    RowIndex origin = ~RowIndex{0};
    Code issued = 0;
    Code resolved = 0;
  } first_late;
};

/// All that was read, on its way to becoming panels.
struct Table {
  std::vector<Submission> submissions;
  Dictionary groups;
  Dictionary forecasters;
  std::array<Dictionary, kKeyCount> keys;
  std::vector<Dictionary> words;  ///< By attribute.
  Timelines timelines;            ///< Once the codes of times are ranks.
  Names labels;                   ///< Of the categories. Empty in a binary record.
  Runners runners;                ///< Empty unless the classes are places among each event's own.
  Names outcomes_seen;            ///< The first few cells, less any that is said to be the event.
  bool event_seen = false;
  Names files;
  std::vector<std::size_t> file_ends = {0};  ///< Origins before each file, and then in all.
  std::vector<Checksum> checksums;
  Ledger ledger;

  [[nodiscard]] Location locate(RowIndex origin, const Names& columns = {}) const;
  /// Of the first row in the files whose key has this code.
  [[nodiscard]] RowIndex first_origin_of(Key key, Code code) const;
  /// Throws: "the event", its name, and then `problem`.
  [[noreturn]] void refuse_event(const Rows& rows, std::size_t row, const std::string& problem,
                                 const std::string& remedy) const;
};

/// Gives codes new numbers from 0, in order of first use. Restarting costs only what was used,
/// which keeps the work on many groups linear.
class Renumbering {
 public:
  RowIndex operator()(Code code) {
    if (code >= numbers_.size()) numbers_.resize(code + 1, kUnused);
    if (numbers_[code] == kUnused) {
      numbers_[code] = static_cast<RowIndex>(used_.size());
      used_.push_back(code);
    }
    return numbers_[code];
  }
  void restart() {
    for (const Code code : used_) numbers_[code] = kUnused;
    used_.clear();
  }

 private:
  static constexpr RowIndex kUnused = ~RowIndex{0};
  RowList numbers_;
  std::vector<Code> used_;
};

}  // namespace forecheck::reading
