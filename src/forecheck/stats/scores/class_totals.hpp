#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "forecheck/core/record.hpp"

namespace forecheck {

/// How many times each class happened.
[[nodiscard]] std::vector<std::size_t> count_classes(std::span<const Outcome> outcomes,
                                                     std::size_t classes);

}  // namespace forecheck
