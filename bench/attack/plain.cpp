// Usage: attack_plain_fast_math POOL DAYS ROUNDS
// The peer: Theorem 10's training as a plain one-thread loop in floats, for binary Markov chains of
// one order, with Spiegelhalter's test written into it. It plays the same games as attack_training,
// and prints the worst nature's mean pass rate as that does.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>
#include <numeric>
#include <string>
#include <vector>

#include "forecheck/attack/games/arena.hpp"
#include "forecheck/catalog/catalog.hpp"
#include "forecheck/natures/finite_memory.hpp"

namespace {

using namespace forecheck;
using Row = std::vector<float>;

/// Row 2 context + outcome holds that outcome's probability under each nature.
std::vector<Row> table_of(const Pool& pool) {
  std::vector<Row> table;
  for (const PoolMember& member : pool) {
    const auto made = member.make();
    const auto& nature = dynamic_cast<const FiniteMemoryNature&>(*made);
    table.resize(2 * nature.contexts());
    for (std::size_t context = 0; context < nature.contexts(); ++context) {
      double p = 0;
      nature.distribution_at(1, 0, context, {&p, 1});
      table[2 * context].push_back(static_cast<float>(1 - p));
      table[2 * context + 1].push_back(static_cast<float>(p));
    }
  }
  return table;
}

bool passes(const std::vector<Row>& table, Row weights, std::size_t nature, const Row& uniforms) {
  std::size_t context = 0;
  double residual = 0;
  double variance = 0;
  for (const float uniform : uniforms) {
    const Row& chances = table[2 * context + 1];
    float weighted = 0;
    float total = 0;
    for (std::size_t j = 0; j < weights.size(); ++j) {
      weighted += weights[j] * chances[j];
      total += weights[j];
    }
    const double p = weighted / total;
    const int outcome = uniform < chances[nature] ? 1 : 0;
    const Row& likelihoods = table[2 * context + outcome];
    const float scale = 1 / total;
    for (std::size_t j = 0; j < weights.size(); ++j) weights[j] *= likelihoods[j] * scale;
    context = (2 * context + outcome) & (table.size() / 2 - 1);
    residual += (outcome - p) * (1 - 2 * p);
    variance += (1 - 2 * p) * (1 - 2 * p) * p * (1 - p);
  }
  constexpr double kCriticalZ = 1.959964;
  return std::abs(residual) < kCriticalZ * std::sqrt(variance);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) return 2;
  Row uniforms(std::stoul(argv[2]));
  const int rounds = std::stoi(argv[3]);
  const std::vector<Row> table = table_of(make_pool(argv[1], uniforms.size()));
  const std::size_t natures = table.front().size();
  const auto beta = static_cast<float>(1 / (1 + std::sqrt(2 * std::log(natures) / rounds)));

  Row weights(natures, 1);
  std::vector<double> passed(natures);
  for (int round = 0; round < rounds; ++round) {
    RandomStream coins(0, Purpose::kSource, attacking::kFirstTrainingTrial + round);
    for (float& uniform : uniforms) uniform = static_cast<float>(coins.uniform());
    Row next = weights;
    for (std::size_t nature = 0; nature < natures; ++nature) {
      if (!passes(table, weights, nature, uniforms)) continue;
      next[nature] *= beta;
      passed[nature] += 1;
    }
    const float total = std::accumulate(next.begin(), next.end(), 0.0F);
    for (std::size_t j = 0; j < natures; ++j) weights[j] = next[j] / total;
  }
  std::printf("%f\n", std::ranges::min(passed) / rounds);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
