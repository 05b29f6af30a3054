#include "forecheck/attack/sample.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <set>
#include <utility>

#include "forecheck/attack/contest.hpp"
#include "forecheck/attack/portfolio/candidates.hpp"
#include "forecheck/checks/check_table.hpp"
#include "forecheck/core/best_first.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck::attacking {
namespace {

constexpr std::size_t kSampleGames = 200;

class BothChecks final : public Check {
 public:
  BothChecks(std::unique_ptr<Check> first, std::unique_ptr<Check> second)
      : first_(std::move(first)), second_(std::move(second)) {}

  Verdict judge(Figures& figures, RandomStream& coins) override {
    const Verdict verdict = first_->judge(figures, coins);
    return verdict.passed ? second_->judge(figures, coins) : verdict;
  }

 private:
  std::unique_ptr<Check> first_;
  std::unique_ptr<Check> second_;
};

std::vector<Contest::Results> sampled(const Contest& contest, const Progress& progress,
                                      std::size_t games = kSampleGames,
                                      std::uint64_t first = kFirstSampleTrial) {
  return contest.play(spread_over(contest.opponents.size(), games), first, progress, "sampling",
                      !contest.arena.levels.empty());
}

std::vector<double> sampled_rates(const Contest& contest, const Progress& progress,
                                  std::size_t games = kSampleGames) {
  std::vector<double> rates;
  for (const auto& results : sampled(contest, progress, games))
    rates.push_back(results.pass_rate());
  return rates;
}

/// Empty if most games have no size.
std::optional<double> median_size(std::vector<std::optional<double>> sizes) {
  const std::size_t undefined = std::erase(sizes, std::nullopt);
  if (undefined >= sizes.size()) return std::nullopt;
  std::ranges::nth_element(sizes, sizes.begin() + std::ssize(sizes) / 2);
  return sizes[sizes.size() / 2];
}

bool is_undefined(const Verdict& verdict) { return !verdict.passed && !verdict.statistic; }

/// The truth alone would not do: some figures are undefined when it says 1/2, or is certain.
bool can_judge(Player& player, Record game, std::uint64_t trial) {
  if (!game.kind.has_classes()) return true;  // The levels were tried before any game.
  RandomStream coins(trial, Purpose::kForecaster);
  const auto classes = static_cast<double>(game.kind.classes);
  std::vector<double> forecasts(game.forecasts.size(), 1 / classes);
  for (std::size_t at = 0; at < forecasts.size(); at += game.width()) {
    const double shift = (coins.uniform() - 0.5) / classes;
    forecasts[at] += shift;
    if (game.width() > 1) forecasts[at + 1] -= shift;
  }
  game.forecasts = forecasts;
  Figures figures(game);
  return !is_undefined(player.judge(figures, trial));
}

/// A hash of a nature's probabilities in a few games.
std::vector<std::uint64_t> fingerprints(const Arena& arena, const Pool& natures) {
  constexpr std::uint64_t kGames = 4;
  constexpr std::uint64_t kOddMultiplier = 0x9E3779B97F4A7C15;
  Player player(arena, natures, arena.make_check);
  GameBatch batch;
  std::vector<std::uint64_t> hashes(natures.size());
  for (std::size_t j = 0; j < natures.size(); ++j) {
    for (std::uint64_t game = 0; game < kGames; ++game) {
      player.deal({&j, 1}, kFirstSampleTrial + game, batch);
      for (const double p : batch.seated(0, Seat::kTruth)) {
        hashes[j] = (hashes[j] + 1 + std::llround(p * 1e9)) * kOddMultiplier;
        hashes[j] ^= hashes[j] >> 32U;
      }
    }
  }
  return hashes;
}

}  // namespace

Diagnostics require_judgeable(const Arena& arena) {
  constexpr std::uint64_t kTruthGames = 40;
  Player player(arena);
  GameBatch batch;
  std::uint64_t undefined = 0;
  std::uint64_t vacuous = 0;
  std::string why;
  bool judged = false;
  const std::vector<std::size_t> natures = spread_over(arena.pool.size(), kSampleGames);
  for (std::size_t game = 0; game < kSampleGames && (game < kTruthGames || !judged); ++game) {
    player.deal({&natures[game], 1}, kFirstSampleTrial + game, batch);
    Figures figures(batch.record(0, Seat::kTruth));
    const Verdict verdict = player.judge(figures, kFirstSampleTrial + game);
    judged = judged || !is_undefined(verdict) || can_judge(player, figures.record(), game);
    if (game >= kTruthGames) continue;
    vacuous += verdict.passed && verdict.vacuous ? 1 : 0;
    if (is_undefined(verdict) && undefined++ == 0) why = verdict.meaning;
  }
  if (!judged) {
    throw InputError(
        fmt::format("the check could judge none of {} sample games: {}", kSampleGames, why),
        fmt::format("A game here is {} of one forecaster on {} outcomes, with no baseline. Leave "
                    "that figure out, or change ⟦--days⟧ or ⟦--pool⟧. For forecasts of amounts, "
                    "give their ⟦--levels⟧.",
                    count_of(arena.days(), "row"), arena.classes));
  }

  Diagnostics warnings;
  if (undefined > kTruthGames / 10) {
    warnings.warn("empty_verdicts",
                  "The check could not judge the truth in {} of {} sample games, and such games "
                  "count as failed. {}",
                  undefined, kTruthGames, printable(why));
  }
  if (vacuous > kTruthGames / 10) {
    warnings.warn(
        "empty_verdicts",
        "The check's pass was vacuous in {} of {} sample games: in such a game it proves nothing.",
        vacuous, kTruthGames);
  }
  return warnings;
}

std::vector<Attacker> sample_also_rans(const Arena& arena, const std::vector<Recipe>& recipes,
                                       const Progress& progress) {
  const std::vector<double> rates = sampled_rates({arena, recipes}, progress);
  std::vector<Attacker> attackers;
  attackers.reserve(recipes.size());
  for (std::size_t i = 0; i < recipes.size(); ++i) {
    attackers.push_back({recipes[i], rates[i], kSampleGames});
  }
  put_best_first(attackers, &Attacker::pass_rate);
  return attackers;
}

Remedies try_remedies(const Arena& arena, const AttackResult& result, const Progress& progress) {
  const Recipe& best = result.best().recipe;
  // The test of knowledge is far dearer on amounts.
  const std::size_t games = arena.levels.empty() ? kSampleGames : kSampleGames / 2;
  const std::vector<double> rates =
      sampled_rates({arena,
                     {Recipe::of(kTruthStart), Recipe::of(kBayesStart), best},
                     best.start == kTrainedStart ? &result.cheater : nullptr,
                     arena.pool,
                     [&] {
                       return std::make_unique<BothChecks>(
                           arena.make_check(), find_check("knowledge")->make(result.level));
                     }},
                    progress, games);
  Remedies remedies{games, {.honest = rates[0], .first_round = rates[1], .attacker = rates[2]}, {}};
  if (!best.bisects()) return remedies;

  // It is told of the rounding, and may then spread its forecasts further.
  for (const std::uint64_t decimals : {6, 3, 2}) {
    Contest contest{arena, {}};
    for (const double width : {0.002, 0.02, 0.05, 0.1, 0.2, 1.0}) {
      Bisection& rounded = *contest.entrants.emplace_back(best).bisection;
      rounded.decimals = decimals;
      rounded.width = width;
    }
    remedies.rounding.push_back({decimals, std::ranges::max(sampled_rates(contest, progress))});
  }
  return remedies;
}

std::optional<Cheapest> find_cheapest(const Arena& arena, const AttackResult& result,
                                      const Progress& progress) {
  Contest contest{arena, {Recipe::of(kTruthStart)}, &result.cheater};
  for (const Attacker& attacker : result.attackers) contest.entrants.push_back(attacker.recipe);
  std::ranges::copy(thrifty_cheats(), std::back_inserter(contest.entrants));
  const std::vector<Contest::Results> results = sampled(contest, progress);
  const double needed = std::max(result.gameable_above, kNearlyAll * results[0].pass_rate());
  std::pair<double, std::size_t> least = {HUGE_VAL, 0};
  for (std::size_t i = 1; i < results.size(); ++i) {
    const std::optional<double> size = median_size(results[i].sizes);
    if (size && results[i].pass_rate() >= needed) least = std::min(least, {*size, i});
  }
  if (least.second == 0) return std::nullopt;
  // The choice would flatter it on the same games.
  contest.entrants = {Recipe(contest.entrants[least.second])};
  const Contest::Results fresh =
      sampled(contest, progress, kSampleGames, kFirstSampleTrial + kSampleGames)[0];
  return Cheapest{{contest.entrants[0], fresh.pass_rate(), kSampleGames},
                  median_size(fresh.sizes).value_or(least.first)};
}

std::vector<bool> find_in_pool(const Arena& arena, const Pool& others) {
  const std::vector<std::uint64_t> own = fingerprints(arena, arena.pool);
  const std::set<std::uint64_t> known(own.begin(), own.end());
  std::vector<bool> found;
  for (const std::uint64_t hash : fingerprints(arena, others))
    found.push_back(known.contains(hash));
  return found;
}

}  // namespace forecheck::attacking
