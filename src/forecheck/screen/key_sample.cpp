#include <bit>

#include "forecheck/screen/key_sample.hpp"

namespace forecheck::reading {
namespace {

constexpr std::size_t kMostColumns = 24;
constexpr std::size_t kMostCandidates = 10;
/// A key is steady if its outcomes change this much less than chance would have them.
constexpr double kMostMixing = 0.1;
constexpr Code kUnseen = ~Code{0};

}  // namespace

Numbered number_hashes(std::span<const std::uint64_t> hashes) {
  std::vector<Code> first_rows(std::bit_ceil(2 * hashes.size()), kUnseen);
  const std::size_t mask = first_rows.size() - 1;
  std::vector<Code> codes(hashes.size());
  Code count = 0;
  for (Code row = 0; row < hashes.size(); ++row) {
    std::size_t slot = hashes[row] & mask;
    while (first_rows[slot] != kUnseen && hashes[first_rows[slot]] != hashes[row])
      slot = (slot + 1) & mask;
    if (first_rows[slot] == kUnseen) first_rows[slot] = row;
    codes[row] = first_rows[slot] == row ? count++ : codes[first_rows[slot]];
  }
  return {std::move(codes), count};
}

void KeySample::start_file(const Binding& columns) {
  const Names& names = columns.header.names();
  for (std::size_t i = 0; outcomes_.empty() && i < std::min(columns.unused.size(), kMostColumns);
       ++i) {
    const std::size_t column = columns.unused[i];
    if (i == 0) sampled_.clear();
    if (!names[column].empty()) sampled_.push_back({names[column], column});
  }
  for (const Sampled& one : sampled_)
    is_closed_ = is_closed_ || one.column >= names.size() || names[one.column] != one.name;
}

void KeySample::add(const Lookout::Batch& batch) {
  const Rows& rows = batch.rows;
  if (is_closed_ || sampled_.empty()) return;
  RowList kept;
  for (RowIndex row = 0; row < rows.size && outcomes_.size() < kSampledRows; ++row) {
    if (rows.outcomes[row] == kNoOutcome) continue;
    kept.push_back(row);
    outcomes_.push_back(rows.outcomes[row]);
    submissions_.push_back(batch.submission(row));
    if (!rows.keys[kTime].empty()) times_.push_back(rows.keys[kTime][row]);
  }
  std::vector<std::uint64_t> prints;
  for (Sampled& one : sampled_) {
    batch.chunk.read_fingerprints(one.column, prints);
    for (const RowIndex row : kept) one.prints.push_back(prints[row]);
  }
  is_closed_ = outcomes_.size() == kSampledRows;
}

Numbered KeySample::numbered(std::span<const std::size_t> columns) const {
  std::vector<std::uint64_t> hashes = mapped(submissions_, scrambled);
  for (const std::size_t column : columns) {
    for (std::size_t row = 0; row < hashes.size(); ++row)
      hashes[row] = scrambled(hashes[row] + sampled_[column].prints[row]);
  }
  return number_hashes(hashes);
}

/// How often a value's outcome is not the one that it first had, as a share of what chance gives.
double KeySample::mixing(const Numbered& key) const {
  std::vector<Outcome> firsts(key.count, kNoOutcome);
  std::vector<std::size_t> counts(outcomes_.empty() ? 0 : std::ranges::max(outcomes_) + 1);
  std::size_t changes = 0;
  for (std::size_t row = 0; row < outcomes_.size(); ++row) {
    Outcome& first = firsts[key.codes[row]];
    if (first == kNoOutcome) first = outcomes_[row];
    changes += first == outcomes_[row] ? 0 : 1;
    ++counts[outcomes_[row]];
  }
  double by_chance = 1;
  for (const std::size_t count : counts) by_chance -= std::pow(ratio(count, outcomes_.size()), 2);
  return changes == 0 ? 0 : ratio(changes, outcomes_.size() - key.count) / by_chance;
}

/// The rows whose value has already been seen at their time.
std::size_t KeySample::ties(const Numbered& key) const {
  std::vector<std::uint64_t> hashes(times_.size());
  for (std::size_t row = 0; row < hashes.size(); ++row)
    hashes[row] = scrambled(std::uint64_t{key.codes[row]} << 32U | times_[row]);
  return hashes.size() - number_hashes(hashes).count;
}

/// Two columns may well decide the outcome, as two teams' scores do, but such values come back at
/// random. An event's rows come close together, or in turn, or once at nearly every time.
bool KeySample::keeps_to_a_schedule(const Numbered& key) const {
  constexpr double kMostSpread = 0.25;
  constexpr double kLeastRegular = 0.8;
  struct Life {
    std::size_t first = 0;
    std::size_t last = 0;
    std::size_t rows = 0;
    Code follower = kUnseen;
  };
  const std::size_t rows = outcomes_.size();
  std::vector<Life> lives(key.count);
  std::size_t in_turn = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    Life& life = lives[key.codes[row]];
    if (life.rows++ == 0) life.first = row;
    life.last = row;
    if (row + 1 == rows || key.codes[row + 1] == key.codes[row]) continue;
    in_turn += std::exchange(life.follower, key.codes[row + 1]) == key.codes[row + 1] ? 1 : 0;
  }
  double spread = 0;
  double spread_by_chance = 0;
  std::size_t steps = 0;
  for (const Life& life : lives) {
    spread += ratio(life.last - life.first, rows);
    spread_by_chance += ratio(life.rows - 1, life.rows + 1);
  }
  const std::size_t repeats = rows - key.count;
  if (spread < kMostSpread * spread_by_chance || ratio(in_turn, repeats) >= kLeastRegular)
    return true;
  if (times_.empty() || ratio(ties(key), repeats) > 1 - kLeastRegular) return false;
  std::vector<std::pair<Code, Code>> ends(key.count, {kUnseen, 0});
  for (std::size_t row = 0; row < rows; ++row) {
    auto& [first, last] = ends[key.codes[row]];
    first = std::min(first, times_[row]);
    last = std::max(last, times_[row]);
  }
  for (const auto& [first, last] : ends) steps += last - first;
  // Any value that recurs among two or three times would fill them.
  constexpr std::size_t kFewestRowsEach = 4;
  return rows >= kFewestRowsEach * key.count && ratio(repeats, steps) >= kLeastRegular;
}

std::optional<KeySample::Found> KeySample::as_events(const Columns& columns,
                                                     const Numbered& key) const {
  if (key.count == outcomes_.size() || !keeps_to_a_schedule(key)) return std::nullopt;
  std::vector<ValueTally> tallies(key.count);
  for (std::size_t row = 0; row < outcomes_.size(); ++row) {
    const Code code = key.codes[row];
    ValueTally& tally = tallies[code];
    if (tally.rows++ == 0) {
      tally = {.number = kNoForecast, .rows = 1, .arrival = code, .outcome = outcomes_[row]};
      for (const std::size_t column : columns)
        tally.value = scrambled(tally.value + sampled_[column].prints[row]);
    }
    tally.runs += row > 0 && key.codes[row - 1] == code ? 0 : 1;
    tally.mixed = tally.mixed || tally.outcome != outcomes_[row];
  }
  const std::optional<Recurrence> recurrence = find_recurring_events(tallies, true);
  if (!recurrence) return std::nullopt;
  return Found{mapped(columns, [&](std::size_t column) { return sampled_[column].name; }),
               *recurrence};
}

/// Those whose values vary and recur, and do not by themselves tell the outcome.
Columns KeySample::recurring_columns() const {
  const std::size_t submitters = numbered({}).count;
  Columns found;
  for (std::size_t i = 0; i < sampled_.size() && found.size() < kMostCandidates; ++i) {
    const Numbered key = numbered({&i, 1});
    if (key.count > submitters && 2 * key.count <= outcomes_.size() && mixing(key) > kMostMixing)
      found.push_back(i);
  }
  return found;
}

std::optional<KeySample::Found> KeySample::find_joint_key() const {
  if (sampled_.size() < 2) return std::nullopt;
  const Columns candidates = recurring_columns();
  std::vector<Columns> keys;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) keys.push_back({candidates[j], candidates[i]});
  }
  Columns spent;  // Steady together, yet no events: they measure the outcome.
  const auto is_spent = [&](std::size_t column) { return std::ranges::count(spent, column) > 0; };
  // Triples cost more, so they come only from the first few columns, where keys usually are.
  constexpr std::size_t kMostInTriples = 6;
  for (std::size_t i = 0; i < std::min(candidates.size(), kMostInTriples); ++i) {
    for (std::size_t pair = 0; pair < i * (i - 1) / 2; ++pair)
      keys.push_back({keys[pair][0], keys[pair][1], candidates[i]});
  }
  for (const Columns& columns : keys) {
    if (columns.size() > 2 && std::ranges::count_if(columns, is_spent) > 1) continue;
    const Numbered key = numbered(columns);
    if (2 * key.count > outcomes_.size() || mixing(key) > kMostMixing) continue;
    if (std::optional<Found> found = as_events(columns, key)) return found;
    spent.insert(spent.end(), columns.begin(), columns.end());
  }
  return std::nullopt;
}

Names KeySample::completed(const Names& columns) const {
  Columns key;
  for (const std::string& name : columns) {
    key.push_back(std::ranges::find(sampled_, name, &Sampled::name) - sampled_.begin());
    if (key.back() == sampled_.size()) return columns;
  }
  const auto faults = [&](const Numbered& of) { return ties(of) + (mixing(of) > 0 ? 1 : 0); };
  Names names = columns;
  for (std::size_t left = faults(numbered(key)); left > 0;) {
    // The column that splits the events least, since the parts of one would count separately.
    std::optional<std::size_t> best;
    std::size_t fewest = outcomes_.size() / 2 + 1;
    key.emplace_back();
    for (key.back() = 0; key.back() < sampled_.size(); ++key.back()) {
      const Numbered longer = numbered(key);
      if (longer.count >= fewest || 2 * faults(longer) > left) continue;
      best = key.back();
      fewest = longer.count;
    }
    if (!best) return {};
    key.back() = *best;
    names.push_back(sampled_[*best].name);
    left = faults(numbered(key));
  }
  return names;
}

}  // namespace forecheck::reading
