#pragma once

namespace forecheck {

struct Interval {
  double lower = 0;
  double upper = 0;
};

}  // namespace forecheck
