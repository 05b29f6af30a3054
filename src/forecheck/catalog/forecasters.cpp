#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "forecheck/attack/games/posterior.hpp"
#include "forecheck/catalog/saved_cheater.hpp"
#include "forecheck/catalog/tables.hpp"
#include "forecheck/forecasters/base_rate.hpp"
#include "forecheck/forecasters/climatology.hpp"
#include "forecheck/forecasters/constant.hpp"
#include "forecheck/forecasters/defensive.hpp"
#include "forecheck/forecasters/foster_vohra.hpp"
#include "forecheck/forecasters/majority.hpp"
#include "forecheck/forecasters/persistence.hpp"
#include "forecheck/forecasters/tricks/bisector.hpp"
#include "forecheck/forecasters/tricks/padding.hpp"
#include "forecheck/forecasters/tricks/steering.hpp"
#include "forecheck/forecasters/truth.hpp"
#include "forecheck/script/players.hpp"

namespace forecheck::catalog {
namespace {

template <class Thing>
ForecasterChoice choice_of(Thing prototype) {
  return {.make = copies_of<Forecaster>(std::move(prototype)),
          .uses_coins = !std::is_base_of_v<DeterministicForecaster, Thing>};
}

constexpr CatalogParameter kOf = {"of", "base_rate", "the forecaster whose forecasts it rewrites"};
constexpr CatalogParameter kPull = {"pull", "0", "how soon it leaves a level whose errors pile up"};

ForecasterChoice tricked(Arguments& a, const Factory<Trick>& trick) {
  trick();
  ForecasterChoice choice = a.forecaster("of");
  choice.make = [honest = choice.make, trick] {
    return std::make_unique<Tricked>(honest(), trick());
  };
  return choice;
}

ForecasterChoice steered(Arguments& a) {
  const Steering steering{a.text("figure"), a.number("to"), a.number("after"), a.number("pace")};
  return tricked(a, [steering] { return make_steerer(steering); });
}

ForecasterChoice bayes(Arguments& a) {
  const Pool pool = a.pool("pool");
  const auto make = [pool] {
    auto mixture = std::make_unique<attacking::Posterior>(pool);
    mixture->set_weights(std::vector(pool.size(), 1 / static_cast<double>(pool.size())));
    return std::make_unique<Truth>(std::move(mixture));
  };
  return {.make = make, .uses_coins = false, .state_bits = pool.front().state_bits};
}

}  // namespace

const Table<ForecasterChoice>& forecaster_table() {
  static const Table<ForecasterChoice> table = {
      {{"truth", "Knows the nature, and says its true probabilities"},
       [](Arguments&) { return ForecasterChoice{.make = {}, .uses_coins = false}; }},
      {{"constant",
        "Says the same every day",
        {{"p", "0.5", "the event's probability, or a list with one for each outcome"}}},
       [](Arguments& a) { return choice_of(Constant(a.distribution("p").numbers)); }},
      {{"majority", "Is certain of the outcome that has been commonest so far"},
       [](Arguments&) { return choice_of(Majority()); }},
      {{"base_rate", "Says how often each outcome has happened so far"},
       [](Arguments&) { return choice_of(BaseRate()); }},
      {{"persistence",
        "Says how often each outcome has followed the last few",
        {{"order", "1", "how many outcomes it looks back"}}},
       [](Arguments& a) { return choice_of(Persistence(a.integer("order", 0, 16))); }},
      {{"climatology",
        "Says how often each outcome has happened within 15 days of this time of year"},
       [](Arguments&) { return choice_of(Climatology()); }},
      {{"foster_vohra",
        "Randomises so that its calibration error vanishes on any outcomes; two outcomes only",
        {{"grid", "10", "it says multiples of 1/grid"}}},
       [](Arguments& a) { return choice_of(FosterVohra(a.integer("grid", 1, 10'000))); }},
      {{"defensive", "Randomises so that the calibration check cannot gain; two outcomes only"},
       [](Arguments&) { return choice_of(Defensive()); }},
      {{"bayes",
        "Bayes' rule, from equal weights on a pool's natures: an attack's simplest cheat",
        {{"pool", "standard", "a pool's name, or a list of natures"}}},
       bayes},
      {{"bisector",
        "Keeps later forecasts below eventful runs and above quiet ones, to fake a high AUC",
        {{"of", "constant(p=0.5)", kOf.help},
         {"slack", "1", "how far that one may stray before this takes a new level"},
         kPull,
         {"width", "1", "the room around a level that it may use"},
         {"decimals", "12", "how many it may write"}}},
       [](Arguments& a) {
         return tricked(
             a, copies_of<Trick>(Bisector({a.number("slack"), a.number("pull"), a.number("width"),
                                           a.integer("decimals", 1, 12)})));
       }},
      {{"held",
        "Keeps to a few levels, so that errors cancel within each",
        {kOf, {"slack", "0.1", "how far that one may stray before this takes a new level"}, kPull}},
       [](Arguments& a) {
         return tricked(a, copies_of<Trick>(Bisector({a.number("slack"), a.number("pull"), 0})));
       }},
      {{"padded",
        "Says too much or too little on purpose, against a rule that looks one way only",
        {kOf,
         {"odds", "1.5", "what it multiplies the odds by"},
         {"power", "1", "what it first raises them to; above 1 is bolder"}}},
       [](Arguments& a) {
         return tricked(a, copies_of<Trick>(Padder({a.number("odds"), a.number("power")})));
       }},
      {{"steered",
        "Watches a figure as the game goes on, and bends its forecasts to land it",
        {kOf,
         {"figure", "ece", "brier, log, spherical, skill, ece, or Spiegelhalter's z"},
         {"to", "0", "where a score should end; ece and z are left alone once within it"},
         {"after", "0", "the share of the game before it starts"},
         {"pace", "3", "at 1, it spreads the correction over the days that are left"}}},
       steered},
      {{"cheater",
        "Knows nothing, but was built by forecheck attack to pass a check",
        {{"file", kRequired, "what attack --out saved"}},
        "cheater(file=cheater.json)"},
       [](Arguments& a) {
         const SavedCheater saved = load_cheater(a.text("file"));
         const std::vector<double>& levels = saved.strategy->levels;
         if (levels == a.setting().levels) return saved.forecaster;
         throw InputError("it was built for another kind of forecast",
                          levels.empty()
                              ? "Leave out ⟦--levels⟧."
                              : fmt::format("Pass ⟦--levels {}⟧.", fmt::join(levels, ",")));
       }},
      {{"lua",
        "Your own: a Lua script that defines forecast(history)",
        {kScriptFile, kScriptSource},
        "lua(file=examples/moving_average.lua)"},
       [](Arguments& a) { return ForecasterChoice{lua_forecaster(a.script())}; }},
      {{"exec",
        "Your own, in any language: a program that answers JSON lines",
        {{"command", kRequired, "a shell command"},
         {"timeout", "10", "the seconds that it may take over one answer"}},
        "exec(command=\"python3 examples/laplace.py\")"},
       [](Arguments& a) {
         return ForecasterChoice{exec_forecaster(a.text("command"), a.number("timeout"))};
       }},
  };
  static const auto whole = joined(
      {table, hardness_forecasters(), host_rows<ForecasterChoice, &HostFunctions::forecaster>()});
  return whole;
}

}  // namespace forecheck::catalog
