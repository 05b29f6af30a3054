#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "forecheck/core/random.hpp"
#include "forecheck/script/players.hpp"

struct lua_State;
struct lua_Debug;

namespace forecheck::script {

inline constexpr std::size_t kMaxLuaBytes = std::size_t{256} << 20U;
inline constexpr std::uint64_t kMaxLuaInstructions = 50'000'000;
/// Allocating and comparing are charged as work, since one instruction can handle a huge string.
inline constexpr std::size_t kBytesPerInstruction = 16;
/// For the few instructions that take long and allocate nothing, such as comparing huge strings.
inline constexpr std::chrono::seconds kMaxLuaTime{60};

/// Gives a sandbox the parts of Lua's library that touch nothing outside it, finish in a time that
/// its limits can bound, and act the same on every run.
void open_safe_library(lua_State* lua);

/// A Lua interpreter that can reach nothing outside itself. Each game gets a new one, so nothing
/// that a script keeps can depend on how games are shared among threads.
///
/// Lua is C, and raises an error by longjmp. So code that runs within protect() holds no object
/// with a destructor while it calls Lua, and a function that Lua calls puts what may throw in
/// shield().
class Sandbox {
 public:
  /// Without coins, math.random is an error. The script must outlive the sandbox.
  Sandbox(const Script& script, RandomStream* coins);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox() = default;

  /// Runs `body` under the limits, on an empty stack. A Lua error in it comes out as an InputError
  /// that names the script, the line and, if it is not 0, the day.
  void protect(const std::function<void(lua_State*)>& body, std::size_t day = 0,
               std::uint64_t instructions = kMaxLuaInstructions);

  /// Runs `work`, and carries an exception from it around Lua's frames, for protect() to throw.
  template <class Work>
  static void shield(lua_State* lua, const Work& work) {
    try {
      work();
      return;
    } catch (...) {
      owner(lua).passed_on_ = std::current_exception();
    }
    raise_stop(lua);  // Outside the handler, which a longjmp would leave open.
  }

  /// Pushes the compiled script. Only within protect().
  void push_script(lua_State* lua) const;

  /// Null unless the script may use coins.
  [[nodiscard]] static RandomStream* coins_of(lua_State* lua);

  /// Counts work that the library does for a script, and raises a Lua error at a limit.
  static void charge(lua_State* lua, std::uint64_t instructions);

  /// Whether it asked for coins in the latest protect().
  [[nodiscard]] bool tossed() const noexcept { return tossed_; }

 private:
  static Sandbox& owner(lua_State* lua);
  static void* allocate(void* self, void* block, std::size_t old_size, std::size_t size);
  static void count(lua_State* lua, lua_Debug* event);
  static int call_body(lua_State* lua);
  static void raise_stop(lua_State* lua);
  static int note_line(lua_State* lua);
  [[noreturn]] void fail(int status, std::size_t day) const;

  const Script& script_;
  RandomStream* coins_;
  std::size_t bytes_ = 0;
  std::uint64_t spent_ = 0;
  std::uint64_t budget_ = 0;
  std::uint64_t untimed_ = 0;  ///< Instructions since the clock was read.
  std::string budget_text_;
  std::exception_ptr passed_on_;
  std::optional<std::chrono::steady_clock::time_point> deadline_;
  int line_ = 0;
  bool tossed_ = false;
  std::unique_ptr<lua_State, void (*)(lua_State*)> lua_;  // Last, since closing it frees memory.
};

}  // namespace forecheck::script
