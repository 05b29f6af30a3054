#include "forecheck/kinds/probabilities/figures.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "forecheck/kinds/probabilities/recalibration.hpp"
#include "forecheck/stats/numerics/log_sums.hpp"
#include "forecheck/stats/numerics/tile.hpp"

namespace forecheck {
namespace {

constexpr Factor shrink(double lambda) { return {1 - lambda, lambda}; }

/// Each is applied to p / (base rate), whose denominator is summed apart.
constexpr std::array kShrinks = {shrink(1),       shrink(15.0 / 16), shrink(3.0 / 4),
                                 shrink(1.0 / 2), shrink(1.0 / 4),   shrink(1.0 / 16)};
/// Of those, and then of the recalibration.
constexpr std::array kTermPriors = {3.0 / 16, 3.0 / 16, 3.0 / 16, 3.0 / 32,
                                    3.0 / 64, 3.0 / 64, 0.25};

/// A tile of consecutive rows.
struct ScoredTile {
  std::size_t first = 0;
  std::size_t size = 0;
  std::array<double, Tile::kRows> weights;
  std::array<double, Tile::kRows> base_rates;
  std::array<double, Tile::kRows> ratios;
  std::array<double, Tile::kRows> recalibrated;
  std::array<RowIndex, Tile::kRows> stages;
};

/// Log-likelihoods, under one weighting.
struct Likelihoods {
  std::array<double, kShrinks.size()> ratios{};
  double base_rate = 0;
  double recalibrated = 0;
  double equal_chances = 0;
  std::vector<double> by_class;

  void add(const Record& record, const ScoredTile& tile, bool weighted) {
    const std::span<const double> weights(tile.weights.data(), weighted ? tile.size : 0);
    add_log_sums({tile.ratios.data(), tile.size}, weights, kShrinks, ratios);
    base_rate += log_sum({tile.base_rates.data(), tile.size}, weights);
    for (std::size_t i = 0; i < tile.size; ++i) {
      const double weight = weighted ? weights[i] : 1;
      recalibrated += weight * tile.recalibrated[i];
      by_class[record.outcomes[tile.first + i]] += weight;
      if (!record.frame.runners.empty())
        equal_chances -= weight * std::log(record.frame.runners[tile.first + i]);
    }
  }

  void merge(const Likelihoods& other) {
    for (std::size_t j = 0; j < ratios.size(); ++j) ratios[j] += other.ratios[j];
    for (std::size_t k = 0; k < by_class.size(); ++k) by_class[k] += other.by_class[k];
    base_rate += other.base_rate;
    recalibrated += other.recalibrated;
    equal_chances += other.equal_chances;
  }

  /// Each one's logarithm, with its prior, over the best rival's likelihood.
  [[nodiscard]] std::array<double, kTermPriors.size()> terms(const Record& record) const {
    const double weight = std::reduce(by_class.begin(), by_class.end());
    double rival = 0;
    for (const double own : by_class) rival += own > 0 ? own * std::log(own / weight) : 0;
    // Or a constant, once recalibrated, could win on a rate that drifts.
    rival = std::max(rival, base_rate);
    if (!record.frame.runners.empty()) rival = std::max(rival, equal_chances);
    std::array<double, kTermPriors.size()> terms{};
    for (std::size_t j = 0; j < terms.size(); ++j)
      terms[j] = std::log(kTermPriors[j]) +
                 (j < ratios.size() ? base_rate + ratios[j] : recalibrated) - rival;
    return terms;
  }
};

struct BothWeightings {
  Likelihoods in_full;
  Likelihoods weighted = in_full;

  void merge(const BothWeightings& other) {
    in_full.merge(other.in_full);
    weighted.merge(other.weighted);
  }
};

Credit credit_of(std::span<const double> terms, const Recalibration& learned) {
  const std::size_t largest = std::ranges::max_element(terms) - terms.begin();
  if (largest == kShrinks.size())
    return learned.is_backwards() ? Credit::kBackwards : Credit::kRecalibrated;
  return kShrinks[largest].slope <= 0.5 ? Credit::kTonedDown : Credit::kAsGiven;
}

}  // namespace

BaseRateEvidence base_rate_evidence(const Record& scored, const StepWeights& step_weights) {
  if (scored.rows() == 0) return {};
  const Recalibration learned(scored);
  const auto sums_of = [&](std::size_t index, std::size_t end) {
    BothWeightings sums{{.by_class = std::vector<double>(scored.kind.classes)}};
    ScoredTile tile;
    const auto finish_tile = [&] {
      learned.write_logs(tile.first, {tile.stages.data(), tile.size},
                         {tile.recalibrated.data(), tile.size});
      sums.in_full.add(scored, tile, false);
      if (step_weights.cautious()) sums.weighted.add(scored, tile, true);
      tile.size = 0;
    };
    for (std::size_t stage = 0; index < end; ++index) {
      const Bundle bundle = step_weights[index];
      for (std::size_t row = bundle.begin; row < bundle.end; ++row) {
        const auto claimed = scored.frame.known_steps;
        stage = learned.stage_after(
            known_at(bundle.step, scored.frame.timing, claimed.empty() ? SIZE_MAX : claimed[row]),
            stage);
        if (tile.size == 0) tile.first = row;
        const std::size_t i = tile.size++;
        tile.weights[i] = bundle.weight;
        tile.stages[i] = static_cast<RowIndex>(stage);
        tile.base_rates[i] = learned.base_rate(stage, scored.outcomes[row]);
        tile.ratios[i] =
            probability_of(scored.forecast(row), scored.outcomes[row]) / tile.base_rates[i];
        if (tile.size == Tile::kRows) finish_tile();
      }
    }
    if (tile.size > 0) finish_tile();
    return sums;
  };
  const BothWeightings sums = reduce_chunks(step_weights.size(), step_weights.per_chunk(), sums_of);
  const auto terms = sums.in_full.terms(scored);
  BaseRateEvidence evidence{.log_e_in_full = log_sum_exp(terms)};
  evidence.log_e = step_weights.cautious()
                       ? log_sum_exp(sums.weighted.terms(scored)) - step_weights.log_penalty()
                       : evidence.log_e_in_full;
  evidence.credit = credit_of(terms, learned);
  return evidence;
}

}  // namespace forecheck
