#include <atomic>
#include <deque>

#include "forecheck/core/names.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/screen/key_sample.hpp"

namespace forecheck::reading {
namespace {

Diagnostic repeated_rows(const std::string& which) {
  return {Severity::kWarning, "repeated_rows",
          which + " exactly. If they are copies of one event, remove them or pass ⟦--event⟧."};
}

constexpr std::size_t kMostValues = 4096;
/// A column is let go once this many repeats show it to be no event, which saves hashing it.
constexpr std::size_t kRepeatsToClear = 50'000;
constexpr std::size_t kRepeatsPerChange = 5;

/// A score such as 2-1 counts as its margin, since like any measurement it may decide the outcome.
double as_measurement(std::string_view text) {
  if (const auto number = parse_number(text)) return *number;
  const std::size_t dash = text.find_first_of("-:");
  const auto ours = parse_number(text.substr(0, dash));
  const auto theirs = parse_number(text.substr(dash + 1));
  return ours && theirs ? *ours - *theirs : std::numeric_limits<double>::quiet_NaN();
}

std::optional<Diagnostic> exact_repeats(std::span<const ValueTally> tallies, bool is_whole) {
  constexpr double kShareBeyondChance = 0.01;  // Among millions of rows, a few are equal by luck.
  std::uint64_t repeats = 0;
  for (const ValueTally& tally : tallies) repeats += tally.rows - 1;
  if (repeats == 0) return std::nullopt;
  if (is_whole) return repeated_rows(with_commas(repeats) + " of the rows repeat an earlier row");
  const double share = ratio(repeats, repeats + tallies.size());
  if (share <= kShareBeyondChance) return std::nullopt;
  return repeated_rows("Of a sample of the rows, " + share_in_words(share) +
                       " repeat an earlier row");
}

enum class Subject : std::uint8_t { kUnusedColumn, kForecast, kWholeRow };

struct Pick {
  std::uint64_t hash = 0;
  RowIndex row = 0;
  std::uint32_t submitter = 0;  ///< A hash of it.
};

/// Values are sampled by their hash, each with all its rows, so it does not matter how the file is
/// sorted. Whenever the sample is full, half of the hashes are given up (Wegman's sampling).
struct RepeatWatch {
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
                                       std::span<const Code> submitters) {
    std::vector<Pick> picks;
    if (!column || cleared) return picks;
    thread_local std::vector<std::uint64_t> buffer;
    chunk.read_fingerprints(subject == Subject::kWholeRow ? std::nullopt : column, buffer);
    const auto pick_with = [&, unwanted = mask.load(), prints = std::span(buffer)](auto salt_of) {
      const auto is_passed = [=](const std::uint64_t& print) {
        return print != 0 && (scrambled(print + salt_of(&print - prints.data())) & unwanted) != 0;
      };
      for (auto at = prints.begin();
           (at = std::find_if_not(at, prints.end(), is_passed)) != prints.end(); ++at) {
        const auto row = static_cast<RowIndex>(at - prints.begin());
        if (*at != 0)
          picks.push_back(
              {scrambled(*at + salt_of(row)), row, static_cast<std::uint32_t>(salt_of(row))});
        if (*at == 0 && !has_blanks) has_blanks = true;
      }
    };
    if (salts.size() == 1) {
      pick_with([salt = salts.front()](std::size_t /*row*/) { return salt; });
    } else {
      pick_with([=](std::size_t row) { return salts[submitters[row]]; });
    }
    return picks;
  }

  void add(const Chunk& chunk, const Pick& picked, Outcome outcome) {
    if ((picked.hash & mask) != 0 || outcome == kNoOutcome) return;
    ValueTally& tally = tallies[picked.hash];
    if (mask == 0 && std::exchange(last_hashes[picked.submitter], picked.hash) != picked.hash)
      ++tally.runs;
    if (++tally.rows > 1) {
      ++repeats;
      changes += outcome == tally.outcome ? 0 : 1;
      tally.mixed = tally.mixed || outcome != tally.outcome;
    } else {
      tally.outcome = outcome;
      tally.arrival = arrivals++;
    }
    if (tally.rows == 2) {  // Most values never recur, and need not be parsed.
      const std::string text = chunk.text(picked.row, column.value_or(0));
      tally.value = fingerprint(text);
      tally.number = as_measurement(text);
      tally.mixed = tally.mixed || chunk.missing().has(text);
    }
    if (tallies.size() > kMostValues) {
      const std::uint64_t unwanted = mask = 2 * mask + 1;
      std::erase_if(tallies,
                    [unwanted](const auto& entry) { return (entry.first & unwanted) != 0; });
    }
  }
};

class RepeatSample final : public Lookout {
 public:
  explicit RepeatSample(const Recipe& recipe) : recipe_(recipe) {}

  void start_file(const Binding& columns) override {
    first_rows_.start_file(columns);
    file_salt_ = fingerprint(columns.forecaster);
    for (RepeatWatch& known : watches_) known.column.reset();
    const auto watch = [&](Subject subject, std::size_t column) {
      const std::string name =
          subject == Subject::kUnusedColumn ? columns.header.names()[column] : "";
      const auto found = std::ranges::find_if(watches_, [&](const RepeatWatch& known) {
        return known.subject == subject && known.name == name;
      });
      if (found == watches_.end() && watches_.size() == kMostWatches) return;
      RepeatWatch& watched = found == watches_.end() ? watches_.emplace_back() : *found;
      watched.subject = subject;
      watched.name = name;
      watched.column = column;
    };
    // Without a time, equal rows are no surprise unless one forecast always has one outcome.
    if (recipe_.has(kTime)) {
      // A cohort's members of one grade are alike.
      if (recipe_.order != Order::kCohorts) watch(Subject::kWholeRow, 0);
    } else if (!columns.sums.front().empty()) {
      watch(Subject::kForecast, columns.sums.front().front().front());
    }
    for (const std::size_t column : columns.unused) watch(Subject::kUnusedColumn, column);
  }

  Sequel look(const Chunk& chunk, const CodedColumn& submitters) override {
    const std::vector<std::uint64_t> salts = mapped(submitters.cells, [&](std::string_view cells) {
      return scrambled(scrambled(fingerprint(cells)) + file_salt_);
    });
    auto picks = tabulate(watches_.size(),
                          [&](Code i) { return watches_[i].pick(chunk, salts, submitters.codes); });
    return [this, all = std::move(picks)](const Batch& batch) {
      first_rows_.add(batch);
      for (std::size_t i = 0; i < all.size(); ++i) {
        RepeatWatch& watched = watches_[i];
        if (watched.cleared) continue;
        for (const Pick& picked : all[i])
          watched.add(batch.chunk, picked, batch.rows.outcomes[picked.row]);
        watched.cleared = watched.repeats >= kRepeatsToClear &&
                          watched.changes * kRepeatsPerChange > watched.repeats;
      }
    };
  }

  /// Warns of exact repeats, and withholds the verdicts if none would be valid.
  void conclude(Table& table, Recipe& /*recipe*/) override {
    std::optional<Diagnostic> hidden;
    std::optional<Diagnostic> repeated;
    double most_repeats = 0;
    for (const RepeatWatch& watched : watches_) {
      if (watched.cleared) continue;
      std::vector<ValueTally> tallies;
      tallies.reserve(watched.tallies.size());
      for (const auto& [hash, tally] : watched.tallies) tallies.push_back(tally);
      if (watched.subject == Subject::kWholeRow) {
        repeated = exact_repeats(tallies, watched.mask == 0);
        continue;
      }
      const std::optional<Recurrence> found = find_recurring_events(tallies, watched.mask == 0);
      if (found && watched.subject == Subject::kForecast) {
        repeated = repeated_rows("Many rows repeat another row's forecast and outcome");
      } else if (found && found->share_of_rows > most_repeats) {
        most_repeats = found->share_of_rows;
        hidden = hidden_event({{watched.name}, *found}, watched.has_blanks);
      }
    }
    if (const auto joint = hidden ? std::nullopt : first_rows_.find_joint_key())
      hidden = hidden_event(*joint, false);
    if (hidden) table.ledger.push_back(*hidden);
    // A hidden event explains the repeats, unless it is said to be none.
    if (repeated && (!hidden || recipe_.allows(hidden->code()))) table.ledger.push_back(*repeated);
  }

 private:
  [[nodiscard]] Diagnostic hidden_event(const KeySample::Found& found, bool has_blanks) const {
    Names unused;
    for (const RepeatWatch& other : watches_) {
      if (other.subject == Subject::kUnusedColumn) unused.push_back(other.name);
    }
    // A column with gaps, or a value with two outcomes, would be refused as the key.
    Names key = has_blanks ? Names() : first_rows_.completed(found.columns);
    if (key == found.columns && !found.recurrence.all_steady) key.clear();
    Names to_try;
    if (!key.empty()) to_try.push_back("event " + join(key, ","));
    if (!key.empty() && recipe_.lacks_order()) to_try.emplace_back("file-order");
    const bool is_joint = found.columns.size() > 1;
    return {Severity::kWithholds, "hidden_event",
            fmt::format(
                "The same events seem to fill many rows: values of the {} {} recur{}, in about "
                "{:.0f} rows each, with an outcome that does not change. Counting those rows as "
                "separate events would overstate the evidence. Name the columns that identify one "
                "event with {}. Then say how an event's rows differ: in when the forecast was made "
                "(⟦--issued COL⟧), {}or in which rival they are about (keep one with ⟦--where "
                "COL=VALUE⟧). The columns not yet used are {}. If the rows really are separate "
                "events, pass ⟦--allow hidden_event⟧, or ⟦--independent⟧ if they are that too.",
                is_joint ? "columns" : "column", names_in_quotes(found.columns),
                is_joint ? " together" : "", found.recurrence.rows_per_value,
                key.empty() ? "⟦--event COL,COL⟧"
                            : "⟦--event⟧ (perhaps ⟦--event " + printable(join(key, ",")) + "⟧)",
                recipe_.forecaster.empty() ? "in who made it (⟦--forecaster COL⟧), " : "",
                names_in_quotes(unused, 20)),
            to_try};
  }

  const Recipe& recipe_;
  std::uint64_t file_salt_ = 0;
  std::deque<RepeatWatch> watches_;
  KeySample first_rows_;
};

}  // namespace

std::unique_ptr<Lookout> look_for_repeats(const Recipe& recipe) {
  const bool applies =
      recipe.for_verdicts() && !recipe.independent && !recipe.has(kEvent) && !recipe.has_counts();
  return applies ? std::make_unique<RepeatSample>(recipe) : nullptr;
}

}  // namespace forecheck::reading
