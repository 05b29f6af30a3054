#include "forecheck/audit/compare/pair.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "forecheck/stats/bet_bound.hpp"
#include "forecheck/stats/design_effect.hpp"
#include "forecheck/stats/one_look.hpp"
#include "forecheck/stats/planning.hpp"
#include "forecheck/stats/scored_rows.hpp"

namespace forecheck {
namespace {

/// The estimand is that of Choe and Ramdas (2024): the average expected advantage so far.
Edge edge_from(const MeanBets& bets, double mean, double penalty, const Differences& differences,
               const PairOptions& options) {
  penalty += differences.log_cost();
  const Interval interval = bets.interval(options.level * std::exp(-penalty));
  const Interval limits = options.metric ? differences.totals().could : Interval{-1, 1};
  const double scale = options.scale * differences.unit();
  return {scale * mean,
          {scale * std::max(limits.lower, interval.lower),
           scale * std::min(limits.upper, interval.upper)},
          {bets.log_e_above() - penalty},
          {bets.log_e_below() - penalty}};
}

Edge edge_by_rows(const Differences& differences, const PairOptions& options) {
  return edge_from(MeanBets(differences.values(), {}, differences.totals().could),
                   mean_of(differences.values()), 0, differences, options);
}

Edge edge_by_bundles(const BundleMeans& x, const Bundles& bundles, const Differences& differences,
                     const PairOptions& options) {
  const double mean = std::accumulate(x.by_step.begin(), x.by_step.end(), 0.0) /
                      std::accumulate(x.weights.begin(), x.weights.end(), 0.0);
  return edge_from(MeanBets(x.means, x.weights, x.could), mean, bundles.log_penalty(), differences,
                   options);
}

/// What one bet adds to ln E. For amounts, no stake is left that the worst bet could have ruined.
double growth_of(double estimate, double variance, Interval could, double unit,
                 const PairOptions& options) {
  const double worst = options.metric ? unit * (estimate > 0 ? -could.lower : could.upper) : 0;
  return comparison_growth(estimate, std::max(variance, std::abs(estimate) * worst));
}

}  // namespace

void compare_pair(const Record& paired, const Differences& differences, const PairOptions& options,
                  PairResult& pair) {
  const Bundles bundles(paired);
  pair.lead = bundles.lead();
  pair.cautious = bundles.cautious();
  const Timing timing{.lead = pair.cautious ? pair.lead : 1,
                      .ordered = paired.frame.timing.ordered};
  if (paired.rows_share_steps()) pair.design_effect = design_effect(paired, differences.values());
  if (pair.cautious) {
    const BundleMeans x(paired, differences, bundles);
    Edge& edge = pair.edge.emplace(edge_by_bundles(x, bundles, differences, options));
    edge.first_better.contradicted = *pair.advantage < 0;
    edge.second_better.contradicted = *pair.advantage > 0;
    pair.diebold_mariano = diebold_mariano(x.by_step, timing);
    if (paired.frame.timing.lead == 1 && !options.final)
      pair.if_independent = edge_by_rows(differences, options);
    const double weight = std::accumulate(x.weights.begin(), x.weights.end(), 0.0);
    double squares = 0;
    for (std::size_t i = 0; i < x.means.size(); ++i)
      squares += x.weights[i] * std::pow(options.scale * differences.unit() * x.means[i], 2);
    // No stake is above kLargestStake, however steady the means are.
    const double variance =
        std::max(squares / weight, std::abs(edge.estimate) * differences.unit() / kLargestStake);
    pair.growth = growth_of(edge.estimate, variance, x.could, differences.unit(), options) *
                  weight / static_cast<double>(paired.rows());
  } else {
    pair.edge = edge_by_rows(differences, options);
    pair.diebold_mariano = diebold_mariano(differences.values(), timing);
    pair.growth = growth_of(pair.edge->estimate, *pair.sd * *pair.sd, differences.totals().could,
                            differences.unit(), options);
  }
  pair.final_p_value = one_look_p_value(pair.diebold_mariano, pair.steps, pair.lead);
  if (!options.final) return;
  // One two-sided test for the pair, so only the one ahead has a claim.
  (pair.edge->estimate >= 0 ? pair.edge->first_better : pair.edge->second_better).p_value =
      pair.final_p_value;
  (pair.edge->estimate >= 0 ? pair.edge->second_better : pair.edge->first_better).contradicted =
      true;
}

std::vector<EdgePoint> edge_history(const Record& paired, const PairOptions& options) {
  std::vector<EdgePoint> points;
  for (std::size_t steps = 0; steps < paired.steps();) {
    steps = paired.frame.timing.ordered ? std::min(paired.steps(), steps + 1 + steps / 5)
                                        : paired.steps();
    const Record so_far = paired.first_steps(steps);
    const Bundles bundles(so_far);
    const Differences differences = options.differences(so_far);
    const Edge edge = bundles.cautious() ? edge_by_bundles({so_far, differences, bundles}, bundles,
                                                           differences, options)
                                         : edge_by_rows(differences, options);
    points.push_back({so_far.rows(), edge.estimate, edge.interval});
  }
  return points;
}

}  // namespace forecheck
