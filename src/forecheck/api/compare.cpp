#include "forecheck/api/compare.hpp"

#include "forecheck/audit/compare/compare.hpp"
#include "forecheck/core/arguments.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/table/read_dataset.hpp"

namespace forecheck {

CompareResult compare(const RecordOptions& record, const CompareOptions& options,
                      const RunOptions& run) {
  require_level(options.level);
  CompareResult result;
  run_on_threads(run.threads, [&] {
    result = compare_dataset(read_dataset(record, ReadFor::kVerdicts, run.progress), options,
                             run.progress);
  });
  result.overview.files = record.files;
  return result;
}

}  // namespace forecheck
