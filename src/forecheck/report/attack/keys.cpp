#include <array>
#include <cmath>

#include "forecheck/attack/result.hpp"
#include "forecheck/report/attack/sentences.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

void describe_rates(Keys& keys, const PassRates& rates) {
  keys.about("Pass rates: of the truth, the simplest cheat, the trained one and the best.")
      .add("honest", rates.honest)
      .add("first_round", rates.first_round)
      .add("cheater", rates.cheater)
      .add("cheater_lower", rates.cheater_lower)
      .add("attacker", rates.attacker)
      .add("attacker_lower", rates.attacker_lower);
}

void describe_pool(Keys& keys, const PoolResult& pool) {
  keys.about("The pool.").add("pool", pool.name).add("pool_size", pool.size);
  keys.about("On how many natures the best cheat passes, the truth does, and both do.")
      .add("beaten", pool.best.beaten)
      .add("truth_passes", pool.truth_passes)
      .add("beaten_where_truth_passes", pool.best.beaten_where_truth_passes);
  keys.about("The share of all games in which the truth failed.")
      .add("truth_failure_rate", 1 - pool.mean.honest);
  keys.about("The lowest of each rate, and each nature's.").object("worst", "PassRates", [&] {
    describe_rates(keys, pool.worst);
  });
  keys.list("natures", "AttackedNature(PassRates)", pool.natures, [&](const NatureResult& one) {
    keys.add("name", one.label)
        .add("spec", one.spec)
        .add("words", attack_words::nature_text(one))
        .add("trials", when(one.trials > 0, one.trials))
        .add("in_training", one.in_training)
        .add("truth_passes", one.truth_passes);
    describe_rates(keys, one.rates);
  });
}

void describe_obstacle(Keys& keys, const Obstacle& obstacle) {
  constexpr std::array kReasons = {"nature", "mixture", "too_few_trials", "too_few_rounds"};
  keys.about("The reason, the truth's pass rate there, and the five heaviest natures.")
      .add("reason", kReasons.at(static_cast<std::size_t>(obstacle.reason)))
      .add("honest", obstacle.honest);
  keys.list("natures", "WeightedNature", obstacle.natures,
            [&](const Share& share) { keys.add("name", share.label).add("weight", share.weight); });
}

void describe_cheat(Keys& keys, const Attacker& attacker) {
  keys.add("name", attack_words::name_of(attacker.recipe))
      .add("spec", when(!attacker.spec.empty(), attacker.spec))
      .add("how", attack_words::how_it_cheats(attacker.recipe))
      .add("pass_rate", attacker.pass_rate)
      .add("games", attacker.games);
}

void describe_attacker(Keys& keys, const Attacker& attacker) {
  describe_cheat(keys, attacker);
  keys.about("Those that played the whole certificate have the rest.")
      .add("certified", attacker.certified.has_value());
  keys.known(attacker.certified, [&](const Standing& standing) {
    keys.add("worst", standing.lowest)
        .add("worst_lower", standing.lowest_lower)
        .add("beaten", standing.beaten)
        .add("beaten_where_truth_passes", standing.beaten_where_truth_passes);
  });
}

void describe_remedies(Keys& keys, const Remedies& remedies) {
  const PassRates& knowing = remedies.with_knowledge;
  keys.add("games", remedies.games).object("with_knowledge", "WithKnowledge", [&] {
    keys.add("honest", knowing.honest)
        .add("first_round", knowing.first_round)
        .add("attacker", knowing.attacker);
  });
  keys.list("rounded", "Rounded", remedies.rounding, [&](const Remedies::Rounding& one) {
    keys.add("decimals", one.decimals).add("attacker", one.pass_rate);
  });
}

void describe_like(Keys& keys, const LikeResult& like) {
  using Rate = std::variant<double, std::vector<double>>;
  const Likeness& likeness = like.likeness;
  keys.about("What the pool took from your outcomes.")
      .add("rows", likeness.rows)
      .add("rate", likeness.rates.size() == 1 ? Rate(likeness.rates[0]) : Rate(likeness.rates),
           {"float | list[float]"})
      .add("persistence", likeness.persistence)
      .add("season", std::hypot(likeness.sine, likeness.cosine));
  keys.about("For amounts, in place of the last three.")
      .add("nature", when(!likeness.nature.empty(), likeness.nature));
  keys.about("Your models' pass rates if they were right.")
      .list("models", "OwnModel", like.models, [&](const OwnModel& one) {
        keys.add("name", one.name).add("if_right", one.pass_rate).add("attacker", one.attacker);
      });
  keys.about("The best cheat on the real outcomes.")
      .add("blocks", like.blocks)
      .add("blocks_passed", like.blocks_passed);
}

}  // namespace

void describe(Keys& keys, const AttackResult& result) {
  add_messages(keys, result.diagnostics);
  add_notes(keys, notes_in(result.diagnostics, keys.caller()));
  keys.about("`gameable` if it is so on every nature, and otherwise `resisted`.")
      .add("verdict", result.gameable() ? "gameable" : "resisted");
  constexpr std::array kHeadlines = {"resisted", "partly_gameable", "gameable_where_it_matters",
                                     "gameable"};
  keys.about("`gameable`, `gameable_where_it_matters`, `partly_gameable` or `resisted`.")
      .add("headline", kHeadlines.at(static_cast<std::size_t>(result.headline)));
  keys.about("True for the first two of those.")
      .add("gameable_where_truth_passes", result.headline > Headline::kPartly);
  keys.about("The best one's name, and the best of each kind, that one first.")
      .add("attacker", attack_words::name_of(item_at(result.attackers, 0).recipe));
  keys.list("attackers", "Attacker", result.attackers,
            [&](const Attacker& one) { describe_attacker(keys, one); });
  keys.about("With `--levels`, the cheapest cheat that passes.")
      .object("cheapest", "Cheapest", result.cheapest, [&](const Cheapest& cheapest) {
        describe_cheat(keys, cheapest.attacker);
        keys.about("Its intervals' width or its capital, over the truth's.")
            .add("size", cheapest.size);
      });
  keys.about("How the best fares once the check is mended.")
      .object("remedies", "Remedies", result.remedies,
              [&](const Remedies& own) { describe_remedies(keys, own); });
  keys.about("With `--like`.").object("like", "Likeness", result.like, [&](const LikeResult& like) {
    describe_like(keys, like);
  });
  keys.about("Unless it is gameable.")
      .object("why", "Obstacle", result.obstacle,
              [&](const Obstacle& why) { describe_obstacle(keys, why); });
  keys.about("The settings. `exact` is true for Sandroni's forecaster.")
      .add("check", result.cheater.check)
      .add("days", result.cheater.days)
      .add("levels", result.cheater.levels)
      .add("exact", result.exact)
      .add("rounds", result.history.size())
      .add("samples", when(!result.exact, result.samples))
      .add("trials", when(!result.exact, result.trials))
      .add("gameable_above", result.gameable_above)
      .add("level", result.level)
      .add("seed", result.seed);
  describe_pool(keys, result.pool);
  keys.about("The same, for `--also-on`.")
      .object("also_on", "AttackedPool", result.also_on,
              [&](const PoolResult& pool) { describe_pool(keys, pool); });
}

}  // namespace forecheck::report
