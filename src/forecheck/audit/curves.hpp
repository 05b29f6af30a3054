#pragma once

#include <cstddef>

#include "forecheck/checks/findings.hpp"

namespace forecheck {

/// What the charts need of one of an audit's `entries`. Its checkpoints have no times yet.
[[nodiscard]] Curves curves_of(Figures& figures, std::size_t entries);

/// Call once the claims have their thresholds.
void mark_crossings(const Claims& claims, Curves& curves);

/// Then adds checkpoints at the very steps, as far as one of an audit's `entries` can afford.
void pin_crossings(Figures& figures, const Claims& claims, std::size_t entries, Curves& curves);

}  // namespace forecheck
