#include "forecheck/table/panels/sides.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "forecheck/core/text.hpp"
#include "forecheck/table/traps/both_sides.hpp"

namespace forecheck::table {
namespace {

/// Sides of a known contest may leave a little to a tie or to rounding.
constexpr double kSidesTolerance = 0.02 + 1e-9;

/// A gap in either forecast passes.
bool are_opposite(const Rows& rows, std::size_t first, std::size_t second) {
  return rows.outcomes[first] + rows.outcomes[second] == 1 &&
         std::ranges::none_of(rows.forecasts, [&](const std::vector<double>& forecasts) {
           return std::abs(forecasts[first] + forecasts[second] - 1) > kSidesTolerance;
         });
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
      !are_few(imbalance(series.outcomes), series.size())) {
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
  if (2 * contests.size() < series.size() ||
      !are_few(2 * contests.size() - series.size(), series.size())) {
    return;
  }
  const std::vector<RowIndex> order = stable_order(contest);
  std::vector<RowIndex> kept;
  for (std::size_t i = 0; i < order.size(); ++i) {
    const RowIndex one = order[i];
    const bool is_alone = i + 1 == order.size() || contest[order[i + 1]] != contest[one];
    const RowIndex other = is_alone ? one : order[++i];
    if (!is_alone && !are_opposite(series, one, other)) return;
    kept.push_back(key(one) < key(other) ? one : other);
  }
  if (kept.size() != contests.size()) return;
  findings.second_sides += series.size() - kept.size();
  series.take(kept);
}

}  // namespace forecheck::table
