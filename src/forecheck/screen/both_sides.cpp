#include <set>

#include "forecheck/screen/traps.hpp"

namespace forecheck::reading {
namespace {

/// With no key to go by, only near-exact complements are evidence.
constexpr double kMirrorTolerance = 1e-3 + 1e-9;

enum class Mirroring : std::uint8_t { kNone, kNear, kExactButCoarse, kExact };

/// Weighs one way of pairing rows off. Two sides of a contest give the same chance to what
/// happened, so rows come in lots that share that chance, and a lot should have as many of each
/// outcome. Were rows unrelated, a lot of n would be out by about the root of n.
class Pairing {
 public:
  void add_lot(double chance, std::size_t happened, std::size_t did_not) {
    orphans_ += std::abs(static_cast<double>(happened) - static_cast<double>(did_not));
    by_chance_ += std::sqrt(static_cast<double>(happened + did_not));
    if (happened == 0 || did_not == 0) return;
    ++matches_;
    if (strengths_.size() < kFewestStrengths)
      strengths_.insert(std::lround(100 * std::abs(chance - 0.5)));
  }
  /// Takes the chance in the first row of each stretch that pairs off.
  void add_stretch(double chance) {
    if (std::isnan(chance)) return;
    if (stretches_++ > 0 && std::abs(chance - last_) > 2 * kMirrorTolerance) ++changes_;
    last_ = chance;
  }
  /// Saves going through a long record.
  [[nodiscard]] bool is_hopeless() const noexcept { return orphans_ > 1000 + by_chance_ / 3; }

  /// Tiny records and forecasts of few values pair off by luck, or by design. So do outcomes that
  /// alternate and are forecast so, but soon with a steady chance.
  [[nodiscard]] Mirroring verdict(bool pairs_every_row) const {
    const bool is_varied = strengths_.size() >= kFewestStrengths;
    if (pairs_every_row && is_varied && matches_ >= kFewestPairs) return Mirroring::kExact;
    if (pairs_every_row && stretches_ >= kMany && changes_ >= kFewestChanges)
      return Mirroring::kExactButCoarse;
    const bool is_near = is_varied && matches_ >= kMany && are_few_orphans(orphans_, by_chance_);
    return is_near ? Mirroring::kNear : Mirroring::kNone;
  }

 private:
  static constexpr std::size_t kFewestPairs = 4;
  static constexpr std::size_t kFewestStrengths = 3;
  static constexpr std::size_t kFewestChanges = 3;
  static constexpr std::size_t kMany = 20;
  std::set<long> strengths_;
  std::size_t matches_ = 0;
  std::size_t stretches_ = 0;
  std::size_t changes_ = 0;
  double last_ = 0;
  double orphans_ = 0;
  double by_chance_ = 0;
};

double chance_in(const Rows& rows, std::size_t formula, std::size_t row) {
  return probability_of(rows.forecast(formula, row), rows.outcomes[row]);
}

/// Whether each step's chances are the same for both outcomes, however they were rounded.
Mirroring steps_pair_off(const Rows& rows, std::size_t formula) {
  Pairing pairing;
  bool paired = true;
  for_each_run(rows.keys[kTime], [&](RowIndex begin, RowIndex end) {
    std::array<std::vector<double>, 2> chances;
    for (RowIndex row = begin; row < end && paired; ++row) {
      const double chance = chance_in(rows, formula, row);
      if (!std::isnan(chance)) chances[rows.outcomes[row]].push_back(chance);
    }
    std::ranges::for_each(chances, std::ranges::sort);
    paired = paired && std::ranges::equal(chances[1], chances[0], [&](double one, double other) {
               pairing.add_lot(one, 1, 1);
               return std::abs(one - other) <= kMirrorTolerance;
             });
    pairing.add_stretch(chance_in(rows, formula, begin));
  });
  return paired ? pairing.verdict(true) : Mirroring::kNone;
}

/// A lot is the rows of a step whose chances round alike.
Mirroring steps_nearly_pair_off(const Rows& rows, std::size_t formula) {
  constexpr std::size_t kCells = 1000;
  constexpr double kOffTheEdges = 0.5001;  // Keeps p and 1 - (1 - p) in one cell.
  const std::vector<Code>& times = rows.keys[kTime];
  std::vector<std::array<std::size_t, 2>> counts(times.empty() ? 0 : kCells + 1);
  std::vector<std::size_t> used;
  Pairing pairing;
  for (std::size_t row = 0; row < times.size() && !pairing.is_hopeless(); ++row) {
    if (const double chance = chance_in(rows, formula, row); !std::isnan(chance)) {
      const auto cell = static_cast<std::size_t>(chance * kCells + kOffTheEdges);
      if (counts[cell][0] + counts[cell][1] == 0) used.push_back(cell);
      ++counts[cell][rows.outcomes[row]];
    }
    if (row + 1 < times.size() && times[row + 1] == times[row]) continue;
    for (const std::size_t cell : used) {
      pairing.add_lot(static_cast<double>(cell) / kCells, counts[cell][1], counts[cell][0]);
      counts[cell] = {};
    }
    used.clear();
  }
  return pairing.verdict(false);
}

/// A lot is a row, with the one `offset` further on if that is its complement.
Mirroring rows_pair_off(const Rows& rows, std::size_t formula, std::size_t offset) {
  Pairing pairing;
  std::size_t pairs = 0;
  for (std::size_t row = 0; row + offset < rows.size && !pairing.is_hopeless(); ++row) {
    const double one = chance_in(rows, formula, row);
    const double other = chance_in(rows, formula, row + offset);
    const bool paired =
        rows.outcomes[row] != rows.outcomes[row + offset] &&
        (std::abs(one - other) <= kMirrorTolerance || (std::isnan(one) && std::isnan(other)));
    if (!std::isnan(one + other)) pairing.add_lot(one, 1, paired ? 1 : 0);
    if (!paired) continue;
    pairing.add_stretch(one);
    ++pairs;
    if (offset == 1) ++row;
  }
  return pairing.verdict(2 * pairs == rows.size);
}

Mirroring mirroring_of(const Rows& rows) {
  const double excess = imbalance(rows);
  Mirroring most = Mirroring::kNone;
  if (!are_few_orphans(excess, static_cast<double>(rows.size))) return most;
  for (std::size_t i = 0; i < rows.forecasts.size(); ++i) {
    most = std::max({most, excess == 0 ? steps_pair_off(rows, i) : most,
                     steps_nearly_pair_off(rows, i), rows_pair_off(rows, i, 1),
                     rows_pair_off(rows, i, rows.size / 2),
                     rows_pair_off(rows, i, (rows.size + 1) / 2)});
  }
  return most;
}

}  // namespace

void both_sides(Table& table, const Recipe& recipe) {
  for (const Submission& own : table.submissions) {
    const Mirroring found = mirroring_of(own);
    const bool is_certain = found == Mirroring::kExact;
    if (found == Mirroring::kNone || (recipe.independent && !is_certain)) continue;
    if (recipe.allows("both_sides")) {
      table.ledger.note("both_sides",
                        "The rows mirror each other as two sides of a contest would, but ⟦--allow "
                        "both_sides⟧ counts each as an event.");
      return;
    }
    throw InputError(
        Location{table.locate(own.origin(0)).file},
        std::string(found == Mirroring::kNear ? "nearly " : "") +
            "every row has a mirror image, with the opposite forecast and outcome, so each event "
            "seems to be listed from both sides and would count twice",
        std::string(
            "Pass ⟦--event⟧ with the columns that both sides share, such as a game's id, or "
            "keep one side with ⟦--where⟧, chosen without regard to who won.") +
            (is_certain ? ""
                        : " If the rows really are separate events, pass ⟦--allow both_sides⟧, or "
                          "⟦--independent⟧ if they are that too."));
  }
}

}  // namespace forecheck::reading
