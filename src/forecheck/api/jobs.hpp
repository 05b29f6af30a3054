#pragma once

#include <any>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "forecheck/api/api.hpp"
#include "forecheck/api/descriptions.hpp"
#include "forecheck/core/caller.hpp"
#include "forecheck/report/render/render.hpp"

// The jobs as a table, so that the command line, Python and the installed library each need to be
// written only once, for all of them.

namespace forecheck {

/// Where a job's parts are run. What is empty is run here.
struct Workers {
  PlayGames play = {};
  Certify certify = {};
  std::function<std::vector<AuditResult>()> audit_groups = {};
};

/// All that a caller can ask for. Each job reads its own members.
struct Request {
  RecordOptions record = {};
  AuditOptions audit = {};
  CompareOptions compare = {};
  BacktestOptions backtest = {};
  PlanOptions plan = {};
  SimulateOptions simulate = {};
  AttackOptions attack = {};
  ReplayOptions replay = {};
  ChallengeOptions challenge = {};
  ReproduceOptions reproduce = {};
  std::vector<std::string> lists = {};

  RunOptions run = {};
  Caller caller = Caller::kCommandLine;  ///< How its reports should spell options.
  bool wants_charts = false;             ///< They take extra work.
  Workers workers = {};
};

/// A job's result, ready to be shown. A form is made only when asked for.
struct Reports {
  std::function<std::string(bool in_colour)> text;
  std::function<void(const TextSink&)> write_json;  ///< In pieces, as stream_json() cuts them.
  std::function<std::string(const Provenance&)> html;
  std::function<std::string()> charts;
  std::function<std::string()> csv = {};  ///< Empty unless the result is a table.
  std::vector<std::string> warnings = {};
  std::string warning_in_text = {};  ///< The one of those that the text leads with, if any.
  std::vector<std::string> unmet = {};
  bool holds = true;     ///< False if a requirement was not met, or a result did not reproduce.
  std::any result = {};  ///< A shared_ptr to the job's own, which is const.
};

/// What to say of std::bad_alloc.
inline constexpr std::string_view kOutOfMemory =
    "out of memory\n  Keep fewer rows with ⟦--where⟧, or use fewer ⟦--threads⟧.";

struct Job {
  std::string_view name;
  std::string_view summary;
  std::vector<std::string_view> examples;  ///< What follows its name on a command line.
  std::string_view remarks;                ///< These end its help.
  /// The last group is how it runs, to which a caller may add options of its own.
  OptionGroups (*options)(Request& request);
  /// Throws InputError on bad input or options, and Cancelled when asked to stop.
  Reports (*run)(const Request& request);
  bool has_charts = false;
  /// If set, it has a table to write as CSV when asked, and this is how that begins.
  std::string_view csv_heading = {};
};

[[nodiscard]] std::span<const Job> jobs();

/// Throws InputError if there is none.
[[nodiscard]] const Job& job_named(std::string_view name);

/// One group of an audit, for Workers::audit_groups.
[[nodiscard]] AuditResult audit_part(const Request& request);

}  // namespace forecheck
