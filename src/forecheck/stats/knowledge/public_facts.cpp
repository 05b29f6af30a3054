#include <algorithm>
#include <chrono>
#include <cmath>
#include <numbers>
#include <unordered_map>

#include "forecheck/stats/knowledge/public_view.hpp"

// What is public of a row apart from its history: the calendar, and its labels.
namespace forecheck::copy {

void PublicView::add_calendar() {
  const Cells& cells = trial_->past().cells();
  add({.source = Covariate::kTrend, .is_probe = true},
      trial_->map([&](const TestedRow& row) { return cells.tick(row.step); }));
  add({.source = Covariate::kTrend, .has_levels = true},
      trial_->map([&](const TestedRow& row) { return row.own - row.end; }));
  add({.source = Covariate::kTrend},
      trial_->map([&](const TestedRow& row) { return row.end - row.first; }));
  const std::span<const double> days = trial_->past().events().frame.days;
  if (days.empty()) return;
  add({.source = Covariate::kTrend, .is_probe = true},
      trial_->map([&](const TestedRow& row) { return days[row.step] - days[row.known - 1]; }));
  using std::chrono::sys_days, std::chrono::year_month_day;
  const auto add_field = [&](Covariate source, bool has_levels, const auto& field) {
    add({.source = source, .has_levels = has_levels, .is_probe = source == Covariate::kWeekday},
        trial_->map([&](const TestedRow& row) -> double {
          const double whole = std::floor(days[row.step]);
          return field(sys_days(std::chrono::days(static_cast<int>(whole))),
                       days[row.step] - whole);
        }));
  };
  const auto weekday = [](sys_days day, double) {
    return std::chrono::weekday(day).iso_encoding() - 1;
  };
  add_field(Covariate::kWeekday, true, weekday);
  add_field(Covariate::kWeekday, false, [&](sys_days day, double) { return weekday(day, 0) >= 5; });
  add_field(Covariate::kHour, true,
            [](sys_days, double part) { return std::floor(48 * part + 0.01); });
  const double span = days.back() - days.front();
  if (span < 45) return;
  add_field(Covariate::kMonthDay, true,
            [](sys_days day, double) { return unsigned{year_month_day(day).day()}; });
  add_field(Covariate::kMonthDay, false, [](sys_days day, double) {
    const year_month_day date(day);
    return static_cast<double>(
        (sys_days(date.year() / date.month() / std::chrono::last) - day).count());
  });
  add_field(Covariate::kSeason, true,
            [](sys_days day, double) { return unsigned{year_month_day(day).month()}; });
  for (const double turns : {1, 2}) {
    for (const double phase : {0.0, 0.25}) {
      add_field(Covariate::kSeason, false, [&](sys_days day, double) {
        return std::cos(
            2 * std::numbers::pi *
            (phase + turns * static_cast<double>(day.time_since_epoch().count()) / 365.2425));
      });
    }
  }
}

/// The series' names, the runners, and the columns that the user gave.
void PublicView::add_labels() {
  const Frame& frame = trial_->record().frame;
  const auto add_levels = [&](Covariate source, const Values& levels) {
    if (std::ranges::max(levels) < PublicColumn::kMostBins - 1)
      add({.source = source, .has_levels = true}, levels);
    // For many levels, the mean of the other forecasts at each.
    std::unordered_map<double, std::pair<double, double>> so_far;
    Values means(levels.size(), kNoForecast);
    for (std::size_t i = 0;
         i < levels.size() && (source == Covariate::kGiven || !trial_->is_ordered()); ++i) {
      auto& [sum, count] = so_far[std::isnan(levels[i]) ? -1 : levels[i]];
      sum += signal_->said[i];
      count += 1;
    }
    if (so_far.size() < PublicColumn::kMostBins / 8) return;
    for (std::size_t i = 0; i < levels.size(); ++i) {
      const auto [sum, count] = so_far[std::isnan(levels[i]) ? -1 : levels[i]];
      means[i] = (sum - signal_->said[i]) / (count - 1);
    }
    add({.source = source}, std::move(means));
  };
  if (!frame.series.empty())
    add_levels(Covariate::kSeries, trial_->map([](const TestedRow& row) { return row.series; }));
  if (!frame.runners.empty()) {
    add({.source = Covariate::kEqualChances, .has_levels = true},
        trial_->map([&](const TestedRow& row) { return frame.runners[row.row]; }));
  }
  for (const Values& pool : trial_->past().entrants())
    add({.source = Covariate::kEntrants, .is_probe = true},
        trial_->map([&](const TestedRow& row) { return pool[row.event]; }));
  for (const Attribute* given : trial_->past().given()) {
    Values values = trial_->map([&](const TestedRow& row) { return given->values[row.event]; });
    if (given->labels) {
      add_levels(Covariate::kGiven, values);
    } else {
      add({.source = Covariate::kGiven, .is_probe = true}, std::move(values));
    }
  }
}

}  // namespace forecheck::copy
