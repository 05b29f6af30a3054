#include "forecheck/attack/certificate.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <numeric>

#include "forecheck/attack/contest.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/stats/numerics/clopper_pearson.hpp"

namespace forecheck::attacking {
namespace {

/// Each task makes its own check and natures, so there are few.
std::size_t trials_per_task(std::uint64_t trials) {
  constexpr std::size_t kTasks = 64;
  return std::max<std::size_t>(1, (trials + kTasks - 1) / kTasks);
}

/// In the order in which they enter.
constexpr std::array kCounts = {&Passes::honest, &Passes::first_round, &Passes::cheater,
                                &Passes::tuned};

}  // namespace

void CertificateTally::merge(const CertificateTally& other) {
  natures.resize(std::max(natures.size(), other.natures.size()));
  for (std::size_t j = 0; j < other.natures.size(); ++j) {
    natures[j].games += other.natures[j].games;
    for (const auto count : kCounts) natures[j].*count += other.natures[j].*count;
  }
}

CertificateTally play_heats(std::uint64_t trials, double bar,
                            const std::function<CertificateTally(const Heat&)>& play) {
  constexpr std::uint64_t kFirstHeat = 50;
  constexpr double kMistake = 1e-6;
  if (trials <= 2 * kFirstHeat) return play({0, trials});
  CertificateTally tally = play({0, kFirstHeat});
  std::uint64_t enough = 0;
  while (clopper_pearson_upper(enough, kFirstHeat, kMistake) < bar) ++enough;
  Heat rest{kFirstHeat, trials};
  for (const Passes& passes : tally.natures) {
    rest.left_out.push_back(
        std::ranges::all_of(kCounts, [&](auto count) { return passes.*count < enough; }) ? 1 : 0);
  }
  tally.merge(play(rest));
  return tally;
}

CertificateTally Certificate::run(const Heat& heat) const {
  Contest contest{arena,
                  {Recipe::of(kTruthStart), Recipe::of(kBayesStart), Recipe::of(kTrainedStart)},
                  &finalists.trained,
                  opponents};
  if (finalists.tuned) contest.entrants.push_back(*finalists.tuned);
  std::vector<std::size_t> order(opponents.size());
  std::iota(order.begin(), order.end(), 0);
  if (&opponents == &arena.pool) order = arena.order;
  if (!heat.left_out.empty())
    std::erase_if(order, [&](std::size_t j) { return heat.left_out[j] == 1; });

  const std::uint64_t first = heat.first;
  const std::uint64_t trials = heat.end - first;
  std::atomic<std::uint64_t> done = 0;
  return reduce_chunks(trials, trials_per_task(trials), [&](std::size_t from, std::size_t to) {
    ContestRunner runner(contest);
    CertificateTally tally{std::vector<Passes>(opponents.size())};
    for (const std::size_t j : order) tally.natures[j].games = to - from;
    for (std::uint64_t trial = first + from; trial < first + to; ++trial) {
      progress.update("playing fresh games", first + done++, heat.end);
      runner.play(order, trial, [&](std::size_t place, std::size_t entrant, bool passed) {
        tally.natures[order[place]].*kCounts.at(entrant) += passed ? 1 : 0;
      });
    }
    return tally;
  });
}

Tally play_own_mixture(const Arena& arena, const Round& round, std::uint64_t trials,
                       const Progress& progress) {
  const Prior prior = arena.prior(round.weights(), Precision::kExact);
  std::atomic<std::uint64_t> done = 0;
  return reduce_chunks(trials, trials_per_task(trials), [&](std::size_t from, std::size_t to) {
    Player player(arena);
    GameBatch batch;
    Tally tally;
    for (std::uint64_t trial = kFirstMixtureTrial + from; trial < kFirstMixtureTrial + to;
         ++trial) {
      progress.update("looking for the obstacle", done++, trials);
      double left = RandomStream(arena.seed, Purpose::kForecaster, trial).uniform();
      std::size_t nature = 0;
      for (; nature + 1 < prior.weights.size() && left >= prior.weights[nature]; ++nature) {
        left -= prior.weights[nature];
      }
      player.deal({&nature, 1}, trial, batch, Seat::kCheater);
      player.forecast(prior, batch, Seat::kCheater);
      Figures figures(batch.record(0, Seat::kCheater));
      tally.merge({1, player.passes(figures, trial) ? 1U : 0U});
    }
    return tally;
  });
}

}  // namespace forecheck::attacking
