#include "forecheck/library/forecheck.hpp"

#include <fmt/core.h>

#include <map>
#include <memory>
#include <stdexcept>

#include "forecheck/api/audit.hpp"
#include "forecheck/cli/commands.hpp"
#include "forecheck/cli/record_flags.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/report/diagnostics.hpp"
#include "forecheck/report/report.hpp"
#include "forecheck/table/arrow/lent_columns.hpp"

namespace forecheck {
namespace {

void assign_all(const std::vector<cli::FlagGroup>& groups, const Flags& flags) {
  std::map<std::string, std::vector<std::string>> given;
  for (const auto& [name, value] : flags) given["--" + name].push_back(value);
  for (const cli::FlagGroup& group : groups) {
    for (const cli::Flag& flag : group.flags) {
      const auto found = given.extract(flag.name);
      if (!found) continue;
      const std::vector<std::string>& values = found.mapped();
      if (values.size() > 1 && !std::holds_alternative<std::vector<std::string>*>(flag.target)) {
        throw InputError(flag.name + " was given more than once", "Give it one value.");
      }
      const bool is_switch = std::holds_alternative<bool*>(flag.target);
      if (is_switch && !values.front().empty()) {
        throw InputError(flag.name + " takes no value", "Give it \"\", or leave it out.");
      }
      cli::assign(flag, is_switch ? std::vector<std::string>() : values);
    }
  }
  if (!given.empty()) {
    throw InputError("there is no flag " + in_quotes(given.begin()->first.substr(2)),
                     "See forecheck audit --help, and leave out the dashes.");
  }
}

Assessment assessment_of(const ForecasterResult& forecaster) {
  Assessment assessment;
  assessment.name = forecaster.name;
  assessment.group = forecaster.group;
  assessment.rows = forecaster.rows;
  if (forecaster.scores) assessment.brier = (*forecaster.scores)["brier"];
  if (forecaster.findings) {
    const Claims& claims = forecaster.findings->claims;
    assessment.knowledge_shown = claims.knowledge.suffices();
    assessment.knowledge_log_e = claims.knowledge.log_e;
    assessment.calibration_rejected = claims.miscalibration.suffices();
    assessment.calibration_log_e = claims.miscalibration.log_e;
  }
  return assessment;
}

AuditReport audit_table(const std::string& name, const TableSupplier& supplier,
                        const Flags& flags) try {
  cli::RecordArguments arguments;
  AuditOptions options;
  assign_all(cli::record_flags(arguments, cli::audit_flags(options)), flags);
  arguments.record.files = {name};
  arguments.record.supplier = supplier;
  const AuditResult result = audit(arguments.record, options, arguments.run);
  AuditReport report{{},
                     warnings_in(result.diagnostics),
                     result.unmet,
                     to_text(result),
                     to_json(result, options.curves)};
  for (const ForecasterResult& forecaster : result.forecasters) {
    report.forecasters.push_back(assessment_of(forecaster));
  }
  return report;
} catch (const InputError& error) {
  throw std::invalid_argument(error.what());
}

}  // namespace

[[gnu::visibility("default")]] AuditReport audit_file(const std::string& path, const Flags& flags) {
  return audit_table(path, {}, flags);
}

[[gnu::visibility("default")]] AuditReport audit_arrays(std::span<const double> forecasts,
                                                        std::span<const std::uint8_t> outcomes,
                                                        const Flags& flags) {
  if (forecasts.size() != outcomes.size()) {
    throw std::invalid_argument(
        fmt::format("there are {} but {}\n  Give one of each for every event.",
                    count_of(forecasts.size(), "forecast"), count_of(outcomes.size(), "outcome")));
  }
  const auto lend = [&](const std::string& name) -> std::optional<SuppliedTable> {
    if (name != "arrays") return std::nullopt;
    return SuppliedTable{
        .stream = std::make_shared<LentColumns>(
            std::ssize(forecasts), std::vector<LentColumn>{{"forecast", "g", {forecasts.data()}},
                                                           {"outcome", "C", {outcomes.data()}}})};
  };
  return audit_table("arrays", lend, flags);
}

}  // namespace forecheck
