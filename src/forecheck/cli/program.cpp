#include "forecheck/cli/program.hpp"

#include <exception>
#include <filesystem>
#include <new>
#include <optional>
#include <utility>

#include "forecheck/cli/flags.hpp"
#include "forecheck/cli/help.hpp"
#include "forecheck/cli/terminal.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/report/render/render.hpp"
#include "forecheck/shape/missing_option.hpp"

namespace forecheck::cli {
namespace {

enum ExitCode : std::uint8_t { kRan = 0, kRequirementUnmet = 1, kBadInput = 2 };

std::string as_typed(int argc, const char* const* argv) {
  std::string line = "forecheck";
  for (int i = 1; i < argc; ++i) line += " " + shell_word(argv[i]);
  return line;
}

/// Asked before the job runs, so that its work is not lost.
void require_own_place(const std::string& html, const std::string& cheater) {
  require_place_for_html(html);
  const auto place = [](const std::string& path) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path), ignored);
  };
  if (cheater.empty() || place(cheater) != place(html)) return;
  throw InputError(Location{html}, "--html and --out name the same file", "Give each its own.");
}

void print(Reports reports, bool json) {
  if (json) {
    reports.write_json(print_result);
  } else if (reports.csv) {
    print_result(reports.csv());
    print_aside(reports.text());
  } else {
    print_result(reports.text());
    std::erase(reports.warnings, reports.warning_in_text);
  }
  print_messages("warning: ", reports.warnings);
  print_messages("unmet: ", reports.unmet);
}

ExitCode run_job(const Job& job, int argc, const char* const* argv, TableSupplier supplier) {
  Request request{.record = {.supplier = std::move(supplier)}};
  bool json = false;
  std::string html;
  OptionGroups groups = job.options(request);
  std::vector<Option>& output = groups.back().options;
  output.push_back({"json", "", &json, "Print one JSON object instead of text", Use::kCommon});
  if (job.has_charts) {
    output.push_back({"html", "FILE", &html,
                      "Also write a report with charts, as one file that opens offline",
                      Use::kCommon});
  }
  if (const Asked asked = parse(job, groups, argc - 1, argv + 1); asked != Asked::kRun) {
    print_result(job_help(job, groups, asked == Asked::kFullHelp));
    return kRan;
  }

  request.run.progress = terminal_progress();
  request.wants_charts = !html.empty();
  std::optional<InputLog> inputs;
  if (request.wants_charts) {
    require_own_place(html, request.attack.out);
    inputs.emplace();
  }
  const Reports reports = job.run(request);
  // The file comes first, since a reader such as head may end us as we print.
  try {
    if (inputs) write_html(reports.html({as_typed(argc, argv), inputs->checksums()}), html);
  } catch (const InputError&) {
    print(reports, json);  // The work is not lost with the file.
    throw;
  }
  print(reports, json);
  return reports.holds ? kRan : kRequirementUnmet;
}

}  // namespace

int run_program(int argc, const char* const* argv, TableSupplier supplier) {
  try {
    const std::string_view first = argc > 1 ? argv[1] : "";
    if (first == "--version") {
      print_result("forecheck " FORECHECK_VERSION "\n");
    } else if (first == "--help" || first == "--help-all" || first == "-h") {
      print_result(program_help());
    } else {
      return run_job(job_named(first), argc, argv, std::move(supplier));
    }
    return kRan;
  } catch (const MissingOption& error) {
    std::string message = error.what();
    print_error(message.insert(message.size() - error.suggestion(Caller::kCommandLine).size(),
                               as_typed(argc, argv) + " "));
  } catch (const std::bad_alloc&) {
    print_error(spelled(kOutOfMemory, Caller::kCommandLine));
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return kBadInput;
}

}  // namespace forecheck::cli
