#include <fmt/format.h>

#include <chrono>
#include <cmath>

#include "forecheck/core/text.hpp"
#include "forecheck/io/moment.hpp"
#include "forecheck/shape/hub/hub.hpp"

// The dates that a hub's rounds and horizons imply.
namespace forecheck::reading {
namespace {

/// The least gap between two of a column's dates.
std::optional<TimeUnit> spacing_in(const TargetData& data, const std::string& column) {
  std::set<double> days;
  for (Code code = 0; code < data.events.size() && data.has(column); ++code)
    days.insert(day_of(split_at(data.events[code], kKeyJoint)[data.place_of(column)]).value_or(0));
  double least = HUGE_VAL;
  for (double last = -HUGE_VAL; const double day : days)
    least = std::min(least, day - std::exchange(last, day));
  return TimeUnit::of_length(least);
}

}  // namespace

std::optional<TimeUnit> TimeUnit::of_length(double length) {
  constexpr double kMonth = 30.44;
  constexpr double kLongest = 400;
  if (length < 1 || length > kLongest) return std::nullopt;
  const auto months = static_cast<int>(std::lround(length / kMonth));
  if (months > 0 && std::abs(length - months * kMonth) < 2.5) return TimeUnit{0, months};
  return length == std::floor(length) ? std::optional(TimeUnit{static_cast<int>(length), 0})
                                      : std::nullopt;
}

std::optional<double> day_of(std::string_view date) {
  const std::optional<Moment> moment = parse_moment(date, "");
  if (!moment || !moment->is_date() || moment->order_in_doubt) return std::nullopt;
  return std::floor(moment->readings[0] / kDay);
}

std::string TimeUnit::after(std::string_view date, std::optional<double> steps) const {
  namespace chrono = std::chrono;
  constexpr double kMostSteps = 1000;
  const std::optional<double> day = day_of(date);
  if (!day || !steps || *steps != std::floor(*steps) || std::abs(*steps) > kMostSteps) return "";
  const auto count = static_cast<int>(*steps);
  chrono::year_month_day moved{
      chrono::sys_days(chrono::days(static_cast<int>(*day) + count * days))};
  if (months > 0) {
    const bool was_last = moved.day() == (moved.year() / moved.month() / chrono::last).day();
    moved += chrono::months(count * months);
    if (was_last || !moved.ok()) moved = moved.year() / moved.month() / chrono::last;
  }
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(moved.year()),
                     static_cast<unsigned>(moved.month()), static_cast<unsigned>(moved.day()));
}

void derive_dates(const std::string& name, const std::string& from, const HubTask& task,
                  const std::function<double(double)>& steps, Settings& settings) {
  settings.amendments.emplace_back([=, horizon = task.horizon, unit = *task.unit](Input& input) {
    const std::size_t start = input.header.index(from);
    const std::size_t ahead = input.header.index(horizon);
    input.derive({name, {start, ahead}, [=](const Chunk& chunk, std::size_t row) {
                    const std::optional<double> count = parse_number(chunk.text(row, ahead));
                    return unit.after(chunk.text(row, start),
                                      count ? std::optional(steps(*count)) : count);
                  }});
  });
}

void imply_dates(HubTask& task, TargetData& data, Settings& settings) {
  const auto dated = [&](TimeUnit unit) {
    Names columns = data.columns;
    columns.emplace_back(kImpliedDate);
    return data
        .keyed_by(columns,
                  [&](Names cells) {
                    cells.push_back(unit.after(cells[data.place_of(task.round)],
                                               parse_number(cells[data.place_of(task.horizon)])));
                    return cells;
                  })
        .value();
  };
  const bool lacks_dates = !data.has(kImpliedDate);
  if (lacks_dates && !(data.has(task.round) && data.has(task.horizon))) return;
  const bool is_stated = task.unit.has_value();
  for (const TimeUnit unit : {TimeUnit{7, 0}, TimeUnit{1, 0}, TimeUnit{0, 1}}) {
    if (task.unit || !lacks_dates) break;
    // With the right unit, several rounds give one date the same outcome.
    const std::optional<TargetData> merged = dated(unit).without({task.round, task.horizon});
    if (merged && merged->values.size() < data.values.size()) task.unit = unit;
  }
  if (!task.unit) task.unit = spacing_in(data, lacks_dates ? task.round : kImpliedDate);
  if (!task.unit) return;
  if (!is_stated)
    settings.diagnostics.note(
        "hub/unit",
        "The hub states no time_unit. Going by its outcomes, took a horizon to count steps of {}.",
        task.unit->days > 0 ? count_of(task.unit->days, "day")
                            : count_of(task.unit->months, "month"));
  if (lacks_dates) data = dated(*task.unit);
  task.columns.push_back(task.date = kImpliedDate);
  derive_dates(task.date, task.round, task, std::identity(), settings);
}

}  // namespace forecheck::reading
