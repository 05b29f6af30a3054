#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "forecheck/core/forecaster.hpp"
#include "forecheck/core/nature.hpp"
#include "forecheck/core/owned_record.hpp"

namespace forecheck {

/// The experiment of Chung, Lui and Pass, section 2: each day the forecaster commits to a forecast
/// and the source draws the outcome. Each has its own coins, keyed by the seed and the trial.
[[nodiscard]] OwnedRecord play(Source& source, Forecaster& forecaster, std::size_t days,
                               std::uint64_t seed, std::uint64_t trial);

/// What a forecaster says when it stands in for a record's own. It sees outcomes only as that one
/// could, a step at a time and after the lead, and it is silent on the same rows.
[[nodiscard]] std::vector<double> stand_in(Forecaster& forecaster, const Record& record,
                                           RandomStream coins);

}  // namespace forecheck
