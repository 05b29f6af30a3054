#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "forecheck/audit/result.hpp"

namespace forecheck {

/// Each check's result beside the decoys that also passed it, and a key. Forecasters whose decoys
/// fared alike share a table.
[[nodiscard]] std::string check_tables(const AuditResult& result);

/// A check's name, starred if it is a classical one.
[[nodiscard]] std::string check_heading(const CheckResult& check);

/// "pass", "fail", "vacuous" or "n/a".
[[nodiscard]] std::string result_words(const CheckResult& check);

/// What the star and those words mean for these forecasters, who must have findings.
[[nodiscard]] std::vector<std::string> check_key(
    const std::vector<const ForecasterResult*>& forecasters, std::size_t classes);

}  // namespace forecheck
