#pragma once

#include <memory>

#include "forecheck/core/error.hpp"

namespace forecheck {

/// A column has to be named. The message ends with the suggested option, on a line of its own.
class MissingOption : public InputError {
 public:
  MissingOption(const Location& location, const std::string& problem, const std::string& remedy,
                const std::string& name, const std::string& value)
      : InputError(location, problem, remedy + " For example:\n    " + option(name, value)),
        suggestion_(std::make_shared<std::string>(option(name, value))) {}

  [[nodiscard]] std::string suggestion(Caller caller) const {
    return spelled(*suggestion_, caller);
  }

 private:
  std::shared_ptr<const std::string> suggestion_;  // Shared, since copying an error must not throw.
};

}  // namespace forecheck
