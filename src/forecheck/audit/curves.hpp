#pragma once

#include <cstddef>

#include "forecheck/checks/findings.hpp"

namespace forecheck {

/// What the charts need of one of an audit's `entries`. Its checkpoints have no times yet.
[[nodiscard]] Curves curves_of(Figures& figures, std::size_t entries);

/// Call once the claims have their thresholds.
void mark_crossings(const Claims& claims, Curves& curves);

}  // namespace forecheck
