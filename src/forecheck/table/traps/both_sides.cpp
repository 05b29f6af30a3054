#include "forecheck/table/traps/both_sides.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "forecheck/core/text.hpp"

namespace forecheck::table {
namespace {

/// Sides of a known contest may leave a little to a tie or to rounding.
constexpr double kSidesTolerance = 0.02 + 1e-9;
/// With no key to go by, only near-exact complements are evidence.
constexpr double kMirrorTolerance = 1e-3 + 1e-9;

/// A gap in either forecast passes.
bool are_opposite(const Rows& rows, std::size_t first, std::size_t second) {
  return rows.outcomes[first] + rows.outcomes[second] == 1 &&
         std::ranges::none_of(rows.forecasts, [&](const std::vector<double>& forecasts) {
           return std::abs(forecasts[first] + forecasts[second] - 1) > kSidesTolerance;
         });
}

bool half_happened(std::span<const Outcome> outcomes) {
  return 2 * static_cast<std::size_t>(std::ranges::count(outcomes, 1)) == outcomes.size();
}

/// Adds the rows of an event's first side. False if its rows are not one side or two.
bool keep_first_side(const Series& series, const Dictionary& names, std::size_t begin,
                     std::size_t end, std::vector<RowIndex>& kept) {
  std::array<std::vector<RowIndex>, 2> sides;
  const std::vector<Code>& side = series.keys.side;
  for (auto row = static_cast<RowIndex>(begin); row < end; ++row) {
    std::vector<RowIndex>& same = sides[side[row] == side[begin] ? 0 : 1];
    same.push_back(row);
    if (side[row] != side[same.front()]) return false;
  }
  if (!sides[1].empty()) {
    const auto opposite = [&](RowIndex one, RowIndex other) {
      return are_opposite(series, one, other);
    };
    if (!std::ranges::equal(sides[0], sides[1], opposite)) return false;
    if (names[side[sides[1].front()]] < names[side[begin]]) std::swap(sides[0], sides[1]);
  }
  kept.insert(kept.end(), sides[0].begin(), sides[0].end());
  return true;
}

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

bool steps_pair_off(const Series& series, const std::vector<double>& forecasts) {
  Mirror mirror;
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
  });
  return paired && mirror.is_convincing();
}

/// Whether rows stride * i and stride * i + offset are complements, for every i.
bool rows_pair_off(const Series& series, const std::vector<double>& forecasts, std::size_t stride,
                   std::size_t offset) {
  Mirror mirror;
  for (std::size_t i = 0; i < series.size() / 2; ++i) {
    const std::size_t row = stride * i;
    if (series.outcomes[row] == series.outcomes[row + offset] ||
        !mirror.add(forecasts[row], forecasts[row + offset])) {
      return false;
    }
  }
  return mirror.is_convincing();
}

}  // namespace

void merge_sides_of_events(Series& series, const Table& table, Findings& findings) {
  if (series.keys.side.empty()) return;
  std::vector<RowIndex> kept;
  bool two_sided = true;
  for_each_run(series.keys.event, 0, series.size(), [&](std::size_t begin, std::size_t end) {
    if (series.outcomes[begin] == kNoOutcome) {
      for (std::size_t row = begin; row < end; ++row) kept.push_back(static_cast<RowIndex>(row));
    } else {
      two_sided = two_sided && keep_first_side(series, table.keys.side, begin, end, kept);
    }
  });
  if (!two_sided || kept.size() == series.size()) return;
  findings.second_sides += series.size() - kept.size();
  series.take(kept);
}

void merge_mirrored_events(Series& series, const Table& table, Findings& findings) {
  const auto key = [&](std::size_t row) { return table.keys.event[series.keys.event[row]]; };
  if (series.size() == 0 || key(0).find(kKeyJoint) == std::string_view::npos ||
      !half_happened(series.outcomes)) {
    return;
  }
  Dictionary contests;
  std::vector<Code> contest(series.size());
  for (std::size_t row = 0; row < series.size(); ++row) {
    const std::vector<std::string_view> parts = split_at(key(row), kKeyJoint);
    Names sorted(parts.begin(), parts.end());
    std::ranges::sort(sorted);
    contest[row] = contests.add(join(sorted, {&kKeyJoint, 1}));
  }
  if (2 * contests.size() != series.size()) return;
  const std::vector<RowIndex> order = stable_order(contest);
  std::vector<RowIndex> kept;
  for (std::size_t i = 0; i < order.size(); i += 2) {
    const RowIndex one = order[i];
    const RowIndex other = order[i + 1];
    if (contest[one] != contest[other] || !are_opposite(series, one, other)) return;
    kept.push_back(key(one) < key(other) ? one : other);
  }
  findings.second_sides += kept.size();
  series.take(kept);
}

void refuse_both_sides(const Series& series, const Table& table) {
  if (!half_happened(series.outcomes)) return;
  const auto pairs_off = [&](const std::vector<double>& forecasts) {
    if (!series.keys.time.empty() && steps_pair_off(series, forecasts)) return true;
    return rows_pair_off(series, forecasts, 2, 1) ||
           rows_pair_off(series, forecasts, 1, series.size() / 2);
  };
  if (std::ranges::any_of(series.forecasts, pairs_off)) {
    throw InputError(
        Location{table.origins.locate(series.origins.front()).file},
        "every row has a mirror image, with the opposite forecast and outcome, so each event seems "
        "to be listed from both sides and would count twice",
        "Pass --event with the columns that both sides share, such as a game's id, or keep one "
        "side with --where, chosen without regard to who won.");
  }
}

}  // namespace forecheck::table
