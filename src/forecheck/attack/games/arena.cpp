#include "forecheck/attack/games/arena.hpp"

#include <algorithm>
#include <utility>

#include "forecheck/game/reduced_check.hpp"

namespace forecheck::attacking {

Arena::Arena(Factory<Check> check, Pool natures, std::size_t days, std::uint64_t coins_seed,
             Path path)
    : make_check([check = std::move(check), bits = natures.front().state_bits] {
        return std::make_unique<ReducedCheck>(check(), bits);
      }),
      pool(std::move(natures)),
      classes(pool.front().make()->classes()),
      turns(days * (1 + pool.front().state_bits)),
      seed(coins_seed),
      table(path == Path::kFastest ? NatureTable::compile(pool, turns) : nullptr) {}

Prior Arena::prior(std::vector<double> weights, Precision precision) const {
  TablePrior arranged = table ? table->arrange(weights, precision) : TablePrior();
  return {std::move(weights), precision, std::move(arranged)};
}

void Player::play_columns(std::size_t first, const Prior& prior, std::uint64_t trial,
                          std::span<std::uint32_t> passes) {
  // Players take turns on a thread, and one batch between them stays in its cache.
  thread_local Batch batch;
  for (std::size_t done = 0; done < passes.size(); done += batch.games()) {
    batch.reshape(std::min(Batch::kMaxGames, passes.size() - done), arena_.turns, arena_.classes);
    if (arena_.table) {
      arena_.table->draw(first + done, {arena_.seed, Purpose::kSource, trial}, batch);
    } else {
      for (std::size_t game = 0; game < batch.games(); ++game) {
        draw(source(first + done + game), trial, batch, game);
      }
    }
    forecast_located(prior, batch);
    for (std::size_t game = 0; game < batch.games(); ++game) {
      passes[done + game] += this->passes(batch.record(game), trial) ? 1 : 0;
    }
  }
}

void Player::draw(Nature& nature, std::uint64_t trial, Batch& batch, std::size_t game) const {
  RandomStream coins(arena_.seed, Purpose::kSource, trial);
  Outcome* const outcomes = batch.outcomes(game);
  nature.start(arena_.turns);
  for (std::size_t turn = 0; turn < arena_.turns; ++turn) {
    const std::span<double> truth = batch.forecast(game, turn);
    nature.distribution(truth);
    outcomes[turn] = coins.draw(truth);
    nature.observe(outcomes[turn]);
  }
}

void Player::forecast(const Prior& prior, Batch& batch) {
  if (arena_.table) arena_.table->locate(batch);
  forecast_located(prior, batch);
}

bool Player::passes(const Record& record, std::uint64_t trial) {
  Figures figures(record);
  RandomStream coins(arena_.seed, Purpose::kCheck, trial);
  return check_->judge(figures, coins).passed;
}

void Player::forecast_located(const Prior& prior, Batch& batch) {
  const GameSet left = arena_.table ? arena_.table->forecast(prior.arranged, batch) : ~GameSet();
  if (left.none()) return;
  if (!posterior_) posterior_ = std::make_unique<Posterior>(arena_.pool);
  posterior_->set_precision(prior.precision);
  posterior_->set_weights(prior.weights);
  for (std::size_t game = 0; game < batch.games(); ++game) {
    if (!left[game]) continue;
    posterior_->start(arena_.turns);
    for (std::size_t turn = 0; turn < arena_.turns; ++turn) {
      posterior_->distribution(batch.forecast(game, turn));
      posterior_->observe(batch.outcomes(game)[turn]);
    }
  }
}

Nature& Player::source(std::size_t nature) {
  sources_.resize(arena_.pool.size());
  if (!sources_[nature]) sources_[nature] = arena_.pool[nature].make();
  return *sources_[nature];
}

}  // namespace forecheck::attacking
