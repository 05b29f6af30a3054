#include "forecheck/audit/edge.hpp"

#include <algorithm>
#include <cmath>

#include "forecheck/stats/numerics/bet_bound.hpp"

namespace forecheck {
namespace {

/// The estimand is that of Choe and Ramdas (2024): the average expected advantage so far.
void take_bets(const MeanBets& bets, double to_rows, double penalty, double level, Edge& edge) {
  const Interval interval = bets.interval(level * std::exp(-penalty));
  edge.interval = {to_rows * interval.lower, to_rows * interval.upper};
  edge.interval_is_anytime = true;
  edge.first_better = {.log_e = bets.log_e_above() - penalty, .contradicted = edge.estimate < 0};
  edge.second_better = {.log_e = bets.log_e_below() - penalty, .contradicted = edge.estimate >= 0};
}

void take_rounds(const Record& paired, const Differences& differences, const Rounds& rounds,
                 double level, Edge& edge) {
  const auto claims = round_differences(paired, differences, rounds);
  const double sign = edge.first_leads() ? 1 : -1;
  const auto ahead = test_rounds(claims[sign > 0 ? 0 : 1], rounds.layout());
  if (!ahead) return;
  Evidence& evidence = sign > 0 ? edge.first_better : edge.second_better;
  const bool is_strict = paired.frame.timing.strict;
  if (!is_strict) evidence.log_e = std::max(evidence.log_e, ahead->firm_log_e());
  const double units = static_cast<double>(rounds.count()) / static_cast<double>(edge.count.lead);
  edge.unit = {ahead->total / units, ahead->variance / units, ahead->bad_luck};
  if (!ahead->varies()) return;
  edge.t = sign * ahead->t();
  evidence.p_value = std::min(1.0, 2 * ahead->p_value());
  // Each end is where the usual test of that side would start to reject.
  const double least = ahead->least_mean(level);
  if (is_strict || (least <= 0 && evidence.log_e >= std::log(2 / level))) return;
  const auto behind = test_rounds(claims[sign > 0 ? 1 : 0], rounds.layout());
  const double most = behind ? -behind->least_mean(level)
                             : std::max(sign * edge.interval.lower, sign * edge.interval.upper);
  edge.interval = sign > 0 ? Interval{least, most} : Interval{-most, -least};
  edge.interval_is_anytime = false;
}

}  // namespace

Edge edge_of(const Record& paired, const Differences& differences, double level) {
  const Differences::Totals& totals = differences.totals();
  const StepWeights step_weights(paired);
  const Rounds rounds(paired, step_weights);
  Edge edge;
  edge.estimate = (totals.rival_loss - totals.own_loss) / static_cast<double>(paired.rows());
  edge.count = {rounds.count(), rounds.layout().lead};
  const double penalty = step_weights.log_penalty() + differences.log_cost();
  if (step_weights.cautious()) {
    const BundleBets x(paired, differences, step_weights);
    take_bets({x.values, x.weights, x.could}, x.to_rows, penalty, level, edge);
  } else {
    take_bets({differences.values(), {}, totals.could}, 1, penalty, level, edge);
  }
  take_rounds(paired, differences, rounds, level, edge);

  const Interval limits = differences.bounds().empty() ? Interval{-1, 1} : totals.could;
  edge.estimate *= differences.unit();
  edge.interval = {differences.unit() * std::max(limits.lower, edge.interval.lower),
                   differences.unit() * std::min(limits.upper, edge.interval.upper)};
  return edge;
}

}  // namespace forecheck
