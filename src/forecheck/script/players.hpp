#pragma once

#include <cstddef>
#include <string>

#include "forecheck/checks/check.hpp"
#include "forecheck/core/factory.hpp"
#include "forecheck/core/forecaster.hpp"
#include "forecheck/core/nature.hpp"

// Users' own players: see docs/scripts.md.

namespace forecheck {

/// A user's Lua program.
struct Script {
  std::string name;  ///< For messages.
  std::string source;
};

// A syntax error throws InputError here, and any other fault of a script when met in a game.

/// The script defines check(record).
[[nodiscard]] Factory<Check> lua_check(Script script);

/// The script defines forecast(history).
[[nodiscard]] Factory<Forecaster> lua_forecaster(Script script);

/// The same, without coins.
[[nodiscard]] Factory<Nature> lua_nature(Script script, std::size_t classes);

/// A forecaster that is any program, speaking JSON lines. Each instance runs the command when its
/// first game starts, and ends it when destroyed. A program that hangs, dies or talks nonsense is
/// ended at once, and InputError is thrown.
[[nodiscard]] Factory<Forecaster> exec_forecaster(std::string command, double timeout_seconds);

}  // namespace forecheck
