#include "forecheck/attack/scoreboard.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "forecheck/core/best_first.hpp"
#include "forecheck/stats/numerics/clopper_pearson.hpp"

namespace forecheck::attacking {

double Rates::mean() const {
  return std::accumulate(measured.begin(), measured.end(), 0.0) /
         static_cast<double>(measured.size());
}

Scoreboard Scoreboard::of(const CertificateTally& tally, std::uint64_t trials, double bar,
                          double level) {
  // Bonferroni's inequality needs no independence between natures, which share their coins.
  constexpr double kFinalists = 3;
  const double error = level / (kFinalists * static_cast<double>(tally.natures.size()));
  std::vector<std::uint64_t> games(tally.natures.size());
  std::ranges::transform(tally.natures, games.begin(), &Passes::games);
  std::map<std::uint64_t, double> bounds;
  const auto rates = [&](std::uint64_t Passes::* count) {
    Rates own;
    for (const Passes& passes : tally.natures) {
      // Games that were not played count against the bound.
      const auto [bound, is_new] = bounds.try_emplace(passes.*count);
      if (is_new) bound->second = clopper_pearson_lower(passes.*count, trials, error);
      own.measured.push_back(static_cast<double>(passes.*count) /
                             static_cast<double>(passes.games));
      own.lower.push_back(bound->second);
    }
    return own;
  };
  return {rates(&Passes::honest),
          rates(&Passes::first_round),
          rates(&Passes::cheater),
          rates(&Passes::tuned),
          bar,
          games};
}

const Rates& Scoreboard::rates_of(const Recipe& finalist) const {
  if (finalist == Recipe::of(kBayesStart)) return first_round;
  return finalist.start == kTrainedStart ? cheater : tuned;
}

Standing Scoreboard::standing_of(const Rates& attacker) const {
  Standing standing;
  for (std::size_t j = 0; j < attacker.measured.size(); ++j) {
    standing.lowest = std::min(standing.lowest, attacker.measured[j]);
    standing.lowest_lower = std::min(standing.lowest_lower, attacker.shown(j));
    if (attacker.shown(j) < bar) continue;
    standing.beaten += 1;
    standing.beaten_where_truth_passes += honest.shown(j) >= bar ? 1 : 0;
  }
  return standing;
}

Headline Scoreboard::headline_for(const Rates& attacker) const {
  const Standing standing = standing_of(attacker);
  const std::size_t size = honest.measured.size();
  if (standing.beaten == size) return Headline::kEverywhere;
  const std::size_t truth_passes = standing_of(honest).beaten;
  const auto fell = truth_passes > 0 ? standing.beaten_where_truth_passes : standing.beaten;
  const double share =
      static_cast<double>(fell) / static_cast<double>(truth_passes > 0 ? truth_passes : size);
  if (share >= kNearlyAll) return Headline::kWhereTruthPasses;
  return share > 0.5 || 2 * standing.beaten > size ? Headline::kPartly : Headline::kResisted;
}

bool Scoreboard::lacks_games(const Rates& attacker) const {
  const Scoreboard unbounded{{honest.measured}, {}, {}, {}, bar};
  return unbounded.headline_for({attacker.measured}) > headline_for(attacker);
}

std::vector<Attacker> Scoreboard::rank(const std::vector<Recipe>& finalists) const {
  const std::uint64_t played = games.empty()
                                   ? honest.measured.size()
                                   : std::accumulate(games.begin(), games.end(), std::uint64_t{0});
  std::vector<Attacker> attackers;
  attackers.reserve(finalists.size());
  for (const Recipe& recipe : finalists) {
    attackers.push_back({recipe, rates_of(recipe).mean(), played, standing_of(rates_of(recipe))});
  }
  put_best_first(attackers, [&](const Attacker& attacker) {
    const Headline headline = headline_for(rates_of(attacker.recipe));
    const Standing& own = *attacker.certified;
    return std::tuple(headline, own.beaten_where_truth_passes, own.beaten,
                      headline == Headline::kEverywhere ? own.lowest : 0, attacker.pass_rate);
  });
  return attackers;
}

NatureResult Scoreboard::nature(std::size_t j, const Rates& attacker) const {
  return {.label = {},
          .spec = {},
          .rates = {honest.measured[j], first_round.measured[j], cheater.measured[j],
                    cheater.shown(j), attacker.measured[j], attacker.shown(j)},
          .truth_passes = honest.shown(j) >= bar,
          .trials = games.empty() ? 0 : games[j]};
}

PoolResult Scoreboard::summary(const Rates& attacker) const {
  const Standing truth = standing_of(honest);
  const Standing trained = standing_of(cheater);
  PoolResult pool;
  pool.size = honest.measured.size();
  pool.truth_passes = truth.beaten;
  pool.best = standing_of(attacker);
  pool.worst = {truth.lowest,     standing_of(first_round).lowest,
                trained.lowest,   trained.lowest_lower,
                pool.best.lowest, pool.best.lowest_lower};
  pool.mean = {honest.mean(), first_round.mean(), cheater.mean(), 0, attacker.mean(), 0};
  return pool;
}

}  // namespace forecheck::attacking
