#include "forecheck/attack/training.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "forecheck/core/parallel.hpp"

namespace forecheck::attacking {
namespace {

double log_of(std::size_t count) { return std::log(static_cast<double>(count)); }

/// It depends on the pool alone, so each Player meets the same games on any number of threads.
std::size_t player_count(std::size_t natures) {
  constexpr std::size_t kFewest = 8;
  constexpr std::size_t kMost = 64;
  const std::size_t batches = (natures + GameBatch::kMaxGames - 1) / GameBatch::kMaxGames;
  return std::min(natures, std::clamp(batches, kFewest, kMost));
}

class Trainer {
 public:
  Trainer(const Arena& arena, std::size_t rounds, std::size_t samples, double bar)
      : arena_(arena),
        rounds_(rounds),
        samples_(samples),
        bar_(bar),
        live_(arena.order),
        passes_(live_.size()) {
    for (std::size_t i = player_count(live_.size()); i > 0; --i) players_.emplace_back(arena);
    // Multiplying by beta^(passes / samples) is a penalty of 1 for each game passed.
    const double log_beta =
        -std::log1p(std::sqrt(2 * log_of(live_.size()) / static_cast<double>(rounds)));
    round_ = {.step = -log_beta / static_cast<double>(samples),
              .penalties = std::vector<std::uint32_t>(live_.size())};
  }

  Training run(const Progress& progress, double slack) && {
    while (training_.rounds.size() < rounds_ && !live_.empty() && !is_within(slack / 2)) {
      const Prior prior = arena_.prior(round_.weights(), Precision::kTraining);
      play(prior, progress);
      training_.rounds.push_back(round_);
      learn(prior.weights);
    }
    for (Round& round : training_.rounds) {
      round.chance = 1 / static_cast<double>(training_.rounds.size());
    }
    for (const Player& player : players_) training_.updates += player.updates();
    return std::move(training_);
  }

 private:
  void play(const Prior& prior, const Progress& progress) {
    std::ranges::fill(passes_, 0);
    const std::size_t first_game = training_.rounds.size() * samples_;
    const std::size_t tasks = std::min(players_.size(), live_.size());
    parallel_for(tasks, [&](std::size_t task) {
      // Players take turns on a thread, and one batch between them stays in its cache.
      thread_local GameBatch batch;
      Player& player = players_[task];
      const std::size_t end = live_.size() * (task + 1) / tasks;
      for (std::size_t game = first_game; game < first_game + samples_; ++game) {
        if (task == 0) progress.update("training", game, rounds_ * samples_);
        const std::uint64_t trial = kFirstTrainingTrial + game;
        for (std::size_t at = live_.size() * task / tasks; at < end; at += batch.games()) {
          player.deal(std::span(live_).subspan(at, end - at), trial, batch, Seat::kCheater);
          player.forecast(prior, batch, Seat::kCheater);
          for (std::size_t i = 0; i < batch.games(); ++i) {
            Figures figures(batch.record(i, Seat::kCheater));
            passes_[at + i] += player.passes(figures, trial) ? 1 : 0;
          }
        }
      }
    });
  }

  void learn(const std::vector<double>& weights) {
    double live_weight = 0;
    double on_mixture = 0;
    double worst = worst_given_up_;
    std::uint32_t most = 0;
    for (std::size_t i = 0; i < live_.size(); ++i) {
      const std::size_t nature = live_[i];
      most = std::max(most, round_.penalties[nature] += passes_[i]);
      worst = std::min(worst, rate_on(nature));
      live_weight += weights[nature];
      on_mixture += weights[nature] * passes_[i];
    }
    on_mixture /= live_weight * static_cast<double>(samples_);
    on_mixtures_ += on_mixture;
    training_.history.push_back({on_mixture, worst});

    // Page's cumulative sum (1954). If the rounds' true rate is 0.1 above a bar of 1/2, a run of
    // bad luck reaches this about once in 600.
    const double patience = 16 * std::sqrt(bar_ * (1 - bar_));
    shortfall_ = std::max(0.0, shortfall_ + bar_ - on_mixture);
    if (shortfall_ > patience) give_up(weights, live_weight / static_cast<double>(live_.size()));
    for (const std::size_t nature : given_up_) round_.penalties[nature] = most;
  }

  [[nodiscard]] bool is_within(double slack) const {
    constexpr std::size_t kFewestRounds = 100;  // Fewer could all be lucky.
    if (slack == 0 || training_.rounds.size() < kFewestRounds) return false;
    const double needed = on_mixtures_ / static_cast<double>(training_.rounds.size()) - slack;
    return std::ranges::all_of(live_,
                               [&](std::size_t j) { return rate_on(j) >= std::max(needed, bar_); });
  }

  void give_up(const std::vector<double>& weights, double mean_weight) {
    constexpr double kRounding = 1 - 1e-9;
    shortfall_ = 0;
    std::erase_if(live_, [&](std::size_t nature) {
      if (rate_on(nature) >= bar_ || weights[nature] < kRounding * mean_weight) return false;
      worst_given_up_ = std::min(worst_given_up_, rate_on(nature));
      given_up_.push_back(nature);
      return true;
    });
  }

  [[nodiscard]] double rate_on(std::size_t nature) const {
    return round_.penalties[nature] / static_cast<double>(training_.rounds.size() * samples_);
  }

  const Arena& arena_;
  std::size_t rounds_;
  std::size_t samples_;
  double bar_;
  std::vector<std::size_t> live_;
  std::vector<std::size_t> given_up_;  ///< They keep as much weight as the lightest of the rest.
  std::vector<std::uint32_t> passes_;  ///< In this round, in the order of live_.
  std::vector<Player> players_;
  Round round_;
  double on_mixtures_ = 0;  ///< Summed over the rounds.
  double shortfall_ = 0;
  double worst_given_up_ = 1;
  Training training_;
};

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

Training train(const Arena& arena, std::size_t rounds, std::size_t samples, double bar,
               const Progress& progress, double slack) {
  return Trainer(arena, rounds, samples, bar).run(progress, slack);
}

}  // namespace forecheck::attacking
