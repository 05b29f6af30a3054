#include <fmt/core.h>

#include "forecheck/cli/flags.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/report/layout.hpp"

namespace forecheck::cli {
namespace {

std::string line_of(const Option& option) {
  const std::string typed = option.use == Use::kPositional
                                ? std::string(option.placeholder)
                                : fmt::format("--{} {}", option.name, option.placeholder);
  const std::string value = option.value();
  return wrapped(fmt::format("{}{}", option.help, value.empty() ? "" : " (" + value + ")"),
                 fmt::format("  {:<22}  ", typed));
}

}  // namespace

std::string program_help() {
  std::string text =
      "Examples:\n"
      "  forecheck audit examples/rain.csv\n"
      "  forecheck attack --rule 'ece < 0.05'\n\n"
      "Tells whether a probabilistic forecaster knows anything.\n"
      "Usage: forecheck COMMAND [OPTIONS]\n\nCommands:\n";
  for (const Job& job : jobs()) text += wrapped(job.summary, fmt::format("  {:<9}  ", job.name));
  return text + "\nforecheck COMMAND --help explains one. forecheck --version gives the version.\n";
}

std::string job_help(const Job& job, const OptionGroups& groups, bool shows_all) {
  std::string text = "Examples:\n";
  for (const std::string_view example : job.examples) {
    text += fmt::format("  forecheck {} {}\n", job.name, example);
  }
  text += fmt::format("\n{}\nUsage: forecheck {} [OPTIONS]", job.summary, job.name);
  std::string listed;
  std::size_t hidden = 0;
  for (const OptionGroup& group : groups) {
    std::string lines;
    for (const Option& option : group.options) {
      if (option.use == Use::kPositional) text += fmt::format(" {}", option.placeholder);
      if (shows_all || option.use != Use::kRare) {
        lines += line_of(option);
      } else {
        ++hidden;
      }
    }
    if (!lines.empty()) listed += fmt::format("\n{}:\n{}", group.heading, lines);
  }
  text += "\n" + listed;
  if (!job.remarks.empty()) text += fmt::format("\n{}\n", job.remarks);
  if (hidden == 0) return text;
  return text + fmt::format("\nforecheck {} --help-all shows {}.\n", job.name,
                            count_of(hidden, "more flag"));
}

}  // namespace forecheck::cli
