#include "forecheck/api/audit.hpp"

#include "forecheck/api/parts.hpp"
#include "forecheck/audit/audit.hpp"
#include "forecheck/audit/score.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/table/read_dataset.hpp"

namespace forecheck {

ScoreResult score(const RecordOptions& record, const RunOptions& run) {
  ScoreResult result;
  run_on_threads(run.threads, [&] {
    result = score_dataset(read_dataset(record, ReadFor::kScores, run.progress), run.progress);
  });
  result.overview.files = record.files;
  return result;
}

AuditResult audit(const RecordOptions& record, const AuditOptions& options, const RunOptions& run) {
  validate(options);
  AuditResult result;
  run_on_threads(run.threads, [&] {
    result = audit_dataset(read_dataset(record, ReadFor::kVerdicts, run.progress), options,
                           run.progress);
  });
  result.overview.files = record.files;
  return result;
}

AuditResult audit_part(RecordOptions record, const AuditOptions& options, const RunOptions& run) {
  validate(options);
  record.one_of_groups = true;
  AuditResult result;
  run_on_threads(run.threads, [&] {
    result = examine_dataset(read_dataset(record, ReadFor::kVerdicts, run.progress), options,
                             run.progress);
  });
  result.overview.files = record.files;
  return result;
}

}  // namespace forecheck
