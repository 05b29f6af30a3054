#pragma once

#include <cstdint>

namespace forecheck {

/// Scores do not depend on order, so reading for them may leave the rows in file order, without
/// steps, and look for none of the traps that only void verdicts.
enum class ReadFor : std::uint8_t { kScores, kVerdicts, kComparison };

}  // namespace forecheck
