#include "forecheck/cli/flags.hpp"

#include <fmt/core.h>
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck::cli {
namespace {

/// Each takes one word in turn, and one that repeats takes the rest.
void deal(std::vector<std::string> words, const std::vector<Option>& positionals, const Job& job) {
  const std::string example =
      fmt::format("For example: forecheck {} {}", job.name, job.examples[0]);
  std::vector<std::string> needed;
  for (const Option& option : positionals) {
    if (!option.placeholder.starts_with('[')) needed.emplace_back(option.placeholder);
  }
  if (words.size() < needed.size()) {
    throw InputError(fmt::format("{} needs {}", job.name, join(needed, " and then ")), example);
  }
  for (const Option& option : positionals) {
    if (words.empty()) return;
    const auto end = option.repeats() ? words.end() : words.begin() + 1;
    if (std::find(words.begin(), end, "") != end) throw InputError("an argument is empty", example);
    option.assign({words.begin(), end});
    words.erase(words.begin(), end);
  }
  if (!words.empty())
    throw InputError("there is an extra argument, " + in_quotes(words[0]), example);
}

}  // namespace

Asked parse(const Job& job, const OptionGroups& groups, int argc, const char* const* argv) {
  // CLI11 only gathers the texts: it would read -1 as 2^64 - 1, and 010 as 8.
  CLI::App app;
  app.set_help_all_flag("--help-all");
  std::vector<std::pair<Option, const CLI::Option*>> flags;
  std::vector<Option> positionals;
  for (const Option& option : all_in(groups)) {
    if (option.use == Use::kPositional) {
      positionals.push_back(option);
      continue;
    }
    const std::string name = fmt::format("--{}", option.name);
    CLI::Option* flag =
        option.is_switch() ? app.add_flag(name)->disable_flag_override() : app.add_option(name);
    if (option.placeholder.starts_with('[')) flag->expected(0, 1)->default_str("-");
    flags.emplace_back(option, flag->multi_option_policy(CLI::MultiOptionPolicy::TakeAll));
  }
  const CLI::Option* words = app.add_option("words")
                                 ->expected(1, CLI::detail::expected_max_vector_size)
                                 ->allow_extra_args()
                                 ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForAllHelp&) {
    return Asked::kFullHelp;
  } catch (const CLI::CallForHelp&) {
    return Asked::kHelp;
  } catch (const CLI::ParseError& error) {
    throw InputError(printable(error.what()),
                     fmt::format("See forecheck {} --help-all.", job.name));
  }
  for (const auto& [option, flag] : flags) {
    if (flag->count() == 0) continue;
    option.assign(option.is_switch() ? std::vector<std::string>(1) : flag->results());
  }
  const CLI::Option* const hub = app.get_option_no_throw("--hub");
  std::vector<std::string> given = words->results();
  // A hub's folder stands in for the files.
  if (hub != nullptr && hub->count() > 0 && given.size() + 1 == positionals.size())
    given.push_back(hub->results().front());
  deal(std::move(given), positionals, job);
  return Asked::kRun;
}

}  // namespace forecheck::cli
