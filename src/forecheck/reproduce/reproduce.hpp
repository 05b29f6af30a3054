#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "forecheck/core/progress.hpp"
#include "forecheck/hardness/reproduction.hpp"

namespace forecheck {

struct ReproduceOptions {
  std::vector<std::string> theorems = {};  ///< Such as clp-10, or just 10. Empty means all.
  double level = 0.001;                    ///< The chance that an interval misses.
  std::uint64_t seed = 0;
};

/// Runs an experiment for each result of the two papers. Throws InputError on an unknown name, and
/// Cancelled when asked to stop.
[[nodiscard]] Reproduction reproduce(const ReproduceOptions& options, std::size_t threads,
                                     const Progress& progress);

}  // namespace forecheck
