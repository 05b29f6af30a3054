#include "forecheck/screen/lookouts.hpp"
#include "forecheck/screen/traps.hpp"

namespace forecheck::reading {
namespace {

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
  if (is_whole) return warning("repeated_rows", {{"count", repeats}});
  const double share = static_cast<double>(repeats) / static_cast<double>(repeats + tallies.size());
  if (share <= kShareBeyondChance) return std::nullopt;
  return warning("repeated_rows/sample", {{"share", share}});
}

}  // namespace

void RepeatSample::start_file(const Binding& columns) {
  if (!recipe_.for_verdicts() || recipe_.options.independent || recipe_.has(kEvent) ||
      recipe_.has_counts())
    return;
  first_rows_.start_file(columns);
  file_salt_ = fingerprint(columns.forecaster);
  for (Watch& known : watches_) known.column.reset();
  const auto watch = [&](Subject subject, std::size_t column) {
    const std::string name =
        subject == Subject::kUnusedColumn ? columns.header.names()[column] : "";
    const auto found = std::ranges::find_if(watches_, [&](const Watch& known) {
      return known.subject == subject && known.name == name;
    });
    if (found == watches_.end() && watches_.size() == kMostWatches) return;
    Watch& watched = found == watches_.end() ? watches_.emplace_back() : *found;
    watched.subject = subject;
    watched.name = name;
    watched.column = column;
  };
  // Without a time, equal rows are no surprise unless one forecast always has one outcome.
  if (recipe_.has(kTime)) {
    // A cohort's members of one grade are alike.
    if (recipe_.options.cohort.empty()) watch(Subject::kWholeRow, 0);
  } else if (!columns.sums.front().empty()) {
    watch(Subject::kForecast, columns.sums.front().front().front());
  }
  for (const std::size_t column : columns.unused) watch(Subject::kUnusedColumn, column);
}

Lookout::Sequel RepeatSample::look(const Chunk& chunk, const CodedColumn& submitters) {
  std::vector<std::uint64_t> salts(watches_.empty() ? 0 : submitters.cells.size());
  for (Code code = 0; code < salts.size(); ++code) {
    salts[code] = scrambled(scrambled(fingerprint(submitters.cells[code])) + file_salt_);
  }
  std::vector<std::vector<Pick>> picks(watches_.size());
  for (std::size_t i = 0; i < picks.size(); ++i)
    picks[i] = watches_[i].pick(chunk, salts, submitters.codes);
  return [this, &submitters, all = std::move(picks)](const Chunk& same, const Rows& rows,
                                                     const auto& submissions) {
    first_rows_.add(same, rows, submitters.codes, submissions);
    for (std::size_t i = 0; i < all.size(); ++i) {
      Watch& watched = watches_[i];
      if (watched.cleared) continue;
      for (const Pick& picked : all[i]) watched.add(same, picked, rows.outcomes[picked.row]);
      watched.cleared = watched.repeats >= kRepeatsToClear &&
                        watched.changes * kRepeatsPerChange > watched.repeats;
    }
  };
}

std::vector<RepeatSample::Pick> RepeatSample::Watch::pick(const Chunk& chunk,
                                                          std::span<const std::uint64_t> salts,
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

void RepeatSample::Watch::add(const Chunk& chunk, const Pick& picked, Outcome outcome) {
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
    std::erase_if(tallies, [unwanted](const auto& entry) { return (entry.first & unwanted) != 0; });
  }
}

Diagnostic RepeatSample::hidden_event(const KeySample::Found& found, bool has_blanks) const {
  Names unused;
  for (const Watch& other : watches_) {
    if (other.subject == Subject::kUnusedColumn) unused.push_back(other.name);
  }
  // A column with gaps, or a value with two outcomes, would be refused as the key.
  Names key = has_blanks ? Names() : first_rows_.completed(found.columns);
  if (key == found.columns && !found.recurrence.all_steady) key.clear();
  Names to_try;
  if (!key.empty()) to_try.push_back("event " + join(key, ","));
  if (!key.empty() && recipe_.lacks_order()) to_try.emplace_back("file-order");
  return {Severity::kWithholds,
          "hidden_event",
          {{"columns", found.columns},
           {"is_joint", found.columns.size() > 1},
           {"key", key},
           {"is_key", !key.empty()},
           {"try", to_try},
           {"rows", found.recurrence.rows_per_value},
           {"anonymous", recipe_.forecaster.empty()},
           {"unused", unused}}};
}

Diagnostics RepeatSample::report() const {
  std::optional<Diagnostic> hidden;
  std::optional<Diagnostic> repeated;
  double most_repeats = 0;
  for (const Watch& watched : watches_) {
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
      repeated = warning("repeated_rows/forecasts");
    } else if (found && found->share_of_rows > most_repeats) {
      most_repeats = found->share_of_rows;
      hidden = hidden_event({{watched.name}, *found}, watched.has_blanks);
    }
  }
  if (const auto joint = hidden ? std::nullopt : first_rows_.find_joint_key())
    hidden = hidden_event(*joint, false);
  Diagnostics all;
  if (hidden) all.push_back(*hidden);
  // A hidden event explains the repeats, unless it is said to be none.
  if (repeated && (!hidden || allows(recipe_, hidden->code()))) all.push_back(*repeated);
  return all;
}

}  // namespace forecheck::reading
