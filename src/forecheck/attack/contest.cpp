#include "forecheck/attack/contest.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numbers>
#include <utility>

#include "forecheck/core/parallel.hpp"
#include "forecheck/forecasters/outcomes_only.hpp"
#include "forecheck/forecasters/stand_in.hpp"
#include "forecheck/game/play.hpp"

namespace forecheck::attacking {

std::size_t spread(std::size_t turn, std::size_t size) {
  // Multiples of the golden ratio fill a range evenly, however many are taken.
  const double share = std::fmod(0.5 + static_cast<double>(turn) * std::numbers::phi, 1);
  return static_cast<std::size_t>(share * static_cast<double>(size));
}

std::vector<std::size_t> spread_over(std::size_t size, std::size_t count) {
  std::vector<std::size_t> numbers(count);
  for (std::size_t i = 0; i < count; ++i) numbers[i] = spread(i, size);
  return numbers;
}

double Contest::Results::pass_rate() const {
  return static_cast<double>(std::ranges::count(passed, 1)) / static_cast<double>(passed.size());
}

std::vector<Contest::Results> Contest::play(std::span<const std::size_t> natures,
                                            std::uint64_t first, const Progress& progress,
                                            std::string_view stage, bool with_sizes) const {
  constexpr std::size_t kMostTasks = 16;  // Each makes its own check and forecasters.
  std::vector<Results> results(entrants.size());
  for (Results& own : results) {
    own.passed.resize(natures.size());
    own.sizes.resize(with_sizes ? natures.size() : 0);
  }
  const std::size_t tasks = std::min(kMostTasks, natures.size());
  std::atomic<std::uint64_t> done = 0;
  parallel_for(tasks, [&](std::size_t task) {
    ContestRunner runner(*this);
    const std::size_t end = natures.size() * (task + 1) / tasks;
    for (std::size_t game = natures.size() * task / tasks; game < end; ++game) {
      progress.update(stage, done++, natures.size());
      runner.play(natures.subspan(game, 1), first + game,
                  [&](std::size_t /*place*/, std::size_t entrant, bool passed) {
                    results[entrant].passed[game] = passed ? 1 : 0;
                    if (with_sizes) results[entrant].sizes[game] = runner.size();
                  });
    }
  });
  return results;
}

ContestRunner::ContestRunner(const Contest& contest)
    : contest_(contest),
      precision_(&contest.opponents == &contest.arena.pool ? Precision::kOwnPool
                                                           : Precision::kExact),
      player_(contest.arena, contest.opponents, contest.check) {
  const Arena& arena = contest.arena;
  for (const Recipe& recipe : contest.entrants) {
    Entrant entrant{recipe.start == kTrainedStart ? Seat::kCheater : Seat::kTruth, {}, {}};
    if (arena.levels.empty()) {
      entrant.own = recipe.forecaster();
    } else {
      entrant.of_amounts = recipe.start_on(arena.levels);
    }
    if (recipe.steers_misses()) entrant.steering = recipe.misses;
    if (!entrant.own) entrant.tricks = recipe.tricks();
    if (entrant.own && arena.state_bits() > 0) {
      entrant.own = std::make_unique<OutcomesOnly>(std::move(entrant.own), arena.state_bits());
    }
    if (recipe.start == kBayesStart) entrant.seat = Seat::kFirstRound;
    if (recipe.start == kBayesStart && !first_round_) {
      const double share = 1 / static_cast<double>(arena.pool.size());
      first_round_ = arena.prior(std::vector(arena.pool.size(), share), precision_);
    }
    entrants_.push_back(std::move(entrant));
  }
}

std::span<const double> ContestRunner::forecasts_of(Entrant& entrant, std::size_t game,
                                                    std::uint64_t trial) {
  const std::span<const double> seated = batch_.seated(game, entrant.seat);
  const RandomStream coins(contest_.arena.seed, Purpose::kForecaster, trial);
  if (entrant.own) {
    forecasts_ = stand_in(*entrant.own, batch_.record(game, seated), coins);
  } else if (entrant.of_amounts) {
    forecasts_ = batch_.amounts().forecasts_of(entrant.of_amounts, coins);
  } else if (entrant.steering || !entrant.tricks.empty()) {
    forecasts_.assign(seated.begin(), seated.end());
  } else {
    return seated;
  }
  for (const auto& trick : entrant.tricks)
    retell(*trick, forecasts_, {batch_.outcomes(game), batch_.turns()});
  if (entrant.steering)
    entrant.steering->retell(contest_.arena.levels, batch_.amounts().outcomes(), forecasts_);
  return forecasts_;
}

void ContestRunner::play(std::span<const std::size_t> natures, std::uint64_t trial,
                         const std::function<void(std::size_t, std::size_t, bool)>& judged) {
  std::optional<Prior> trained;
  if (contest_.trained != nullptr) {
    RandomStream coins(contest_.arena.seed, Purpose::kForecaster, trial);
    trained = contest_.arena.prior(contest_.trained->draw_round(coins).weights(), precision_);
  }
  for (std::size_t done = 0; done < natures.size(); done += batch_.games()) {
    player_.deal(natures.subspan(done), trial, batch_);
    if (first_round_) player_.forecast(*first_round_, batch_, Seat::kFirstRound);
    if (trained) player_.forecast(*trained, batch_, Seat::kCheater);
    for (std::size_t game = 0; game < batch_.games(); ++game) {
      for (std::size_t i = 0; i < entrants_.size(); ++i) {
        said_ = forecasts_of(entrants_[i], game, trial);
        Figures figures(batch_.record(game, said_));
        judged(done + game, i, player_.passes(figures, trial));
      }
    }
  }
}

}  // namespace forecheck::attacking
