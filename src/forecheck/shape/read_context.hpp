#pragma once

#include "forecheck/core/progress.hpp"
#include "forecheck/io/supplied_table.hpp"

namespace forecheck {

struct RecordOptions;

/// Scores do not depend on order, so reading for them may leave the rows in file order, without
/// steps, and look for none of the traps that only void verdicts.
enum class ReadFor : std::uint8_t { kScores, kVerdicts, kComparison };

/// What a job, rather than its user, asks of the reader.
struct ReadContext {
  ReadFor purpose = ReadFor::kVerdicts;
  Progress progress = {};
  TableSupplier supplier = {};  ///< Asked first for each file.
  bool checksums = false;       ///< Take each file's SHA-256 as it is read, for a report.
  std::vector<std::string> kept_columns = {};  ///< Lists of those to keep beside each event.
  bool one_of_groups = false;  ///< Other groups are read apart, so this one may have no rows.
  std::string score = {};  ///< That a comparison goes by. Rows that it cannot take are left out.
  bool trusts_matrices = false;  ///< See AmountForecasts::is_unchecked.
};

}  // namespace forecheck
