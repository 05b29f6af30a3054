#include <lua.hpp>

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "forecheck/checks/figure_table.hpp"
#include "forecheck/script/answer.hpp"
#include "forecheck/script/players.hpp"
#include "forecheck/script/sandbox.hpp"

namespace forecheck {
namespace {

using script::Sandbox;
using SharedScript = std::shared_ptr<const Script>;

SharedScript compiled(Script script) {
  auto shared = std::make_shared<const Script>(std::move(script));
  Sandbox sandbox(*shared, nullptr);
  sandbox.protect([&](lua_State* lua) { sandbox.push_script(lua); });
  return shared;
}

/// Runs the script's top level, and leaves the function that it has to define on the stack.
void load(Sandbox& sandbox, lua_State* lua, std::size_t days, std::size_t classes,
          const char* function, const char* parameter) {
  lua_pushinteger(lua, static_cast<lua_Integer>(days));
  lua_setglobal(lua, "days");
  lua_pushinteger(lua, static_cast<lua_Integer>(classes));
  lua_setglobal(lua, "classes");
  sandbox.push_script(lua);
  lua_call(lua, 0, 0);
  if (lua_getglobal(lua, function) != LUA_TFUNCTION) {
    luaL_error(lua, "the script has to define a global function %s(%s)", function, parameter);
  }
}

class LuaForecaster final : public script::AskedForecaster {
 public:
  LuaForecaster(SharedScript script, bool has_coins)
      : script_(std::move(script)), has_coins_(has_coins) {}

 private:
  void begin(std::size_t horizon, std::size_t classes, RandomStream coins) override {
    classes_ = classes;
    coins_ = coins;
    sandbox_.emplace(*script_, has_coins_ ? &coins_ : nullptr);
    sandbox_->protect([&](lua_State* lua) {
      load(*sandbox_, lua, horizon, classes, "forecast", "history");
      function_ = luaL_ref(lua, LUA_REGISTRYINDEX);
      lua_newtable(lua);
      history_ = luaL_ref(lua, LUA_REGISTRYINDEX);
    });
  }

  void ask(std::size_t day, Outcome last, script::Answer& answer) override {
    const auto body = [&](lua_State* lua) {
      lua_rawgeti(lua, LUA_REGISTRYINDEX, function_);
      lua_rawgeti(lua, LUA_REGISTRYINDEX, history_);
      if (day > 1) {
        if (lua_rawlen(lua, -1) != day - 2) luaL_error(lua, "history was changed: work on a copy");
        lua_pushinteger(lua, last);
        lua_rawseti(lua, -2, static_cast<lua_Integer>(day - 1));
      }
      lua_call(lua, 1, 2);
      read(lua, 1, answer.forecast);
      read(lua, has_coins_ && !lua_isnil(lua, 2) ? 2 : 1, answer.expected);
      answer.hides_expected = sandbox_->tossed() && lua_isnil(lua, 2);
    };
    sandbox_->protect(std::cref(body), day);
  }

  void read(lua_State* lua, int index, std::vector<double>& forecast) {
    const bool is_list = lua_istable(lua, index);
    const lua_Unsigned count = is_list ? lua_rawlen(lua, index) : 1;
    given_.clear();
    for (lua_Unsigned i = 1; i <= count && i <= kMaxClasses + 1; ++i) {
      if (is_list) {
        lua_rawgeti(lua, index, static_cast<lua_Integer>(i));
      } else {
        lua_pushvalue(lua, index);
      }
      if (lua_type(lua, -1) != LUA_TNUMBER) {
        luaL_error(lua, "forecast returned %s where a number is needed", luaL_typename(lua, -1));
      }
      given_.push_back(lua_tonumber(lua, -1));
      lua_pop(lua, 1);
    }
    problem_ = script::read_forecast(given_, classes_, forecast);
    if (!problem_.empty()) luaL_error(lua, "%s", problem_.c_str());
  }

  SharedScript script_;
  bool has_coins_;
  std::size_t classes_ = 2;
  RandomStream coins_;
  std::optional<Sandbox> sandbox_;
  int function_ = LUA_NOREF;
  int history_ = LUA_NOREF;
  std::vector<double> given_;
  std::string problem_;  ///< A local one would leak when Lua raises it.
};

template <class Push>
void push_list(lua_State* lua, std::size_t count, const Push& push) {
  lua_createtable(lua, static_cast<int>(count), 0);
  for (std::size_t i = 0; i < count; ++i) {
    push(i);
    lua_rawseti(lua, -2, static_cast<lua_Integer>(i) + 1);
  }
}

void push_forecasts(lua_State* lua, const Record& record) {
  push_list(lua, record.rows(), [&](std::size_t row) {
    const std::span<const double> forecast = record.stated(row);
    if (forecast.size() == 1) {
      lua_pushnumber(lua, forecast[0]);
    } else {
      push_list(lua, forecast.size(), [&](std::size_t k) { lua_pushnumber(lua, forecast[k]); });
    }
  });
}

/// Computes a field of the record when it is first read. The upvalue is the record's Figures.
int compute_field(lua_State* lua) {
  Figures& figures = *static_cast<Figures*>(lua_touserdata(lua, lua_upvalueindex(1)));
  const char* text = luaL_checkstring(lua, 2);
  const std::string_view name = text;
  const Record& record = figures.scored();
  if (name == "rows") {
    lua_pushinteger(lua, static_cast<lua_Integer>(record.rows()));
  } else if (name == "forecasts") {
    push_forecasts(lua, record);
  } else if (!record.kind.has_classes() && (name == "outcomes" || name == "levels")) {
    const std::span<const double> numbers =
        name == "levels" ? std::span<const double>(record.amounts.forecasts.form().levels)
                         : record.amounts.outcomes;
    push_list(lua, numbers.size(), [&](std::size_t i) { lua_pushnumber(lua, numbers[i]); });
  } else if (name == "outcomes") {
    push_list(lua, record.rows(), [&](std::size_t i) { lua_pushinteger(lua, record.outcomes[i]); });
  } else {
    const FigureInfo* figure = find_figure(name);
    if (figure == nullptr) return luaL_error(lua, "a record has no field %s", text);
    const std::optional<double> value = figure->of(figures);
    if (!value) return 0;
    lua_pushnumber(lua, *value);
  }
  lua_pushvalue(lua, 2);
  lua_pushvalue(lua, -2);
  lua_rawset(lua, 1);
  return 1;
}

int record_field(lua_State* lua) {
  int results = 0;
  Sandbox::shield(lua, [&] { results = compute_field(lua); });
  return results;
}

void push_record(lua_State* lua, Figures& figures) {
  lua_newtable(lua);
  lua_createtable(lua, 0, 1);
  lua_pushlightuserdata(lua, &figures);
  lua_pushcclosure(lua, record_field, 1);
  lua_setfield(lua, -2, "__index");
  lua_setmetatable(lua, -2);
}

class LuaCheck final : public Check {
 public:
  explicit LuaCheck(SharedScript script) : script_(std::move(script)) {}

  [[nodiscard]] Verdict judge(Figures& figures, RandomStream& coins) override {
    constexpr std::uint64_t kInstructionsPerRow = 1000;
    const Record& record = figures.record();
    Sandbox sandbox(*script_, &coins);
    bool passed = false;
    const auto body = [&](lua_State* lua) {
      load(sandbox, lua, record.rows(), record.kind.classes, "check", "record");
      push_record(lua, figures);
      lua_call(lua, 1, 1);
      if (!lua_isboolean(lua, -1)) {
        luaL_error(lua, "check returned %s where true or false is needed", luaL_typename(lua, -1));
      }
      passed = lua_toboolean(lua, -1) != 0;
    };
    sandbox.protect(body, 0, script::kMaxLuaInstructions + kInstructionsPerRow * record.rows());
    return yes_or_no(passed, "Passed your script's check.");
  }

 private:
  SharedScript script_;
};

}  // namespace

Factory<Check> lua_check(Script script) {
  return [shared = compiled(std::move(script))] { return std::make_unique<LuaCheck>(shared); };
}

Factory<Forecaster> lua_forecaster(Script script) {
  return [shared = compiled(std::move(script))] {
    return std::make_unique<LuaForecaster>(shared, true);
  };
}

Factory<Nature> lua_nature(Script script, std::size_t classes) {
  return [shared = compiled(std::move(script)), classes] {
    return std::make_unique<script::AskedNature>(std::make_unique<LuaForecaster>(shared, false),
                                                 classes);
  };
}

}  // namespace forecheck
