#include "forecheck/stats/numerics/bet_bound.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "forecheck/core/parallel.hpp"

namespace forecheck {
namespace {

constexpr int kStakes = 16;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct BetWealths {
  std::vector<double> by_bet;
  void merge(const BetWealths& other) {
    for (std::size_t j = 0; j < by_bet.size(); ++j) by_bet[j] += other.by_bet[j];
  }
};

}  // namespace

MeanBets::Side::Side(double sign, double worst) {
  for (int j = 0; j < kStakes; ++j) {
    const double stake = std::ldexp(kLargestStake, -j);
    if (1 + stake * worst > 0) bets.push_back({1, sign * stake});
  }
}

MeanBets::MeanBets(std::span<const double> x, std::span<const double> weights, Interval could)
    : above_(1, could.lower),
      below_(-1, -could.upper),
      weight_(weights.empty() ? static_cast<double>(x.size())
                              : std::accumulate(weights.begin(), weights.end(), 0.0)) {
  std::vector<Factor> bets = above_.bets;
  bets.insert(bets.end(), below_.bets.begin(), below_.bets.end());
  const std::vector<double> wealth =
      reduce_chunks(x.size(), kChunkRows, [&](std::size_t first, std::size_t end) {
        BetWealths part{std::vector<double>(bets.size())};
        for (; first < end; first += kTileRows) {
          const std::size_t size = std::min(kTileRows, end - first);
          add_log_sums(x.subspan(first, size),
                       weights.empty() ? weights : weights.subspan(first, size), bets, part.by_bet);
        }
        return part;
      }).by_bet;
  const auto split = wealth.begin() + std::ssize(above_.bets);
  above_.log_wealth.assign(wealth.begin(), split);
  below_.log_wealth.assign(split, wealth.end());
}

double MeanBets::Side::log_e() const {
  return bets.empty() ? -kInfinity : log_sum_exp(log_wealth) - std::log(kStakes);
}

double MeanBets::Side::least_sum(double level) const {
  if (bets.empty()) return -kInfinity;
  // Newton's method, from where the best stake alone reaches the target. The function is convex
  // and falling, so every iterate stays below the root and is itself a valid bound.
  const double target = std::log(kStakes * 2 / level);
  double sum = -kInfinity;
  for (std::size_t j = 0; j < bets.size(); ++j) {
    sum = std::max(sum, (log_wealth[j] - target) / std::abs(bets[j].slope));
  }
  constexpr int kIterations = 20;
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    double value = 0;
    double slope = 0;
    for (std::size_t j = 0; j < bets.size(); ++j) {
      const double term = std::exp(log_wealth[j] - std::abs(bets[j].slope) * sum - target);
      value += term;
      slope += std::abs(bets[j].slope) * term;
    }
    sum += std::log(value) * value / slope;
    if (value < 1 + 1e-12) break;
  }
  return sum;
}

Interval MeanBets::interval(double level) const {
  if (weight_ == 0) return {-kInfinity, kInfinity};
  return {above_.least_sum(level) / weight_, -below_.least_sum(level) / weight_};
}

}  // namespace forecheck
