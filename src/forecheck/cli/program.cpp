#include "forecheck/cli/program.hpp"

#include <fmt/core.h>

#include <exception>
#include <filesystem>
#include <new>
#include <optional>
#include <utility>

#include "forecheck/cli/flags.hpp"
#include "forecheck/cli/terminal.hpp"
#include "forecheck/core/output_file.hpp"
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
void require_own_place(const std::string& html, const std::string& other) {
  require_place_for_html(html);
  const auto place = [](const std::string& path) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path), ignored);
  };
  if (other.empty() || place(other) != place(html)) return;
  throw InputError(Location{html}, "--html and another flag name the same file",
                   "Give each its own.");
}

/// Where a job's result goes.
struct Outputs {
  bool json = false;
  std::string html = {};
  std::string csv = {};  ///< A file, or - in place of the text.

  void add_options(const Job& job, std::vector<Option>& options) {
    options.push_back({"json", "", &json, "Print one JSON object instead of text", Use::kCommon});
    if (!job.csv_heading.empty()) {
      options.push_back({"csv", "[FILE]", &csv,
                         "Also write the table as CSV; with no FILE, print it", Use::kCommon});
    }
    if (job.has_charts) {
      options.push_back({"html", "FILE", &html,
                         "Also write a report with charts, as one file that opens offline",
                         Use::kCommon});
    }
  }
};

void print(Reports reports, const Job& job, const Outputs& outputs) {
  if (outputs.json) {
    reports.write_json(print_result);
  } else if (outputs.csv == "-") {
    print_result(reports.csv());
  } else if (reports.csv && job.csv_heading.empty()) {
    print_result(reports.csv());
    print_aside(reports.text(takes_colour(stderr)));
  } else {
    print_result(reports.text(takes_colour(stdout)));
    std::erase(reports.warnings, reports.warning_in_text);
  }
  for (const std::string& warning : reports.warnings) print_warning("warning", warning);
  for (const std::string& unmet : reports.unmet) print_warning("unmet", unmet);
}

ExitCode run_job(const Job& job, int argc, const char* const* argv, TableSupplier supplier) {
  Request request{.run = {.supplier = std::move(supplier)}};
  Outputs outputs;
  OptionGroups groups = job.options(request);
  outputs.add_options(job, groups.back().options);
  if (const Asked asked = parse(job, groups, argc - 1, argv + 1); asked != Asked::kRun) {
    print_result(job_help(job, groups, asked == Asked::kFullHelp));
    return kRan;
  }

  request.run.progress = terminal_progress();
  request.wants_charts = !outputs.html.empty();
  request.audit.is_for_table = !request.wants_charts && !outputs.json && outputs.csv.empty();
  const OutputFile table{"table", "--csv", job.csv_heading};
  const bool saves_table = !outputs.csv.empty() && outputs.csv != "-";
  if (outputs.json && outputs.csv == "-")
    throw InputError("--json and --csv would both be printed", "Name a file: --csv table.csv.");
  if (saves_table) table.require_place(outputs.csv);
  std::vector<std::string> read = request.record.files;
  read.push_back(request.record.truth);
  for (const std::string& file : read) {
    std::error_code ignored;
    if (saves_table && std::filesystem::equivalent(file, outputs.csv, ignored))
      throw InputError(Location{file}, "--csv would overwrite this input", "Give it another path.");
  }
  std::optional<InputLog> inputs;
  if (request.wants_charts) {
    require_own_place(outputs.html, saves_table ? outputs.csv : request.attack.out);
    inputs.emplace();
  }
  const Reports reports = job.run(request);
  // The files come first, since a reader such as head may end us as we print.
  try {
    if (inputs) write_html(reports.html({as_typed(argc, argv), inputs->checksums()}), outputs.html);
    if (saves_table)
      table.write(outputs.csv, [&](std::FILE* file) { fmt::print(file, "{}", reports.csv()); });
  } catch (const InputError&) {
    print(reports, job, outputs);  // The work is not lost with the file.
    throw;
  }
  print(reports, job, outputs);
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
