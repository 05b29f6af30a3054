#include "checks/records.hpp"

#include <cmath>
#include <numbers>

namespace forecheck {

OwnedRecord daily(RandomStream& coins, std::size_t days,
                  const std::function<double(double, Outcome)>& chance) {
  OwnedRecord record;
  for (std::size_t day = 0; day < days; ++day) {
    const double date = record.frame.days.emplace_back(static_cast<double>(day));
    const double p =
        record.forecasts.emplace_back(chance(date, day == 0 ? 0 : record.outcomes.back()));
    record.outcomes.push_back(draw_event(coins, p));
  }
  return record;
}

OwnedRecord side_by_side(const std::vector<OwnedRecord>& series) {
  OwnedRecord panel{.frame = {.days = series.front().frame.days}};
  for (std::size_t step = 0; step < series.front().outcomes.size(); ++step) {
    for (RowIndex i = 0; i < series.size(); ++i) {
      panel.outcomes.push_back(series[i].outcomes[step]);
      panel.forecasts.push_back(series[i].forecasts[step]);
      panel.frame.series.push_back(i);
    }
  }
  make_steps(panel, series.size());
  return panel;
}

double yearly(double day, double phase) {
  return std::sin(2 * std::numbers::pi * (day / 365.25 + phase));
}

double chance_of(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

Figures figures_of(const OwnedRecord& record) {
  return Figures(record.view(), {std::make_shared<Past>(record.view())});
}

double share_of(const Maker& make, std::size_t trials, const std::function<bool(Figures&)>& holds) {
  return mean_of(trials, [&](RandomStream& coins) {
    const OwnedRecord record = make(coins);
    Figures figures = figures_of(record);
    return holds(figures);
  });
}

bool is_shown(Figures& figures) {
  return figures.knowledge_log_e(Rung::kHeadline, kLogNeeded) >= kLogNeeded;
}

}  // namespace forecheck
