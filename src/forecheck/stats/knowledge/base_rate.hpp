#pragma once

#include <cstdint>

#include "forecheck/core/record.hpp"
#include "forecheck/stats/bundles.hpp"

namespace forecheck {

/// The form in which a forecaster did best.
enum class Credit : std::uint8_t { kAsGiven, kTonedDown, kRecalibrated, kBackwards };

struct BaseRateEvidence {
  double log_e = 0;          ///< With the bundles' weights.
  double log_e_in_full = 0;  ///< With every row counted in full.
  Credit credit = Credit::kAsGiven;
};

/// Universal inference (Wasserman, Ramdas and Balakrishnan 2020): the forecaster's likelihood over
/// that of the best constant in hindsight, of the running base rate, or of equal chances among
/// runners. If the outcomes have one of those, E is at most a martingale with mean 1, whatever the
/// forecaster does.
///
/// The likelihood is a mixture of the forecasts shrunk toward the running base rate, which survive
/// a wrong certainty, and of the forecasts recalibrated. The record has no gaps.
[[nodiscard]] BaseRateEvidence base_rate_evidence(const Record& scored, const Bundles& bundles);

}  // namespace forecheck
