#include "forecheck/table/traps/repeat_sample.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "forecheck/core/text.hpp"
#include "forecheck/table/rows/rows.hpp"

namespace forecheck::table {
namespace {

constexpr std::size_t kMostValues = 4096;
constexpr std::size_t kMostWatches = 200;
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

}  // namespace

void RepeatSample::watch(Subject subject, const std::string& name, std::size_t column) {
  auto found = std::ranges::find_if(
      watches_, [&](const Watch& known) { return known.subject == subject && known.name == name; });
  if (found == watches_.end()) {
    if (watches_.size() == kMostWatches) return;
    watches_.emplace_back().subject = subject;
    found = watches_.end() - 1;
    found->name = name;
  }
  found->column = column;
}

void RepeatSample::start_file(const Names& names, std::span<const std::size_t> unused) {
  for (Watch& known : watches_) known.column.reset();
  // Without a time, equal rows are no surprise unless one forecast always has one outcome.
  if (!plan_.keys.time.empty()) {
    watch(Subject::kWholeRow, "", 0);
  } else if (const Source& source = plan_.sources.front(); !source.constant) {
    const std::string& name = source.sums.front().front();
    watch(Subject::kForecast, name, Header("", names).index(name));
  }
  for (const std::size_t column : unused) watch(Subject::kUnusedColumn, names[column], column);
}

void RepeatSample::pick(const Batch& batch, const TextColumn& series,
                        const std::string& file_forecaster, Picks& picks) const {
  std::vector<std::uint64_t> salts(series.texts.size());
  for (Code code = 0; code < salts.size(); ++code) {
    salts[code] =
        scrambled(scrambled(fingerprint(series.texts[code])) + fingerprint(file_forecaster));
  }
  picks.resize(watches_.size());
  for (std::size_t i = 0; i < picks.size(); ++i) {
    const Watch& watched = watches_[i];
    picks[i].clear();
    if (!watched.column || watched.cleared) continue;
    const std::uint64_t mask = watched.mask;
    const bool whole_row = watched.subject == Subject::kWholeRow;
    bool has_blanks = false;
    for (RowIndex row = 0; row < batch.rows(); ++row) {
      const std::uint64_t print =
          whole_row ? batch.fingerprint_of_row(row) : batch.fingerprint_of(row, *watched.column);
      const std::uint64_t hash = scrambled(print + salts[series.codes[row]]);
      has_blanks = has_blanks || print == 0;
      if ((hash & mask) == 0 && print != 0)
        picks[i].push_back({hash, row, static_cast<std::uint32_t>(salts[series.codes[row]])});
    }
    if (has_blanks) watched.has_blanks = true;
  }
}

void RepeatSample::add(const Batch& batch, const Picks& picks, std::span<const Outcome> outcomes) {
  for (std::size_t i = 0; i < picks.size(); ++i) {
    Watch& watched = watches_[i];
    if (watched.cleared) continue;
    for (const Pick& picked : picks[i]) {
      if ((picked.hash & watched.mask) != 0 || outcomes[picked.row] == kNoOutcome) continue;
      add_to(watched, batch, picked, outcomes[picked.row]);
    }
    watched.cleared =
        watched.repeats >= kRepeatsToClear && watched.changes * kRepeatsPerChange > watched.repeats;
  }
}

void RepeatSample::add_to(Watch& watch, const Batch& batch, const Pick& pick, Outcome outcome) {
  ValueTally& tally = watch.tallies[pick.hash];
  if (watch.mask == 0 && std::exchange(watch.last_hashes[pick.series], pick.hash) != pick.hash)
    ++tally.runs;
  if (++tally.rows > 1) {
    ++watch.repeats;
    watch.changes += outcome == tally.outcome ? 0 : 1;
    tally.mixed = tally.mixed || outcome != tally.outcome;
  } else {
    tally.outcome = outcome;
    tally.arrival = watch.arrivals++;
  }
  if (tally.rows == 2) {  // Most values never recur, and need not be parsed.
    const std::string text = batch.spelled(pick.row, *watch.column);
    tally.value = fingerprint(text);
    tally.number = as_measurement(text);
    tally.mixed = tally.mixed || batch.missing().has(text);
  }
  if (watch.tallies.size() > kMostValues) {
    const std::uint64_t mask = watch.mask = 2 * watch.mask + 1;
    std::erase_if(watch.tallies, [mask](const auto& entry) { return (entry.first & mask) != 0; });
  }
}

std::string RepeatSample::withholding(const Watch& watched, const Recurrence& found) const {
  constexpr std::size_t kMostListed = 20;
  Names unused;
  for (const Watch& other : watches_) {
    if (other.subject == Subject::kUnusedColumn) unused.push_back(other.name);
  }
  // A column with gaps, or a value with two outcomes, would be refused as the key.
  const bool could_be_key = found.all_steady && !watched.has_blanks;
  return fmt::format(
      "The same events seem to fill many rows: values of the column {} recur, in about {:.0f} rows "
      "each, with an outcome that does not change. Counting those rows as separate events would "
      "overstate the evidence. Name the columns that identify one event with --event{}. Then say "
      "how an event's rows differ: in when the forecast was made (--issued COL), {}or in which "
      "rival they are about (keep one with --where COL=VALUE). The columns not yet used are {}. "
      "If the rows really are separate events, pass --independent.",
      in_quotes(watched.name), found.rows_per_value,
      could_be_key ? " (perhaps --event " + shell_word(watched.name) + ")" : " COL,COL",
      plan_.forecaster.empty() ? "in who made it (--forecaster COL), " : "",
      quoted_list(unused, kMostListed));
}

void RepeatSample::report(Findings& findings) const {
  std::optional<std::string> withheld;
  std::string repeats_warning;
  double most_repeats = 0;
  for (const Watch& watched : watches_) {
    if (watched.cleared) continue;
    std::vector<ValueTally> tallies;
    std::size_t rows = 0;
    for (const auto& [hash, tally] : watched.tallies) {
      tallies.push_back(tally);
      rows += tally.rows;
    }
    const double share = 1 - static_cast<double>(tallies.size()) / static_cast<double>(rows);
    constexpr double kShareBeyondChance = 0.01;  // Among millions of rows, a few are equal by luck.
    if (watched.subject == Subject::kWholeRow) {
      if (share > (watched.mask == 0 ? 0 : kShareBeyondChance)) {
        repeats_warning = watched.mask == 0
                              ? fmt::format("{} of the rows", with_commas(rows - tallies.size()))
                              : "Of a sample of the rows, " + as_percent(share);
        repeats_warning += " repeat an earlier row exactly.";
      }
      continue;
    }
    const std::optional<Recurrence> found = find_recurring_events(tallies, watched.mask == 0);
    if (found && watched.subject == Subject::kForecast) {
      repeats_warning = "Many rows repeat another row's forecast and outcome exactly.";
    } else if (found && found->share_of_rows > most_repeats) {
      most_repeats = found->share_of_rows;
      withheld = withholding(watched, *found);
    }
  }
  if (!repeats_warning.empty() && !withheld) {
    findings.warnings.push_back(repeats_warning +
                                " If they are copies of one event, remove them or pass --event.");
  }
  if (withheld) findings.withhold(*withheld);
}

}  // namespace forecheck::table
