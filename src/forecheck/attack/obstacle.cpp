#include "forecheck/attack/obstacle.hpp"

#include "forecheck/attack/certificate.hpp"

namespace forecheck::attacking {
namespace {

/// The middle of the stretch of rounds that did worst on their own mixtures. One round's training
/// games alone are too few to go by.
std::size_t hardest_round(const std::vector<RoundResult>& history) {
  constexpr std::size_t kStretches = 20;
  const std::size_t length = std::max<std::size_t>(1, history.size() / kStretches);
  std::vector<double> sums(history.size() / length);
  for (std::size_t i = 0; i < sums.size() * length; ++i) sums[i / length] += history[i].on_mixture;
  return static_cast<std::size_t>(std::ranges::min_element(sums) - sums.begin()) * length +
         length / 2;
}

}  // namespace

Obstacle mixture_obstacle(const Round& round, double honest,
                          const std::function<Share(std::size_t)>& share_of) {
  constexpr std::size_t kNamed = 5;
  const std::vector<double> weights = round.weights();
  Obstacle obstacle{.reason = Obstacle::Reason::kMixture, .natures = {}, .honest = honest};
  for (const std::size_t j : lowest(weights.size(), kNamed, [&](auto i) { return -weights[i]; })) {
    obstacle.natures.emplace_back(share_of(j)).weight = weights[j];
  }
  return obstacle;
}

Obstacle find_obstacle(const Arena& arena, const AttackResult& result, bool lacks_games,
                       const Progress& progress) {
  const double bar = result.gameable_above;
  // A nature that the attacker has beaten is no obstacle, however the truth fares on it.
  const NatureResult& hardest =
      *std::ranges::min_element(result.pool.natures, {}, [bar](const NatureResult& nature) {
        return std::pair(nature.rates.attacker >= bar, nature.rates.honest);
      });
  Obstacle obstacle{
      Obstacle::Reason::kNature, {{hardest.label, 1, hardest.spec}}, hardest.rates.honest};
  if (lacks_games) obstacle.reason = Obstacle::Reason::kTooFewGames;
  if (lacks_games || obstacle.honest < bar) return obstacle;

  const Round& round = result.cheater.rounds[hardest_round(result.history)];
  const Tally tally = play_own_mixture(arena, round, result.trials, progress);
  const double honest = static_cast<double>(tally.passed) / static_cast<double>(tally.trials);
  if (honest < obstacle.honest) {
    obstacle = mixture_obstacle(round, honest, [&](std::size_t j) {
      return Share{arena.pool[j].label, 0, arena.pool[j].spec};
    });
  }
  if (obstacle.honest >= bar) obstacle.reason = Obstacle::Reason::kTooFewRounds;
  return obstacle;
}

}  // namespace forecheck::attacking
