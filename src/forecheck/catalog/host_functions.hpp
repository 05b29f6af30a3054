#pragma once

#include <functional>
#include <string>

#include "forecheck/checks/check.hpp"
#include "forecheck/core/factory.hpp"
#include "forecheck/core/forecaster.hpp"
#include "forecheck/core/nature.hpp"

namespace forecheck {

/// The functions that `function(name=NAME)` or `python(name=NAME)` can name in a catalog string.
/// Each member may be empty, and gives an empty factory for a name that it does not know.
struct HostFunctions {
  std::function<Factory<Check>(const std::string& name)> check = {};
  std::function<Factory<Forecaster>(const std::string& name)> forecaster = {};
  std::function<Factory<Nature>(const std::string& name)> nature = {};
};

/// What a caller's function says of a record.
[[nodiscard]] inline Verdict verdict_of_function(bool passed) {
  return {.passed = passed,
          .statistic = passed ? 1 : 0,
          .threshold = 1,
          .meaning = "Passed your function's check."};
}

/// While it lives, catalog strings that are read on this thread can name the functions.
class HostScope {
 public:
  explicit HostScope(const HostFunctions& functions);
  HostScope(const HostScope&) = delete;
  HostScope& operator=(const HostScope&) = delete;
  ~HostScope();

 private:
  const HostFunctions* outer_;
};

}  // namespace forecheck
