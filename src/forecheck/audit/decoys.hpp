#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "forecheck/core/record.hpp"
#include "forecheck/options/audit.hpp"
#include "forecheck/stats/knowledge/past.hpp"

namespace forecheck {

struct DecoyRun {
  std::size_t rows = 0;
  std::vector<std::string> names;
  std::vector<double> figures;  ///< As in Findings.
  /// For each check that run_battery() runs on the record, the decoys that passed it.
  std::vector<std::vector<std::string>> passers;
  std::vector<std::size_t> judged;  ///< And how many it could judge.
};

/// Lets forecasters that know nothing stand in for the record's own, and judges them alike. The
/// record has no gaps.
[[nodiscard]] DecoyRun run_decoys(const Record& record, const Placement& placement,
                                  const AuditOptions& options);

}  // namespace forecheck
