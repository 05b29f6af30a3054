#pragma once

#include <cstdint>

#include "forecheck/core/owned_record.hpp"
#include "forecheck/core/record.hpp"

namespace forecheck {

/// The rows in a random order, one a step, marked as unordered. They are first sorted by forecast
/// and outcome, so the result depends on the seed and not on the order that they came in.
[[nodiscard]] OwnedRecord shuffled(const Record& record, std::uint64_t seed);

}  // namespace forecheck
