#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "forecheck/attack/strategy.hpp"
#include "forecheck/checks/check.hpp"
#include "forecheck/core/diagnostic.hpp"
#include "forecheck/core/owned_record.hpp"
#include "forecheck/core/panel.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/game/players.hpp"
#include "forecheck/screen/read_dataset.hpp"

namespace forecheck {

struct ReplayResult {
  std::string check;     ///< For a person to read.
  std::size_t days = 0;  ///< The rows in a block.
  OwnedRecord record;    ///< The outcomes, with the cheater's forecasts: for amounts, a quantile at
                         ///< each of `levels`.
  std::vector<double> levels;
  std::vector<std::string> labels;
  /// Whether each whole block passed the check. Rows after the last are forecast but not judged.
  std::vector<bool> blocks;
  std::uint64_t seed = 0;
  Diagnostics diagnostics;
};

/// Throws InputError otherwise.
void require_one_series(const Dataset& dataset);

/// Reads a file for its outcomes, which is all that a cheater needs. Throws InputError if they are
/// not one series that the strategy can play.
[[nodiscard]] Dataset read_outcomes(RecordOptions options, const Strategy& strategy,
                                    const ReadContext& context);

/// Runs the strategy's cheat on those outcomes a row at a time, afresh in each block of its days.
[[nodiscard]] ReplayResult replay_blocks(const Strategy& strategy, const ForecasterChoice& cheat,
                                         Check& check, const Dataset& outcomes, std::uint64_t seed,
                                         const Progress& progress = {});

}  // namespace forecheck
