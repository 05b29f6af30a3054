#pragma once

#include <cstdint>

#include "forecheck/core/panel.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/options/record.hpp"
#include "forecheck/table/dataset.hpp"
#include "forecheck/table/supplied_table.hpp"

namespace forecheck {

/// Scores do not depend on order, so reading for them may leave the rows in file order, without
/// steps, and look for none of the traps that only void verdicts.
enum class ReadFor : std::uint8_t { kScores, kVerdicts, kComparison };

namespace table {
[[nodiscard]] Dataset read(const RecordOptions& options, ReadFor purpose,
                           const Progress& progress = {});
}

/// Reads the files that `options` names. Throws InputError, or Cancelled.
[[nodiscard]] Dataset read_dataset(const RecordOptions& options, ReadFor purpose,
                                   const Progress& progress = {});

}  // namespace forecheck
