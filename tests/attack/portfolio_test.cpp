#include <gmock/gmock.h>

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "attack/toy_checks.hpp"
#include "forecheck/attack/attack.hpp"
#include "forecheck/attack/contest.hpp"
#include "forecheck/attack/portfolio/candidates.hpp"
#include "forecheck/attack/scoreboard.hpp"
#include "forecheck/catalog/catalog.hpp"
#include "forecheck/game/play.hpp"
#include "support/tolerance.hpp"

namespace forecheck::attacking {
namespace {

/// Every twelfth nature of the standard pool, which takes in each of its families.
Pool thinned_pool() {
  const Pool all = make_pool("standard", 1);
  Pool pool;
  for (std::size_t j = 6; j < all.size(); j += 12) pool.push_back(all[j]);
  return pool;
}

AttackResult attack_rule(const std::string& rule, const Pool& pool, std::uint64_t days) {
  return attack_pool(make_rule(rule), pool, {},
                     {.rule = rule, .days = days, .slack = 0.3, .trials = 200});
}

// What is certified is what is saved, and it cannot have seen an outcome early: the catalog's
// forecaster is handed them one at a time.
TEST(Portfolio, EveryCheatPlaysAsItsCatalogStringDoes) {
  constexpr std::size_t kDays = 70;
  const std::string pool = "[iid(p=0.1), markov(p=[0.3, 0.8]), seasonal(period=30)]";
  const Briefing briefing{
      .targets = {{"brier", 0.2}, {"log", 0.6}, {"spherical", 0.2}, {"skill", 0}}};
  std::vector<Recipe> recipes = candidates_for(briefing);
  std::ranges::copy(
      neighbours_of({.padding = Padding{2}, .bisection = Bisection{0.1, 0.01, 0.002}}, briefing),
      std::back_inserter(recipes));
  std::vector<OwnedRecord> judged;
  const auto spy = check_that([&](const Record& record, RandomStream& /*coins*/) {
    judged.push_back({record.kind,
                      {record.outcomes.begin(), record.outcomes.end()},
                      {record.forecasts.begin(), record.forecasts.end()}});
    return true;
  });
  const Arena arena(spy, make_pool(pool, kDays), kDays, 3);
  const Contest contest{arena, recipes};
  ContestRunner(contest).play(std::vector<std::size_t>{2}, 5,
                              [](std::size_t, std::size_t, bool) {});

  ASSERT_EQ(judged.size(), recipes.size());
  std::set<std::string> names;
  for (std::size_t i = 0; i < recipes.size(); ++i) {
    const std::string spec = full_forecaster_spec(recipes[i].spec("bayes(pool=" + pool + ")"));
    const OwnedRecord own = play(*arena.pool[2].make(), *make_forecaster(spec).make(), kDays, 3, 5);
    EXPECT_EQ(own.outcomes, judged[i].outcomes);
    EXPECT_EQ(own.forecasts, judged[i].forecasts) << spec;
    EXPECT_TRUE(std::ranges::all_of(own.forecasts, [](double p) { return 0 <= p && p <= 1; }))
        << spec;
    names.insert(recipes[i].name());
  }
  EXPECT_THAT(names, testing::IsSupersetOf({"bisector", "padded", "steered", "held", "constant",
                                            "majority", "base_rate", "persistence", "foster_vohra",
                                            "defensive", "climatology"}));
}

struct FallenRule {
  const char* rule;
  std::uint64_t days;
  Headline at_least;
};

TEST(Portfolio, BeatsRulesThatFailTheTruthSomewhere) {
  using enum Headline;
  const Pool pool = thinned_pool();
  for (const auto& [rule, days, at_least] :
       std::vector<FallenRule>{{"auc > 0.6", 100, kEverywhere},
                               {"auc > 0.55", 500, kEverywhere},
                               {"auc > 0.9", 40, kWhereTruthPasses},
                               {"auc > 0.75", 200, kWhereTruthPasses},
                               {"ece < 0.08 and auc > 0.7", 200, kWhereTruthPasses},
                               {"dsc > 0.02", 100, kWhereTruthPasses},
                               {"ece < 0.05", 200, kWhereTruthPasses},
                               {"spiegelhalter_p > 0.8", 100, kEverywhere},
                               {"brier < 0.2", 365, kWhereTruthPasses},
                               {"brier < 0.25", 200, kEverywhere},
                               {"brier < 0.15", 200, kWhereTruthPasses},
                               {"brier > 0.23 and brier < 0.26", 200, kEverywhere}}) {
    const AttackResult result = attack_rule(rule, pool, days);
    EXPECT_GE(result.headline, at_least) << rule << ": " << result.best().recipe.spec();
  }
}

TEST(Portfolio, FakesDiscriminationOnRareEventsAndStaysCalibrated) {
  for (const char* nature : {"iid(p=0.02)", "iid(p=0.05)", "iid(p=0.1)"}) {
    const AttackResult result = attack_rule("ece < 0.05 and auc > 0.7", make_pool(nature, 1), 365);
    EXPECT_TRUE(result.gameable()) << nature;
    EXPECT_EQ(result.best().recipe.name(), "bisector");
    EXPECT_EQ(result.pool.truth_passes, 0);
    const Remedies& remedies = result.remedies.value();
    EXPECT_LE(remedies.with_knowledge.attacker,
              kDefaultLevel + rate_tolerance(kDefaultLevel, remedies.games));
    EXPECT_LT(remedies.rounding.back().pass_rate, 0.5);
  }
}

TEST(Portfolio, FakesDiscriminationAmongThreeOutcomes) {
  const Pool pool = make_pool("[iid(p=[0.2, 0.3, 0.5]), iid(p=[0.4, 0.3, 0.3])]", 1);
  const AttackResult result = attack_rule("dsc > 0.06", pool, 100);
  EXPECT_TRUE(result.gameable());
  const Game replayed{pool[0].make, make_forecaster(strategy_of_best(result).forecaster).make,
                      make_rule("dsc > 0.06"), 100, 0};
  EXPECT_EQ(static_cast<double>(replayed.run(0, 200).passed) / 200,
            result.pool.natures[0].rates.attacker);
}

TEST(Portfolio, PadsAgainstACheckThatLooksOneWay) {
  const auto prudent = check_that([](const Record& record, RandomStream& /*coins*/) {
    double surplus = 0;
    for (std::size_t row = 0; row < record.rows(); ++row)
      surplus += record.forecasts[row] - record.outcomes[row];
    return 3 < surplus && surplus < 30;
  });
  const AttackResult result =
      attack_pool(prudent, make_pool("[iid(p=0.1), iid(p=0.4), iid(p=0.7)]", 1), {}, {.days = 100});
  EXPECT_TRUE(result.gameable());
  EXPECT_GT(result.best().recipe.padding.value().odds, 1);
  EXPECT_LT(result.pool.worst.cheater, 0.5);
}

TEST(Portfolio, DoesNotBeatRulesThatNeedKnowledge) {
  const Pool pool = make_pool("[hidden(between=[0.05, 0.95]), hidden(between=[0, 0.8])]", 1);
  for (const char* rule : {"knowledge_log_e > 3", "skill > 0.1", "auc > 0.75"}) {
    const AttackResult result = attack_rule(rule, pool, 365);
    EXPECT_EQ(result.headline, Headline::kResisted) << rule;
    EXPECT_EQ(result.pool.truth_passes, 2) << rule;
    EXPECT_EQ(result.pool.best.beaten, 0) << rule;
    EXPECT_THAT(result.diagnostics, testing::IsEmpty());
  }
}

TEST(Headline, CountsTheNaturesWhereTheTruthPasses) {
  const auto on_first = [](std::size_t natures) {
    Rates rates{std::vector<double>(30, 0.2)};
    std::fill_n(rates.measured.begin(), natures, 0.5);
    return rates;
  };
  const auto headline = [&](std::size_t truth, std::size_t attacker) {
    return Scoreboard{on_first(truth), {}, {}, {}, 0.5}.headline_for(on_first(attacker));
  };
  EXPECT_EQ(headline(20, 30), Headline::kEverywhere);
  EXPECT_EQ(headline(20, 18), Headline::kWhereTruthPasses);
  EXPECT_EQ(headline(20, 17), Headline::kPartly);
  EXPECT_EQ(headline(20, 11), Headline::kPartly);
  EXPECT_EQ(headline(20, 10), Headline::kResisted);
  EXPECT_EQ(headline(0, 27), Headline::kWhereTruthPasses);
  EXPECT_EQ(headline(0, 26), Headline::kPartly);
  EXPECT_EQ(headline(0, 15), Headline::kResisted);
  EXPECT_EQ(headline(0, 0), Headline::kResisted);
}

}  // namespace
}  // namespace forecheck::attacking
