#pragma once

#include <string>

namespace forecheck {

/// A user's Lua program.
struct Script {
  std::string name;  ///< For messages.
  std::string source;
};

}  // namespace forecheck
