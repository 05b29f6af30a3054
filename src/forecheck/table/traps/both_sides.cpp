#include "forecheck/table/traps/both_sides.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace forecheck::table {
namespace {

/// With no key to go by, only near-exact complements are evidence.
constexpr double kMirrorTolerance = 1e-3 + 1e-9;

/// Collects pairs of forecasts, one whose event happened and one whose did not.
class Mirror {
 public:
  bool add(double happened, double did_not) {
    if (std::isnan(happened) && std::isnan(did_not)) return true;
    ++pairs_;
    if (strengths_.size() < kFewestStrengths)
      strengths_.insert(std::lround(100 * std::abs(happened - 0.5)));
    return std::abs(happened + did_not - 1) <= kMirrorTolerance;
  }
  /// Tiny records and forecasts of few values pair off by luck, or by design.
  [[nodiscard]] bool is_convincing() const {
    return pairs_ >= kFewestPairs && strengths_.size() >= kFewestStrengths;
  }

 private:
  static constexpr std::size_t kFewestPairs = 4;
  static constexpr std::size_t kFewestStrengths = 3;
  std::size_t pairs_ = 0;
  std::set<long> strengths_;
};

/// Weighs stretches of rows that pair off exactly, where forecasts take too few values for Mirror.
class CoarseMirror {
 public:
  void add(double chance_of_what_happened) {
    if (std::isnan(chance_of_what_happened)) return;
    if (stretches_ > 0 && std::abs(chance_of_what_happened - last_) > 2 * kMirrorTolerance)
      ++changes_;
    ++stretches_;
    last_ = chance_of_what_happened;
  }
  /// Outcomes that alternate and are forecast so pair off too, but soon with a steady chance.
  [[nodiscard]] bool is_convincing() const {
    return stretches_ >= kFewestStretches && changes_ >= kFewestChanges;
  }

 private:
  static constexpr std::size_t kFewestStretches = 20;
  static constexpr std::size_t kFewestChanges = 3;
  std::size_t stretches_ = 0;
  std::size_t changes_ = 0;
  double last_ = 0;
};

enum class Pairing : std::uint8_t { kNone, kCoarse, kExact };

Pairing pairing_of(const Mirror& mirror, const CoarseMirror& coarse) {
  if (mirror.is_convincing()) return Pairing::kExact;
  return coarse.is_convincing() ? Pairing::kCoarse : Pairing::kNone;
}

Pairing pairing_of_steps(const Series& series, const std::vector<double>& forecasts) {
  if (series.keys.time.empty()) return Pairing::kNone;
  Mirror mirror;
  CoarseMirror coarse;
  bool paired = true;
  for_each_run(series.keys.time, 0, series.size(), [&](std::size_t begin, std::size_t end) {
    if (!paired) return;
    std::array<std::vector<double>, 2> by_outcome;
    for (std::size_t row = begin; row < end; ++row) {
      if (!std::isnan(forecasts[row])) by_outcome[series.outcomes[row]].push_back(forecasts[row]);
    }
    std::ranges::sort(by_outcome[1]);
    std::ranges::sort(by_outcome[0], std::greater());
    paired = std::ranges::equal(by_outcome[1], by_outcome[0],
                                [&](double one, double other) { return mirror.add(one, other); });
    coarse.add(probability_of({&forecasts[begin], 1}, series.outcomes[begin]));
  });
  return paired ? pairing_of(mirror, coarse) : Pairing::kNone;
}

/// Whether rows stride * i and stride * i + offset are complements, for every i.
Pairing pairing_of_rows(const Series& series, const std::vector<double>& forecasts,
                        std::size_t stride, std::size_t offset) {
  Mirror mirror;
  CoarseMirror coarse;
  for (std::size_t i = 0; i < series.size() / 2; ++i) {
    const std::size_t row = stride * i;
    if (series.outcomes[row] == series.outcomes[row + offset] ||
        !mirror.add(forecasts[row], forecasts[row + offset])) {
      return Pairing::kNone;
    }
    coarse.add(probability_of({&forecasts[row], 1}, series.outcomes[row]));
  }
  return pairing_of(mirror, coarse);
}

/// Weighs the rows that lack a complement against the number that would, were rows unrelated.
class NearMirror {
 public:
  /// Takes rows that could pair off: those whose forecasts gave `chance` to what happened.
  void add(double chance, std::size_t happened, std::size_t did_not) {
    orphans_ += static_cast<double>(std::max(happened, did_not) - std::min(happened, did_not));
    by_chance_ += std::sqrt(static_cast<double>(happened + did_not));
    if (happened == 0 || did_not == 0) return;
    ++matches_;
    mirror_.add(chance, 1 - chance);
  }
  /// Saves going through a long record.
  [[nodiscard]] bool is_hopeless() const noexcept { return orphans_ > 1000 + by_chance_ / 3; }
  [[nodiscard]] bool is_convincing() const {
    return matches_ >= kFewestMatches && orphans_ <= kMostOrphans * by_chance_ &&
           mirror_.is_convincing();
  }

 private:
  static constexpr std::size_t kFewestMatches = 20;
  Mirror mirror_;
  std::size_t matches_ = 0;
  double orphans_ = 0;
  double by_chance_ = 0;
};

bool steps_nearly_pair_off(const Series& series, const std::vector<double>& forecasts) {
  constexpr std::size_t kCells = 1000;
  constexpr double kOffTheEdges = 0.5001;  // Keeps p and 1 - (1 - p) in one cell.
  const std::vector<Code>& times = series.keys.time;
  std::vector<std::array<std::size_t, 2>> counts(times.empty() ? 0 : kCells + 1);
  std::vector<std::size_t> used;
  NearMirror mirror;
  for (std::size_t row = 0; row < times.size() && !mirror.is_hopeless(); ++row) {
    if (!std::isnan(forecasts[row])) {
      const double chance = probability_of({&forecasts[row], 1}, series.outcomes[row]);
      const auto cell = static_cast<std::size_t>(chance * kCells + kOffTheEdges);
      if (counts[cell][0] + counts[cell][1] == 0) used.push_back(cell);
      ++counts[cell][series.outcomes[row]];
    }
    if (row + 1 < times.size() && times[row + 1] == times[row]) continue;
    for (const std::size_t cell : used) {
      mirror.add(static_cast<double>(cell) / kCells, counts[cell][1], counts[cell][0]);
      counts[cell] = {};
    }
    used.clear();
  }
  return mirror.is_convincing();
}

/// Whether nearly every row is the complement of the one `offset` further on, or back.
bool rows_nearly_pair_off(const Series& series, const std::vector<double>& forecasts,
                          std::size_t offset) {
  NearMirror mirror;
  for (std::size_t row = 0; row + offset < series.size() && !mirror.is_hopeless(); ++row) {
    const double sum = forecasts[row] + forecasts[row + offset];
    if (std::isnan(sum)) continue;
    const bool paired = series.outcomes[row] != series.outcomes[row + offset] &&
                        std::abs(sum - 1) <= kMirrorTolerance;
    mirror.add(forecasts[row], 1, paired ? 1 : 0);
    if (paired && offset == 1) ++row;
  }
  return mirror.is_convincing();
}

}  // namespace

void refuse_both_sides(const Series& series, const Table& table, bool independent) {
  const std::size_t excess = imbalance(series.outcomes);
  if (!are_few(excess, series.size())) return;
  Pairing pairing = Pairing::kNone;
  for (const std::vector<double>& forecasts : series.forecasts) {
    if (excess > 0) break;
    pairing = std::max({pairing, pairing_of_steps(series, forecasts),
                        pairing_of_rows(series, forecasts, 2, 1),
                        pairing_of_rows(series, forecasts, 1, series.size() / 2)});
  }
  const auto nearly_pairs_off = [&](const std::vector<double>& forecasts) {
    const auto at = [&](std::size_t offset) {
      return rows_nearly_pair_off(series, forecasts, offset);
    };
    return steps_nearly_pair_off(series, forecasts) || at(1) || at(series.size() / 2) ||
           at((series.size() + 1) / 2);
  };
  const bool exactly = pairing != Pairing::kNone;
  const bool is_certain = pairing == Pairing::kExact;
  if (independent && !is_certain) return;
  if (!exactly && std::ranges::none_of(series.forecasts, nearly_pairs_off)) return;
  throw InputError(
      Location{table.origins.locate(series.origins.front()).file},
      std::string(exactly ? "" : "nearly ") +
          "every row has a mirror image, with the opposite forecast and outcome, so each event "
          "seems to be listed from both sides and would count twice",
      std::string(
          "Pass --event with the columns that both sides share, such as a game's id, or keep one "
          "side with --where, chosen without regard to who won.") +
          (is_certain ? "" : " If the rows really are separate events, pass --independent."));
}

}  // namespace forecheck::table
