#include <algorithm>
#include <cmath>

#include "forecheck/stats/knowledge/public_view.hpp"

// The search for a series that another follows.
namespace forecheck::copy {
namespace {

/// The rows of one series that knew the same steps, and so saw the same of every other series.
struct Vantage {
  std::size_t series;
  std::size_t moment;  ///< Among the distinct counts of known steps.
  Values sums;         ///< Of each probe.
  Values squares = sums;
};

/// Each series' best other, by the squared t of their products with a probe. `others` has, for each
/// moment, every series' centred outcome. Returns the sum of those squares too.
std::pair<double, std::vector<std::size_t>> leaders_for(std::size_t probe,
                                                        std::span<const Vantage> vantages,
                                                        const Values& others, std::size_t count) {
  Values sums(count * count);
  Values squares(count * count);
  for (const Vantage& one : vantages) {
    const double sum = one.sums[probe];
    const double square = one.squares[probe];
    for (std::size_t other = 0; other < count; ++other) {
      const double value = others[one.moment * count + other];
      sums[one.series * count + other] += sum * value;
      squares[one.series * count + other] += square * value * value;
    }
  }
  double strength = 0;
  std::vector<std::size_t> leaders;
  for (std::size_t series = 0; series < count; ++series) {
    std::pair<double, std::size_t> best = {0, 0};
    for (std::size_t other = 0, i = series * count; other < count; ++other, ++i) {
      if (other != series && squares[i] > 0)
        best = std::max(best, {sums[i] * sums[i] / squares[i], other});
    }
    strength += best.first;
    leaders.push_back(best.second);
  }
  return {strength, std::move(leaders)};
}

/// Takes from values their mean over the rows. A gap becomes 0, and so does all of a constant.
void centre(Values& values, const Values& rows) {
  double sum = 0;
  double seen = 0;
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i])) continue;
    sum += rows[i] * values[i];
    seen += rows[i];
    least = std::min(least, values[i]);
    most = std::max(most, values[i]);
  }
  constexpr double kRounding = 1e-11;
  const bool varies = seen > 2 && most - least > kRounding * std::abs(most);
  for (double& value : values) value = varies && !std::isnan(value) ? value - sum / seen : 0;
}

}  // namespace

/// A column in which each series has the outcome of the other that it follows most.
void PublicView::discover_leaders(std::span<const Values> probes,
                                  std::span<const double> outcomes) {
  constexpr std::size_t kMostSeries = 64;
  constexpr std::size_t kLags = 3;
  constexpr std::size_t kMostWork = 4'000'000;
  const std::size_t count = trial_->past().cells().series();
  if (count < 3 || count > kMostSeries) return;
  const std::vector<TestedRow>& rows = trial_->rows();
  probes =
      probes.first(std::clamp<std::size_t>(kMostWork / (count * rows.size()), 1, probes.size()));
  std::vector<RowIndex> keys(rows.size());
  std::ranges::transform(rows, keys.begin(), &TestedRow::known);
  std::vector<RowIndex> moments;
  Values rows_at;
  std::vector<Vantage> vantages;
  std::vector<std::size_t> latest(count, SIZE_MAX);
  for (const RowIndex i : order_by(keys)) {
    if (moments.empty() || moments.back() != rows[i].known) {
      moments.push_back(rows[i].known);
      rows_at.push_back(0);
    }
    ++rows_at.back();
    std::size_t& own = latest[rows[i].series];
    if (own == SIZE_MAX || vantages[own].moment + 1 < moments.size()) {
      own = vantages.size();
      vantages.push_back({rows[i].series, moments.size() - 1, Values(probes.size())});
    }
    for (std::size_t probe = 0; probe < probes.size(); ++probe) {
      vantages[own].sums[probe] += probes[probe][i];
      vantages[own].squares[probe] += probes[probe][i] * probes[probe][i];
    }
  }
  for (std::size_t lag = 1; lag <= kLags; ++lag) {
    Values others(moments.size() * count);
    Values values(moments.size());
    for (std::size_t other = 0; other < count; ++other) {
      for (std::size_t i = 0; i < moments.size(); ++i)
        values[i] = outcome_of(outcomes, other, moments[i], lag);
      centre(values, rows_at);
      for (std::size_t i = 0; i < moments.size(); ++i) others[i * count + other] = values[i];
    }
    auto best = leaders_for(0, vantages, others, count);
    for (std::size_t probe = 1; probe < probes.size(); ++probe)
      best = std::max(best, leaders_for(probe, vantages, others, count));
    const double cost = 2 * static_cast<double>(count) * std::log(static_cast<double>(count - 1));
    if (best.first < cost + 10) continue;
    add({.source = Covariate::kOtherSeries, .search_cost = cost},
        trial_->map([&](const TestedRow& row) {
          return outcome_of(outcomes, best.second[row.series], row.known, lag);
        }));
  }
}

}  // namespace forecheck::copy
