#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "forecheck/attack/result.hpp"
#include "forecheck/core/record.hpp"

namespace forecheck {

/// The rate, persistence and season of a record's outcomes. The last two count as 0 where chance
/// would explain them.
[[nodiscard]] Likeness likeness_of(const Record& events);

/// Natures that might have made such outcomes, as catalog strings. Each is fitted to a record drawn
/// from the likeness, so they differ by as much as so many rows leave unsure: a parametric
/// bootstrap.
[[nodiscard]] std::vector<std::string> natures_like(const Likeness& likeness, std::uint64_t seed);

/// The same for amounts. The first is fitted to the outcomes themselves. Throws InputError if they
/// are too few, or never change.
[[nodiscard]] std::vector<std::string> natures_like(std::span<const double> amounts,
                                                    std::uint64_t seed);

}  // namespace forecheck
