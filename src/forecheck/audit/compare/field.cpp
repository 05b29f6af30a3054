#include "forecheck/audit/compare/field.hpp"

#include <algorithm>
#include <cmath>

namespace forecheck {

Field::Field(const Panel& panel, Kind kind)
    : events_(panel.events(kind)), columns_(panel.forecasters) {
  if (std::ranges::all_of(columns_,
                          [&](const auto& one) { return answers_every_event(one, events_); }))
    return;
  for (const ForecastColumn& column : columns_)
    answers_.push_back(Answers::in(column, kind.width()));
}

Record Field::paired(std::size_t first, std::size_t second, OwnedRecord& storage) const {
  Record events = events_;
  events.stated = columns_[first].stated.get();
  events.baseline_stated = columns_[second].stated.get();
  if (answers_every_event(columns_[first], events_) &&
      answers_every_event(columns_[second], events_)) {
    events.forecasts = columns_[first].forecasts;
    events.baseline = columns_[second].forecasts;
    return events;
  }
  const Answers& own = answers_[first];
  const Answers& rival = answers_[second];
  std::vector<std::pair<RowIndex, RowIndex>> matches(std::min(own.rows.size(), rival.rows.size()));
  std::size_t count = 0;
  // Each is written before it is known to match, since a branch would be mispredicted.
  for (RowIndex i = 0, j = 0; i < own.rows.size() && j < rival.rows.size();) {
    const RowIndex row = own.rows[i];
    const RowIndex rival_row = rival.rows[j];
    matches[count] = {i, j};
    count += static_cast<std::size_t>(row == rival_row);
    i += static_cast<RowIndex>(row <= rival_row);
    j += static_cast<RowIndex>(rival_row <= row);
  }

  const std::size_t width = events_.width();
  const auto known = [](const Answers& of, RowIndex i) {
    return of.known_steps.empty() ? UINT32_MAX : of.known_steps[i];
  };
  const bool has_issue_times = !own.known_steps.empty() || !rival.known_steps.empty();
  Answers shared{std::vector<RowIndex>(count),
                 {},
                 std::vector<double>(count * width),
                 std::vector<double>(count * width)};
  for (std::size_t row = 0; row < count; ++row) {
    const auto [i, j] = matches[row];
    shared.rows[row] = own.rows[i];
    if (has_issue_times) shared.known_steps.push_back(std::min(known(own, i), known(rival, j)));
    for (std::size_t k = 0; k < width; ++k) {
      shared.forecasts[row * width + k] = own.forecasts[i * width + k];
      shared.baseline[row * width + k] = rival.forecasts[j * width + k];
    }
  }
  storage = shared.to_record(events);
  return storage.view();
}

}  // namespace forecheck
