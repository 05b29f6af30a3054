#pragma once

#include <optional>

#include "forecheck/core/record.hpp"

namespace forecheck {

/// The guard against long memory: the largest maximised log-likelihood, less the number of
/// parameters, among Markov chains with up to 256 contexts. Binary chains start at order 2, since
/// the blends hold order 1. Empty unless steps are single rows and the lead is 1.
[[nodiscard]] std::optional<double> penalised_markov_fit(const Record& record);

}  // namespace forecheck
