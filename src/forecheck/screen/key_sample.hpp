#pragma once

#include "forecheck/screen/traps.hpp"

// Telling whether some columns name events, though no option says so.

namespace forecheck::reading {

/// The first rows, from which columns are judged together.
inline constexpr std::size_t kSampledRows = 16'384;

/// A dense number for each row's value, from 0 in order of first appearance.
struct Numbered {
  std::vector<Code> codes;
  std::size_t count = 0;
};
[[nodiscard]] Numbered number_hashes(std::span<const std::uint64_t> hashes);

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
  void add(const Lookout::Batch& batch);

  /// Two or three columns whose values together behave like the names of events.
  [[nodiscard]] std::optional<Found> find_joint_key() const;
  /// These columns, with any more that it takes to give each event one outcome, and one row at a
  /// time. Empty if none will do.
  [[nodiscard]] Names completed(const Names& columns) const;

 private:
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

}  // namespace forecheck::reading
