#include "forecheck/api/compare.hpp"

#include "forecheck/api/record_job.hpp"
#include "forecheck/audit/compare/compare.hpp"
#include "forecheck/core/arguments.hpp"

namespace forecheck {

CompareResult compare(const RecordOptions& record, const CompareOptions& options,
                      const RunOptions& run) {
  require_level(options.level);
  return run_on_record(record, ReadFor::kComparison, run, [&](const Dataset& dataset) {
    return compare_dataset(dataset, options, run.progress);
  });
}

}  // namespace forecheck
