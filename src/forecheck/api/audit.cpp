#include <algorithm>

#include "forecheck/api/api.hpp"
#include "forecheck/api/descriptions.hpp"
#include "forecheck/audit/audit.hpp"
#include "forecheck/audit/score.hpp"
#include "forecheck/compare/compare.hpp"
#include "forecheck/core/arguments.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/screen/read_dataset.hpp"

namespace forecheck {
namespace {

/// Reads a record and runs `job` on its dataset, both on the threads that `run` allows.
auto run_on_record(const RecordOptions& record, const ReadContext& context, const RunOptions& run,
                   const auto& job) {
  validate(record);
  auto result = run.on_threads([&] { return job(read_dataset(record, context)); });
  result.overview.files = record.hub.empty() ? record.files : std::vector{record.hub};
  return result;
}

/// The options that are not at their defaults, as the words of a command.
template <class Options>
std::string words_for(Options options) {
  Options plain;
  std::string words;
  for (const Option& one : changed_from(describe(plain), describe(options))) {
    const auto* const list = std::get_if<std::vector<std::string>*>(&one.target);
    for (const std::string& value : list != nullptr ? **list : std::vector{one.value()}) {
      const std::string flag = one.is_switch()
                                   ? "--" + std::string(one.name)
                                   : spelled(option(one.name, value), Caller::kCommandLine);
      words += " " + (one.use == Use::kPositional ? shell_word(value) : flag);
    }
  }
  return words;
}

/// Gives each reason for withholding verdicts the command that follows its advice.
template <class Result, class Options>
Result with_commands(Result result, const char* job, const RecordOptions& record,
                     const Options& options) {
  for (Diagnostic& one : result.diagnostics) {
    if (one.severity != Severity::kWithholds || one.to_try.empty()) continue;
    RecordOptions mended = record;
    for (const std::string& flag : one.to_try) {
      const std::size_t space = flag.find(' ');
      const OptionGroups groups = describe(mended);
      find_option(groups, flag.substr(0, space))
          ->assign({space == std::string::npos ? "" : flag.substr(space + 1)});
    }
    one.message +=
        option("try", "forecheck " + std::string(job) + words_for(mended) + words_for(options));
  }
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

ScoreResult score(const RecordOptions& record, const RunOptions& run) {
  ReadContext context = run.reading(ReadFor::kScores);
  const auto job = [&](const Dataset& dataset) { return score_dataset(dataset, run.progress); };
  try {
    context.trusts_matrices = true;
    return run_on_record(record, context, run, job);
  } catch (const NeedsChecking&) {
    context.trusts_matrices = false;
    return run_on_record(record, context, run, job);
  }
}

AuditResult audit(const RecordOptions& record, const AuditOptions& options, const RunOptions& run) {
  validate(options);
  return run_on_record(
      record, run.reading(ReadFor::kVerdicts, {options.scan, options.given}), run,
      [&](const Dataset& dataset) {
        AuditOptions asked = options;
        asked.curves = false;  // Charts set it too, and must not change what is said.
        return with_commands(audit_dataset(dataset, options, run.progress), "audit", record, asked);
      });
}

AuditResult audit_part(const RecordOptions& record, const AuditOptions& options,
                       const RunOptions& run) {
  validate(options);
  ReadContext context = run.reading(ReadFor::kVerdicts, {options.scan, options.given});
  context.one_of_groups = true;
  return run_on_record(record, context, run, [&](const Dataset& dataset) {
    return examine_dataset(dataset, options, run.progress);
  });
}

BacktestResult backtest(const RecordOptions& record, const BacktestOptions& options,
                        const RunOptions& run) {
  validate(options);
  const ReadContext context = run.reading(ReadFor::kScores, {options.grade, options.cohort});
  return run_on_record(record, context, run, [&](const Dataset& dataset) {
    return backtest_dataset(dataset, options, run.progress);
  });
}

CompareResult compare(const RecordOptions& record, const CompareOptions& options,
                      const RunOptions& run) {
  require_level(options.level);
  ReadContext context = run.reading(ReadFor::kComparison);
  context.score = options.score;
  return run_on_record(record, context, run, [&](const Dataset& dataset) {
    return with_commands(compare_dataset(dataset, options, run.progress), "compare", record,
                         options);
  });
}

}  // namespace forecheck
