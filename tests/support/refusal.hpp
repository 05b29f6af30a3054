#pragma once

#include <functional>
#include <string>

#include "forecheck/core/error.hpp"

namespace forecheck {

/// The message of the InputError that an action throws.
inline std::string refusal_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "nothing was refused";
}

}  // namespace forecheck
