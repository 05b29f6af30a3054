#include "forecheck/backtest/lights.hpp"

#include <algorithm>
#include <cmath>

namespace forecheck {
namespace {

Light light_at(double p, double level) {
  if (p >= level) return Light::kGreen;
  return p >= kRedShareOfLevel * level ? Light::kAmber : Light::kRed;
}

}  // namespace

double Lights::persistence() const { return std::pow(kShockPersistence, 1 / cohorts_a_year); }

Light Lights::of(const DefaultCount& count) const {
  if (count.observed == 0) return Light::kGreen;
  return light_at(correlation ? vasicek_p(count, *correlation) : jeffreys_p(count), level);
}

void Lights::judge(GradeRow& row, std::span<const DefaultCount> parts) const {
  const DefaultCount& count = row.count;
  row.rate = {count.observed == 0 ? 0 : jeffreys_least_pd(count, level / 2),
              count.observed == count.rows ? 1 : jeffreys_least_pd(count, 1 - level / 2)};
  row.binomial_p = binomial_p(count);
  row.jeffreys_p = jeffreys_p(count);
  if (correlation && (parts.size() < 2 || *correlation == 0)) {
    row.vasicek_p = vasicek_p(count, *correlation);
  } else if (correlation) {
    row.vasicek_p = lasting_shocks_p(parts, *correlation, persistence());
  }
  row.light =
      count.observed == 0 ? Light::kGreen : light_at(row.vasicek_p.value_or(row.jeffreys_p), level);
}

double Lights::chance_of(Light light, DefaultCount count) const {
  std::uint64_t better = 0;
  std::uint64_t as_bad = count.rows + 1;
  while (as_bad - better > 1) {
    count.observed = (better + as_bad) / 2;
    (of(count) >= light ? as_bad : better) = count.observed;
  }
  count.observed = as_bad;
  return as_bad > count.rows ? 0 : vasicek_p(count, correlation.value_or(0));
}

double Lights::green_pd(DefaultCount count, double least) const {
  const auto is_green = [&](double pd) {
    count.expected = pd * static_cast<double>(count.rows);
    return of(count) == Light::kGreen;
  };
  if (is_green(least)) return least;
  double low = std::max(least, 1e-15);
  double high = 1;
  while (high > 1.0001 * low) {
    const double middle = std::sqrt(low * high);
    (is_green(middle) ? high : low) = middle;
  }
  return high;
}

}  // namespace forecheck
