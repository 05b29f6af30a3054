#pragma once

#include <cstdint>
#include <string>

#include "forecheck/api/jobs.hpp"

namespace forecheck::cli {

enum class Asked : std::uint8_t { kRun, kHelp, kFullHelp };

/// Sets the options from the words after a job's name, which is argv[0]. Sets none if they ask for
/// help. Throws InputError on bad usage.
[[nodiscard]] Asked parse(const Job& job, const OptionGroups& groups, int argc,
                          const char* const* argv);

// packaging/make-man and packaging/completion.bash read this text.

[[nodiscard]] std::string program_help();

/// Call it before any option is set, since it shows their values as the defaults.
[[nodiscard]] std::string job_help(const Job& job, const OptionGroups& groups, bool shows_all);

}  // namespace forecheck::cli
