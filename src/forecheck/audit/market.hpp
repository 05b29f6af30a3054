#pragma once

#include <span>

#include "forecheck/audit/entries.hpp"
#include "forecheck/checks/findings.hpp"

namespace forecheck {

/// The entry's column has odds, and its record has the market as the baseline.
[[nodiscard]] Market market_of(const Entry& entry, const Record& record);

/// By e-BH over all who were judged.
void decide_markets(std::span<Findings* const> judged, double level);

}  // namespace forecheck
