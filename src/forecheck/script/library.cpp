#include <lua.hpp>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <numeric>
#include <span>
#include <string_view>
#include <utility>

#include "forecheck/script/sandbox.hpp"

namespace forecheck::script {
namespace {

using Names = std::initializer_list<const char*>;

/// Replaces the table on top of the stack with one that has only these entries.
void keep_only(lua_State* lua, Names names) {
  lua_createtable(lua, 0, static_cast<int>(names.size()));
  for (const char* name : names) {
    lua_getfield(lua, -2, name);
    lua_setfield(lua, -2, name);
  }
  lua_remove(lua, -2);
}

void open(lua_State* lua, lua_CFunction opener, Names names) {
  lua_pushcfunction(lua, opener);
  lua_call(lua, 0, 1);
  keep_only(lua, names);
}

void set_function(lua_State* lua, const char* name, lua_CFunction function) {
  lua_pushcfunction(lua, function);
  lua_setfield(lua, -2, name);
}

/// math.random, drawing from the game's stream.
int seeded_random(lua_State* lua) {
  RandomStream* coins = Sandbox::coins_of(lua);
  if (coins == nullptr) {
    return luaL_error(lua, "a nature has no coins: return the probability, and the game draws");
  }
  if (lua_gettop(lua) == 0) {
    lua_pushnumber(lua, coins->uniform());
    return 1;
  }
  const bool has_low = lua_gettop(lua) > 1;
  const lua_Integer low = has_low ? luaL_checkinteger(lua, 1) : 1;
  const lua_Integer high = luaL_checkinteger(lua, has_low ? 2 : 1);
  luaL_argcheck(lua, low <= high, lua_gettop(lua), "interval is empty");
  const lua_Unsigned count = static_cast<lua_Unsigned>(high) - static_cast<lua_Unsigned>(low) + 1;
  const lua_Unsigned drawn = count == 0 ? coins->bits() : coins->below(count);
  lua_pushinteger(lua, static_cast<lua_Integer>(static_cast<lua_Unsigned>(low) + drawn));
  return 1;
}

/// Lua's < on the top two values of the stack. Two long strings are charged by their length.
bool is_less(lua_State* lua) {
  if (lua_type(lua, -1) == LUA_TSTRING && lua_type(lua, -2) == LUA_TSTRING) {
    Sandbox::charge(lua, std::min(lua_rawlen(lua, -1), lua_rawlen(lua, -2)) / kBytesPerInstruction);
  }
  return lua_compare(lua, -2, -1, LUA_OPLT) != 0;
}

/// Room that Lua holds, so that it counts towards the limit and is freed after an error.
std::span<int> push_integers(lua_State* lua, std::size_t count) {
  return {static_cast<int*>(lua_newuserdatauv(lua, count * sizeof(int), 0)), count};
}

/// table.sort, as a stable merge sort. Lua's own takes pivots from the clock, and is not counted.
/// std::stable_sort would not do: a script's order need not be consistent.
int stable_sort(lua_State* lua) {
  const bool has_order = !lua_isnoneornil(lua, 2);
  if (has_order) luaL_checktype(lua, 2, LUA_TFUNCTION);
  lua_settop(lua, 2);
  const std::size_t count = lua_rawlen(lua, 1);
  lua_createtable(lua, static_cast<int>(count), 0);  // A copy, which the script cannot change.
  const std::span<int> places = push_integers(lua, 2 * count);
  std::span from = places.first(count);
  std::span to = places.last(count);
  std::iota(from.begin(), from.end(), 1);
  for (const int place : from) {
    lua_rawgeti(lua, 1, place);
    lua_rawseti(lua, 3, place);
  }
  const auto goes_before = [&](int a, int b) {
    Sandbox::charge(lua, 1);
    if (has_order) lua_pushvalue(lua, 2);
    lua_rawgeti(lua, 3, a);
    lua_rawgeti(lua, 3, b);
    if (has_order) lua_call(lua, 2, 1);
    const bool before = has_order ? lua_toboolean(lua, -1) != 0 : is_less(lua);
    lua_settop(lua, 4);
    return before;
  };
  for (std::size_t run = 1; run < count; run *= 2, std::swap(from, to)) {
    for (std::size_t first = 0; first < count; first += 2 * run) {
      const std::span both = from.subspan(first, std::min(2 * run, count - first));
      const std::size_t left = std::min(run, both.size());
      std::ranges::merge(both.first(left), both.subspan(left), &to[first], goes_before);
    }
  }
  for (lua_Integer next = 0; const int place : from) {
    lua_rawgeti(lua, 3, place);
    lua_rawseti(lua, 1, ++next);
  }
  return 0;
}

/// Its upvalues are the table, its keys in order, and how many of those have been served.
int next_in_order(lua_State* lua) {
  for (lua_Integer served = lua_tointeger(lua, lua_upvalueindex(3));; lua_pop(lua, 2)) {
    if (lua_rawgeti(lua, lua_upvalueindex(2), ++served) == LUA_TNIL) return 1;
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, lua_upvalueindex(1)) == LUA_TNIL) continue;  // Removed meanwhile.
    lua_pushinteger(lua, served);
    lua_replace(lua, lua_upvalueindex(3));
    return 2;
  }
}

/// Lua's own order changes from run to run, and would change the rounding of a sum with it.
int pairs_in_order(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 1);
  lua_newtable(lua);
  int count = 0;
  for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_rawseti(lua, 2, ++count)) {
    const int type = lua_type(lua, -2);
    luaL_argcheck(lua, type == LUA_TBOOLEAN || type == LUA_TNUMBER || type == LUA_TSTRING, 1,
                  "keys must be booleans, numbers or strings");
    lua_copy(lua, -2, -1);
  }
  const std::span<int> order = push_integers(lua, count);
  std::iota(order.begin(), order.end(), 1);
  std::ranges::sort(order, [lua](int a, int b) {
    const int first = lua_rawgeti(lua, 2, a);
    const int second = lua_rawgeti(lua, 2, b);
    bool less = first < second;
    if (first == second) {
      less = first == LUA_TBOOLEAN ? lua_toboolean(lua, -2) < lua_toboolean(lua, -1) : is_less(lua);
    }
    lua_pop(lua, 2);
    return less;
  });
  lua_createtable(lua, count, 0);
  for (int place = 0; place < count; ++place) {
    lua_rawgeti(lua, 2, order[place]);
    lua_rawseti(lua, 4, place + 1);
  }
  lua_replace(lua, 2);
  lua_settop(lua, 2);
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, next_in_order, 3);
  return 1;
}

/// A table with holes can claim a length of 2^60, and the library would walk all of it uncounted.
int with_honest_length(lua_State* lua) {
  constexpr lua_Unsigned kLongest = kMaxLuaBytes / 16;
  luaL_checktype(lua, 1, LUA_TTABLE);
  luaL_argcheck(lua, lua_rawlen(lua, 1) <= kLongest, 1, "table is too long");
  return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

/// Reading a global that was left out on purpose says so, where nil would only puzzle.
int explain_absence(lua_State* lua) {
  constexpr auto kLeftOut = std::to_array<std::string_view>(
      {"collectgarbage", "coroutine", "debug", "dofile", "getmetatable", "io", "load", "loadfile",
       "next", "os", "package", "pcall", "print", "rawget", "rawset", "require", "setmetatable",
       "utf8", "xpcall"});
  if (lua_type(lua, 2) != LUA_TSTRING) return 0;
  const char* name = lua_tostring(lua, 2);
  if (std::ranges::find(kLeftOut, name) == kLeftOut.end()) return 0;
  return luaL_error(lua, "%s is not available to scripts", name);
}

}  // namespace

void open_safe_library(lua_State* lua) {
  open(lua, luaopen_base, {"assert", "error", "ipairs", "select", "tonumber", "tostring", "type"});
  set_function(lua, "pairs", pairs_in_order);

  open(lua, luaopen_math,
       {"abs",  "acos", "asin", "atan", "ceil",       "cos", "exp",        "floor",
        "fmod", "huge", "log",  "max",  "maxinteger", "min", "mininteger", "modf",
        "pi",   "sin",  "sqrt", "tan",  "tointeger",  "type"});
  set_function(lua, "random", seeded_random);
  lua_setfield(lua, -2, "math");

  open(lua, luaopen_table, {"concat", "insert", "pack", "remove", "unpack"});
  set_function(lua, "sort", stable_sort);
  for (const char* name : {"insert", "remove", "sort"}) {
    lua_getfield(lua, -1, name);
    lua_pushcclosure(lua, with_honest_length, 1);
    lua_setfield(lua, -2, name);
  }
  lua_setfield(lua, -2, "table");

  // No patterns, and no rep: they can run for ever within one instruction.
  open(lua, luaopen_string, {"byte", "char", "format", "len", "lower", "reverse", "sub", "upper"});
  lua_pushliteral(lua, "");
  lua_getmetatable(lua, -1);
  lua_pushvalue(lua, -3);
  lua_setfield(lua, -2, "__index");  // Or ("x"):find would still reach the whole library.
  lua_pop(lua, 2);
  lua_setfield(lua, -2, "string");

  lua_createtable(lua, 0, 1);
  set_function(lua, "__index", explain_absence);
  lua_setmetatable(lua, -2);
  lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
}

}  // namespace forecheck::script
