#include "forecheck/script/sandbox.hpp"

#include <fmt/core.h>
#include <lua.hpp>

#include <cstdlib>
#include <new>
#include <string_view>
#include <utility>

#include "forecheck/core/classic_locale.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/stopping.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck::script {
namespace {

constexpr int kInstructionsPerCount = 1000;
constexpr std::string_view kChunkPrefix = "script:";

using Body = std::function<void(lua_State*)>;

}  // namespace

int Sandbox::call_body(lua_State* lua) {
  const Body& body = **static_cast<const Body**>(lua_touserdata(lua, 1));
  lua_settop(lua, 0);
  shield(lua, [&] { body(lua); });
  return 0;
}

void Sandbox::raise_stop(lua_State* lua) { luaL_error(lua, "the job was stopped"); }

Sandbox::Sandbox(const Script& script, RandomStream* coins)
    : script_(script), coins_(coins), lua_(lua_newstate(allocate, this), lua_close) {
  if (!lua_) throw std::bad_alloc();
  protect(open_safe_library);
  lua_sethook(lua_.get(), count, LUA_MASKCOUNT, kInstructionsPerCount);
}

Sandbox& Sandbox::owner(lua_State* lua) {
  void* self = nullptr;
  lua_getallocf(lua, &self);
  return *static_cast<Sandbox*>(self);
}

RandomStream* Sandbox::coins_of(lua_State* lua) {
  owner(lua).tossed_ = true;
  return owner(lua).coins_;
}

void* Sandbox::allocate(void* self, void* block, std::size_t old_size, std::size_t size) {
  Sandbox& sandbox = *static_cast<Sandbox*>(self);
  const std::size_t others = sandbox.bytes_ - (block == nullptr ? 0 : old_size);
  if (size == 0) {
    std::free(block);
    sandbox.bytes_ = others;
    return nullptr;
  }
  if (size > kMaxLuaBytes - others) return nullptr;
  void* moved = std::realloc(block, size);
  if (moved == nullptr) return nullptr;
  sandbox.bytes_ = others + size;
  sandbox.spent_ += size / kBytesPerInstruction;
  return moved;
}

void Sandbox::count(lua_State* lua, lua_Debug* /*event*/) { charge(lua, kInstructionsPerCount); }

/// A script cannot catch these errors: it has no pcall, coroutine or finaliser.
void Sandbox::charge(lua_State* lua, std::uint64_t instructions) {
  Sandbox& sandbox = owner(lua);
  sandbox.spent_ += instructions;
  if (sandbox.spent_ > sandbox.budget_) {
    shield(lua, [&] { sandbox.budget_text_ = with_commas(sandbox.budget_); });
    lua_pushfstring(lua, "stopped at the limit of %s instructions in one call",
                    sandbox.budget_text_.c_str());
    lua_error(lua);
  }
  sandbox.untimed_ += instructions;
  if (sandbox.untimed_ < kInstructionsPerCount) return;
  sandbox.untimed_ = 0;
  shield(lua, [] { stop_if_asked(); });
  const auto now = std::chrono::steady_clock::now();
  if (!sandbox.deadline_) sandbox.deadline_ = now + kMaxLuaTime;
  if (now > *sandbox.deadline_) {
    lua_pushfstring(lua, "stopped at the limit of %d seconds in one call",
                    static_cast<int>(kMaxLuaTime.count()));
    lua_error(lua);
  }
}

int Sandbox::note_line(lua_State* lua) {
  lua_Debug frame{};
  for (int level = 0; frame.currentline <= 0 && lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "l", &frame);
  }
  owner(lua).line_ = frame.currentline;
  return 1;
}

void Sandbox::protect(const Body& body, std::size_t day, std::uint64_t instructions) {
  const ClassicLocale locale;
  tossed_ = false;
  spent_ = 0;
  budget_ = instructions;
  deadline_.reset();
  line_ = 0;
  lua_State* lua = lua_.get();
  const Body* pointer = &body;
  lua_settop(lua, 0);
  lua_pushcfunction(lua, note_line);
  lua_pushcfunction(lua, call_body);
  lua_pushlightuserdata(lua, static_cast<void*>(&pointer));
  const int status = lua_pcall(lua, 1, 0, 1);
  if (passed_on_) std::rethrow_exception(std::exchange(passed_on_, nullptr));
  if (status != LUA_OK) fail(status, day);
}

void Sandbox::push_script(lua_State* lua) const {
  const std::string& source = script_.source;
  // Text only: Lua does not check compiled code.
  if (luaL_loadbufferx(lua, source.data(), source.size(), "=script", "t") != LUA_OK) lua_error(lua);
}

void Sandbox::fail(int status, std::size_t day) const {
  std::string message = lua_type(lua_.get(), -1) == LUA_TSTRING
                            ? lua_tostring(lua_.get(), -1)
                            : "error was called without a message";
  if (status == LUA_ERRMEM) {
    message = fmt::format("stopped at the limit of {} MiB of memory", kMaxLuaBytes >> 20U);
  }
  std::string place = printable(script_.name);
  const std::size_t colon = message.find(": ");
  if (message.starts_with(kChunkPrefix) && colon != std::string::npos &&
      colon > kChunkPrefix.size()) {
    place +=
        ", line " + printable(message.substr(kChunkPrefix.size(), colon - kChunkPrefix.size()));
    message.erase(0, colon + 2);
  } else if (line_ > 0) {
    place += fmt::format(", line {}", line_);
  }
  if (day > 0) place += fmt::format(", on day {}", day);
  constexpr std::size_t kLongest = 1000;
  throw InputError(place + ": " + printable(message.substr(0, kLongest)),
                   "docs/scripts.md says what a script may use, and what it has to return.");
}

}  // namespace forecheck::script
