#pragma once

#include "forecheck/core/verdict.hpp"

namespace forecheck {

struct CompareOptions {
  double level = kDefaultLevel;
  bool curves = false;  ///< Also work out what the charts need.
};

}  // namespace forecheck
