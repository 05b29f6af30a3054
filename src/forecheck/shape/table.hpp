#pragma once

#include <limits>
#include <map>
#include <set>

#include "forecheck/core/large_vector.hpp"
#include "forecheck/core/panel.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/shape/recipe/recipe.hpp"
#include "forecheck/shape/stages/runners.hpp"
#include "forecheck/shape/stages/timeline.hpp"

namespace forecheck::reading {

inline constexpr Outcome kNoOutcome = std::numeric_limits<Outcome>::max();

using RowList = std::vector<RowIndex>;

/// Calls body(begin, end) for the chunks of [0, size), on the available threads.
template <class Body>
void parallel_ranges(std::size_t size, const Body& body) {
  parallel_for((size + kChunkRows - 1) / kChunkRows, [&](std::size_t chunk) {
    body(chunk * kChunkRows, std::min(size, (chunk + 1) * kChunkRows));
  });
}

/// Some rows of a column, with `width` values in each. An empty column stays so.
template <class Values, class T = typename Values::value_type>
[[nodiscard]] std::vector<T> gathered(const Values& values, std::size_t width,
                                      std::span<const RowIndex> rows) {
  if (values.empty()) return {};
  std::vector<T> taken;
  reserve_large(taken, rows.size() * width);
  taken.resize(rows.size() * width);
  parallel_ranges(rows.size(), [&, column = values.data()](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      for (std::size_t k = 0; k < width; ++k) taken[i * width + k] = column[rows[i] * width + k];
    }
  });
  return taken;
}

/// The rows below `size` that pass a test, which sees each in turn.
template <class Test>
[[nodiscard]] RowList rows_where(std::size_t size, const Test& test) {
  RowList rows;
  for (RowIndex row = 0; row < size; ++row) {
    if (test(row)) rows.push_back(row);
  }
  return rows;
}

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
  void set_outcomes(const OfEvent& outcome_of) {
    const bool are_amounts = !amounts[kValue].empty();
    for (std::size_t row = 0; row < size; ++row) {
      const double outcome = outcome_of(keys[kEvent][row]);
      if (are_amounts) amounts[kValue][row] = outcome;
      outcomes[row] =
          std::isnan(outcome) ? kNoOutcome : static_cast<Outcome>(are_amounts ? 0 : outcome);
    }
  }

  void list_origins();

  /// Becomes these rows of `from`, which may be itself, in this order.
  void copy(const Rows& from, std::span<const RowIndex> rows);
  void take(std::span<const RowIndex> rows) { copy(*this, rows); }
  /// Keeps the rows that pass a test of their index, and returns how many did not.
  template <class Test>
  std::size_t keep_if(const Test& is_kept) {
    const RowList kept = rows_where(size, is_kept);
    const std::size_t dropped = size - kept.size();
    if (dropped > 0) take(kept);
    return dropped;
  }
  /// Sorts by a column of keys or origins; equal rows keep their order. None leaves all as is.
  void sort_by(const std::vector<Code>& column);
};

[[nodiscard]] inline bool same_number(double first, double second) {
  return first == second || (std::isnan(first) && std::isnan(second));
}

[[nodiscard]] inline double ratio(std::size_t part, std::size_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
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

/// The rows that have each code, by a counting sort.
class Buckets {
 public:
  void fill(std::span<const Code> codes, std::size_t count);
  [[nodiscard]] std::size_t size() const noexcept { return starts_.size() - 1; }
  [[nodiscard]] std::span<RowIndex> operator[](std::size_t code) {
    return std::span(rows_).subspan(starts_[code], starts_[code + 1] - starts_[code]);
  }

 private:
  RowList rows_, starts_;
};

/// Sorts the values and drops the repeats. Returns the new place of each.
template <class T>
[[nodiscard]] std::vector<Code> sort_into_ranks(std::vector<T>& values) {
  const std::vector<T> given = values;
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  return mapped(given, [&](const T& value) {
    return static_cast<Code>(std::ranges::lower_bound(values, value) - values.begin());
  });
}

/// One forecaster's rows in one group. A wide file has one such forecaster, with many formulas.
/// Until gather_parts(), a row stands for a run of lines that differ only in their quantile or
/// member, while the forecasts and the key kPart have an entry for each line.
struct Submission : Rows {
  Code group = 0;
  Code forecaster = 0;
  std::size_t without_outcome = 0;
  std::size_t overdue = 0;                                     ///< As in ForecastColumn.
  std::vector<std::shared_ptr<const AmountForecasts>> stated;  ///< By formula, for amounts.
  std::shared_ptr<const AmountForecasts> crowd_stated;
  /// By formula, where scores are averaged over time. Their `rows` are the codes of events.
  std::vector<Updates> updates;
  bool is_history = false;  ///< Events of the truth file, with no forecaster and no forecasts.
  /// Where a forecast with a 0 or a 1 was read, if in another row: by formula and its row's origin.
  std::map<std::pair<std::size_t, RowIndex>, RowIndex> moved_certainties;
  /// Likewise, when a forecast was issued, if not when its row says.
  std::map<std::pair<std::size_t, RowIndex>, Code> moved_issues;
};

/// What the user must be told, so that no row is lost without a word.
struct Ledger : Diagnostics {
  // The counts that several stages add to, or that others read.
  std::size_t filtered = 0;
  std::size_t renormalised = 0;
  std::size_t repeats = 0;
  std::size_t without_outcome = 0;
  std::size_t retimed = 0;

  std::map<std::string_view, std::uint64_t> counted;  ///< By key.

  /// Adds to the count of some noun in a note, which is made only if there is something to count.
  void count(const char* key, fmt::format_string<std::string> words, std::uint64_t things,
             std::string_view noun = "row");
};

inline constexpr std::string_view kWhyGapsMatter =
    "The results are only about the events that were forecast, and leaving out hard cases or "
    "misses can make anyone look skilled.";

/// All that was read, on its way to becoming panels.
struct Table {
  /// Once there are panels, only those whose rows could not be matched with their group's, and of
  /// these only the sizes and the times.
  std::vector<Submission> submissions;
  Dataset dataset;
  Dictionary groups;
  Dictionary forecasters;
  std::array<Dictionary, kKeyCount> keys;
  std::vector<Dictionary> words;  ///< By attribute.
  Timelines timelines;            ///< Once the codes of times are ranks.
  Names series_names;             ///< Once the codes of series are ranks.
  /// By the true class, where the outcome is only a hit or a miss.
  bool is_sorted_by_label = false;
  Names labels;         ///< Of the categories. Empty in a binary record.
  Runners runners;      ///< Empty unless the classes are places among each event's own.
  Names outcomes_seen;  ///< The first few cells, less any that is said to be the event.
  bool event_seen = false;
  // Of a backtest, by the keys kWindow and kNaive. The windows are shared once all are known.
  std::vector<Window> windows;
  Column<Window> shared_windows;
  std::vector<double> naive;
  std::set<std::size_t> seasons;
  bool mixes_series = false;  ///< Rows of one series and time have different outcomes.
  Names files;
  std::vector<std::size_t> file_ends = {0};  ///< Origins before each file, and then in all.
  Ledger ledger;

  [[nodiscard]] Location locate(RowIndex origin, const Names& columns = {}) const;
  /// Replaces each row's code in a key by its entry in `codes`.
  void recode(Key key, std::span<const Code> codes);
  /// Of the first row in the files whose key has this code.
  [[nodiscard]] RowIndex first_origin_of(Key key, Code code) const;
  /// Throws: "the event", its name, and then `problem`. It names the line so far `below` the row's.
  [[noreturn]] void refuse_event(const Rows& rows, std::size_t row, const std::string& problem,
                                 const std::string& remedy, RowIndex below = 0) const;
  /// Throws: the row has no `what` in these columns.
  [[noreturn]] void refuse_missing(const Names& columns, RowIndex origin, const char* what) const;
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
