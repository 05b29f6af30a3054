#pragma once

#include <cstddef>

#include "forecheck/checks/check.hpp"
#include "forecheck/core/factory.hpp"
#include "forecheck/core/forecaster.hpp"
#include "forecheck/core/nature.hpp"
#include "forecheck/script/script.hpp"

// Users' own players, in Lua: see docs/scripts.md. A syntax error throws InputError here, and any
// other fault of the script throws it when met in a game.

namespace forecheck {

/// The script defines check(record).
[[nodiscard]] Factory<Check> lua_check(Script script);

/// The script defines forecast(history).
[[nodiscard]] Factory<Forecaster> lua_forecaster(Script script);

/// The same, without coins.
[[nodiscard]] Factory<Nature> lua_nature(Script script, std::size_t classes);

}  // namespace forecheck
