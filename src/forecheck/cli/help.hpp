#pragma once

#include <string>

#include "forecheck/api/jobs.hpp"

// packaging/make-man and packaging/completion.bash read this text.

namespace forecheck::cli {

[[nodiscard]] std::string program_help();

/// Call it before any option is set, since it shows their values as the defaults.
[[nodiscard]] std::string job_help(const Job& job, const OptionGroups& groups, bool shows_all);

}  // namespace forecheck::cli
