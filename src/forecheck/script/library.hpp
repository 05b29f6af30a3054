#pragma once

struct lua_State;

namespace forecheck::script {

/// Gives a sandbox the parts of Lua's library that touch nothing outside it, finish in a time that
/// its limits can bound, and act the same on every run.
void open_safe_library(lua_State* lua);

}  // namespace forecheck::script
