#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "forecheck/core/record.hpp"
#include "forecheck/table/cells/batch.hpp"
#include "forecheck/table/findings.hpp"
#include "forecheck/table/plan/plan.hpp"
#include "forecheck/table/traps/hidden_event.hpp"

namespace forecheck::table {

/// Looks, while the files are read, for events that fill many rows though --event was not given.
///
/// Values are sampled by their hash, each with all its rows, so it does not matter how the file is
/// sorted. Whenever the sample is full, half of the hashes are given up (Wegman's sampling).
class RepeatSample {
 public:
  struct Pick {
    std::uint64_t hash = 0;
    RowIndex row = 0;
    std::uint32_t series = 0;  ///< A hash of it.
  };
  using Picks = std::vector<std::vector<Pick>>;  ///< By watch.

  explicit RepeatSample(const Plan& plan) : plan_(plan) {}

  void start_file(const Names& names, std::span<const std::size_t> unused);

  /// May run beside other batches, and then picks some rows that add() no longer wants.
  void pick(const Batch& batch, const TextColumn& series, const std::string& file_forecaster,
            Picks& picks) const;
  void add(const Batch& batch, const Picks& picks, std::span<const Outcome> outcomes);

  /// Warns of exact repeats, and withholds the verdicts if none would be valid.
  void report(Findings& findings) const;

 private:
  enum class Subject : std::uint8_t { kUnusedColumn, kForecast, kWholeRow };

  struct Watch {
    Subject subject = Subject::kUnusedColumn;
    std::string name;
    std::optional<std::size_t> column;    ///< In the current file.
    std::atomic<std::uint64_t> mask = 0;  ///< A hash is sampled if it has none of these bits.
    std::atomic<bool> cleared = false;    ///< Outcomes plainly vary within values.
    mutable std::atomic<bool> has_blanks = false;
    std::unordered_map<std::uint64_t, ValueTally> tallies;
    std::unordered_map<std::uint32_t, std::uint64_t>
        last_hashes;  ///< By series, until the sample is full.
    std::uint32_t arrivals = 0;
    std::size_t repeats = 0;
    std::size_t changes = 0;  ///< Repeats whose outcome is not the first row's.
  };

  void watch(Subject subject, const std::string& name, std::size_t column);
  static void add_to(Watch& watch, const Batch& batch, const Pick& pick, Outcome outcome);
  [[nodiscard]] std::string withholding(const Watch& watched, const Recurrence& found) const;

  const Plan& plan_;
  std::deque<Watch> watches_;
};

}  // namespace forecheck::table
