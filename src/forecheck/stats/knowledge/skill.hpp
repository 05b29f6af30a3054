#pragma once

#include <cstdint>
#include <vector>

#include "forecheck/core/record.hpp"

// The lower rung: whether the forecasts go with the outcomes at all, whatever their bias or spread.
namespace forecheck {

/// The form in which a forecaster did best.
enum class Credit : std::uint8_t { kAsGiven, kTonedDown, kRecalibrated, kBackwards };

struct BaseRateEvidence {
  double log_e = 0;          ///< With the bundles' weights.
  double log_e_in_full = 0;  ///< With every row counted in full.
  Credit credit = Credit::kAsGiven;
};

/// For each row: a number that was stated, and the part of the outcome that it should go with.
struct SkillSignal {
  std::vector<double> said;
  std::vector<double> happened;
};

/// By rank correlation: in rounds, and with the rows counted in full. The record has no gaps.
[[nodiscard]] BaseRateEvidence skill_evidence(
    const Record& whole, std::vector<SkillSignal> (*signals_of)(const Record&));

}  // namespace forecheck
