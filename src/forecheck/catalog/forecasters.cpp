#include <utility>

#include "forecheck/catalog/saved_cheater.hpp"
#include "forecheck/catalog/tables.hpp"
#include "forecheck/forecasters/base_rate.hpp"
#include "forecheck/forecasters/climatology.hpp"
#include "forecheck/forecasters/constant.hpp"
#include "forecheck/forecasters/defensive.hpp"
#include "forecheck/forecasters/foster_vohra.hpp"
#include "forecheck/forecasters/majority.hpp"
#include "forecheck/forecasters/persistence.hpp"
#include "forecheck/script/exec.hpp"
#include "forecheck/script/lua_players.hpp"

namespace forecheck::catalog {
namespace {

template <class Thing>
ForecasterChoice choice_of(Thing prototype) {
  return {.make = copies_of<Forecaster>(std::move(prototype)),
          .uses_coins = !std::is_base_of_v<DeterministicForecaster, Thing>};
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
      {{"cheater",
        "Knows nothing, but was built by forecheck attack to pass a check",
        {{"file", kRequired, "what attack --out saved"}},
        "cheater(file=cheater.json)"},
       [](Arguments& a) {
         const SavedCheater saved = load_cheater(a.text("file"));
         return ForecasterChoice{.make = saved.forecaster,
                                 .state_bits = saved.strategy->state_bits,
                                 .days = saved.strategy->days};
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
  static const auto whole = with_hardness(table);
  return whole;
}

}  // namespace forecheck::catalog
