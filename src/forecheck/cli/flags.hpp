#pragma once

#include <cstdint>

#include "forecheck/api/jobs.hpp"

namespace forecheck::cli {

enum class Asked : std::uint8_t { kRun, kHelp, kFullHelp };

/// Sets the options from the words after a job's name, which is argv[0]. Sets none if they ask for
/// help. Throws InputError on bad usage.
[[nodiscard]] Asked parse(const Job& job, const OptionGroups& groups, int argc,
                          const char* const* argv);

}  // namespace forecheck::cli
