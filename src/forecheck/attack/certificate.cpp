#include "forecheck/attack/certificate.hpp"

#include <algorithm>
#include <atomic>
#include <memory>

#include "forecheck/core/parallel.hpp"

namespace forecheck::attacking {
namespace {

/// Each task makes its own check and natures, so there are few.
std::size_t trials_per_task(std::uint64_t trials) {
  constexpr std::size_t kTasks = 64;
  return std::max<std::size_t>(1, (trials + kTasks - 1) / kTasks);
}

/// No bound rests on round one's rate, so it takes training's shortcuts where they are safe:
/// against the pool's own natures.
Prior first_round_of(const Certificate& certificate) {
  const Pool& pool = certificate.arena.pool;
  return certificate.arena.prior(
      std::vector(pool.size(), 1 / static_cast<double>(pool.size())),
      &certificate.opponents == &pool ? Precision::kTraining : Precision::kExact);
}

/// One thread's share of a certificate.
class Examiner {
 public:
  explicit Examiner(const Certificate& certificate)
      : arena_(certificate.arena),
        strategy_(certificate.strategy),
        player_(arena_),
        first_round_(first_round_of(certificate)) {
    for (const PoolMember& member : certificate.opponents) opponents_.push_back(member.make());
  }

  void play(std::uint64_t trial, std::span<Passes> passes) {
    RandomStream coins(arena_.seed, Purpose::kForecaster, trial);
    const Prior cheater = arena_.prior(strategy_.draw_round(coins).weights(), Precision::kExact);
    for (std::size_t done = 0; done < passes.size(); done += batch_.games()) {
      batch_.reshape(std::min(Batch::kMaxGames, passes.size() - done), arena_.turns,
                     arena_.classes);
      const auto judge = [&](std::uint64_t Passes::* count) {
        for (std::size_t game = 0; game < batch_.games(); ++game) {
          passes[done + game].*count += player_.passes(batch_.record(game), trial) ? 1 : 0;
        }
      };
      for (std::size_t game = 0; game < batch_.games(); ++game) {
        player_.draw(*opponents_[done + game], trial, batch_, game);
      }
      judge(&Passes::honest);
      player_.forecast(first_round_, batch_);
      judge(&Passes::first_round);
      player_.forecast(cheater, batch_);
      judge(&Passes::cheater);
    }
  }

 private:
  const Arena& arena_;
  const Strategy& strategy_;
  Player player_;
  Prior first_round_;
  std::vector<std::unique_ptr<Nature>> opponents_;
  Batch batch_;
};

}  // namespace

void CertificateTally::merge(const CertificateTally& other) {
  trials += other.trials;
  natures.resize(std::max(natures.size(), other.natures.size()));
  for (std::size_t j = 0; j < other.natures.size(); ++j) {
    natures[j].honest += other.natures[j].honest;
    natures[j].first_round += other.natures[j].first_round;
    natures[j].cheater += other.natures[j].cheater;
  }
}

CertificateTally Certificate::run(std::uint64_t first, std::uint64_t end) const {
  const std::uint64_t trials = end - first;
  std::atomic<std::uint64_t> done = 0;
  return reduce_chunks(trials, trials_per_task(trials), [&](std::size_t from, std::size_t to) {
    Examiner examiner(*this);
    CertificateTally tally{to - from, std::vector<Passes>(opponents.size())};
    for (std::uint64_t trial = first + from; trial < first + to; ++trial) {
      progress.update("playing fresh games", done++, trials);
      examiner.play(trial, tally.natures);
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
    Batch batch;
    batch.reshape(1, arena.turns, arena.classes);
    Tally tally;
    for (std::uint64_t trial = kFirstMixtureTrial + from; trial < kFirstMixtureTrial + to;
         ++trial) {
      progress.update("looking for the obstacle", done++, trials);
      double left = RandomStream(arena.seed, Purpose::kForecaster, trial).uniform();
      std::size_t nature = 0;
      for (; nature + 1 < prior.weights.size() && left >= prior.weights[nature]; ++nature) {
        left -= prior.weights[nature];
      }
      player.draw(*arena.pool[nature].make(), trial, batch, 0);
      player.forecast(prior, batch);
      tally.merge({1, player.passes(batch.record(0), trial) ? 1U : 0U});
    }
    return tally;
  });
}

}  // namespace forecheck::attacking
