#pragma once

#include <functional>

#include "forecheck/stats/interval.hpp"
#include "forecheck/stats/knowledge/contested.hpp"
#include "forecheck/stats/knowledge/rival.hpp"

namespace forecheck {

/// Who is blended, beside the constants, the running base rate and any equal chances.
struct Blended {
  bool recent = false;
  bool series = false;
  bool baseline = false;
};

/// An upper bound on the best blend of the experts, named for those who have most weight in it.
[[nodiscard]] RivalFit fit_blends(const Contested& rows, Blended who,
                                  const std::function<bool(Interval)>& close_enough);

}  // namespace forecheck
