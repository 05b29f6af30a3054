#include <set>

#include "forecheck/screen/key_sample.hpp"

namespace forecheck::reading {
namespace {

/// Fewer values than this may be words for the outcome, such as "drizzle".
constexpr double kFewestValues = 10;
/// A few doubled rows, such as a bad join leaves, change no verdict.
constexpr double kLeastShareOfRows = 0.2;
/// Some names are used again for a later event, so some mixed outcomes must be allowed.
constexpr double kMostMixedOfExpected = 0.1;
/// Minus the log of the chance that so many values keep one outcome, were rows independent.
constexpr double kLeastSurprise = 20;

using Shares = std::vector<double>;

Shares class_shares(std::span<const ValueTally> tallies) {
  Shares shares(1);
  for (const ValueTally& tally : tallies) {
    if (tally.outcome >= shares.size()) shares.resize(tally.outcome + 1);
    shares[tally.outcome] += 1;
  }
  for (double& share : shares) share /= static_cast<double>(tallies.size());
  return shares;
}

double chance_of_one_outcome(const Shares& shares, double rows) {
  double chance = 0;
  for (const double share : shares) chance += share > 0 ? std::pow(share, rows) : 0;
  return chance;
}

/// The number of equally common values that would be as varied. Forecasters share their values.
double effective_count(std::span<const ValueTally> tallies) {
  std::map<std::uint64_t, double> rows;
  for (const ValueTally& tally : tallies) rows[tally.value] += tally.rows;
  double sum = 0;
  double squares = 0;
  for (const auto& [value, count] : rows) {
    sum += count;
    squares += count * count;
  }
  return sum * sum / squares;
}

double outcome_changes(std::span<const ValueTally> tallies) {
  double changes = 0;
  for (std::size_t i = 1; i < tallies.size(); ++i) {
    changes += tallies[i].outcome == tallies[i - 1].outcome ? 0 : 1;
  }
  return changes;
}

/// Whether the values may be periods, such as months, of an outcome that seldom changes. Its
/// changes then fall mostly within a value, whereas with events they fall between values.
bool is_persistence(std::vector<ValueTally> steady, std::span<const ValueTally> recurring) {
  constexpr double kMostChangesPerMixedPeriod = 3;
  std::set<std::uint64_t> mixed;
  for (const ValueTally& tally : recurring) {
    if (tally.mixed) mixed.insert(tally.value);
  }
  std::ranges::sort(steady, {}, &ValueTally::arrival);
  return outcome_changes(steady) <= kMostChangesPerMixedPeriod * static_cast<double>(mixed.size());
}

/// Whether the outcome follows the size of the number, as a win follows the margin.
bool is_measurement(std::vector<ValueTally> tallies) {
  if (std::ranges::any_of(tallies, [](const auto& tally) { return std::isnan(tally.number); })) {
    return false;
  }
  const auto key = [](const ValueTally& tally) { return std::pair(tally.number, tally.value); };
  std::ranges::sort(tallies, {}, key);
  tallies.erase(std::ranges::unique(tallies, {}, key).begin(), tallies.end());
  const double changes = outcome_changes(tallies);
  const Shares shares = class_shares(tallies);
  const auto classes =
      static_cast<double>(std::ranges::count_if(shares, [](double s) { return s > 0; }));
  const double by_chance =
      static_cast<double>(tallies.size()) * (1 - chance_of_one_outcome(shares, 2));
  return changes < classes || changes < by_chance / 4;
}

/// Whether a few values come as events do, and as words for the outcome do not: in turn, or each
/// in one block. Words follow themselves as often as chance has it, or more, and they come back.
bool keeps_a_schedule(const std::vector<ValueTally>& steady) {
  constexpr double kFewestRowsEach = 10;
  constexpr std::size_t kFewestBlocks = 4;
  // By Chernoff's bound, independent words fall to a third of this with a chance of about e^-9.
  constexpr double kFewestStaysByChance = 30;
  std::set<std::uint64_t> values;
  std::set<Outcome> classes;
  double rows = 0;
  double runs = 0;
  for (const ValueTally& tally : steady) {
    values.insert(tally.value);
    classes.insert(tally.outcome);
    rows += tally.rows;
    runs += tally.runs;
  }
  const auto count = static_cast<double>(steady.size());
  // A copy of the outcome has one value a class.
  if (values.size() <= classes.size() || rows < kFewestRowsEach * count) return false;
  if (runs == count) return values.size() >= kFewestBlocks && !is_measurement(steady);
  const double stays_by_chance = rows / effective_count(steady);
  return stays_by_chance >= kFewestStaysByChance && rows - runs < stays_by_chance / 3;
}

}  // namespace

std::optional<Recurrence> find_recurring_events(std::span<const ValueTally> tallies,
                                                bool is_whole) {
  std::vector<ValueTally> recurring;
  double all_rows = 0;
  for (const ValueTally& tally : tallies) {
    all_rows += tally.rows;
    if (tally.rows > 1) recurring.push_back(tally);
  }
  if (recurring.empty()) return std::nullopt;
  const Shares shares = class_shares(recurring);
  std::vector<ValueTally> steady;
  double expected_mixed = 0;
  double surprise = 0;
  double repeats = 0;
  std::map<std::uint32_t, double> chances;  // By rows, since there may be thousands of classes.
  for (const ValueTally& tally : recurring) {
    if (!chances.contains(tally.rows))
      chances[tally.rows] = chance_of_one_outcome(shares, tally.rows);
    const double chance = chances[tally.rows];
    expected_mixed += 1 - chance;
    if (tally.mixed) continue;
    steady.push_back(tally);
    surprise -= std::log(chance);
    repeats += tally.rows - 1;
  }
  const auto mixed = static_cast<double>(recurring.size() - steady.size());
  if (mixed > kMostMixedOfExpected * expected_mixed || surprise < kLeastSurprise ||
      repeats < kLeastShareOfRows * all_rows) {
    return std::nullopt;
  }
  // Where a rare outcome befalls only a few places, the others are steady without being events.
  const auto count = static_cast<double>(steady.size());
  const double of_rarer_outcomes = count * (1 - std::ranges::max(class_shares(steady)));
  if (of_rarer_outcomes <= mixed || is_persistence(steady, recurring)) return std::nullopt;
  const bool are_events = effective_count(steady) < kFewestValues
                              ? is_whole && mixed == 0 && keeps_a_schedule(steady)
                              : !is_measurement(steady);
  if (!are_events) return std::nullopt;
  return Recurrence{repeats / all_rows, 1 + repeats / count, mixed == 0};
}

}  // namespace forecheck::reading
