#include "support/round_shapes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "forecheck/stats/numerics/distributions.hpp"
#include "support/simulated.hpp"

namespace forecheck {

double chance_in_cohort(RandomStream& coins, double chance, double correlation) {
  return normal_tail(-(normal_quantile(chance) + std::sqrt(correlation) * draw_normal(coins)) /
                     std::sqrt(1 - correlation));
}

double chance_of_storms(RandomStream& coins) { return coins.uniform() < 0.05 ? 0.5 : 0.005 / 0.95; }

std::vector<RoundShape> round_shapes() {
  using Coins = RandomStream&;
  using Round = std::size_t;
  const auto normal = [](Coins coins, Round, double) { return draw_normal(coins); };
  const auto exponential = [](Coins coins, Round, double) {
    return 1 + std::log1p(-coins.uniform());
  };
  const auto lognormal = [](Coins coins, Round, double) {
    return std::exp(0.5) - std::exp(draw_normal(coins));
  };
  const auto peak = [](Coins coins, Round round, double) {
    const double from_peak = (static_cast<double>(round % 30) - 14) / 4;
    return draw_normal(coins) * (0.1 + std::exp(-from_peak * from_peak));
  };
  const auto cohorts = [](Coins coins, Round, double) {
    return 1 -
           static_cast<double>(draw_binomial(coins, 1000, chance_in_cohort(coins, 0.02, 0.24))) /
               20;
  };
  const auto storms = [](Coins coins, Round, double) {
    return 0.03 - static_cast<double>(draw_binomial(coins, 500, chance_of_storms(coins))) / 500;
  };
  const auto one_in_20 = [](Coins coins, Round, double) { return 0.05 - draw_event(coins, 0.05); };
  const auto one_in_100 = [](Coins coins, Round, double) { return 0.01 - draw_event(coins, 0.01); };
  const auto drifting = [](Coins coins, Round, double last) {
    return 0.6 * last + draw_normal(coins);
  };
  return {{"Normal", normal, 3, 0.05, 0.25, {0.05, 0.06, 0.05, 0.05}},
          {"Exponential", exponential, 6, 0.05, 0.25, {0.07, 0.08, 0.06, 0.06}},
          {"Lognormal", lognormal, 20, 0.05, 0.55, {0.11, 0.11, 0.07, 0.07}},
          {"SeasonalPeak", peak, 1, 0.05, 0.12, {0.01, 0.02, 0.05, 0.05}},
          {"Cohorts", cohorts, 49, 0.05, 0.5, {0.10, 0.10, 0.06, 0.06}},
          {"Storms", storms, 0.97, 0.05, 0.027, {0.21, 0.20, 0.06, 0.06}},
          {"LossOneIn20", one_in_20, 0.95, 0.05, 0.055, {0, 0.02, 0.07, 0.07}},
          {"LossOneIn100", one_in_100, 0.99, 0.05, 0.025, {0, 0, 0.15, 0.15}},
          {"UndeclaredDrift", drifting, 4, 0.07, 0.6, {0.19, 0.12, 0.11, 0.09}}};
}

std::vector<RoundSum> draw_rounds(const RoundShape& shape, RandomStream& coins, std::size_t rounds,
                                  std::size_t lead, double edge) {
  std::vector<double> shocks(rounds + lead);
  for (std::size_t i = 0; i < shocks.size(); ++i)
    shocks[i] = shape.draw(coins, i, i == 0 ? 0 : shocks[i - 1]);
  const auto span = static_cast<double>(lead);
  std::vector<RoundSum> sums(rounds);
  for (std::size_t i = 0; i < rounds; ++i) {
    const auto own = std::span(shocks).subspan(i + 1, lead);
    sums[i] = {1, edge + std::reduce(own.begin(), own.end()) / span, shape.worst / span};
  }
  return sums;
}

bool firm_test_ever_rejects(std::span<const RoundSum> sums, std::size_t lead) {
  double total = 0;
  double squares = 0;
  double largest = -HUGE_VAL;
  for (std::size_t count = 1; count <= sums.size(); ++count) {
    const double gain = sums[count - 1].gain;
    total += gain;
    squares += gain * gain;
    largest = std::max(largest, gain);
    if (count < kFewestRounds * lead) continue;
    // E is at most 2 exp(t^2 / 2), and the variance at least that of all but the largest gain.
    const double spread =
        squares - largest * largest - std::pow(total - largest, 2) / static_cast<double>(count - 1);
    if (total <= 0 || total * total < 4 * spread) continue;
    if (firm_log_e_if_large(sums.first(count), {lead}) >= kLogNeeded) return true;
  }
  return false;
}

}  // namespace forecheck
