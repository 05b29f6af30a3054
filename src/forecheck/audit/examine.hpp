#pragma once

#include <optional>

#include "forecheck/audit/decoys.hpp"
#include "forecheck/checks/figures.hpp"
#include "forecheck/checks/findings.hpp"
#include "forecheck/options/audit.hpp"

namespace forecheck {

struct Examination {
  Findings findings;
  std::optional<DecoyRun> decoys;
};

/// Judges one forecaster as if it were alone; e-BH comes later. The record has rows, and no gaps.
/// The more `entries` an audit has, the less work goes into the curves of each.
[[nodiscard]] Examination examine(Figures& figures, const AuditOptions& options, bool with_decoys,
                                  std::size_t entries);

/// Runs a job on the figures or, if the rows have no order, on those of a shuffled copy.
void in_judging_order(Figures& figures, std::uint64_t seed,
                      const std::function<void(Figures&)>& job);

/// Whether examine() judges the rows in a random order: they have none, or form one independent
/// step.
[[nodiscard]] bool is_shuffled(const Timing& timing, std::size_t steps);

}  // namespace forecheck
