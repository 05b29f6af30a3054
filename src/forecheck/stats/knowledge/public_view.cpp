#include "forecheck/stats/knowledge/public_view.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace forecheck::copy {
namespace {

constexpr std::array kRates = {0.5, 0.3, 0.2, 0.1, 0.05, 0.02, 0.005};
constexpr std::size_t kBriefLags = 4;
constexpr std::size_t kDenseLags = 30;
constexpr std::size_t kProbedLags = 14;

Values difference(const Values& a, const Values& b) {
  Values values(a.size());
  std::ranges::transform(a, b, values.begin(), std::minus());
  return values;
}

/// One past the last cell whose forecast is public.
RowIndex end_of_said(const TestedRow& row, std::size_t gap) {
  const std::size_t back = std::min<std::size_t>(gap, row.own + 1 - row.first);
  return std::min(row.end, static_cast<RowIndex>(row.own + 1 - back));
}

/// The value so many filled cells before an end, or NaN.
double filled_before(std::span<const double> by_cell, std::size_t first, std::size_t end,
                     std::size_t back) {
  constexpr std::size_t kFurthest = 64;
  for (first = std::max(first, end - std::min(end, kFurthest)); end-- > first;) {
    if (!std::isnan(by_cell[end]) && --back == 0) return by_cell[end];
  }
  return kNoForecast;
}

/// Each row's last so many outcomes.
struct Windows {
  Values sums;
  Values counts = sums;
  Values least = Values(sums.size(), HUGE_VAL);
  Values most = Values(sums.size(), -HUGE_VAL);

  void widen(const Values& values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (std::isnan(values[i])) continue;
      sums[i] += values[i];
      counts[i] += 1;
      least[i] = std::min(least[i], values[i]);
      most[i] = std::max(most[i], values[i]);
    }
  }
  [[nodiscard]] Values means() const {
    Values means(sums.size());
    std::ranges::transform(sums, counts, means.begin(), std::divides());
    return means;
  }
  /// Wider windows are tried more sparsely.
  static bool is_tried(std::size_t width) {
    return width > 1 && width % (width <= kDenseLags ? 1 : width <= 50 ? 2 : 10) == 0;
  }
  static bool is_round(std::size_t width) {
    return width == 3 || width == 7 || width == 14 || width == 30;
  }
};

/// How far each outcome lies from the one before, and from the mean of those before.
struct Swings {
  Values changes;
  Values deviations;
  Values usual_change;  ///< By series.

  Swings(std::span<const double> outcomes, const Cells& cells)
      : changes(outcomes.size(), kNoForecast), deviations(changes), usual_change(cells.series()) {
    for (std::size_t series = 0; series < cells.series(); ++series) {
      double seen = 0;
      double mean = 0;
      double before = 0;
      for (std::size_t cell = cells.first(series); cell < cells.first(series + 1); ++cell) {
        if (std::isnan(outcomes[cell])) continue;
        if (seen > 0) {
          changes[cell] = std::abs(outcomes[cell] - before);
          deviations[cell] = std::abs(outcomes[cell] - mean);
          usual_change[series] += (changes[cell] - usual_change[series]) / seen;
        }
        before = outcomes[cell];
        mean += (before - mean) / ++seen;
      }
    }
  }
};

Values outcomes_at_lag(const Trial& trial, std::span<const double> outcomes, std::size_t lag) {
  return trial.map([&](const TestedRow& row) {
    return row.end - row.first < lag ? kNoForecast : outcomes[row.end - lag];
  });
}

}  // namespace

double log_odds(double chance, double least) noexcept {
  chance = std::clamp(chance, least, 1 - least);
  return std::log(chance / (1 - chance));
}

PublicView::PublicView(const Trial& trial, const Signal& signal, bool is_brief)
    : trial_(&trial), signal_(&signal), is_brief_(is_brief), weights_(trial.size(), 1) {
  if (!signal.baseline.empty())
    add({.source = Covariate::kBaseline, .is_probe = true}, signal.baseline);
  add_labels();
  if (!trial.is_ordered()) return;
  std::vector<RowIndex> ends(trial.size());
  std::vector<RowIndex> depths(trial.size());
  for (std::size_t i = 0; i < ends.size(); ++i) {
    ends[i] = trial.rows()[i].end;
    depths[i] = ends[i] - trial.rows()[i].first;
  }
  by_cell_ = order_by(ends);
  // Many series can show a lag that only a third of their rows have.
  const auto deep =
      depths.begin() + std::ssize(depths) * (trial.past().cells().series() > 2 ? 2 : 1) / 3;
  std::ranges::nth_element(depths, deep);
  longest_ = is_brief ? std::min<RowIndex>(*deep, kBriefLags) : *deep;
  dense_lags_ = std::min(kDenseLags, longest_);
  last_ = add_history(signal.outcomes_by_cell);
  if (is_quantity()) {
    add_spreads();
  } else {
    add_runs();
  }
  if (is_brief) return;
  add_forecasts(kForecastGap);
  add_calendar();
}

void PublicView::add(Traits traits, Values values, std::span<const double> fallback) {
  if (!columns_.emplace_back(traits, std::move(values), fallback).varies()) columns_.pop_back();
}

double PublicView::lagged(const TestedRow& row, Lagged kind, std::size_t lag) const noexcept {
  const std::size_t from = kind == Lagged::kFromKnown ? row.end : row.own;
  // A season that is shorter than the lead is last known some seasons back.
  const std::size_t back = from - row.end < lag ? lag : (1 + (from - row.end) / lag) * lag;
  if (back > from - row.first) return kNoForecast;
  return kind == Lagged::kForecast ? signal_->said_by_cell[from - back]
                                   : signal_->outcomes_by_cell[from - back];
}

/// A moving average of each row's known cells. At a rate of 0 it is their mean.
Values PublicView::smoothed(std::span<const double> by_cell, double rate, std::size_t gap) const {
  constexpr RowIndex kMemory = 2048;
  Values values(trial_->size());
  double sum = 0;
  double weight = 0;
  RowIndex next = 0;
  RowIndex first = ~RowIndex{0};
  std::vector<RowIndex> order = by_cell_;
  if (gap > 0) {
    std::ranges::transform(trial_->rows(), order.begin(),
                           [&](const TestedRow& row) { return end_of_said(row, gap); });
    order = order_by(order);
  }
  for (const RowIndex i : order) {
    const TestedRow& row = trial_->rows()[i];
    const RowIndex end = end_of_said(row, gap);
    values[i] = kNoForecast;
    if (end == row.first) continue;
    if (row.first != first || end - next > kMemory) {
      first = row.first;
      next = std::max(first, end - std::min(end, kMemory));
      sum = weight = 0;
    }
    for (; next < end; ++next) {
      if (std::isnan(by_cell[next])) continue;
      sum = (1 - rate) * sum + by_cell[next];
      weight = (1 - rate) * weight + 1;
    }
    if (weight > 0) values[i] = sum / weight;
  }
  return values;
}

Values PublicView::add_history(std::span<const double> outcomes) {
  const bool is_own = outcomes.data() == signal_->outcomes_by_cell.data();
  const Values level = smoothed(outcomes, 0);
  if (is_own) level_ = level;
  histories_.push_back(outcomes);
  add_other_series(outcomes);
  const auto add_past = [&](Values values, bool is_probe = false) {
    add({.source = Covariate::kPersistence, .is_probe = is_probe}, std::move(values), level);
  };
  add_past(level);
  for (const double rate : kRates) {
    const bool is_probe = rate == 0.2 || (is_own && rate == 0.05);
    if (is_probe || !is_brief_) add_past(smoothed(outcomes, rate), is_probe);
  }

  constexpr std::size_t kWidest = 120;
  const std::size_t probed_lags = is_own ? kProbedLags : kProbedLags / 2;
  Values last;
  Windows windows{Values(trial_->size())};
  for (std::size_t lag = 1; lag <= std::min(kWidest, longest_); ++lag) {
    Values values = outcomes_at_lag(*trial_, outcomes, lag);
    windows.widen(values);
    if (lag == 1) last = values;
    if (is_quantity() && Windows::is_round(lag)) {
      add({.source = Covariate::kPersistence}, difference(last, windows.means()));
      add_past(windows.least);
      add_past(windows.most);
    }
    if (Windows::is_tried(lag)) add_past(windows.means(), Windows::is_round(lag));
    if (is_quantity() && lag == 2)
      add({.source = Covariate::kPersistence, .is_probe = true}, difference(last, values));
    if (lag <= dense_lags_) add_past(std::move(values), lag <= probed_lags);
  }
  // A forecaster may have counted its lags in rows, and not in days.
  for (std::size_t lag = 2; lag <= probed_lags && trial_->past().cells().missing_share() > 0;
       ++lag) {
    add_past(trial_->map(
        [&](const TestedRow& row) { return filled_before(outcomes, row.first, row.end, lag); }));
  }
  return last;
}

/// How long the last outcome has been repeated.
void PublicView::add_runs() {
  const std::span<const double> outcomes = signal_->outcomes_by_cell;
  add({.source = Covariate::kPersistence}, trial_->map([&](const TestedRow& row) {
    constexpr std::size_t kLongestRun = 20;
    std::size_t run = 1;
    const double latest = outcomes[row.end - 1];
    while (run < kLongestRun && lagged(row, Lagged::kFromKnown, run + 1) == latest) ++run;
    return (2 * latest - 1) * static_cast<double>(run);
  }));
}

Values PublicView::log_spreads(Values spreads) const {
  for (std::size_t i = 0; i < spreads.size(); ++i)
    spreads[i] = std::log(spreads[i] + signal_->least_spread[i]);
  return spreads;
}

void PublicView::add_spreads() {
  const std::span<const double> outcomes = signal_->outcomes_by_cell;
  auto [changes, deviations, usual] = Swings(outcomes, trial_->past().cells());
  const double overall =
      std::reduce(usual.begin(), usual.end()) / static_cast<double>(usual.size());
  const bool is_spread = !signal_->least_spread.empty();
  Values unit = smoothed(changes, 1.0 / 16);
  for (std::size_t i = 0; i < unit.size(); ++i) {
    const double own = usual[trial_->rows()[i].series];
    unit[i] = (std::isnan(unit[i]) ? own : unit[i]) + (own > 0 ? own : overall) / 2;
    if (!(unit[i] > 0)) unit[i] = 1;
    weights_[i] = is_spread ? 1 : 1 / unit[i];
  }
  if (is_spread) unit = log_spreads(std::move(unit));
  for (Values* sizes : {&changes, &deviations}) {
    const auto add_size = [&](Values values) {
      add({.source = Covariate::kPersistence},
          is_spread ? log_spreads(std::move(values)) : std::move(values), unit);
    };
    for (const double rate : {1.0, 0.3, 0.1, 0.03}) add_size(smoothed(*sizes, rate));
    for (double& size : *sizes) size *= size;
    for (const double rate : {0.3, 0.15, 0.06, 0.02, 0.0}) {
      Values roots = smoothed(*sizes, rate);
      for (double& root : roots) root = std::sqrt(root);
      add_size(std::move(roots));
    }
  }
  said_fallback_ = level_;
  if (is_spread) {
    const Values gaps = difference(signal_->said, unit);
    const double gap = std::reduce(gaps.begin(), gaps.end()) / static_cast<double>(unit.size());
    std::ranges::transform(unit, said_fallback_.begin(), [&](double own) { return gap + own; });
    obvious_ = {std::move(unit)};
  } else {
    obvious_ = {last_, smoothed(outcomes, kRates[3])};
  }
}

void PublicView::add_classes(std::span<const double> classes, std::span<const Values> events) {
  const auto back = [&](std::span<const double> by_cell, std::size_t lag) {
    return trial_->map(
        [&](const TestedRow& row) { return filled_before(by_cell, row.first, row.end, lag); });
  };
  for (const std::size_t lag : {1, 2, 3})
    add({.source = Covariate::kPersistence, .has_levels = true}, back(classes, lag));
  for (const Values& other : events) {
    if (other.data() != signal_->outcomes_by_cell.data()) add_history(other);
  }
}

Values PublicView::as_said(Values values) const {
  constexpr double kLeastChance = 1e-6;
  if (!is_quantity()) {
    const auto [low, high] = std::ranges::minmax(signal_->said);
    for (double& value : values) {
      if (!std::isnan(value)) value = std::clamp(log_odds(value, kLeastChance), low, high);
    }
  }
  return signal_->least_spread.empty() ? values : log_spreads(std::move(values));
}

void PublicView::add_said(Traits traits, Values values) {
  add(traits, as_said(std::move(values)), said_fallback_);
}

std::vector<Values> PublicView::recent_lags(std::size_t count) const {
  std::vector<Values> lags;
  for (std::size_t lag = 1; lag <= count; ++lag) {
    const auto of = [&](std::span<const double> by_cell) {
      return trial_->map([&](const TestedRow& row) {
        return row.end - row.first < lag ? kNoForecast : by_cell[row.end - lag];
      });
    };
    lags.push_back(of(signal_->outcomes_by_cell));
    lags.push_back(as_said(of(signal_->said_by_cell)));
  }
  return lags;
}

void PublicView::add_forecasts(std::size_t gap) {
  const std::span<const double> said = signal_->said_by_cell;
  const Traits traits{.source = Covariate::kOwnForecasts};
  for (const std::size_t back : {1, 2}) {
    add_said(traits, trial_->map([&](const TestedRow& row) {
      return filled_before(said, row.first, end_of_said(row, gap), back);
    }));
  }
  for (const double rate : {0.25, 0.03, 0.0}) add_said(traits, smoothed(said, rate, gap));
  // Short series show nothing so far back, and a score that each keeps is then no news.
  if (gap > 0 && longest_ < 2 * gap) add_said(traits, smoothed(said, 0));
}

std::vector<const PublicColumn*> PublicView::recent_forecasts() {
  const std::size_t others = columns_.size();
  add_forecasts(0);
  std::vector<const PublicColumn*> recent;
  for (; columns_.size() > others; columns_.pop_back())
    recent.insert(recent.begin(), &aside_.emplace_back(std::move(columns_.back())));
  return recent;
}

double PublicView::outcome_of(std::span<const double> outcomes, std::size_t series,
                              std::size_t known, std::size_t lag) const {
  const Cells& cells = trial_->past().cells();
  const RowIndex end = cells.end(series, known);
  return end - cells.first(series) < lag ? kNoForecast : outcomes[end - lag];
}

void PublicView::add_other_series(std::span<const double> outcomes) {
  constexpr std::size_t kLags = 7;
  constexpr std::size_t kMostNamed = 6;
  const Cells& cells = trial_->past().cells();
  if (cells.series() < 2) return;
  const Record& events = trial_->past().events();
  Values sums(events.steps() + 1);
  Values counts(events.steps() + 1);
  Values averages(events.steps() + 1);
  for (std::size_t step = 0; step < events.steps(); ++step) {
    for (std::size_t event = events.step_begin(step); event < events.step_begin(step + 1);
         ++event) {
      sums[step + 1] += outcomes[cells.of_event(event)];
      counts[step + 1] += 1;
    }
    averages[step + 1] = std::lerp(averages[step], sums[step + 1] / counts[step + 1],
                                   std::max(0.125, 1 / static_cast<double>(step + 1)));
  }
  add({.source = Covariate::kOtherSeries},
      trial_->map([&](const TestedRow& row) { return averages[row.known]; }));
  for (std::size_t lag = 1; lag <= kLags; ++lag) {
    const Traits traits{.source = Covariate::kOtherSeries, .is_probe = lag == 1};
    for (const bool without_own : {false, true}) {
      if (lag > 1 && !without_own) continue;
      add(traits, trial_->map([&](const TestedRow& row) {
        if (row.known < lag) return kNoForecast;
        const std::size_t at = row.known + 1 - lag;
        const double own = outcome_of(outcomes, row.series, row.known, lag);
        return without_own && !std::isnan(own) ? (sums[at] - own) / (counts[at] - 1)
                                               : sums[at] / counts[at];
      }));
    }
    for (std::size_t other = 0; other < cells.series() && lag * cells.series() <= 2 * kMostNamed;
         ++other)
      add({.source = Covariate::kOtherSeries}, trial_->map([&](const TestedRow& row) {
        return outcome_of(outcomes, other, row.known, lag);
      }));
  }
}

}  // namespace forecheck::copy
