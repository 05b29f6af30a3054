#include "forecheck/api/audit.hpp"

#include <algorithm>

#include "forecheck/api/parts.hpp"
#include "forecheck/audit/audit.hpp"
#include "forecheck/audit/compare/compare.hpp"
#include "forecheck/audit/score.hpp"
#include "forecheck/catalog/catalog.hpp"
#include "forecheck/core/arguments.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/screen/read_dataset.hpp"

namespace forecheck {
namespace {

/// Reads a record and runs `job` on its dataset, both on the threads that `run` allows.
auto run_on_record(const RecordOptions& record, ReadFor purpose, const RunOptions& run,
                   const auto& job) {
  validate(record);
  decltype(job(Dataset())) result;
  run_on_threads(run.threads, [&] { result = job(read_dataset(record, purpose, run.progress)); });
  result.overview.files = record.files;
  return result;
}

}  // namespace

void validate(const RecordOptions& record) {
  const std::vector<std::string> codes = trap_codes();
  for (const std::string& code : record.allow) {
    if (std::ranges::count(codes, code) > 0) continue;
    throw InputError("⟦--allow⟧ was given " + in_quotes(code) + ", which is no trap's code",
                     "The codes are " + join(codes, ", ") + ".");
  }
}

AuditOptions with_function_found(AuditOptions options) {
  if (options.rule.starts_with("function(name=") || options.rule.starts_with("python(name=")) {
    options.own_check = make_check(options.rule, options.level);
  }
  return options;
}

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

CompareResult compare(const RecordOptions& record, const CompareOptions& options,
                      const RunOptions& run) {
  require_level(options.level);
  return run_on_record(record, ReadFor::kComparison, run, [&](const Dataset& dataset) {
    return compare_dataset(dataset, options, run.progress);
  });
}

}  // namespace forecheck
