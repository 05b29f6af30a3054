#include "forecheck/core/names.hpp"
#include "forecheck/shape/stages/stages.hpp"

namespace forecheck::reading {
namespace {

/// Sides of a known contest may leave a little to a tie or to rounding.
constexpr double kSidesTolerance = 0.02 + 1e-9;

/// A gap in either forecast passes.
bool are_opposite(const Rows& rows, std::size_t first, std::size_t second) {
  return rows.outcomes[first] + rows.outcomes[second] == 1 &&
         std::ranges::none_of(rows.forecasts, [&](const Column<double>& forecasts) {
           return std::abs(forecasts[first] + forecasts[second] - 1) > kSidesTolerance;
         });
}

/// The rows of each event's first side. Empty if some event's rows are not one side or two.
RowList first_named_sides(const Rows& rows, const Table& table) {
  const std::vector<Code>& side = rows.keys[kSide];
  RowList kept;
  bool fits = !side.empty();
  for_each_run(rows.keys[kEvent], [&](RowIndex begin, RowIndex end) {
    const bool unresolved = rows.outcomes[begin] == kNoOutcome;
    std::array<RowList, 2> sides;
    for (RowIndex row = begin; row < end && fits; ++row) {
      RowList& same = sides[unresolved || side[row] == side[begin] ? 0 : 1];
      same.push_back(row);
      fits = unresolved || side[row] == side[same.front()];
    }
    if (fits && !sides[1].empty()) {
      fits = std::ranges::equal(sides[0], sides[1], std::bind_front(are_opposite, std::cref(rows)));
      const Dictionary& names = table.keys[kSide];
      if (names[side[sides[1].front()]] < names[side[begin]]) std::swap(sides[0], sides[1]);
    }
    kept.insert(kept.end(), sides[0].begin(), sides[0].end());
  });
  return fits ? kept : RowList();
}

/// The row of each contest whose key sorts first. Empty unless nearly all contests have two.
RowList first_mirrored_sides(const Rows& rows, const Table& table) {
  const auto key = [&](std::size_t row) { return table.keys[kEvent][rows.keys[kEvent][row]]; };
  const auto size = static_cast<double>(rows.size);
  if (!are_few_orphans(imbalance(rows), size)) return {};
  Dictionary contests;
  const std::vector<Code> contest = tabulate(rows.size, [&](RowIndex row) {
    Names parts = cells_of_key(key(row));
    std::ranges::sort(parts);
    return contests.add(key_of(parts));
  });
  if (!are_few_orphans(2 * static_cast<double>(contests.size()) - size, size)) return {};
  Buckets sides;
  sides.fill(contest, contests.size());
  RowList kept;
  for (Code code = 0; code < sides.size(); ++code) {
    const RowIndex one = sides[code].front();
    const RowIndex other = sides[code].back();
    if (sides[code].size() > 2 || (one != other && !are_opposite(rows, one, other))) return {};
    kept.push_back(key(one) < key(other) ? one : other);
  }
  return kept;
}

void keep_sides(Table& table, RowList (*first_sides)(const Rows&, const Table&)) {
  for (Submission& own : table.submissions) {
    const RowList kept = own.is_history ? RowList() : first_sides(own, table);
    own.keys[kSide] = std::vector<Code>();
    if (kept.empty() || kept.size() == own.size) continue;
    table.ledger.count("sides_merged",
                       "Events are listed from both sides. Kept the side whose name sorts first, "
                       "which removed {}.",
                       own.size - kept.size());
    own.take(kept);
  }
}

/// How far each row's categories are turned. Rows that will be matched as one event get one coin.
std::vector<Code> turns_of(const Table& table, const Rows& rows) {
  const std::vector<Code>& events = rows.keys[kEvent];
  const std::vector<Code>& times = rows.keys[kTime];
  std::vector<Code> turns(rows.size);
  for (std::size_t row = 0, first = 0; row < rows.size; ++row) {
    const Code time = times.empty() ? 0 : times[row];
    if (!times.empty() && time != times[first]) first = row;
    const std::uint64_t name = events.empty() ? scrambled(time + 1) + (row - first)
                                              : fingerprint(table.keys[kEvent][events[row]]);
    turns[row] = static_cast<Code>(scrambled(scrambled(name)) % table.labels.size());
  }
  return turns;
}

}  // namespace

void hide_winners(Table& table, const Recipe& recipe) {
  table.ledger.note(
      "winners_hidden",
      "{} happened in every row, so each event's categories were dealt out to sides by a coin.",
      name_in_quotes(recipe.outcome_rule.as<Always>()->label));
  const std::size_t classes = table.labels.size();
  for (Submission& own : table.submissions) {
    const std::vector<Code> turns = turns_of(table, own);
    const auto turn = [&](Column<double>& column) {
      std::vector<double> turned(column.begin(), column.end());
      for (std::size_t row = 0; row < own.size; ++row) {
        const std::span<double> forecast = std::span(turned).subspan(row * own.width, own.width);
        if (own.width > 1) std::ranges::rotate(forecast, forecast.begin() + turns[row]);
        if (own.width == 1 && turns[row] == 1) forecast[0] = 1 - forecast[0];
      }
      column = std::move(turned);
    };
    std::ranges::for_each(own.forecasts, turn);
    std::ranges::for_each(own.crowds, turn);
    for (std::size_t row = 0; row < own.size; ++row)
      own.outcomes[row] =
          static_cast<Outcome>((own.outcomes[row] + classes - turns[row]) % classes);
  }
  for (std::size_t k = 0; k < classes; ++k) table.labels[k] = "side " + std::to_string(k + 1);
}

void merge_named_sides(Table& table, const Recipe& /*recipe*/) {
  keep_sides(table, first_named_sides);
}

void merge_mirrored_sides(Table& table, const Recipe& /*recipe*/) {
  keep_sides(table, first_mirrored_sides);
}

}  // namespace forecheck::reading
