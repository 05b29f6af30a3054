#include "forecheck/kinds/amounts/figures.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "forecheck/kinds/amounts/forecast.hpp"
#include "forecheck/stats/rounds/design_effect.hpp"

namespace forecheck {
namespace {

/// The series with the most rows.
RowIndex longest_series(std::span<const RowIndex> series) {
  std::vector<std::size_t> rows(std::ranges::max(series) + 1);
  for (const RowIndex own : series) ++rows[own];
  return static_cast<RowIndex>(std::ranges::max_element(rows) - rows.begin());
}

Fan fan_of(const Record& record) {
  constexpr std::size_t kMostPoints = 60;
  const Form& form = record.amounts.forecasts.form();
  const Frame& frame = record.frame;
  Fan fan{{amount::kCutLevels.begin(), amount::kCutLevels.end()}, !frame.days.empty(), false, {}};
  if (!form.is_distribution()) {
    const std::vector<double> own = form.is_quantiles() ? form.levels : amount::tested_levels(form);
    for (double& level : fan.levels) {
      if (level != 0.5 || form.is_quantiles()) level = own[amount::nearest_level(own, level)];
    }
    fan.levels.erase(std::ranges::unique(fan.levels).begin(), fan.levels.end());
  }
  const RowIndex series = frame.series.empty() ? 0 : longest_series(frame.series);
  amount::Forecast forecast(record.amounts.forecasts);
  for (std::size_t step = record.steps(); step-- > 0 && fan.points.size() < kMostPoints;) {
    // Within a step, the last row was issued last.
    std::size_t end = record.step_begin(step + 1);
    while (end > record.step_begin(step) && !frame.series.empty() &&
           frame.series[end - 1] != series)
      --end;
    if (end == record.step_begin(step)) continue;
    FanPoint& point = fan.points.emplace_back(
        FanPoint{fan.is_dated ? frame.days[step] : static_cast<double>(step + 1),
                 record.amounts.outcomes[end - 1],
                 {}});
    forecast.at(end - 1);
    for (const double level : fan.levels) point.quantiles.push_back(forecast.quantile(level));
  }
  std::ranges::reverse(fan.points);
  fan.is_one_of_several = record.rows_share_steps();
  return fan;
}

/// Of the outcomes' ranks, and of their distances from the middle.
std::optional<double> design_effect_of_ranks(const Record& record,
                                             std::span<const Interval> ranks) {
  std::vector<double> u(ranks.size());
  std::ranges::transform(ranks, u.begin(),
                         [](Interval own) { return std::midpoint(own.lower, own.upper); });
  const std::optional<double> of_sides = design_effect(record, u);
  for (double& rank : u) rank = std::abs(rank - 0.5);
  return std::max(of_sides, design_effect(record, u));
}

}  // namespace

void AmountFigures::describe(const AuditOptions& options, Findings& findings) {
  const Record& record = all_->record();
  if (record.rows_share_steps()) findings.design_effect = design_effect_of_ranks(record, ranks());
  const RoundFaults& by_rounds = all_->round_faults();
  amount::Wager largest = misses().largest;
  if (findings.calibration.evidence.log_e > misses().log_e)
    largest = misses().tested[by_rounds.firmest];
  if (findings.goes_by_usual_test(options.level)) largest = misses().tested[by_rounds.likeliest];
  findings.largest_fault = name_of(largest.fault);
  findings.expected = miss_tests().allowed * static_cast<double>(scored_.rows());
  findings.observed = miss_tests().misses;
  findings.ratio = ratio();

  AmountFindings own{largest,
                     miss_tests(),
                     {},
                     options.curves && record.frame.timing.ordered ? fan_of(record) : Fan(),
                     form().is_point};
  for (const amount::WatchedEvent& event : watched()) own.watched.push_back(event.wager);
  findings.details = std::move(own);
}

}  // namespace forecheck
