#pragma once

#include <vector>

#include "forecheck/audit/result.hpp"
#include "forecheck/report/html/page.hpp"

namespace forecheck::html {

using Forecasters = std::vector<const ForecasterResult*>;

/// The evidence of knowledge and of miscalibration against their thresholds: over time, if the
/// rows have an order. Each forecaster must have findings.
[[nodiscard]] Section evidence_section(const Forecasters& forecasters);

/// Each forecaster must have curves.
[[nodiscard]] Section reliability_section(const Forecasters& forecasters, const Overview& overview);

/// Discrimination against miscalibration. Each forecaster must have scores.
[[nodiscard]] Section decomposition_section(const Forecasters& forecasters);

}  // namespace forecheck::html
