#pragma once

#include <atomic>
#include <deque>

#include "forecheck/shape/collect.hpp"

// The traps that lie in columns which no option names, and so have to be looked for while reading.

namespace forecheck::reading {

/// Of each kind of lookout.
inline constexpr std::size_t kMostWatches = 200;

/// The first rows, from which columns are judged together.
inline constexpr std::size_t kSampledRows = 16'384;

/// Numbers hashes from 0 in order of first appearance, and returns how many there are.
std::size_t number_hashes(std::span<const std::uint64_t> hashes, std::vector<Code>& codes);

/// The sampled rows in which one forecaster has one value of a column.
struct ValueTally {
  std::uint64_t value = 0;  ///< Its fingerprint.
  double number = 0;        ///< NaN if it is no number.
  std::uint32_t rows = 0;
  std::uint32_t runs = 0;     ///< Unbroken stretches of the forecaster's rows that they make.
  std::uint32_t arrival = 0;  ///< Rises with the first row's place in the files.
  Outcome outcome = 0;        ///< In the first row.
  bool mixed = false;         ///< Whether any other row's outcome differs.
};

struct Recurrence {
  double share_of_rows = 0;  ///< That repeat an event.
  double rows_per_value = 0;
  bool all_steady = false;  ///< No value was seen with two outcomes.
};

/// Whether a column's values behave like the names of events: many of them recur, in a fair share
/// of the rows, each with one outcome, far beyond chance, and not because they measure it or it
/// seldom changes. A few values will do if their rows keep to a schedule, which only a sample that
/// `is_whole` can show.
[[nodiscard]] std::optional<Recurrence> find_recurring_events(std::span<const ValueTally> tallies,
                                                              bool is_whole);

/// The first rows of the columns that no option names, in which to try several together as a key.
class KeySample {
 public:
  struct Found {
    Names columns;
    Recurrence recurrence;
  };

  void start_file(const Binding& columns);
  void add(const Chunk& chunk, const Rows& rows, std::span<const Code> submitters,
           const std::vector<Code>& submissions);

  /// Two or three columns whose values together behave like the names of events.
  [[nodiscard]] std::optional<Found> find_joint_key() const;
  /// These columns, with any more that it takes to give each event one outcome, and one row at a
  /// time. Empty if none will do.
  [[nodiscard]] Names completed(const Names& columns) const;

 private:
  /// A dense number for each row's value.
  struct Numbered {
    std::vector<Code> codes;
    std::size_t count = 0;
  };
  struct Sampled {
    std::string name;
    std::size_t column = 0;
    std::vector<std::uint64_t> prints = {};
  };

  [[nodiscard]] Numbered numbered(std::span<const std::size_t> columns) const;
  [[nodiscard]] double mixing(const Numbered& key) const;
  [[nodiscard]] std::size_t ties(const Numbered& key) const;
  [[nodiscard]] bool keeps_to_a_schedule(const Numbered& key) const;
  [[nodiscard]] std::optional<Found> as_events(const Columns& columns, const Numbered& key) const;
  [[nodiscard]] Columns recurring_columns() const;

  std::vector<Sampled> sampled_;
  std::vector<Code> submissions_;
  std::vector<Code> times_;
  std::vector<Outcome> outcomes_;
  bool is_closed_ = false;
};

/// Looks for events that fill many rows, though no column is said to name them.
///
/// Values are sampled by their hash, each with all its rows, so it does not matter how the file is
/// sorted. Whenever the sample is full, half of the hashes are given up (Wegman's sampling).
class RepeatSample final : public Lookout {
 public:
  explicit RepeatSample(const Recipe& recipe) : recipe_(recipe) {}

  void start_file(const Binding& columns) override;
  [[nodiscard]] Sequel look(const Chunk& chunk, const CodedColumn& submitters) override;

  /// Warns of exact repeats, and withholds the verdicts if none would be valid.
  [[nodiscard]] Diagnostics report() const;

 private:
  enum class Subject : std::uint8_t { kUnusedColumn, kForecast, kWholeRow };

  struct Pick {
    std::uint64_t hash = 0;
    RowIndex row = 0;
    std::uint32_t submitter = 0;  ///< A hash of it.
  };

  struct Watch {
    Subject subject = Subject::kUnusedColumn;
    std::string name;
    std::optional<std::size_t> column;    ///< In the current file.
    std::atomic<std::uint64_t> mask = 0;  ///< A hash is sampled if it has none of these bits.
    std::atomic<bool> cleared = false;    ///< Outcomes plainly vary within values.
    std::atomic<bool> has_blanks = false;
    std::unordered_map<std::uint64_t, ValueTally> tallies;
    /// By submitter, until the sample is full.
    std::unordered_map<std::uint32_t, std::uint64_t> last_hashes;
    std::uint32_t arrivals = 0;
    std::size_t repeats = 0;
    std::size_t changes = 0;  ///< Repeats whose outcome is not the first row's.

    /// May run beside other chunks, and then picks some rows that add() no longer wants.
    [[nodiscard]] std::vector<Pick> pick(const Chunk& chunk, std::span<const std::uint64_t> salts,
                                         std::span<const Code> submitters);
    void add(const Chunk& chunk, const Pick& picked, Outcome outcome);
  };

  [[nodiscard]] Diagnostic hidden_event(const KeySample::Found& found, bool has_blanks) const;

  const Recipe& recipe_;
  std::uint64_t file_salt_ = 0;
  std::deque<Watch> watches_;
  KeySample first_rows_;
};

/// Looks for a column of dates that may be the true time, when no option says what orders the rows.
class UnusedDates final : public Lookout {
 public:
  explicit UnusedDates(const Recipe& recipe) : recipe_(recipe) {}

  void start_file(const Binding& columns) override;
  [[nodiscard]] Sequel look(const Chunk& chunk, const CodedColumn& submitters) override;

  /// Throws if numbers were chosen as the time, and the dates may order the rows otherwise.
  void refuse_doubtful_time(const std::string& file) const;

  /// With no time, warns of the dates, or withholds verdicts that their order could deny.
  [[nodiscard]] Diagnostics report(const Dataset& dataset) const;

 private:
  /// How a column's values follow one another within each submission.
  struct Watch {
    std::string name;
    bool is_chosen_time = false;  ///< It is watched while it holds numbers, the others dates.
    std::optional<std::size_t> column = {};  ///< In the current file.
    bool ruled_out = false;
    bool repeats = false;
    std::array<bool, 2> falls = {};                ///< By DateOrder.
    std::vector<std::array<double, 2>> last = {};  ///< By submission, and by DateOrder.

    [[nodiscard]] bool holds() const noexcept { return !last.empty() && !ruled_out; }
    [[nodiscard]] bool in_order() const noexcept { return !falls[0] || !falls[1]; }
    [[nodiscard]] bool only_rises() const noexcept { return in_order() && !repeats; }
    void add(const std::optional<Moment>& moment, Code submission);
  };

  void add(const Chunk& chunk, const std::vector<std::pair<RowIndex, Code>>& rows);
  /// The columns that hold dates, with those that agree with the file's order first.
  [[nodiscard]] std::pair<const Watch*, Names> date_columns() const;

  const Recipe& recipe_;
  std::size_t rows_left_ =
      recipe_.time_was_chosen || recipe_.lacks_order() || recipe_.hub_has_no_time ? 100'000 : 0;
  std::vector<Watch> watches_;
  std::vector<Code> events_seen_;  ///< By submission: one past the highest code.
};

}  // namespace forecheck::reading
