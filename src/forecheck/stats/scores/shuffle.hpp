#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "forecheck/core/owned_record.hpp"
#include "forecheck/core/record.hpp"

namespace forecheck {

/// The rows in a random order, one a step, marked as unordered. They are first sorted by forecast
/// and outcome, so the result depends on the seed and not on the order that they came in.
[[nodiscard]] OwnedRecord shuffled(const Record& record, std::uint64_t seed);

/// Its two steps: the order, and the copy.
[[nodiscard]] std::vector<RowIndex> shuffled_order(const Record& record, std::uint64_t seed);
[[nodiscard]] OwnedRecord unordered_copy(const Record& record, std::span<const RowIndex> order);

}  // namespace forecheck
