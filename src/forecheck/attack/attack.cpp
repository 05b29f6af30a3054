#include "forecheck/attack/attack.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "forecheck/attack/limits.hpp"
#include "forecheck/attack/obstacle.hpp"
#include "forecheck/attack/portfolio/tuning.hpp"
#include "forecheck/attack/sample.hpp"
#include "forecheck/attack/sandroni/search.hpp"
#include "forecheck/attack/schedule.hpp"
#include "forecheck/attack/scoreboard.hpp"
#include "forecheck/attack/training.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/forecasters/stand_in.hpp"
#include "forecheck/game/play.hpp"
#include "forecheck/natures/periodic.hpp"

namespace forecheck {
namespace {

using namespace attacking;

AttackResult result_for(const AttackOptions& options, const Arena& arena) {
  AttackResult result;
  result.check = options.check.empty() ? options.rule : options.check;
  result.is_rule = options.check.empty();
  result.level = options.level;
  result.gameable_above = options.gameable_above;
  result.seed = options.seed;
  result.cheater.days = arena.days();
  result.cheater.classes = arena.classes;
  result.cheater.levels = arena.levels;
  result.cheater.state_bits = arena.state_bits();
  result.diagnostics = require_judgeable(arena);
  return result;
}

void add_also_rans(const Arena& arena, const std::vector<Recipe>& tuned, AttackResult& result,
                   const Progress& progress) {
  for (Attacker& each : sample_also_rans(arena, {tuned.begin() + 1, tuned.end()}, progress)) {
    result.attackers.push_back(std::move(each));
  }
}

PoolResult listed(const Scoreboard& board, const Recipe& best, const Pool& natures,
                  const std::string& name) {
  PoolResult pool = board.summary(board.rates_of(best));
  pool.name = name;
  for (std::size_t j = 0; j < natures.size(); ++j) {
    NatureResult& nature = pool.natures.emplace_back(board.nature(j, board.rates_of(best)));
    nature.label = natures[j].label;
    nature.spec = natures[j].spec;
  }
  return pool;
}

void require_same_game(const Pool& pool, const Pool& also_on) {
  const auto describe = [](const PoolMember& member) {
    return fmt::format("{} and {}", count_of(member.classes(), "outcome"),
                       count_of(member.state_bits, "state bit"));
  };
  if (also_on.empty() || describe(pool.front()) == describe(also_on.front())) return;
  throw InputError(fmt::format("the natures of ⟦--pool⟧ have {}, but those of ⟦--also-on⟧ have {}",
                               describe(pool.front()), describe(also_on.front())),
                   "A cheater plays one kind of game. Give pools that agree.");
}

/// A trick on round one is saved as a catalog string that holds the whole pool, and sees outcomes
/// alone.
bool can_trick_round_one(const Pool& pool) {
  std::size_t bytes = 0;
  for (const PoolMember& member : pool) bytes += member.spec.size();
  return bytes <= kMaxTrickedPoolBytes && pool.front().state_bits == 0;
}

void warn_of_memorising(const Pool& pool, AttackResult& result) {
  const auto scripted = std::ranges::find_if(pool, &PoolMember::scripted);
  const PassRates& knowing = result.remedies->with_knowledge;
  const double rate = std::max(knowing.first_round, knowing.attacker);
  if (scripted != pool.end()) {
    result.diagnostics.warn(
        "memorised_pool",
        "The pool is small enough to memorise. {} follows the same arbitrary list in every game, "
        "so a cheater that knows the pool is handed knowledge that no real one has. The nature "
        "hidden draws new probabilities in each game.",
        printable(scripted->label));
  } else if (rate >= 0.5) {
    result.diagnostics.warn(
        "memorised_pool",
        "The pool is small enough to memorise: knowing only its list of natures, a cheater also "
        "passed knowledge in {} of sample games. Use a broader pool, or the nature hidden, which "
        "draws new probabilities in each game.",
        share_in_words(rate));
  }
}

/// The first day is the highest digit.
void spell_sequence(std::size_t number, std::span<Outcome> days) {
  for (std::size_t day = days.size(); day-- > 0; number /= 2) days[day] = number % 2;
}

/// Cheats are tuned on these, and the best is then played on all.
Pool some_sequences(std::size_t days) {
  constexpr std::size_t kMost = 256;
  const std::size_t all = std::size_t{1} << days;
  RandomStream coins;
  Pool pool;
  std::vector<Outcome> outcomes(days);
  for (std::size_t i = 0; i < std::min(all, kMost); ++i) {
    spell_sequence(all <= kMost ? i : coins.below(all), outcomes);
    pool.push_back({"", "", [nature = PeriodicNature::of_sequence(outcomes)] {
                      return std::make_unique<PeriodicNature>(nature);
                    }});
  }
  return pool;
}

Rates on_every_sequence(const Recipe& recipe, const Arena& arena, const Progress& progress) {
  constexpr std::size_t kTasks = 16;
  Rates rates{std::vector<double>(std::size_t{1} << arena.turns)};
  const std::size_t all = rates.measured.size();
  parallel_for(kTasks, [&](std::size_t task) {
    Player player(arena);
    const auto forecaster = recipe.forecaster();
    std::vector<Outcome> outcomes(arena.turns);
    std::vector<double> forecasts(arena.turns);
    for (std::size_t number = all * task / kTasks; number < all * (task + 1) / kTasks; ++number) {
      if (number % 1024 == 0) progress.update("playing every sequence", task, kTasks);
      spell_sequence(number, outcomes);
      forecasts = stand_in(*forecaster, {Kind::binary(), outcomes, forecasts}, {});
      Figures figures({Kind::binary(), outcomes, forecasts});
      rates.measured[number] = player.passes(figures, 0) ? 1 : 0;
    }
  });
  return rates;
}

Rates passes_of(const Failures& failures, std::size_t sequences) {
  Rates rates;
  for (std::size_t s = 0; s < sequences; ++s) rates.measured.push_back(failures.has(s) ? 0 : 1);
  return rates;
}

}  // namespace

AttackResult attack_pool(const Factory<Check>& check, const Pool& pool, const Pool& also_on,
                         const AttackOptions& options, const Progress& progress,
                         const Certify& elsewhere) {
  require_same_game(pool, also_on);
  PoolShape shape{pool.size(), also_on.size(), pool.front().classes(), pool.front().state_bits};
  shape.levels = pool.front().levels().size();
  shape.has_table = shape.levels == 0;
  // Even writing the table out can be too much, so the fast path's limit comes first.
  Schedule schedule = schedule_for(options, shape);
  const Arena arena(check, pool, days_of(options), options.seed);
  shape.has_table = arena.table != nullptr;
  schedule = schedule_for(options, shape);
  AttackResult result = result_for(options, arena);
  result.samples = schedule.samples;
  result.trials = options.trials;

  const double bar = options.gameable_above;
  Training training = train(arena, schedule.rounds, schedule.samples, bar, progress,
                            options.rounds ? 0 : options.slack);
  result.history = std::move(training.history);
  const std::vector<Recipe> tuned =
      tune(arena, {.with_bayes = can_trick_round_one(pool)}, bar, options.trials, progress);
  Finalists finalists{result.cheater, tuned.front()};
  finalists.trained.rounds = std::move(training.rounds);
  for (const PoolMember& member : pool) finalists.trained.natures.push_back(member.spec);

  const auto certify = [&](const Pool& opponents) {
    const auto play = [&](const Heat& heat) {
      return elsewhere ? elsewhere(finalists, &opponents == &also_on, heat)
                       : Certificate{arena, finalists, opponents, progress}.run(heat);
    };
    return Scoreboard::of(play_heats(options.trials, bar, play), options.trials, bar,
                          options.level);
  };
  const Scoreboard board = certify(arena.pool);
  std::vector order = {Recipe::of(kTrainedStart), Recipe::of(kBayesStart), tuned.front()};
  // Among equals on amounts, a cheat that needs no pool will carry over to outcomes of any size.
  if (!arena.levels.empty()) std::ranges::rotate(order, order.end() - 1);
  result.attackers = board.rank(order);
  const Recipe best = result.best().recipe;
  result.headline = board.headline_for(board.rates_of(best));
  result.pool = listed(board, best, pool, options.pool);
  if (!also_on.empty()) {
    result.also_on = listed(certify(also_on), best, also_on, options.also_on);
    const std::vector<bool> known = find_in_pool(arena, also_on);
    for (std::size_t j = 0; j < known.size(); ++j)
      result.also_on->natures[j].in_training = known[j];
  }

  result.cheater = std::move(finalists.trained);
  if (!result.gameable()) {
    result.obstacle =
        find_obstacle(arena, result, board.lacks_games(board.rates_of(best)), progress);
  }
  add_also_rans(arena, tuned, result, progress);
  if (!arena.levels.empty() && result.headline != Headline::kResisted)
    result.cheapest = find_cheapest(arena, result, progress);
  result.remedies = try_remedies(arena, result, progress);
  warn_of_memorising(pool, result);
  return result;
}

std::optional<AttackResult> attack_sequences(const Factory<Check>& check,
                                             const AttackOptions& options,
                                             const Progress& progress) {
  require_few_sequences(options);
  const Arena sample(check, some_sequences(days_of(options)), days_of(options), 0);
  AttackResult result = result_for(options, sample);
  std::optional<SequenceSearch> search =
      search_sequences(check, {days_of(options), options.slack, options.rounds}, progress);
  if (!search) return std::nullopt;
  result.exact = true;
  result.hardest_truth = search->hardest_honest;
  result.history = std::move(search->history);
  result.cheater.rounds = std::move(search->rounds);

  constexpr std::uint64_t kTuningTrials = 50;
  const double bar = options.gameable_above;
  const std::vector<Recipe> tuned =
      tune(sample, {.with_bayes = false, .with_coins = false}, bar, kTuningTrials, progress);
  const std::size_t all = search->pass_rates.size();
  const Scoreboard board{passes_of(search->honest, all),
                         passes_of(search->first_round, all),
                         {std::move(search->pass_rates)},
                         on_every_sequence(tuned.front(), sample, progress),
                         bar};
  result.attackers = board.rank({Recipe::of(kTrainedStart), tuned.front()});
  const Rates& best = board.rates_of(result.best().recipe);
  result.headline = board.headline_for(best);
  result.pool = board.summary(best);
  result.pool.name = options.pool;
  add_also_rans(sample, tuned, result, progress);

  const auto share_of = [&](std::size_t s) {
    const std::string spec = fmt::format("sequence(bits={:0{}b})", s, days_of(options));
    return Share{spec, 0, spec};
  };
  constexpr std::size_t kListed = 1024;
  // Many rates tie, and their last bits, which differ between machines, must not order them.
  const auto rate_of = [&](std::size_t s) { return std::round(best.measured[s] * 1e12); };
  for (const std::size_t s : lowest(all, kListed, rate_of)) {
    NatureResult& nature = result.pool.natures.emplace_back(board.nature(s, best));
    nature.label = nature.spec = share_of(s).spec;
  }
  if (result.pool.worst.attacker < search->hardest_honest - options.slack) {
    result.diagnostics.warn(
        "out_of_rounds",
        "The search ran out of rounds before it came within ⟦--slack⟧ of the truth, so a better "
        "cheater may exist. Raise ⟦--rounds⟧, or leave it out.");
  }
  if (result.gameable()) return result;
  result.obstacle = mixture_obstacle(search->hardest, search->hardest_honest, share_of);
  if (search->hardest_honest >= bar) result.obstacle->reason = Obstacle::Reason::kTooFewRounds;
  return result;
}

Strategy strategy_of_best(const AttackResult& result) {
  const Recipe& best = result.best().recipe;
  const Strategy& trained = result.cheater;
  if (best.start == kTrainedStart) return trained;
  Strategy strategy{trained.check, trained.days, trained.classes};
  strategy.levels = trained.levels;
  if (best == Recipe::of(kBayesStart)) {
    strategy.state_bits = trained.state_bits;
    strategy.natures = trained.natures;
    strategy.rounds = {{1, 0, std::vector<std::uint32_t>(trained.natures.size())}};
  } else {
    strategy.forecaster = best.spec(fmt::format("bayes(pool=[{}])", join(trained.natures, ", ")));
  }
  return strategy;
}

}  // namespace forecheck
