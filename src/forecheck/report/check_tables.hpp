#pragma once

#include <string>

#include "forecheck/audit/result.hpp"

namespace forecheck {

/// Each check's result beside the decoys that also passed it, and a key. Forecasters whose decoys
/// fared alike share a table.
[[nodiscard]] std::string check_tables(const AuditResult& result);

}  // namespace forecheck
