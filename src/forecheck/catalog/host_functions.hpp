#pragma once

#include <functional>
#include <string>

#include "forecheck/checks/check.hpp"
#include "forecheck/core/factory.hpp"
#include "forecheck/core/forecaster.hpp"
#include "forecheck/core/nature.hpp"

namespace forecheck {

/// The functions that `python(name=NAME)` can name in a catalog string. Each member gives an empty
/// factory for a name that it does not know.
struct HostFunctions {
  std::function<Factory<Check>(const std::string& name)> check;
  std::function<Factory<Forecaster>(const std::string& name)> forecaster;
  std::function<Factory<Nature>(const std::string& name)> nature;
};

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
