#include <fmt/format.h>

#include <utility>

#include "forecheck/attack/games/amount_posterior.hpp"
#include "forecheck/catalog/tables.hpp"
#include "forecheck/core/arguments.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/kinds/amounts/cheats.hpp"

// The natures, pools and forecasters of games on amounts.
namespace forecheck::catalog {
namespace {

constexpr CatalogParameter kMean = {"mean", "0", "the outcomes' usual value"};
constexpr CatalogParameter kSd = {"sd", "1", "the standard deviation of a day's noise"};
constexpr CatalogParameter kCarry = {
    "persistence", "0",
    "the share of a departure from the mean that carries on; 1 is a random walk"};
constexpr CatalogParameter kMisses = {"misses", "1", "what each tail gets, in times its share"};
constexpr double kLargest = 1e50;

double number_in(const Arguments& a, std::string_view key, double lowest, double highest) {
  return require_between(key, a.number(key), lowest, highest);
}

AmountNature autoregression(const Arguments& a) {
  return {.mean = number_in(a, "mean", -kLargest, kLargest),
          .sd = number_in(a, "sd", 1 / kLargest, kLargest),
          .persistence = number_in(a, "persistence", -1, 1)};
}

MadeNature bound_to_levels(const AmountNature& nature, const Arguments& a) {
  MadeNature made({});
  made.amounts = std::make_shared<QuantileNature>(nature, a.setting().levels);
  return made;
}

MadeNature noise(Arguments& a) {
  AmountNature nature = autoregression(a);
  if (a.has("df")) nature.noise = Noise(static_cast<unsigned>(a.integer("df", 3, 100)));
  nature.amplitude = number_in(a, "amplitude", 0, kLargest);
  nature.period = number_in(a, "period", 2, kLargest);
  nature.phase = number_in(a, "phase", -1, 1);
  nature.shock = number_in(a, "shock", 0, 0.99);
  nature.memory = number_in(a, "memory", 0, 0.9999 - nature.shock);
  nature.counts = a.flag("counts");
  return bound_to_levels(nature, a);
}

MadeNature hidden_amounts(Arguments& a) {
  AmountNature nature = autoregression(a);
  const bool of_mean = a.text("of") == "mean";
  if (!of_mean && a.text("of") != "spread")
    throw InputError("of is " + in_quotes(a.text("of")), "Give mean or spread.");
  nature.secret = of_mean ? AmountNature::Secret::kMean : AmountNature::Secret::kSpread;
  nature.noise = Noise(of_mean ? 0 : 4);
  return bound_to_levels(nature, a);
}

/// None was fitted to a record.
constexpr std::string_view kStandardAmounts = R"([
  noise, noise(sd=0.5), noise(sd=2), noise(mean=10, sd=3),
  noise(df=3), noise(df=4), noise(df=6), noise(sd=2, df=4),
  noise(persistence=-0.4), noise(persistence=0.3), noise(persistence=0.6), noise(persistence=0.9),
  noise(persistence=0.6, df=4),
  noise(persistence=1), noise(persistence=1, sd=0.5), noise(persistence=1, df=4),
  noise(amplitude=2), noise(amplitude=1, phase=0.25, persistence=0.5), noise(amplitude=2, period=12),
  noise(amplitude=2, period=30), noise(amplitude=3, period=365, persistence=0.5),
  noise(shock=0.05, memory=0.93), noise(shock=0.1, memory=0.85), noise(shock=0.2, memory=0.7),
  noise(shock=0.1, memory=0.85, df=6), noise(shock=0.15, memory=0.8, df=4),
  noise(shock=0.1, memory=0.85, persistence=0.5),
  noise(counts=true, mean=1, sd=1.5), noise(counts=true, mean=5, sd=2),
  noise(counts=true, mean=20, sd=5), noise(counts=true, mean=20, sd=4, persistence=0.7),
  noise(counts=true, mean=10, sd=3, amplitude=4),
  hidden(of=mean), hidden(of=mean, sd=2), hidden(of=mean, persistence=0.6),
  hidden(of=spread), hidden(of=spread, sd=2), hidden(of=spread, persistence=0.6)])";

Pool standard_amounts(Arguments& a) {
  Pool pool;
  for (const Value& item : parse_spec(kStandardAmounts).items)
    pool.push_back(build_nature(item, a.setting()));
  return pool;
}

ForecasterChoice choice_of_amounts(AmountForecaster forecaster, bool uses_coins = false) {
  return {.make = {}, .uses_coins = uses_coins, .of_amounts = std::move(forecaster)};
}

ForecasterChoice decoy(Arguments& a) {
  return choice_of_amounts(amount_decoy(a.name(), a.setting().levels), a.name() == "coin");
}

ForecasterChoice bayes_on_amounts(Arguments& a) {
  return choice_of_amounts([pool = a.pool("pool")](auto outcomes, RandomStream, auto quantiles) {
    attacking::forecast_amounts(pool,
                                std::vector(pool.size(), 1 / static_cast<double>(pool.size())),
                                attacking::Precision::kExact, outcomes, quantiles);
  });
}

ForecasterChoice steered_amounts(Arguments& a) {
  const MissSteering steering{number_in(a, "misses", 0, 1000), number_in(a, "pace", 0, 2)};
  ForecasterChoice choice = a.forecaster("of");
  choice.of_amounts = [honest = choice.of_amounts, steering, levels = a.setting().levels](
                          auto outcomes, RandomStream coins, auto quantiles) {
    honest(outcomes, coins, quantiles);
    steering.retell(levels, outcomes, quantiles);
  };
  return choice;
}

}  // namespace

const Table<MadeNature>& amount_natures() {
  static const Table<MadeNature> table = {
      {{"noise",
        "Noise about a mean, with any of heavy tails, persistence, a season and changing "
        "volatility",
        {kMean,
         kSd,
         {"df", kOptional, "for Student's t, whole degrees of freedom; normal if left out"},
         kCarry,
         {"amplitude", "0", "how far a season swings each way"},
         {"period", "7", "the days in its cycle"},
         {"phase", "0", "the share of a cycle already gone on the first day"},
         {"shock", "0", "the weight of the last squared error in the variance, as in GARCH"},
         {"memory", "0", "the weight of the last variance"},
         {"counts", "false", "rounds the outcomes to whole numbers, from 0"}}},
       noise},
      {{"hidden",
        "Has a new mean or spread each day, which only the truth sees",
        {{"of", "mean", "mean or spread"}, kMean, kSd, kCarry}},
       hidden_amounts}};
  return table;
}

const Table<Pool>& amount_pools() {
  static const Table<Pool> table = {{{"standard", "A few dozen natures"}, standard_amounts}};
  return table;
}

const Table<ForecasterChoice>& amount_forecasters() {
  static const Table<ForecasterChoice> table = {
      {{"truth", "Knows the nature, and says its true quantiles"},
       find_row(forecaster_table(), "truth")->build},
      {{"climatology", "Says the quantiles of the outcomes so far"}, decoy},
      {{"random_walk", "Adds those of the changes so far to the last outcome"}, decoy},
      {{"autoregression", "The same, after regressing each outcome on the last"}, decoy},
      {{"tracker", "Like random_walk, but aims wider after each miss"}, decoy},
      {{"coin", "Tosses a coin between absurdly high and absurdly low"}, decoy},
      {{"bayes",
        "Bayes' rule, from equal weights on a pool's natures",
        {{"pool", "standard", "a pool's name, or a list of natures"}}},
       bayes_on_amounts},
      {{"rigged",
        "Chooses the days on which it will miss, by being absurdly high or low",
        {kMisses}},
       [](Arguments& a) {
         return choice_of_amounts(rigged(a.setting().levels, number_in(a, "misses", 0, 1000)));
       }},
      {{"steered",
        "Counts its misses, and moves its quantiles to land the count",
        {{"of", "autoregression", "the forecaster whose quantiles it moves"},
         kMisses,
         {"pace", "1", "at 1, it spreads the misses that are left over the days that are left"}}},
       steered_amounts},
      *find_row(forecaster_table(), "cheater")};
  return table;
}

std::string amounts_in_words(const AmountNature& nature) {
  using Secret = AmountNature::Secret;
  std::string text = nature.counts ? "counts" : nature.persistence == 1 ? "a random walk" : "noise";
  if (nature.mean != 0) text += fmt::format(" about {:.3g}", nature.mean);
  std::vector<std::string> traits = {fmt::format("a spread of {:.3g}", nature.sd)};
  if (nature.noise.degrees() > 0 && nature.secret == Secret::kNone)
    traits.push_back(fmt::format("heavy tails (df {})", nature.noise.degrees()));
  if (nature.persistence != 0 && nature.persistence != 1)
    traits.push_back(fmt::format("a persistence of {:.2g}", nature.persistence));
  if (nature.amplitude > 0) traits.push_back(fmt::format("a season of {:.0f} days", nature.period));
  if (nature.shock > 0) traits.push_back(fmt::format("changing volatility ({:g})", nature.shock));
  if (nature.secret != Secret::kNone)
    traits.push_back(fmt::format("a daily {} that only the truth sees",
                                 nature.secret == Secret::kMean ? "mean" : "spread"));
  return text + " with " + join(traits, ", ");
}

}  // namespace forecheck::catalog
