#pragma once

#include <functional>
#include <memory>
#include <string>

#include "forecheck/checks/check.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/factory.hpp"
#include "forecheck/core/forecaster.hpp"
#include "forecheck/core/nature.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/core/thread_scope.hpp"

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
  return yes_or_no(passed, "Passed your function's check.");
}

/// While it lives, catalog strings that are read on this thread can name the functions.
using HostScope = ThreadScope<const HostFunctions>;

/// An unknown name fails only when it is used, so that a cheater built against such a check can
/// be played without that check.
template <class Thing>
[[nodiscard]] Factory<Thing> host_function(
    std::function<Factory<Thing>(const std::string&)> HostFunctions::* kind,
    const std::string& name) {
  if (const HostFunctions* host = HostScope::current(); host != nullptr && host->*kind) {
    if (Factory<Thing> found = (host->*kind)(name)) return found;
  }
  return [name]() -> std::unique_ptr<Thing> {
    throw InputError(
        "the function " + in_quotes(name) + " was not given",
        "Pass the function itself. To replay, pass it from Python, as functions=[...].");
  };
}

}  // namespace forecheck
