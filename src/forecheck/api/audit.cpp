#include "forecheck/api/audit.hpp"

#include "forecheck/api/parts.hpp"
#include "forecheck/api/record_job.hpp"
#include "forecheck/audit/audit.hpp"
#include "forecheck/audit/score.hpp"

namespace forecheck {

ScoreResult score(const RecordOptions& record, const RunOptions& run) {
  return run_on_record(record, ReadFor::kScores, run, [&](const Dataset& dataset) {
    return score_dataset(dataset, run.progress);
  });
}

AuditResult audit(const RecordOptions& record, const AuditOptions& options, const RunOptions& run) {
  validate(options);
  return run_on_record(record, ReadFor::kVerdicts, run, [&](const Dataset& dataset) {
    return audit_dataset(dataset, options, run.progress);
  });
}

AuditResult audit_part(RecordOptions record, const AuditOptions& options, const RunOptions& run) {
  validate(options);
  record.one_of_groups = true;
  return run_on_record(record, ReadFor::kVerdicts, run, [&](const Dataset& dataset) {
    return examine_dataset(dataset, options, run.progress);
  });
}

}  // namespace forecheck
