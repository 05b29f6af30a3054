#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>

#include "forecheck/stats/knowledge/public_view.hpp"

// The columns that are too many to list: long lags, and cycles of any period. A probe is what the
// copy has left, alone or times a column, since a pattern that only multiplies another shows in
// neither alone.
namespace forecheck::copy {
namespace {

using Wave = std::complex<double>;
constexpr double kTurn = 2 * std::numbers::pi;

/// The ages that have rows, which rise, and each probe's sum at those.
struct Series {
  std::size_t span;
  std::vector<std::size_t> ages = {};
  std::vector<Values> sums = {};

  Series(std::size_t longest, std::span<const double> of_rows, std::span<const Values> probes)
      : span(longest), sums(probes.size()) {
    for (std::size_t end = of_rows.size(), row = end;
         end > 0 && of_rows[end - 1] < static_cast<double>(span); end = row) {
      while (row > 0 && of_rows[row - 1] == of_rows[end - 1]) --row;
      ages.push_back(static_cast<std::size_t>(of_rows[row]));
      for (std::size_t i = 0; i < probes.size(); ++i)
        sums[i].push_back(std::accumulate(probes[i].data() + row, probes[i].data() + end, 0.0));
    }
  }

  [[nodiscard]] std::size_t points() const { return 2 * std::bit_ceil(3 * span / 4); }

  [[nodiscard]] Wave wave_at(std::size_t probe, double frequency) const {
    const Wave root = std::polar(1.0, kTurn * frequency);
    Wave sum = 0;
    for (std::size_t i = ages.size(); i-- > 0;) {
      const std::size_t gap = i + 1 < ages.size() ? ages[i + 1] - ages[i] : 1;
      sum *= gap == 1 ? root : std::polar(1.0, kTurn * frequency * static_cast<double>(gap));
      sum += sums[probe][i];
    }
    return sum;
  }
};

struct Peak {
  std::size_t probe;
  double strength;
  double frequency;
};

/// Each probe's strongest wave.
std::vector<Peak> peaks_of(const Series& series) {
  std::vector<Peak> peaks;
  while (peaks.size() < series.sums.size()) {
    const auto some =
        std::span(series.sums)
            .subspan(peaks.size(), std::min(Lanes().size(), series.sums.size() - peaks.size()));
    std::vector<Lanes> waves(series.points());
    Values lengths(some.size());
    for (std::size_t k = 0; k < some.size(); ++k) {
      lengths[k] = std::sqrt(dot(some[k], some[k]));
      for (std::size_t i = 0; i < series.ages.size() && lengths[k] > 0; ++i)
        waves[series.ages[i]][k] = static_cast<float>(some[k][i] / lengths[k]);
    }
    const auto [powers, places] = strongest_waves(waves);
    for (std::size_t k = 0; k < some.size(); ++k) {
      auto best = static_cast<std::size_t>(places[k]);
      double frequency = 0;
      for (double bit = 1; best > 0; best /= 2)
        frequency += (bit /= 2) * static_cast<double>(best % 2);
      const bool is_flat = lengths[k] == 0;  // It has only its partner's rounding.
      peaks.push_back({peaks.size(), is_flat ? 0 : powers[k], std::min(frequency, 1 - frequency)});
    }
  }
  return peaks;
}

double refined(const Series& series, const Peak& peak) {
  constexpr int kHalvings = 8;
  double frequency = peak.frequency;
  double step = 1 / static_cast<double>(series.points());
  const auto power = [&](double at) { return std::norm(series.wave_at(peak.probe, at)); };
  for (int i = 0; i < kHalvings; ++i) {
    step /= 2;
    frequency += power(frequency + step) > power(frequency - step) ? step : -step;
  }
  return frequency;
}

/// The whole period whose phases differ most, for their number.
std::size_t best_period(const Series& series, const Values& values) {
  constexpr std::size_t kLongestPeriod = 100;
  std::pair<double, std::size_t> best = {-HUGE_VAL, 2};
  const double whole = dot(values, values);
  for (std::size_t period = 2; period <= std::min(kLongestPeriod, series.span / 3); ++period) {
    Values sums(period);
    for (std::size_t i = 0, start = 0; i < values.size(); ++i) {
      if (series.ages[i] - start >= period) start = series.ages[i] / period * period;
      sums[series.ages[i] - start] += values[i];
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
  const Cells& cells = trial_->past().cells();
  const std::size_t last = cells.tick(trial_->rows().back().step);
  const std::size_t span =
      std::min(kLongestTransform / 2, last + 1 - cells.tick(trial_->rows().front().step));
  if (span < 12) return;
  const Values ages = trial_->map(
      [&](const TestedRow& row) { return static_cast<double>(last - cells.tick(row.step)); });
  const Series series(span, ages, probes);
  std::vector<Peak> peaks = peaks_of(series);
  // The first probe's is kept, and the best of the others'.
  if (peaks.size() > 2)
    std::swap(peaks[1],
              *std::ranges::max_element(std::span(peaks).subspan(1), {}, &Peak::strength));
  for (const Peak& peak : std::span(peaks).first(std::min<std::size_t>(2, peaks.size()))) {
    if (peak.strength == 0) continue;
    const double frequency = refined(series, peak);
    const double phase = std::arg(series.wave_at(peak.probe, frequency));
    const Traits traits{.source = Covariate::kCycle,
                        .search_cost = std::max(1.0, 2 * std::log(static_cast<double>(span) / 20))};
    for (const double shift : {0.0, kTurn / 4}) {
      Values values = ages;
      for (double& age : values) age = std::cos(kTurn * frequency * age - phase + shift);
      add(traits, std::move(values));
    }
    const std::size_t period = best_period(series, series.sums[peak.probe]);
    if (!discovered_.emplace(Lagged::kPeriod, period).second) continue;
    add({.source = Covariate::kCycle, .has_levels = true, .search_cost = 3},
        trial_->map([&](const TestedRow& row) {
          return static_cast<double>(cells.tick(row.step) % period);
        }));
  }
}

}  // namespace forecheck::copy
