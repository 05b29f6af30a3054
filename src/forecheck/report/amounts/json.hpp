#pragma once

#include "forecheck/audit/result.hpp"
#include "forecheck/report/json_values.hpp"

namespace forecheck::report {

/// Adds its form, its coverage and its histogram to a forecaster's object.
void add_amount_scores(const ForecasterResult& forecaster, Json& json);

/// Adds to a forecaster's object, and replaces the keys that are about probabilities.
void add_amount_findings(const ForecasterResult& forecaster, Json& json);

}  // namespace forecheck::report
