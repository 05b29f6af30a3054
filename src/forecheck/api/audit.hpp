#pragma once

#include <cstddef>

#include "forecheck/backtest/backtest.hpp"
#include "forecheck/checks/findings.hpp"
#include "forecheck/compare/result.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/options/audit.hpp"
#include "forecheck/options/compare.hpp"
#include "forecheck/screen/read_dataset.hpp"

namespace forecheck {

/// How a job is run. Nothing here changes its result.
struct RunOptions {
  std::size_t threads = 0;  ///< 0 means all cores.
  Progress progress = {};
  TableSupplier supplier = {};  ///< Opens the tables that are not text files.
  bool checksums = false;       ///< Name the files by checksum.

  [[nodiscard]] ReadContext reading(ReadFor purpose,
                                    std::vector<std::string> kept_columns = {}) const {
    std::erase(kept_columns, "");
    return {purpose, progress, supplier, checksums, std::move(kept_columns)};
  }
};

/// Throws InputError if `allow` has an unknown code. The jobs below begin with this.
void validate(const RecordOptions& record);

/// With `own_check` made, if the rule is the catalog's string for a caller's function. Only the
/// thread that has the HostScope can do that.
[[nodiscard]] AuditOptions with_function_found(AuditOptions options);

// Each throws InputError on bad input or options, and Cancelled when asked to stop.

[[nodiscard]] ScoreResult score(const RecordOptions& record, const RunOptions& run = {});

[[nodiscard]] AuditResult audit(const RecordOptions& record, const AuditOptions& options = {},
                                const RunOptions& run = {});

[[nodiscard]] CompareResult compare(const RecordOptions& record, const CompareOptions& options = {},
                                    const RunOptions& run = {});

[[nodiscard]] BacktestResult backtest(const RecordOptions& record,
                                      const BacktestOptions& options = {},
                                      const RunOptions& run = {});

}  // namespace forecheck
