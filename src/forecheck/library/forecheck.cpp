#include "forecheck/library/forecheck.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include <limits>
#include <memory>
#include <stdexcept>

#include "forecheck/api/jobs.hpp"
#include "forecheck/catalog/host_functions.hpp"
#include "forecheck/core/classic_locale.hpp"
#include "forecheck/core/stopping.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/library/arrays.hpp"

// Reports are filled from the job's JSON, whose keys are promised as this header is. So the two
// cannot disagree, and the results behind them are free to change.

namespace forecheck {
namespace {

using Fields = nlohmann::json;

/// Each object in the list `key` goes to `take` as it is read, and is left out of what is returned.
Fields parsed(const std::string& json, std::string_view key = "",
              const std::function<void(const Fields&)>& take = {}) {
  using Event = Fields::parse_event_t;
  const ClassicLocale locale;
  bool is_in_list = false;
  return Fields::parse(json, [&](int depth, Event event, const Fields& value) {
    if (depth == 1 && event == Event::key) is_in_list = value.get<std::string>() == key;
    if (!is_in_list || depth != 2 || event != Event::object_end) return true;
    take(value);
    return false;
  });
}

template <class T>
std::optional<T> value_at(const Fields& fields, const std::string& path) {
  const Fields::json_pointer pointer("/" + path);
  if (!fields.contains(pointer) || fields[pointer].is_null()) return std::nullopt;
  const Fields& value = fields[pointer];
  if constexpr (std::is_same_v<T, double>) {
    if (value.is_string()) return (value == "inf" ? 1 : -1) * std::numeric_limits<T>::infinity();
  }
  return value.get<T>();
}

Assessment assessment_of(const Fields& one) {
  Assessment assessment{one.at("name"),
                        value_at<std::string>(one, "group"),
                        one.at("rows"),
                        value_at<double>(one, "scores/brier"),
                        value_at<bool>(one, "knowledge/shown"),
                        value_at<double>(one, "knowledge/log_e"),
                        value_at<bool>(one, "calibration/rejected"),
                        value_at<double>(one, "calibration/log_e")};
  for (const auto& item : one.at("scores").items()) {
    if (item.value().is_object()) {
      for (const auto& level : item.value().items())
        assessment.scores[item.key() + "/" + level.key()] = level.value();
      continue;
    }
    const auto figure = value_at<double>(one, "scores/" + item.key());
    if (figure) assessment.scores[item.key()] = *figure;
  }
  for (const Fields& check : one.value("checks", Fields::array())) {
    const auto passed = value_at<bool>(check, "passed");
    if (passed) assessment.passed[check.at("name")] = *passed;
  }
  return assessment;
}

/// Returns the report's other fields.
Fields read_assessments(const std::string& json, std::vector<Assessment>& all) {
  return parsed(json, "forecasters", [&](const Fields& one) { all.push_back(assessment_of(one)); });
}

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
    return verdict_of_function(passes_(
        {record.forecasts, outcomes, record.width(), [&coins] { return coins.uniform(); }}));
  }

 private:
  CheckFunction passes_;
};

/// `prepare` fills in the request, and may throw InputError as the job does.
JobReport run(std::string_view name, const Execution& execution,
              const std::function<void(Request&)>& prepare, const CheckFunction& check = {}) {
  Request request{.run = {execution.threads, {{}, execution.should_stop}}, .caller = Caller::kCpp};
  const HostFunctions functions{.check = [&](const std::string& /*name*/) -> Factory<Check> {
    if (!check) return {};
    return [&check] { return std::make_unique<FunctionCheck>(check); };
  }};
  const HostScope scope(functions);
  const StopScope stoppable(&execution.should_stop);
  try {
    prepare(request);
    const Reports reports = job_named(name).run(request);
    JobReport report{reports.warnings, reports.text(), ""};
    reports.write_json([&](std::string_view piece) {
      stop_if_asked();
      report.json += piece;
    });
    return report;
  } catch (const InputError& error) {
    throw std::invalid_argument(error.message(request.caller));
  }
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

AuditReport audit_report(JobReport job) {
  AuditReport report{{}, std::move(job.warnings), {}, std::move(job.text), std::move(job.json)};
  read_assessments(report.json, report.forecasters).at("unmet").get_to(report.unmet);
  return report;
}

AuditReport audit_by_flags(const Data& data, const Flags& flags) {
  std::map<std::string, std::vector<std::string>> given;
  for (const auto& [name, value] : flags) given[name].push_back(value);
  given.erase("json");  // The report has it anyway.
  return audit_report(run("audit", {}, [&](Request& request) {
    request.caller = Caller::kCommandLine;
    const OptionGroups groups = job_named("audit").options(request);
    for (const auto& [name, texts] : given) {
      const Option* option = find_option(groups, name);
      if (option == nullptr || option->use == Use::kPositional) {
        throw InputError("there is no flag " + in_quotes(name),
                         "See forecheck audit --help-all, and leave out the dashes.");
      }
      option->assign(texts);
    }
    point_at(data, request);
  }));
}

}  // namespace

[[gnu::visibility("default")]] ScoreReport score(const Data& data, const RecordOptions& record,
                                                 const Execution& execution) {
  ScoreReport report{run("score", execution,
                         [&](Request& r) {
                           r.record = record;
                           point_at(data, r);
                         }),
                     {}};
  read_assessments(report.json, report.forecasters);
  return report;
}

[[gnu::visibility("default")]] AuditReport audit(const Data& data, const RecordOptions& record,
                                                 const AuditOptions& options,
                                                 const CheckFunction& check,
                                                 const Execution& execution) {
  const auto prepare = [&](Request& r) {
    r.record = record;
    point_at(data, r);
    r.audit = judged_by(check, options);
  };
  return audit_report(run("audit", execution, prepare, check));
}

[[gnu::visibility("default")]] CompareReport compare(const Data& data, const RecordOptions& record,
                                                     const CompareOptions& options,
                                                     const Execution& execution) {
  const auto prepare = [&](Request& r) {
    r.record = record;
    point_at(data, r);
    r.compare = options;
  };
  CompareReport report{run("compare", execution, prepare), {}};
  parsed(report.json, "pairs", [&](const Fields& pair) {
    report.pairs.push_back(
        {pair.at("first"), pair.at("second"), value_at<std::string>(pair, "group"), pair.at("rows"),
         value_at<double>(pair, "advantage"), value_at<double>(pair, "lower"),
         value_at<double>(pair, "upper"), value_at<std::string>(pair, "better")});
  });
  return report;
}

[[gnu::visibility("default")]] SimulateReport simulate(const SimulateOptions& options,
                                                       const CheckFunction& check,
                                                       const Execution& execution) {
  const JobReport report = run(
      "simulate", execution, [&](Request& r) { r.simulate = judged_by(check, options); }, check);
  const Fields fields = parsed(report.json);
  return {report, fields.at("trials"), fields.at("pass_rate"), fields.at("lower"),
          fields.at("upper")};
}

[[gnu::visibility("default")]] AttackReport attack(const AttackOptions& options,
                                                   const CheckFunction& check,
                                                   const Execution& execution) {
  const JobReport report =
      run("attack", execution, [&](Request& r) { r.attack = judged_by(check, options); }, check);
  const Fields fields = parsed(report.json);
  const Fields& worst = fields.at("worst");
  return {report,
          fields.at("verdict"),
          worst.at("honest"),
          worst.at("cheater"),
          worst.at("cheater_lower"),
          fields.at("gameable_where_truth_passes"),
          fields.at("attacker"),
          worst.at("attacker"),
          worst.at("attacker_lower")};
}

[[gnu::visibility("default")]] AuditReport audit_file(const std::string& path, const Flags& flags) {
  return audit_by_flags(path, flags);
}

[[gnu::visibility("default")]] AuditReport audit_arrays(std::span<const double> forecasts,
                                                        std::span<const std::uint8_t> outcomes,
                                                        const Flags& flags) {
  return audit_by_flags(Arrays{{"forecast", forecasts}, {"outcome", outcomes}}, flags);
}

}  // namespace forecheck
