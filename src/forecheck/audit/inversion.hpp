#pragma once

#include <cstddef>
#include <string>

#include "forecheck/checks/findings.hpp"

// Forecasts that are for the other outcome than the one that was taken to be the event.

namespace forecheck {

/// How far 1 - p would score better than p beyond what chance explains, as an excess of z^2.
[[nodiscard]] double inversion_of(const Record& scored, double brier);

/// The more forecasters there are, the more chance explains.
[[nodiscard]] bool looks_inverted(double inversion, std::size_t forecasters);

[[nodiscard]] Diagnostic inversion_warning(const std::string& names, const Overview& overview);

}  // namespace forecheck
