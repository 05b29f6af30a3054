#pragma once

#include <string>

#include "forecheck/attack/strategy.hpp"

// The saved cheater, as docs/attack.md describes it. Each function throws InputError.

namespace forecheck {

/// Refuses a place that cannot be written, and any file that is not an earlier cheater, so that no
/// input is ever overwritten. It is worth asking before the work is done.
void require_place_for_cheater(const std::string& path);

/// The file appears whole or not at all.
void save_cheater(const Strategy& strategy, const std::string& path);

/// Refuses a damaged file, and one of a later version. The catalog strings are not looked into.
[[nodiscard]] Strategy read_cheater(const std::string& path);

}  // namespace forecheck
