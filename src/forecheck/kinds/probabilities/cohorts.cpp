#include "forecheck/kinds/probabilities/figures.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "forecheck/stats/numerics/log_sums.hpp"
#include "forecheck/stats/numerics/logistic.hpp"
#include "forecheck/stats/rounds/step_weights.hpp"
#include "forecheck/stats/scores/scored_rows.hpp"

namespace forecheck {
namespace {

/// The forecasts' log odds are multiplied by each of these, in case they are too bold or too timid.
constexpr std::array kBoldness = {1.0, 0.5, 0.25, 2.0};

struct CohortWealth {
  std::array<double, kBoldness.size()> logs{};

  void merge(const CohortWealth& other) {
    for (std::size_t j = 0; j < logs.size(); ++j) logs[j] += other.logs[j];
  }
};

/// At least the chance that exactly `count` of these independent things happen.
double chance_of_count(std::span<const double> chances, std::size_t count) {
  constexpr std::size_t kMostTerms = 200'000;
  constexpr std::size_t kFew = 10;
  if (count > kFew && chances.size() * count > kMostTerms) {
    double variance = 0;
    for (const double q : chances) variance += q * (1 - q);
    return std::min(1.0, 0.4689 / std::sqrt(variance));  // Baillon, Cominetti and Vaisman (2016).
  }
  std::vector<double> by_count(count + 1);
  by_count[0] = 1;
  for (const double q : chances) {
    // The tiny addition keeps the tails clear of slow subnormal numbers.
    for (std::size_t k = count; k > 0; --k)
      by_count[k] += q * (by_count[k - 1] - by_count[k]) + 1e-200;
    by_count[0] = by_count[0] * (1 - q) + 1e-200;
  }
  return by_count[count];
}

CohortWealth bet_on_cohort(const BinaryRows& rows) {
  const auto n = static_cast<RowIndex>(rows.size());
  const std::size_t events =
      std::accumulate(rows.outcomes.begin(), rows.outcomes.end(), std::size_t{0});
  const std::size_t rarer = std::min(events, n - events);
  CohortWealth wealth;
  if (rarer == 0) return wealth;
  double log_choices = 0;
  for (std::size_t i = 0; i < rarer; ++i) {
    log_choices += std::log(static_cast<double>(n - i) / static_cast<double>(i + 1));
  }
  std::vector<double> log_odds(rows.forecasts.begin(), rows.forecasts.end());
  to_log_odds(log_odds);
  const double mean = std::accumulate(log_odds.begin(), log_odds.end(), 0.0) / n;
  std::vector<double> chances(n);

  for (std::size_t j = 0; j < kBoldness.size(); ++j) {
    const LogisticRows tilted{0, n, [&](std::size_t begin, std::size_t end, const Tile& tile) {
                                for (std::size_t row = begin; row < end; ++row) {
                                  tile.events()[row - begin] = rows.outcomes[row];
                                  tile.offsets()[row - begin] =
                                      kBoldness[j] * (log_odds[row] - mean);
                                }
                              }};
    // The best constant makes the expected count the one seen, so it depends on nothing else.
    Logistic shift(std::log(static_cast<double>(events) / static_cast<double>(n - events)), {});
    shift.fit(tilted, 1e-4);
    double log_likelihood = 0;
    shift.predict(tilted, [&](std::size_t begin, std::size_t end, const Tile& tile) {
      for (std::size_t i = 0; i < end - begin; ++i) {
        log_likelihood += tile.logs()[i];
        chances[begin + i] =
            1 / (1 + std::exp(rarer == events ? -tile.combined()[i] : tile.combined()[i]));
      }
    });
    wealth.logs[j] = log_choices + log_likelihood - std::log(chance_of_count(chances, rarer));
  }
  return wealth;
}

}  // namespace

double cohort_log_e(const Record& scored) {
  if (scored.rows() == 0) return 0;
  const StepWeights step_weights(scored);
  const auto lead = static_cast<double>(step_weights.lead());
  std::vector<double> terms;
  for (std::size_t index = 0; index < scored.width(); ++index) {
    const Event event(scored, index);
    const CohortWealth wealth = reduce_chunks(
        scored.steps(), step_weights.per_chunk(), [&](std::size_t step, std::size_t end) {
          CohortWealth part;
          for (; step < end; ++step) {
            part.merge(bet_on_cohort(
                event.rows().slice(scored.step_begin(step), scored.step_begin(step + 1))));
          }
          return part;
        });
    for (const double log : wealth.logs) terms.push_back(log / lead);
  }
  return log_mean_exp(terms) - (lead > 1 ? 1 : 0);
}

}  // namespace forecheck
