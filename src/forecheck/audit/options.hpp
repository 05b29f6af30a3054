#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "forecheck/core/verdict.hpp"

namespace forecheck {

struct AuditOptions {
  double level = kDefaultLevel;
  std::uint64_t seed = 0;
  std::vector<std::string> require = {};  ///< Checks that every forecaster has to pass.
  bool curves = false;                    ///< Also work out what the charts need.
  std::string rule = {};                  ///< A condition on the figures, as one more check.
};

}  // namespace forecheck
