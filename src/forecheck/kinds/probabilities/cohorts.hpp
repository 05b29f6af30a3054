#pragma once

#include "forecheck/core/record.hpp"

namespace forecheck {

/// ln E against "a cohort's rows are exchangeable", where each step of a record without gaps is a
/// cohort. Given a cohort's k events in n rows, every choice of the k then has chance 1 / C(n, k),
/// whatever shock they share. The forecasts bet on which, by their conditional likelihood.
/// With more than two classes, E is the mean over each against the rest.
[[nodiscard]] double cohort_log_e(const Record& scored);

}  // namespace forecheck
