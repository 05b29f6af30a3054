#include "forecheck/stats/knowledge/trial.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "forecheck/stats/rounds/step_weights.hpp"

namespace forecheck::copy {
namespace {

/// Which rows of a long record are tested: a few stretches of its steps and, where steps are large,
/// some of the series in each.
class Sample {
 public:
  Sample(const Record& record, std::size_t most_rows) : steps_(record.steps()) {
    constexpr std::size_t kStepsWanted = 128;
    const std::size_t wanted = record.rows() / steps_ * std::min(steps_, kStepsWanted);
    stride_ = 1 + wanted / (most_rows + 1);
    share_ = static_cast<double>(stride_ * most_rows) / static_cast<double>(record.rows());
  }

  [[nodiscard]] bool has_step(std::size_t step) const noexcept {
    constexpr std::size_t kStretches = 8;
    const std::size_t from_end = (steps_ - 1 - step) * kStretches % steps_;
    return static_cast<double>(from_end) < share_ * static_cast<double>(steps_);
  }
  [[nodiscard]] bool has_row(const Record& record, std::size_t row) const noexcept {
    return (record.frame.series.empty() ? row : record.frame.series[row]) % stride_ == 0;
  }

 private:
  std::size_t steps_;
  std::size_t stride_;
  double share_;
};

/// Empty if all are.
std::vector<bool> filled_cells(const Past& past) {
  if (past.cells().missing_share() == 0) return {};
  std::vector<bool> is_filled(past.cells().size());
  for (std::size_t event = 0; event < past.events().rows(); ++event)
    is_filled[past.cells().of_event(event)] = true;
  return is_filled;
}

bool has_all_forecasts(const Record& record, std::size_t row) {
  return record.has_forecast(row) && (!record.has_baseline() || record.has_baseline(row));
}

}  // namespace

Trial::Trial(const Record& record, const Placement& placement, std::size_t most_rows,
             std::size_t least_history)
    : record_(record),
      past_(placement.past ? placement.past : std::make_shared<Past>(record)),
      events_(placement.rows),
      is_sample_(record.rows() > most_rows),
      least_history_(least_history) {
  if (record.rows() == 0) return;
  const Record& events = past_->events();
  const std::vector<bool> is_filled = is_ordered() ? filled_cells(*past_) : std::vector<bool>();
  const auto known = placement.known.empty() ? record.frame.known_steps : placement.known;
  const auto series = record.frame.series;
  const Sample sample(record, most_rows);
  for (std::size_t step = 0; step < record.steps(); ++step) {
    if (!sample.has_step(step)) continue;
    for (std::size_t row = record.step_begin(step); row < record.step_begin(step + 1); ++row) {
      if (!sample.has_row(record, row) || !has_all_forecasts(record, row)) continue;
      const std::size_t event = events_.empty() ? row : events_[row];
      const std::size_t of_panel = events_.empty() ? step : events.step_of(event);
      const std::size_t resolved =
          known_at(of_panel, record.frame.timing, known.empty() ? SIZE_MAX : known[row]);
      add_if_testable({static_cast<RowIndex>(row), static_cast<RowIndex>(event),
                       static_cast<RowIndex>(of_panel), static_cast<RowIndex>(resolved),
                       series.empty() ? 0 : series[row]},
                      is_filled);
    }
  }
  std::vector<RowIndex> kept(size());
  std::ranges::transform(rows_, kept.begin(), &TestedRow::row);
  tested_ = keep_rows(record, kept);
  link_rows();
}

void Trial::add_if_testable(TestedRow one, const std::vector<bool>& is_filled) {
  if (!past_->entrants().empty() && std::isnan(past_->entrants()[0][one.event])) return;
  if (is_ordered()) {
    const Cells& cells = past_->cells();
    one.first = cells.first(one.series);
    one.end = cells.end(one.series, one.known);
    one.own = cells.of_event(one.event);
    if (one.end - one.first < least_history_ || (!is_filled.empty() && !is_filled[one.end - 1]))
      return;
  }
  rows_.push_back(one);
}

void Trial::link_rows() {
  std::unordered_map<RowIndex, RowIndex> alone_in_cell;
  constexpr RowIndex kShared = ~RowIndex{0};
  for (RowIndex i = 0; i < size() && is_ordered(); ++i) {
    const auto [found, is_new] = alone_in_cell.try_emplace(rows_[i].own, i);
    if (!is_new) found->second = kShared;
  }
  previous_.resize(size());
  for (RowIndex i = 0; i < size(); ++i) {
    const auto found = alone_in_cell.find(rows_[i].own - 1);
    previous_[i] = found == alone_in_cell.end() || found->second == kShared ? i : found->second;
  }
}

}  // namespace forecheck::copy
