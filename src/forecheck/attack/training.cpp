#include "forecheck/attack/training.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "forecheck/core/parallel.hpp"

namespace forecheck::attacking {
namespace {

double log_of(std::size_t count) { return std::log(static_cast<double>(count)); }

/// It depends on the pool alone, so each Player meets the same games on any number of threads.
std::size_t player_count(std::size_t natures) {
  constexpr std::size_t kFewest = 16;
  constexpr std::size_t kMost = 64;
  return std::min(natures, std::clamp(natures / kGroupNatures, kFewest, kMost));
}

}  // namespace

double slack_after(std::size_t rounds, std::size_t natures) {
  const double share = log_of(natures) / static_cast<double>(rounds);
  return std::sqrt(2 * share) + share;
}

double rounds_for(double slack, std::size_t natures) {
  // The root of x^2 / 2 + x = slack, where x^2 is 2 ln M / L.
  const double root = 2 * slack / (1 + std::sqrt(1 + 2 * slack));
  return std::max(1.0, std::ceil(2 * log_of(natures) / root / root));
}

double paper_samples(double slack, double rounds) {
  return std::max(1.0, std::ceil(std::log(rounds / slack) / slack / slack));
}

Training train(const Arena& arena, std::size_t rounds, std::size_t samples,
               const Progress& progress) {
  const std::size_t natures = arena.pool.size();
  std::vector<Player> players;
  for (std::size_t i = player_count(natures); i > 0; --i) players.emplace_back(arena);

  // Multiplying by beta^(passes / samples) is a penalty of 1 for each game passed.
  const auto games = static_cast<double>(samples);
  const double log_beta = -std::log1p(std::sqrt(2 * log_of(natures) / static_cast<double>(rounds)));
  Round round{.chance = 1 / static_cast<double>(rounds),
              .step = -log_beta / games,
              .penalties = std::vector<std::uint32_t>(natures)};
  Training training;
  std::vector<std::uint32_t> passes(natures);
  for (std::size_t index = 0; index < rounds; ++index) {
    training.rounds.push_back(round);
    const Prior prior = arena.prior(round.weights(), Precision::kTraining);
    std::ranges::fill(passes, 0);
    parallel_for(players.size(), [&](std::size_t player) {
      const std::size_t first = natures * player / players.size();
      const std::size_t end = natures * (player + 1) / players.size();
      for (std::size_t game = index * samples; game < (index + 1) * samples; ++game) {
        if (player == 0) progress.update("training", game, rounds * samples);
        players[player].play_columns(first, prior, kFirstTrainingTrial + game,
                                     std::span(passes).subspan(first, end - first));
      }
    });

    double on_mixture = 0;
    for (std::size_t column = 0; column < natures; ++column) {
      const std::size_t nature = arena.nature_in(column);
      round.penalties[nature] += passes[column];
      on_mixture += prior.weights[nature] * passes[column] / games;
    }
    const double games_so_far = games * static_cast<double>(index + 1);
    training.history.push_back({on_mixture, std::ranges::min(round.penalties) / games_so_far});
  }
  return training;
}

}  // namespace forecheck::attacking
