#include "forecheck/compare/field.hpp"

#include <algorithm>

namespace forecheck {

Matches matches_of(std::span<const RowIndex> own, std::span<const RowIndex> rival) {
  constexpr std::size_t kLopsided = 16;
  Matches matches(std::min(own.size(), rival.size()));
  std::size_t count = 0;
  if (kLopsided * matches.size() < std::max(own.size(), rival.size())) {
    const bool own_is_short = own.size() < rival.size();
    const auto few = own_is_short ? own : rival;
    const auto many = own_is_short ? rival : own;
    for (RowIndex i = 0; i < few.size(); ++i) {
      const auto j = static_cast<RowIndex>(std::ranges::lower_bound(many, few[i]) - many.begin());
      if (j < many.size() && many[j] == few[i])
        matches[count++] = own_is_short ? std::pair(i, j) : std::pair(j, i);
    }
  } else {
    // Each is written before it is known to match, since a branch would be mispredicted.
    for (RowIndex i = 0, j = 0; i < own.size() && j < rival.size();) {
      const RowIndex row = own[i];
      const RowIndex rival_row = rival[j];
      matches[count] = {i, j};
      count += static_cast<std::size_t>(row == rival_row);
      i += static_cast<RowIndex>(row <= rival_row);
      j += static_cast<RowIndex>(rival_row <= row);
    }
  }
  matches.resize(count);
  return matches;
}

Field::Field(const Panel& panel, Kind kind)
    : events_(panel.events(kind)), columns_(panel.forecasters) {
  if (std::ranges::all_of(columns_,
                          [&](const auto& one) { return answers_every_event(one, events_); }))
    return;
  for (const ForecastColumn& column : columns_) answers_.push_back(Answers::in(column, kind));
}

Record Field::paired(std::size_t first, std::size_t second, OwnedRecord& storage) const {
  const Side own_side = Side::of(columns_[first]);
  const Side rival_side = Side::of(columns_[second]);
  if (answers_every_event(columns_[first], events_) &&
      answers_every_event(columns_[second], events_))
    return with_sides(events_, own_side, rival_side);
  const Answers& own = answers_[first];
  const Answers& rival = answers_[second];
  const Matches matches = matches_of(own.rows, rival.rows);
  const auto known = [](const Answers& of, RowIndex i) {
    return of.known_steps.empty() ? UINT32_MAX : of.known_steps[i];
  };
  const bool has_issue_times = !own.known_steps.empty() || !rival.known_steps.empty();
  const std::vector<RowIndex> room(matches.size());
  Answers shared{room, {}, room, room};
  for (std::size_t row = 0; row < matches.size(); ++row) {
    const auto [i, j] = matches[row];
    shared.rows[row] = own.rows[i];
    shared.entries[row] = own.entries[i];
    shared.baseline_entries[row] = rival.entries[j];
    if (has_issue_times) shared.known_steps.push_back(std::min(known(own, i), known(rival, j)));
  }
  storage = shared.to_record(events_, own_side, rival_side);
  return storage.view();
}

}  // namespace forecheck
