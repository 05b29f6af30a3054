#pragma once

#include <cstddef>
#include <cstdint>

#include "forecheck/core/forecaster.hpp"
#include "forecheck/core/nature.hpp"
#include "forecheck/core/owned_record.hpp"

namespace forecheck {

/// The experiment of Chung, Lui and Pass, section 2: each day the forecaster commits to a forecast
/// and the source draws the outcome. Each has its own coins, keyed by the seed and the trial.
[[nodiscard]] OwnedRecord play(Source& source, Forecaster& forecaster, std::size_t days,
                               std::uint64_t seed, std::uint64_t trial);

}  // namespace forecheck
