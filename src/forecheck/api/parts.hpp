#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "forecheck/attack/certificate.hpp"
#include "forecheck/game/simulation.hpp"

#include "forecheck/api/attack.hpp"
#include "forecheck/api/audit.hpp"
#include "forecheck/api/simulate.hpp"
#include "forecheck/attack/attack.hpp"

// Jobs in parts, for a caller that has other machines to run them on. However a job is split, the
// result is the same. Each function throws as the whole job does.

namespace forecheck {

/// Has games 0, ..., games - 1 played by simulate_part(), and merges the tallies in order.
using PlayGames = std::function<SimulationTally(std::uint64_t games)>;

[[nodiscard]] SimulationResult simulate(const SimulateOptions& options, const RunOptions& run,
                                        const PlayGames& play);
[[nodiscard]] SimulationTally simulate_part(const SimulateOptions& options, std::uint64_t first,
                                            std::uint64_t end, const RunOptions& run);

/// Trains here, and leaves the fresh games to `certify`, which calls attack_part().
[[nodiscard]] AttackResult attack(const AttackOptions& options, const RunOptions& run,
                                  const Certify& certify);
[[nodiscard]] attacking::CertificateTally attack_part(const AttackOptions& options,
                                                      const attacking::Finalists& finalists,
                                                      bool also_on, const attacking::Heat& heat,
                                                      const RunOptions& run);

/// Reads and examines one group of a record, and decides nothing: merge_audits() does that.
[[nodiscard]] AuditResult audit_part(const RecordOptions& record, const AuditOptions& options,
                                     const RunOptions& run);

/// Where a job's parts are run. What is empty is run here.
struct Workers {
  PlayGames play = {};
  Certify certify = {};
  std::function<std::vector<AuditResult>()> audit_groups = {};
};

}  // namespace forecheck
