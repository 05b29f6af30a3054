#pragma once

#include <vector>

#include "forecheck/core/forecaster.hpp"
#include "forecheck/core/record.hpp"

namespace forecheck {

/// What a forecaster says when it stands in for a record's own. It sees outcomes only as that one
/// could, a step at a time and after the lead, and it is silent on the same rows.
[[nodiscard]] std::vector<double> stand_in(Forecaster& forecaster, const Record& record,
                                           RandomStream coins);

}  // namespace forecheck
