#pragma once

#include <string>

#include "forecheck/core/error.hpp"

namespace forecheck {

/// A column has to be named. The message ends with the flag to add, on a line of its own, so that
/// the command line can put the user's command in front of it.
class MissingFlag : public InputError {
 public:
  MissingFlag(const Location& location, const std::string& problem, const std::string& remedy,
              const std::string& flag)
      : InputError(location, problem, remedy + " For example:\n    " + flag) {}
};

}  // namespace forecheck
