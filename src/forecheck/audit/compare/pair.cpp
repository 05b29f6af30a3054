#include "forecheck/audit/compare/pair.hpp"

#include <algorithm>
#include <cmath>

#include "forecheck/stats/bet_bound.hpp"
#include "forecheck/stats/cautious.hpp"
#include "forecheck/stats/design_effect.hpp"
#include "forecheck/stats/planning.hpp"
#include "forecheck/stats/scored_rows.hpp"

namespace forecheck {
namespace {

/// One value for each unit that counts equally: the rows or, if that is cautious, the steps.
std::span<const double> units_of(const Record& paired, std::span<const double> x,
                                 std::vector<double>& storage) {
  if (!is_cautious(paired) || !paired.rows_share_steps()) return x;
  for (std::size_t step = 0; step < paired.steps(); ++step) {
    const std::size_t first = paired.step_begin(step);
    storage.push_back(mean_of(x.subspan(first, paired.step_begin(step + 1) - first)));
  }
  return storage;
}

/// The estimand is that of Choe and Ramdas (2024): the average expected advantage so far.
Edge edge_of(const Record& paired, const Differences& differences, const PairOptions& options) {
  const MeanBets bets(differences.values(), cautious_weights(paired), differences.totals().could);
  const double penalty = log_lead_penalty(paired.frame.timing);
  const Interval interval = bets.interval(options.level * std::exp(-penalty));
  std::vector<double> storage;
  return {options.scale * mean_of(units_of(paired, differences.values(), storage)),
          {options.scale * std::max(-1.0, interval.lower),
           options.scale * std::min(1.0, interval.upper)},
          {bets.log_e_above() - penalty},
          {bets.log_e_below() - penalty}};
}

}  // namespace

void compare_pair(const Record& paired, const Differences& differences, const PairOptions& options,
                  PairResult& pair) {
  const Edge& edge = pair.edge.emplace(edge_of(paired, differences, options));
  std::vector<double> storage;
  const std::span<const double> units = units_of(paired, differences.values(), storage);
  pair.diebold_mariano = diebold_mariano(units, paired.frame.timing);
  if (paired.rows_share_steps()) pair.design_effect = design_effect(paired, differences.values());
  if (is_cautious(paired) && paired.frame.timing.lead == 1) {
    Record independent = paired;
    independent.frame.timing.independent = true;
    pair.if_independent = edge_of(independent, differences, options);
  }

  const auto rows = static_cast<double>(paired.rows());
  pair.growth = comparison_growth(edge.estimate, *pair.sd * *pair.sd) *
                static_cast<double>(units.size()) / rows /
                static_cast<double>(paired.frame.timing.lead);
}

std::vector<EdgePoint> edge_history(const Record& paired, const PairOptions& options) {
  std::vector<EdgePoint> points;
  for (std::size_t steps = 0; steps < paired.steps();) {
    steps = paired.frame.timing.ordered ? std::min(paired.steps(), steps + 1 + steps / 5)
                                        : paired.steps();
    const Record so_far = paired.first_steps(steps);
    const Edge edge = edge_of(so_far, Differences(so_far), options);
    points.push_back({so_far.rows(), edge.estimate, edge.interval});
  }
  return points;
}

}  // namespace forecheck
