#include "forecheck/library/forecheck.hpp"

#include <fmt/format.h>

#include <memory>
#include <stdexcept>

#include "forecheck/api/jobs.hpp"
#include "forecheck/catalog/host_functions.hpp"
#include "forecheck/checks/kind_words.hpp"
#include "forecheck/core/stopping.hpp"
#include "forecheck/library/arrays.hpp"
#include "forecheck/report/attack/sentences.hpp"
#include "forecheck/report/backtest/parts.hpp"

namespace forecheck {
namespace {

class FunctionCheck final : public Check {
 public:
  explicit FunctionCheck(CheckFunction passes) : passes_(std::move(passes)) {}

  [[nodiscard]] Verdict judge(Figures& figures, RandomStream& coins) override {
    const Record& record = figures.scored();
    if (record.kind.classes > kMaxClasses) {
      throw InputError(fmt::format("a function cannot judge more than {} classes", kMaxClasses),
                       "Write the check as a rule.");
    }
    const std::vector<std::uint8_t> outcomes(record.outcomes.begin(), record.outcomes.end());
    return verdict_of_function(
        passes_({record.stated(), outcomes,
                 record.stated().size() / std::max<std::size_t>(1, record.rows()),
                 [&coins] { return coins.uniform(); }, record.amounts.outcomes}));
  }

 private:
  CheckFunction passes_;
};

/// Fills in what every report has, and returns the job's own result. `prepare` fills in the
/// request, and may throw InputError as the job does.
template <class Result>
std::shared_ptr<const Result> run(std::string_view name, const Execution& execution,
                                  JobReport& report, const std::function<void(Request&)>& prepare,
                                  const CheckFunction& check = {}) {
  Request request{.run = {execution.threads, {{}, execution.should_stop}}, .caller = Caller::kCpp};
  const HostFunctions functions{.check = [&](const std::string& /*name*/) -> Factory<Check> {
    if (!check) return {};
    return [&check] { return std::make_unique<FunctionCheck>(check); };
  }};
  const HostScope scope(&functions);
  const StopScope stoppable(&execution.should_stop);
  try {
    prepare(request);
    const Reports reports = job_named(name).run(request);
    report = {reports.warnings, reports.unmet, reports.text(false), ""};
    reports.write_json([&](std::string_view piece) {
      stop_if_asked();
      report.json += piece;
    });
    return std::any_cast<std::shared_ptr<const Result>>(reports.result);
  } catch (const InputError& error) {
    throw std::invalid_argument(error.message(request.caller));
  }
}

Request& to_read(Request& request, const Data& data, const RecordOptions& record) {
  request.record = record;
  point_at(data, request);
  return request;
}

template <class Options>
Options judged_by(const CheckFunction& check, Options options) {
  if (!check) return options;
  std::string* place = &options.rule;
  if constexpr (requires { options.check; }) place = &options.check;
  if (!place->empty() || !options.rule.empty()) {
    throw InputError("a function was given, and also a check or a rule", "Give only one of them.");
  }
  *place = "function(name=check)";
  return options;
}

Assessment assessment_of(const ForecasterResult& forecaster, const Overview& overview) {
  Assessment one;
  one.name = forecaster.name;
  one.group = forecaster.group;
  one.rows = forecaster.rows;
  if (!forecaster.scores) return one;
  const ForecastKind& kind = kind_of(overview.kind);
  for (const FigureInfo& score : kind.info().scores) {
    if (const auto value = (*forecaster.scores)[score.name]) one.scores.emplace(score.name, *value);
  }
  constexpr std::string_view kScores = "scores/";
  report::for_each_value(
      [&](report::Keys& keys) { kind.words().add_score_keys(keys, forecaster, overview); },
      [&](const std::string& path, report::Scalar value) {
        if (path.starts_with(kScores))
          one.scores[path.substr(kScores.size())] = std::get<double>(value);
      });
  if (!forecaster.findings) return one;
  const Claims& claims = forecaster.findings->claims;
  one.knowledge_shown = claims.knowledge.suffices();
  one.knowledge_log_e = claims.knowledge.log_e;
  one.calibration_rejected = claims.miscalibration.suffices();
  one.calibration_log_e = claims.miscalibration.log_e;
  for (const CheckResult& check : forecaster.findings->checks) {
    if (check.passed()) one.passed.emplace(check.info->name, *check.passed());
  }
  return one;
}

ComparedPair pair_of(const Contest& contest, const PairResult& pair) {
  ComparedPair one{contest.contestants[pair.first].name,
                   contest.contestants[pair.second].name,
                   contest.group,
                   pair.rows,
                   pair.advantage,
                   {},
                   {},
                   {}};
  if (!pair.edge) return one;
  one.lower = pair.edge->interval.lower;
  one.upper = pair.edge->interval.upper;
  if (pair.edge->is_settled()) one.better = pair.edge->first_leads() ? one.first : one.second;
  return one;
}

}  // namespace

[[gnu::visibility("default")]] ScoreReport score(const Data& data, const RecordOptions& record,
                                                 const Execution& execution) {
  ScoreReport report;
  const auto result =
      run<ScoreResult>("score", execution, report, [&](Request& r) { to_read(r, data, record); });
  for (const auto& one : result->forecasters)
    report.forecasters.push_back(assessment_of(one, result->overview));
  return report;
}

[[gnu::visibility("default")]] AuditReport audit(const Data& data, const RecordOptions& record,
                                                 const AuditOptions& options,
                                                 const CheckFunction& check,
                                                 const Execution& execution) {
  AuditReport report;
  const auto prepare = [&](Request& r) {
    to_read(r, data, record).audit = judged_by(check, options);
  };
  const auto result = run<AuditResult>("audit", execution, report, prepare, check);
  for (const auto& one : result->forecasters)
    report.forecasters.push_back(assessment_of(one, result->overview));
  return report;
}

[[gnu::visibility("default")]] CompareReport compare(const Data& data, const RecordOptions& record,
                                                     const CompareOptions& options,
                                                     const Execution& execution) {
  CompareReport report;
  const auto prepare = [&](Request& r) { to_read(r, data, record).compare = options; };
  const auto result = run<CompareResult>("compare", execution, report, prepare);
  for (const Contest& contest : result->contests) {
    for (const PairResult& pair : contest.pairs) report.pairs.push_back(pair_of(contest, pair));
  }
  return report;
}

[[gnu::visibility("default")]] BacktestReport backtest(const Data& data,
                                                       const RecordOptions& record,
                                                       const BacktestOptions& options,
                                                       const Execution& execution) {
  BacktestReport report;
  const auto prepare = [&](Request& r) { to_read(r, data, record).backtest = options; };
  const auto result = run<BacktestResult>("backtest", execution, report, prepare);
  for (const GradeTable& table : result->tables) {
    for (const GradeRow& row : table.cells) {
      report.cells.push_back({table.name, table.group,
                              row.cohort ? std::optional(table.cohorts[*row.cohort]) : std::nullopt,
                              table.grades[*row.grade], row.count.rows, row.count.expected,
                              row.count.observed, row.binomial_p, row.jeffreys_p, row.vasicek_p,
                              report::name_of(row.light)});
    }
  }
  return report;
}

[[gnu::visibility("default")]] ReplayReport replay(const Data& data, const RecordOptions& record,
                                                   const ReplayOptions& options,
                                                   const Execution& execution) {
  ReplayReport report;
  const auto prepare = [&](Request& r) { to_read(r, data, record).replay = options; };
  const auto result = run<ReplayResult>("replay", execution, report, prepare);
  report.forecasts = result->record.forecasts;
  report.block_passed = result->blocks;
  return report;
}

[[gnu::visibility("default")]] SimulateReport simulate(const SimulateOptions& options,
                                                       const CheckFunction& check,
                                                       const Execution& execution) {
  JobReport report;
  const auto prepare = [&](Request& r) { r.simulate = judged_by(check, options); };
  const Rate rate = run<SimulationResult>("simulate", execution, report, prepare, check)->pass_rate;
  return {std::move(report), rate.trials, rate.value(), rate.interval.lower, rate.interval.upper};
}

[[gnu::visibility("default")]] AttackReport attack(const AttackOptions& options,
                                                   const CheckFunction& check,
                                                   const Execution& execution) {
  JobReport report;
  const auto prepare = [&](Request& r) { r.attack = judged_by(check, options); };
  const auto result = run<AttackResult>("attack", execution, report, prepare, check);
  const PassRates& worst = result->pool.worst;
  return {std::move(report),
          result->gameable() ? "gameable" : "resisted",
          worst.honest,
          worst.cheater,
          worst.cheater_lower,
          result->headline != Headline::kResisted,
          report::attack_words::name_of(result->best().recipe),
          worst.attacker,
          worst.attacker_lower};
}

}  // namespace forecheck
