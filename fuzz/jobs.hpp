#pragma once

#include <tuple>

#include "forecheck/audit/audit.hpp"
#include "forecheck/audit/score.hpp"
#include "forecheck/compare/compare.hpp"
#include "forecheck/screen/read_dataset.hpp"

namespace forecheck::fuzz {

inline void run_job(const Dataset& dataset, ReadFor purpose, bool with_bots = false) {
  if (purpose == ReadFor::kScores) std::ignore = score_dataset(dataset, {});
  if (purpose == ReadFor::kVerdicts) std::ignore = audit_dataset(dataset, {}, {});
  if (purpose == ReadFor::kComparison)
    std::ignore = compare_dataset(dataset, {.decoys = with_bots});
}

}  // namespace forecheck::fuzz
