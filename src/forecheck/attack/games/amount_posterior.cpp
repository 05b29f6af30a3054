#include "forecheck/attack/games/amount_posterior.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace forecheck::attacking {
namespace {

/// A mixture's quantile is found to about this share of the chance in its tail.
constexpr double kTailError = 1e-2;

struct Suspect {
  const QuantileNature* nature;
  AmountNature::State state;
  double weight;
  double floor;
  double next_weight = 0;

  [[nodiscard]] double quantile(std::size_t j) const {
    return state.centre + state.scale * nature->public_offsets[j];
  }
};

/// By Newton's method, kept between the natures' own quantiles, and before any rounding to counts.
double mixture_quantile(std::span<const Suspect* const> heavy, std::size_t j) {
  if (heavy.size() == 1) return heavy[0]->quantile(j);
  const double level = heavy[0]->nature->levels[j];
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  double guess = 0;
  double total = 0;
  for (const Suspect* one : heavy) {
    low = std::min(low, one->quantile(j));
    high = std::max(high, one->quantile(j));
    guess += one->weight * one->quantile(j);
    total += one->weight;
  }
  guess /= total;
  // A step squares the error, so the last need not be checked.
  const double near = std::sqrt(kTailError) * std::min(level, 1 - level);
  for (int step = 0; step < 50 && low < high; ++step) {
    double excess = -level * total;
    double density = 0;
    for (const Suspect* one : heavy) {
      const double unit = 1 / one->state.scale;
      const Noise::At at = one->nature->noise.at((guess - one->state.centre) * unit);
      excess += one->weight * at.below;
      density += one->weight * at.density * unit;
    }
    (excess < 0 ? low : high) = guess;
    guess -= excess / density;
    const bool is_inside = low <= guess && guess <= high;
    if (!is_inside) guess = std::midpoint(low, high);
    if (is_inside && std::abs(excess) < near) break;
  }
  return guess;
}

void learn(std::vector<Suspect>& suspects, double outcome) {
  double total = 0;
  for (Suspect& one : suspects) {
    // Other amounts are taken to be written to six decimals, and so are seldom whole numbers.
    const double cell = one.nature->counts ? 1 : 1e-6;
    total += one.next_weight = one.weight * cell * one.nature->likelihood(one.state, outcome);
    one.nature->observe(one.state, outcome);
  }
  if (!(total > 0)) return;
  for (Suspect& one : suspects) one.weight = one.next_weight / total;
  std::erase_if(suspects, [](const Suspect& one) { return one.weight <= one.floor; });
}

}  // namespace

void forecast_amounts(const Pool& pool, std::span<const double> weights, Precision precision,
                      std::span<const double> outcomes, std::span<double> quantiles) {
  const std::vector<double>& levels = pool.front().amounts->levels;
  // Nothing on amounts turns on the last decimals, which are all that the pool's own games would
  // lose.
  const std::vector<double> floors =
      floors_of(weights, precision == Precision::kExact ? precision : Precision::kTraining);
  std::vector<Suspect> suspects;
  suspects.reserve(pool.size());
  for (std::size_t j = 0; j < pool.size(); ++j)
    suspects.push_back({pool[j].amounts.get(), pool[j].amounts->start(), weights[j], floors[j]});
  const double lightest = std::min(kTailError * std::min(levels.front(), 1 - levels.back()),
                                   0.5 / static_cast<double>(pool.size()));
  std::vector<const Suspect*> heavy;
  for (std::size_t at = 0; const double outcome : outcomes) {
    heavy.clear();
    double of_counts = 0;
    for (const Suspect& one : suspects) {
      if (one.weight < lightest) continue;
      heavy.push_back(&one);
      of_counts += one.nature->counts ? one.weight : 0;
    }
    for (std::size_t j = 0; j < levels.size(); ++j, ++at) {
      const double value = mixture_quantile(heavy, j);
      quantiles[at] = of_counts > 0.5 ? AmountNature{.counts = true}.rounded(value) : value;
      if (j > 0) quantiles[at] = std::max(quantiles[at], quantiles[at - 1]);
    }
    if (suspects.size() > 1) {
      learn(suspects, outcome);
    } else {
      suspects[0].nature->observe(suspects[0].state, outcome);
    }
  }
}

}  // namespace forecheck::attacking
