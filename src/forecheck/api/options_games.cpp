#include "forecheck/api/descriptions.hpp"

#include <algorithm>
#include <iterator>

namespace forecheck {

// Rows are easier to scan, and to merge, when they are not packed.
// clang-format off
OptionGroups describe(SimulateOptions& o) {
  using enum Use;
  return {
    {"Players (forecheck list names them)", {
      {"check", "CHECK", &o.check, "What judges each game", kCommon},
      {"rule", "'CONDITION'", &o.rule, "Or a condition on its figures, such as 'ece < 0.05'", kCommon},
      {"nature", "NAME", &o.nature, "What draws the outcomes", kCommon},
      {"pool", "POOL", &o.pool, "Or many natures, to measure completeness and soundness", kCommon},
      {"forecaster", "NAME", &o.forecaster, "Who forecasts", kCommon}}},
    {"Games", {
      {"levels", "L,L", &o.levels, "Play amounts, and forecast these quantiles: 0.01, or 0.05,0.5,0.95", kCommon},
      {"days", "N", &o.days, "The length of a game", kCommon},
      {"trials", "N", &o.trials, "Games against each nature (1000; 100 with a pool)", kCommon},
      {"level", "P", &o.level, "The chance of a false alarm, and that an interval misses"},
      {"seed", "N", &o.seed, "For everyone's coins", kCommon}}},
    {"Soundness", {
      {"distance", "D", &o.distance, "Count passes made while further than D from the truth"},
      {"segment-size", "K", &o.segment_size, "Measure that on the first of every K days (1)"},
      {"epsilon", "P", &o.epsilon, "With a pool: a nature exposes a pass rate of P or less (0.05)"},
      {"replays", "N", &o.replays, "With a pool: replays of a sequence with fresh coins (40); 0 skips them"}}}};
}

OptionGroups describe(AttackOptions& o) {
  using enum Use;
  OptionGroups groups = {
    {"The check (forecheck list names checks and pools)", {
      {"check", "CHECK", &o.check, "The check to attack", kCommon},
      {"rule", "'CONDITION'", &o.rule, "Or a condition on a record's figures, such as 'ece < 0.05'", kCommon},
      {"levels", "L,L", &o.levels, "Play amounts, and forecast these quantiles: 0.01, or 0.05,0.5,0.95", kCommon},
      {"days", "N", &o.days, "The rows in a record that the check judges (365, or your record's)", kCommon}}},
    {"The cheater", {
      {"pool", "POOL", &o.pool, "The natures, or sources of outcomes, to pass on", kCommon},
      {"like", "FILE", &o.like, "Or natures that resemble this record's outcomes; it takes audit's flags", kCommon},
      {"also-on", "POOL", &o.also_on, "Also try it on these, without training for them", kCommon},
      {"out", "FILE", &o.out, "Save the best cheat, for replay and simulate", kCommon},
      {"seed", "N", &o.seed, "For every game's coins", kCommon}}},
    {"Training", {
      {"slack", "X", &o.slack, "How far below the truth's pass rate the cheater's may be"},
      {"rounds", "L", &o.rounds, "Rounds of training (enough for the slack)"},
      {"samples", "N|paper", &o.samples, "Games for each round and nature"}}},
    {"Verdict", {
      {"trials", "N", &o.trials, "Fresh games against each nature", kCommon},
      {"gameable-above", "P", &o.gameable_above, "The pass rate to be shown on every nature"},
      {"level", "P", &o.level, "The chance that the bound is wrong, and a check's default level"}}}};
  std::ranges::copy(describe_like(o.record), std::back_inserter(groups));
  return groups;
}

OptionGroups describe(ReplayOptions& o) {
  return {
    {"Arguments", {
      {"cheater", "CHEATER", &o.cheater, "The file that an attack saved", Use::kPositional}}},
    {"The cheater", {
      {"seed", "N", &o.seed, "For the cheater's coins", Use::kCommon}}}};
}

OptionGroups describe(ChallengeOptions& o) {
  using enum Use;
  return {
    {"Arguments", {
      {"name", "NAME", &o.name, "diagonal, factoring, pspace, permutation or impostor", kPositional},
      {"file", "[FILE]", &o.file, "For pspace: a formula in QDIMACS", kPositional}}},
    {"The game", {
      {"forecaster", "F", &o.forecaster, "Put this one to the test; see forecheck list", kCommon},
      {"epsilon", "P", &o.epsilon, "Fail whoever gave the answer less than this chance (0.01)"},
      {"seed", "N", &o.seed, "For the question and everyone's coins", kCommon}}},
    {"Sizes", {
      {"bits", "B", &o.bits, "Of a random number to factor (128), or of the permutation (16)", kCommon},
      {"days", "N", &o.days, "For diagonal, permutation (as needed) and impostor (256)", kCommon},
      {"tapes", "R", &o.tapes, "Sets of coins that a diagonal is built against (1024)"},
      {"exponent", "A", &o.exponent, "Size the permutation from the days as the paper does, for hardness 2^(bits^A)"}}},
    {"Factoring", {
      {"number", "M", &o.number, "Factor this number", kCommon},
      {"padded", "", &o.padded, "Play bits^3 days, which makes the check linear in time"},
      {"deadline", "SECONDS", &o.deadline, "When the honest forecaster gives up (30)"}}},
    {"Impostor", {
      {"check", "CHECK", &o.check, "The check to get past (independence); see forecheck list", kCommon},
      {"level", "P", &o.level, "Its chance of a false alarm, if it takes one (0.05)"},
      {"alpha", "A", &o.alpha, "The share of the days on which the forecasts lean (1)"},
      {"beta", "B", &o.beta, "How far below 1/2 they lean (0.25)"},
      {"trials", "T", &o.trials, "Games for each rate (1000)"}}}};
}

OptionGroups describe(ReproduceOptions& o) {
  return {
    {"Arguments", {
      {"theorems", "[THEOREM...]", &o.theorems, "Which results; all if left out", Use::kPositional}}},
    {"The experiments", {
      {"level", "P", &o.level, "The chance that an interval misses", Use::kCommon},
      {"seed", "N", &o.seed, "For every experiment's coins", Use::kCommon}}}};
}
// clang-format on

}  // namespace forecheck
