#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <numbers>

#include "forecheck/stats/knowledge/public_view.hpp"

// The columns that are too many to list: long lags, and cycles of any period. A probe is what the
// copy has left, alone or times a column, since a pattern that only multiplies another shows in
// neither alone.
namespace forecheck::copy {
namespace {

using Wave = std::complex<double>;
constexpr double kTurn = 2 * std::numbers::pi;

Wave wave_at(std::span<const double> series, double frequency) {
  const Wave root = std::polar(1.0, kTurn * frequency);
  Wave sum = 0;
  for (std::size_t i = series.size(); i-- > 0;) sum = sum * root + series[i];
  return sum;
}

struct Peak {
  double strength = 0;
  double frequency = 0;
  Values series = {};
};

/// Sets the strength and the frequency of a few peaks, from their series.
void find_waves(std::span<Peak> peaks, std::span<const std::complex<float>> roots) {
  std::vector<Lanes> waves(2 * roots.size());
  for (std::size_t k = 0; k < peaks.size(); ++k) {
    const Values& series = peaks[k].series;
    const double length = std::sqrt(dot(series, series));
    for (std::size_t i = 0; i < series.size() && length > 0; ++i)
      waves[i].real[k] = static_cast<float>(series[i] / length);
  }
  const auto [powers, places] = strongest_waves(waves, roots);
  for (std::size_t k = 0; k < peaks.size(); ++k) {
    auto best = static_cast<std::size_t>(places[k]);
    peaks[k].strength = powers[k];
    double frequency = 0;
    for (double bit = 1; best > 0; best /= 2)
      frequency += (bit /= 2) * static_cast<double>(best % 2);
    peaks[k].frequency = std::min(frequency, 1 - frequency);
  }
}

/// Someone who answered few of a tournament's events has rows at few of its times. Otherwise empty.
std::vector<std::size_t> filled_if_few(std::span<const double> series) {
  std::vector<std::size_t> filled;
  for (std::size_t i = 0; i < series.size(); ++i) {
    if (series[i] != 0) filled.push_back(i);
    if (16 * filled.size() > series.size()) return {};
  }
  return filled;
}

double refined(const Peak& peak, double step) {
  constexpr int kHalvings = 8;
  double frequency = peak.frequency;
  const std::vector<std::size_t> filled = filled_if_few(peak.series);
  const auto power = [&](double at) {
    if (filled.empty()) return std::norm(wave_at(peak.series, at));
    Wave sum = 0;
    for (const std::size_t i : filled)
      sum += peak.series[i] * std::polar(1.0, kTurn * at * static_cast<double>(i));
    return std::norm(sum);
  };
  for (int i = 0; i < kHalvings; ++i) {
    step /= 2;
    frequency += power(frequency + step) > power(frequency - step) ? step : -step;
  }
  return frequency;
}

/// The whole period whose phases differ most, for their number.
std::size_t best_period(std::span<const double> series) {
  constexpr std::size_t kLongestPeriod = 100;
  std::pair<double, std::size_t> best = {-HUGE_VAL, 2};
  const std::vector<std::size_t> filled = filled_if_few(series);
  const double whole = dot(series, series);
  for (std::size_t period = 2; period <= std::min(kLongestPeriod, series.size() / 3); ++period) {
    Values sums(period);
    for (const std::size_t i : filled) sums[i % period] += series[i];
    for (std::size_t start = 0; start < series.size() && filled.empty(); start += period) {
      for (std::size_t i = 0; i < std::min(period, series.size() - start); ++i)
        sums[i] += series[start + i];
    }
    const auto phases = static_cast<double>(period);
    best = std::max(best, {phases * (dot(sums, sums) / whole - 1.5), period});
  }
  return best.second;
}

}  // namespace

void PublicView::discover(std::span<const double> left, std::span<const double> weights) {
  if (!trial_->is_ordered() || is_brief_) return;
  std::vector<Values> probes = {times(left, weights)};
  for (const PublicColumn& column : columns_) {
    if (column.is_probe) probes.push_back(times(probes.front(), column.values));
  }
  discover_lags(probes.front(), weights);
  discover_cycles(probes);
  for (const std::span<const double> outcomes : histories_) discover_leaders(probes, outcomes);
}

std::size_t PublicView::best_new_lag(Lagged kind, std::span<const double> probe,
                                     std::span<const double> weights) const {
  constexpr std::size_t kLongestLag = 400;
  constexpr std::size_t kRowsRead = 3000;
  const std::vector<TestedRow>& rows = trial_->rows();
  const std::size_t longest = std::min(kLongestLag, longest_);
  const std::size_t shortest = kind == Lagged::kFromKnown  ? dense_lags_ + 1
                               : kind == Lagged::kForecast ? kForecastGap
                                                           : 2;
  Values products(longest + 1);
  Values squares(longest + 1);
  for (std::size_t i = 0; i < rows.size(); i += 1 + rows.size() / kRowsRead) {
    // Against the row's usual value, which the copy has by now.
    double usual = level_[i];
    if (kind == Lagged::kForecast && !signal_->least_spread.empty())
      usual = std::exp(said_fallback_[i]);
    for (std::size_t lag = shortest; lag <= longest; ++lag) {
      const double value = lagged(rows[i], kind, lag) - usual;
      if (std::isnan(value)) continue;
      products[lag] += probe[i] * value;
      squares[lag] += weights[i] * weights[i] * value * value;
    }
  }
  std::pair<double, std::size_t> best = {0, 0};
  for (std::size_t lag = shortest; lag <= longest; ++lag) {
    if (squares[lag] > 0 && !discovered_.contains({kind, lag}))
      best = std::max(best, {products[lag] * products[lag] / squares[lag], lag});
  }
  return best.second;
}

void PublicView::discover_lags(std::span<const double> probe, std::span<const double> weights) {
  const bool has_leads =
      std::ranges::any_of(trial_->rows(), [](const TestedRow& row) { return row.own > row.end; });
  for (const Lagged kind : {Lagged::kFromKnown, Lagged::kFromTarget, Lagged::kForecast}) {
    if (kind == Lagged::kFromTarget && !has_leads) continue;
    const std::size_t lag = best_new_lag(kind, probe, weights);
    if (lag == 0) continue;
    discovered_.emplace(kind, lag);
    Values values = trial_->map([&](const TestedRow& row) { return lagged(row, kind, lag); });
    if (kind == Lagged::kForecast) {
      add_said({.source = Covariate::kOwnForecasts, .search_cost = 3}, std::move(values));
    } else {
      add({.source = Covariate::kPersistence, .search_cost = 3}, std::move(values), level_);
    }
  }
}

void PublicView::discover_cycles(std::span<const Values> probes) {
  constexpr std::size_t kLongestSpan = 8192;
  const Cells& cells = trial_->past().cells();
  const std::size_t last = cells.tick(trial_->rows().back().step);
  const std::size_t span =
      std::min(kLongestSpan, last + 1 - cells.tick(trial_->rows().front().step));
  if (span < 12) return;
  const Values ages = trial_->map(
      [&](const TestedRow& row) { return static_cast<double>(last - cells.tick(row.step)); });
  std::vector<std::complex<float>> roots(std::bit_ceil(3 * span / 4));
  const double step = 0.5 / static_cast<double>(roots.size());
  for (std::size_t i = 0; i < roots.size(); ++i)
    roots[i] = std::polar(1.0F, static_cast<float>(kTurn * step * static_cast<double>(i)));

  std::vector<Peak> peaks(probes.size(), {.series = Values(span)});
  for (std::size_t row = 0; row < ages.size(); ++row) {
    const auto age = static_cast<std::size_t>(ages[row]);
    for (std::size_t i = 0; i < probes.size() && age < span; ++i)
      peaks[i].series[age] += probes[i][row];
  }
  for (std::size_t i = 0; i < peaks.size(); i += Lanes::kSize)
    find_waves(std::span(peaks).subspan(i, std::min(Lanes::kSize, peaks.size() - i)), roots);
  // The first probe's is kept, and the best of the others'.
  if (peaks.size() > 2)
    std::swap(peaks[1],
              *std::ranges::max_element(std::span(peaks).subspan(1), {}, &Peak::strength));
  for (const Peak& peak : std::span(peaks).first(std::min<std::size_t>(2, peaks.size()))) {
    if (peak.strength == 0) continue;
    const double frequency = refined(peak, step);
    const double phase = std::arg(wave_at(peak.series, frequency));
    const Traits traits{.source = Covariate::kCycle,
                        .search_cost = std::max(1.0, 2 * std::log(static_cast<double>(span) / 20))};
    for (const double shift : {0.0, kTurn / 4}) {
      Values values = ages;
      for (double& age : values) age = std::cos(kTurn * frequency * age - phase + shift);
      add(traits, std::move(values));
    }
    const std::size_t period = best_period(peak.series);
    if (!discovered_.emplace(Lagged::kPeriod, period).second) continue;
    add({.source = Covariate::kCycle, .has_levels = true, .search_cost = 3},
        trial_->map([&](const TestedRow& row) {
          return static_cast<double>(cells.tick(row.step) % period);
        }));
  }
}

}  // namespace forecheck::copy
