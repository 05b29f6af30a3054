#pragma once

#include "forecheck/core/panel.hpp"
#include "forecheck/options/record.hpp"
#include "forecheck/shape/read_context.hpp"

namespace forecheck {

/// Reads the files that `options` names into panels, and screens those. Throws InputError, or
/// Cancelled.
[[nodiscard]] Dataset read_dataset(const RecordOptions& options, const ReadContext& context = {});

/// The codes that `RecordOptions::allow` can overrule: all that do more than leave a note.
[[nodiscard]] std::vector<std::string> trap_codes();

}  // namespace forecheck
