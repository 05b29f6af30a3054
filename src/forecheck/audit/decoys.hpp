#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "forecheck/core/record.hpp"
#include "forecheck/options/audit.hpp"

namespace forecheck {

/// On a longer record, the decoys forecast only this many of its first scored rows.
inline constexpr std::size_t kDecoyRows = 100'000;

struct DecoyRun {
  std::size_t rows = 0;
  /// For each check that run_battery() runs on the record, the decoys that passed it.
  std::vector<std::vector<std::string>> passers;
};

[[nodiscard]] std::vector<std::string> decoy_names(std::size_t classes);

/// Lets forecasters that know nothing stand in for the record's own, and judges them alike.
[[nodiscard]] DecoyRun run_decoys(const Record& record, const AuditOptions& options);

}  // namespace forecheck
