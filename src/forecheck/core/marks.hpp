#pragma once

#include <functional>
#include <set>
#include <string>

#include "forecheck/core/error.hpp"

namespace forecheck {

/// No caller at all: spelled() leaves the marks as they are.
inline constexpr Caller kStillMarked{0xff};

/// The same error, after some words on where it arose. Its options stay marked.
[[nodiscard]] inline InputError with_context(const std::string& context, const InputError& error) {
  return {context + ": " + error.message(kStillMarked), ""};
}

/// The options that take no value, which Python and C++ write as set to true. The table of jobs
/// calls this once, before any job runs, since their descriptions are in a layer above this one.
void declare_switches(std::set<std::string, std::less<>> names);

}  // namespace forecheck
