#include "forecheck/attack/games/arena.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "forecheck/attack/games/amount_posterior.hpp"
#include "forecheck/game/reduced_check.hpp"
#include "forecheck/natures/parameter_stream.hpp"

namespace forecheck::attacking {

Arena::Arena(Factory<Check> check, Pool natures, std::size_t days, std::uint64_t coins_seed,
             Path path)
    : make_check(std::move(check)),
      pool(std::move(natures)),
      classes(pool.front().classes()),
      levels(pool.front().levels()),
      turns(days * (1 + state_bits())),
      seed(coins_seed),
      table(path == Path::kFastest && classes > 0 ? NatureTable::compile(pool, turns) : nullptr),
      order(pool.size()),
      column_of(pool.size()) {
  std::iota(order.begin(), order.end(), 0);
  if (table) order = table->order();
  for (std::size_t column = 0; column < order.size(); ++column) column_of[order[column]] = column;
}

Prior Arena::prior(std::vector<double> weights, Precision precision) const {
  AlignedDoubles arranged = table ? table->arrange(weights, precision) : nullptr;
  return {std::move(weights), precision, std::move(arranged)};
}

Player::Player(const Arena& arena, const Pool& opponents, const Factory<Check>& check)
    : arena_(arena), opponents_(opponents), check_(check()) {
  if (arena.state_bits() > 0) {
    check_ = std::make_unique<ReducedCheck>(std::move(check_), arena.state_bits());
  }
}

void Player::deal(std::span<const std::size_t> opponents, std::uint64_t trial, GameBatch& batch,
                  Seat last) {
  if (const auto& nature = opponents_[opponents[0]].amounts) {
    AmountGame& game = batch.reshape_for_amounts(arena_.turns, arena_.levels.size());
    game.deal(*nature, arena_.turns, {arena_.seed, Purpose::kSource, trial});
    std::ranges::copy(game.truth(), batch.forecasts(0, Seat::kTruth));
    return;
  }
  batch.reshape(opponents.size(), arena_.turns, arena_.classes, last);
  opponents = opponents.first(batch.games());
  // Where nobody knows a nature's secret, its outcomes are those of its public face.
  const auto has_secret = [&](std::size_t j) {
    return last == Seat::kTruth && opponents_[j].with_secret;
  };
  if (arena_.table && &opponents_ == &arena_.pool && std::ranges::none_of(opponents, has_secret)) {
    std::array<std::size_t, GameBatch::kMaxGames> columns{};
    std::ranges::transform(opponents, columns.begin(), [&](auto j) { return arena_.column_of[j]; });
    arena_.table->draw(columns, {arena_.seed, Purpose::kSource, trial}, batch);
    if (last == Seat::kTruth) arena_.table->seat_truth(columns, batch);
    return;
  }

  batch.reshape(opponents.size(), arena_.turns, arena_.classes);
  sources_.resize(opponents_.size());
  for (std::size_t game = 0; game < batch.games(); ++game) {
    const std::size_t j = opponents[game];
    if (has_secret(j)) {
      draw(*opponents_[j].with_secret(secret_of(arena_.seed, trial)), trial, batch, game);
      continue;
    }
    if (!sources_[j]) sources_[j] = opponents_[j].make();
    draw(*sources_[j], trial, batch, game);
  }
  if (arena_.table) arena_.table->locate(batch);
}

void Player::draw(Nature& nature, std::uint64_t trial, GameBatch& batch, std::size_t game) const {
  RandomStream coins(arena_.seed, Purpose::kSource, trial);
  Outcome* const outcomes = batch.outcomes(game);
  nature.start(arena_.turns);
  for (std::size_t turn = 0; turn < arena_.turns; ++turn) {
    const std::span<double> truth = batch.forecast(game, Seat::kTruth, turn);
    nature.distribution(truth);
    outcomes[turn] = coins.draw(truth);
    nature.observe(outcomes[turn]);
  }
}

void Player::forecast(const Prior& prior, GameBatch& batch, Seat seat) {
  if (!arena_.levels.empty()) {
    forecast_amounts(arena_.pool, prior.weights, prior.precision, batch.amounts().outcomes(),
                     batch.seated(0, seat));
    return;
  }
  const KernelOutput fast = arena_.table ? arena_.table->forecast(prior.arranged, batch, seat)
                                         : KernelOutput{.lost = ~GameSet()};
  updates_ += fast.updates;
  if (fast.lost.none()) return;
  if (!posterior_) posterior_ = std::make_unique<Posterior>(arena_.pool);
  posterior_->set_weights(prior.weights, prior.precision);
  for (std::size_t game = 0; game < batch.games(); ++game) {
    if (!fast.lost[game]) continue;
    posterior_->start(arena_.turns);
    for (std::size_t turn = 0; turn < arena_.turns; ++turn) {
      posterior_->distribution(batch.forecast(game, seat, turn));
      posterior_->observe(batch.outcomes(game)[turn]);
    }
  }
}

Verdict Player::judge(Figures& figures, std::uint64_t trial) {
  RandomStream coins(arena_.seed, Purpose::kCheck, trial);
  return check_->judge(figures, coins);
}

bool Player::passes(Figures& figures, std::uint64_t trial) {
  RandomStream coins(arena_.seed, Purpose::kCheck, trial);
  return check_->passes(figures.of_game(), coins);
}

}  // namespace forecheck::attacking
