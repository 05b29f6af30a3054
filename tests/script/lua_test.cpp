#include <gmock/gmock.h>

#include <exception>
#include <string>
#include <utility>
#include <vector>

#include "forecheck/core/stopping.hpp"
#include "forecheck/forecasters/base_rate.hpp"
#include "forecheck/forecasters/truth.hpp"
#include "forecheck/game/play.hpp"
#include "forecheck/natures/contrarian.hpp"
#include "forecheck/natures/markov.hpp"
#include "forecheck/script/players.hpp"
#include "support/refusal.hpp"
#include "support/tolerance.hpp"

namespace forecheck {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using Cases = std::vector<std::pair<std::string, std::string>>;

constexpr std::uint64_t kSeed = 1993;

std::unique_ptr<Forecaster> forecaster_of(const std::string& source) {
  return lua_forecaster({"mine.lua", source})();
}

OwnedRecord game_of(Forecaster& forecaster, std::size_t days = 5, std::uint64_t trial = 0) {
  MarkovNature nature({0.3, 0.6});
  return play(nature, forecaster, days, kSeed, trial);
}

std::string fault_of(const std::string& source) {
  return refusal_of([&] { game_of(*forecaster_of(source)); });
}

/// The statements are on line 2.
std::string fault_in(const std::string& statements) {
  return fault_of("function forecast(history)\n" + statements + "\nend");
}

bool passes(const std::string& source, const OwnedRecord& record) {
  Figures figures(record.view());
  RandomStream coins;
  return lua_check({"mine.lua", source})()->judge(figures, coins).passed;
}

TEST(Lua, AForecasterMatchesItsBuiltInTwin) {
  const auto scripted = forecaster_of(R"(
      local ones = 0
      function forecast(history)
        ones = ones + (history[#history] or 0)
        return (ones + 1 / classes) / (#history + 1)
      end)");
  BaseRate built_in;
  EXPECT_EQ(game_of(*scripted, 100).forecasts, game_of(built_in, 100).forecasts);
}

TEST(Lua, ANatureMatchesItsBuiltInTwinAndHasNoCoins) {
  const auto make = lua_nature(
      {"mine.lua", "function forecast(h) return h[#h] == 1 and {0.4, 0.6} or 0.3 end"}, 2);
  Truth truth(make());
  const OwnedRecord scripted = play(*make(), truth, 100, kSeed, 0);
  Truth built_in(std::make_unique<MarkovNature>(std::vector{0.3, 0.6}));
  EXPECT_EQ(scripted.outcomes, game_of(built_in, 100).outcomes);
  EXPECT_EQ(scripted.forecasts, game_of(built_in, 100).forecasts);

  const auto tosser = lua_nature({"mine.lua", "function forecast() return math.random() end"}, 2)();
  EXPECT_THAT(refusal_of([&] { tosser->start(5); }), HasSubstr("a nature has no coins"));
}

TEST(Lua, ACheckReadsColumnsAndFigures) {
  const OwnedRecord binary{.outcomes = {1, 0, 1}, .forecasts = {0.5, kNoForecast, 1}};
  EXPECT_TRUE(passes(R"(function check(r)
      return r.rows == 2 and r.forecasts[2] == 1 and r.outcomes[2] == 1 and r.brier == 0.125
         and r.auc == nil end)",
                     binary));
  const OwnedRecord triple{
      .kind = Kind::of_game(3), .outcomes = {2}, .forecasts = {0.25, 0.25, 0.5}};
  EXPECT_FALSE(
      passes("function check(r) return r.forecasts[1][r.outcomes[1] + 1] < 0.5 end", triple));
  EXPECT_THAT(refusal_of([&] { passes("function check(r)\nreturn r.eec < 1 end", binary); }),
              HasSubstr("mine.lua, line 2: a record has no field eec"));
  EXPECT_THAT(refusal_of([&] { passes("function check(r) return 0 end", binary); }),
              HasSubstr("check returned number where true or false is needed"));
}

TEST(Lua, RefusesToPlayOnWithAChangedHistoryOrCoinsThatItWouldGiveAway) {
  EXPECT_THAT(fault_in("table.remove(history) return 0.5"), HasSubstr("history was changed"));
  Contrarian contrarian;
  const auto against_contrarian = [&](const std::string& answer) {
    return play(contrarian, *forecaster_of("function forecast() return " + answer + " end"), 3, 0,
                0);
  };
  EXPECT_THAT(refusal_of([&] { against_contrarian("math.random()"); }),
              HasSubstr("Return it second"));
  EXPECT_THAT(against_contrarian("math.random(), 0.4").outcomes, ElementsAre(1, 1, 1));
}

TEST(Lua, NothingOutlivesAGame) {
  const auto hoarder = forecaster_of(R"(
      function forecast()
        calls = (calls or 0) + 1
        math.calls = (math.calls or 0) + 1
        string.calls = (("").calls or 0) + 1
        return (calls + math.calls + string.calls) / 12
      end)");
  for (int game = 0; game < 2; ++game) {
    EXPECT_THAT(game_of(*hoarder, 4).forecasts, ElementsAre(0.25, 0.5, 0.75, 1));
  }
}

TEST(Lua, CoinsAreTheGamesOwn) {
  constexpr std::size_t kDays = 20'000;
  const auto die = forecaster_of("function forecast() return math.random(3, 6) // 6 end");
  const std::vector<double> first = game_of(*die, kDays).forecasts;
  EXPECT_NEAR(static_cast<double>(std::ranges::count(first, 1)) / kDays, 0.25,
              rate_tolerance(0.25, kDays));
  EXPECT_NE(game_of(*die, kDays, 1).forecasts, first);
  EXPECT_EQ(game_of(*die, kDays).forecasts, first);
}

TEST(Lua, TheContrarianSeesTheExpectedForecastAndNotTheCoins) {
  Contrarian contrarian;
  const auto hedger = forecaster_of("function forecast() return math.random() * 0.9, 0.45 end");
  EXPECT_THAT(play(contrarian, *hedger, 50, kSeed, 0).outcomes, Each(1));
}

TEST(Lua, PairsVisitsKeysInOrder) {
  EXPECT_THAT(fault_in(R"(
      local t, seen = {b = 1, z = 1, gone = 1, a = 1, [2.5] = 1, [1] = 1, [true] = 1, [false] = 1}, {}
      for key in pairs(t) do t.gone = nil table.insert(seen, tostring(key)) end
      error(table.concat(seen, " ")))"),
              HasSubstr(": false true 1 2.5 a b z\n"));
}

TEST(Lua, ErrorsNameTheFileTheLineAndTheDay) {
  EXPECT_THAT(refusal_of([] { std::ignore = lua_forecaster({"mine.lua", "\r\n\r\nif then"}); }),
              HasSubstr("mine.lua, line 3: unexpected symbol"));
  EXPECT_THAT(fault_of("local function forecast() end"), HasSubstr("define a global function"));
  EXPECT_THAT(fault_of("\x1bLua"), HasSubstr("binary chunk"));
  for (const auto& [statements, words] :
       Cases{{"return #history < 2 and 0 or nothing + 1", "mine.lua, line 2, on day 3: attempt to"},
             {"error('plain', 0)", "line 2, on day 1: plain"},
             {"error({})", "line 2, on day 1: error was called without a message"},
             {"error('\\27[2J')", "\\x1b[2J"},
             {"return 1.5", "on day 1: 1.5 is not a probability"},
             {"return 0/0", "nan is not a probability"},
             {"return '0.5'", "returned string where a number is needed"},
             {"", "returned nil where a number is needed"},
             {"return {0.5, 0.6}", "sum to 1.1"},
             {"return {0.2, 0.3, 0.5}", "has to be one number"}}) {
    EXPECT_THAT(fault_in(statements), HasSubstr(words));
  }
}

TEST(Lua, HasNoWayOutAndNoWayToCatchALimit) {
  for (const std::string name :
       {"io", "os", "require", "package", "load", "loadfile", "dofile", "debug", "print", "pcall",
        "xpcall", "coroutine", "setmetatable"}) {
    EXPECT_THAT(fault_in("local x = " + name), HasSubstr(name + " is not available"));
  }
  EXPECT_THAT(fault_in("error(tostring(_G or ('').find or ('').gsub or ('').rep or string.match "
                       "or string.dump or table.move or math.randomseed))"),
              HasSubstr(": nil\n"));
}

TEST(Lua, StopsAtItsLimits) {
  for (const auto& [statements, words] :
       Cases{{"while true do end",
              "line 2, on day 1: stopped at the limit of 50,000,000 instructions"},
             {"local s = 'x' while true do s = s .. s end", "the limit of 256 MiB"},
             {"local s = 'x' for _ = 1, 20 do s = s .. s end while true do local t = s .. 'y' end",
              "50,000,000 instructions"},
             {"local s, t = 'x', {} for _ = 1, 25 do s = s .. s end "
              "for i = 1, 1e5 do t[i] = s end table.sort(t)",
              "50,000,000 instructions"},
             {"local function f() return 1 + f() end f()", "stack overflow"},
             {"local t = {} for i = 50, 0, -1 do t[1 << i] = 1 end table.insert(t, 1, 0)",
              "table is too long"}}) {
    EXPECT_THAT(fault_in(statements), HasSubstr(words));
  }
  EXPECT_THAT(fault_of("while true do end"), HasSubstr("line 1: stopped at the limit"));
}

TEST(Lua, TheInstructionLimitIsForEachCall) {
  const auto busy = forecaster_of("function forecast() for _ = 1, 2e7 do end return 1 end");
  EXPECT_THAT(game_of(*busy, 3).forecasts, Each(1));
}

TEST(Lua, SortKeepsTiesInTheirOrderSoThatRunsRepeat) {
  // A rise and a fall make Lua's own sort draw its pivots from the clock.
  EXPECT_THAT(fault_in(R"(
      for _, n in ipairs{0, 1, 2, 3, 7, 1000} do
        local order, p = {}, {}
        for i = 1, n do order[i], p[i] = i, math.min(i, n + 1 - i) // 2 end
        table.sort(order, function(a, b) return p[a] < p[b] end)
        for k = 2, n do
          local a, b = order[k - 1], order[k]
          assert(p[a] < p[b] or p[a] == p[b] and a < b)
        end
        assert(#order == n)
      end
      local words = {"b", "c", "B", "a"}
      table.sort(words)
      error(table.concat(words)))"),
              HasSubstr(": Babc\n"));
}

TEST(Lua, SortLosesNothingToABadOrder) {
  EXPECT_THAT(fault_in(R"(
      local t, sum = {}, 0
      for i = 1, 100 do t[i] = i end
      table.sort(t, function() t[1] = nil return math.random() < 0.5 end)
      for i = 1, 100 do sum = sum + t[i] end
      error("sum " .. sum))"),
              HasSubstr("sum 5050"));
  EXPECT_THAT(fault_in("table.sort({1, 'a'})"), HasSubstr("line 2, on day 1: attempt to compare"));
  EXPECT_THAT(fault_in("table.sort({1, 2}, 3)"), HasSubstr("function expected"));
}

TEST(Lua, StopsWithinACallWhenTheJobIsStopped) {
  const std::function<bool()> at_once = [] { return true; };
  const StopScope scope(&at_once);
  EXPECT_THROW(game_of(*forecaster_of("function forecast() while true do end end")), Cancelled);
}

TEST(Lua, CarriesAnyExceptionAroundTheInterpreter) {
  struct Foreign {};
  const std::function<bool()> throws = []() -> bool { throw Foreign(); };
  const StopScope scope(&throws);
  EXPECT_THROW(game_of(*forecaster_of("function forecast() while true do end end")), Foreign);
  EXPECT_EQ(std::current_exception(), nullptr);  // No handler was left open.
}

// The sanitizers would report what such an error leaks.
TEST(Lua, StopsAtALimitWhileItSortsKeys) {
  EXPECT_THAT(fault_in("local long, keys = 'x', {} for i = 1, 20 do long = long .. long end "
                       "for i = 1, 50 do keys[long .. i] = i end while true do pairs(keys) end"),
              HasSubstr("stopped at the limit of 50,000,000 instructions"));
}

}  // namespace
}  // namespace forecheck
