#pragma once

#include <optional>
#include <string>
#include <vector>

#include "forecheck/core/caller.hpp"
#include "forecheck/core/diagnostic.hpp"

namespace forecheck {

[[nodiscard]] std::vector<std::string> notes_in(const Diagnostics& diagnostics,
                                                Caller caller = Caller::kCommandLine);
/// All but the notes, with the reason that verdicts are withheld last.
[[nodiscard]] std::vector<std::string> warnings_in(const Diagnostics& diagnostics,
                                                   Caller caller = Caller::kCommandLine);
/// The first reason that verdicts are withheld, if they are.
[[nodiscard]] std::optional<std::string> withheld_in(const Diagnostics& diagnostics,
                                                     Caller caller = Caller::kCommandLine);

}  // namespace forecheck
