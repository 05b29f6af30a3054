#include "forecheck/api/descriptions.hpp"

namespace forecheck {

// clang-format off
OptionGroups describe(AuditOptions& o) {
  using enum Use;
  return {
    {"Verdicts", {
      {"require", "CHECK", &o.require, "A check that all have to pass, such as knowledge; may repeat", kCommon},
      {"rule", "'CONDITION'", &o.rule, "One more check, named rule, such as 'ece < 0.05 and auc > 0.7'"},
      {"scan", "COL,COL", &o.scan, "Look in these columns for subgroups where the forecasts fail"},
      {"given", "COL,COL", &o.given, "Columns that anyone could see beforehand, which are then no knowledge"},
      {"last", "N", &o.last, "Judge only the last N steps, with the rest as history"},
      {"level", "P", &o.level, kLevelHelp},
      {"final", "", &o.final, kFinalHelp},
      {"seed", "N", &o.seed, "For the decoys' coins, and for shuffling unordered rows"},
      {"curves", "", &o.curves, "Add the reliability curve and evidence over time to the JSON"}}}};
}

OptionGroups describe(CompareOptions& o) {
  return {
    {"Verdicts", {
      {"rank", "RULE", &o.rank, "adjusted, mean, peer, peer_mean, relative, crowd or charged", Use::kCommon},
      {"score", "NAME", &o.score, "For amounts: wis, crps, scaled_wis, mae, mase, rmse or rmsse"},
      {"against", "NAME", &o.against, "Compare everyone with this forecaster alone"},
      {"require", "'A>B'", &o.require, "A has to be shown to beat B; may repeat"},
      {"decoys", "", &o.decoys, "Say where bots that know nothing would rank", Use::kCommon},
      {"seed", "N", &o.seed, "For the bots' coins, and for the ranges of ranks"},
      {"level", "P", &o.level, kLevelHelp, Use::kCommon},
      {"final", "", &o.final, kFinalHelp}}}};
}

OptionGroups describe(BacktestOptions& o) {
  using enum Use;
  return {
    {"The table", {
      {"grade", "COL", &o.grade, "Each loan's grade; without it, the PDs are put in bins", kCommon},
      {"cohort", "COL", &o.cohort, "Each loan's year or other period, which is tested apart", kCommon},
      {"correlation", "RHO", &o.correlation, "Allow for a bad year, by Vasicek's model with this asset correlation", kCommon},
      {"level", "P", &o.level, "A light is amber below this p-value, and red below a fifth of it"},
      {"require", "WHAT", &o.require, "green, no_red, binomial, jeffreys, vasicek, or as in 'gini > 0.4'; may repeat", kCommon}}}};
}

OptionGroups describe(PlanOptions& o) {
  using enum Use;
  return {
    {"To show knowledge", {
      {"base-rate", "P", &o.base_rate, "How often the event happens", kCommon},
      {"gain", "X", &o.gain, "The Brier score that the forecasts save on the base rate's", kCommon},
      {"skill", "X", &o.skill, "The gain, as a share of the base rate's score", kCommon}}},
    {"To show that one forecaster beats another", {
      {"advantage", "X", &o.advantage, "The difference in their Brier scores", kCommon},
      {"sd", "X", &o.sd, "The standard deviation of that difference on one row", kCommon}}},
    {"For a theorem's check", {
      {"check", "CHECK", &o.check, "biased(alpha=A, beta=B), or segment(k=K)"},
      {"distance", "X", &o.distance, "For segment: the distance from the truth to certify"}}},
    {"The study", {
      {"level", "P", &o.level, kLevelHelp, kCommon},
      {"power", "P", &o.power, "The chance of success that you want", kCommon},
      {"lead", "H", &o.lead, "Forecasts will be made H steps ahead", kCommon},
      {"rows-per-step", "N", &o.rows_per_step, "N rows will share each time, and may depend on each other", kCommon}}}};
}
// clang-format on

}  // namespace forecheck
