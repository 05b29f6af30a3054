#include "forecheck/cli/flags.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <charconv>
#include <memory>
#include <type_traits>

#include "forecheck/cli/terminal.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck::cli {
namespace {

/// CLI11 would read -1 as 2^64 - 1, and 010 as 8.
template <class Number>
Number to_number(const std::string& flag, const std::string& text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc() && end == text.data() + text.size()) return value;
  throw InputError(flag + " was given " + in_quotes(text),
                   std::is_integral_v<Number> ? "Give it a whole number, 0 or more."
                                              : "Give it a number, such as 0.05.");
}

struct Assign {
  const std::string& flag;
  const std::vector<std::string>& texts;

  void operator()(bool* target) const { *target = true; }
  void operator()(std::string* target) const { *target = texts.front(); }
  void operator()(std::vector<std::string>* target) const { *target = texts; }
  void operator()(double* target) const { *target = to_number<double>(flag, texts.front()); }
  void operator()(std::optional<double>* target) const { (*this)(&target->emplace()); }
  void operator()(auto* target) const { *target = to_number<std::uint64_t>(flag, texts.front()); }
};

void declare(CLI::App& app, const Flag& flag, const std::string& heading) {
  const auto store = [&flag](const CLI::results_t& texts) {
    assign(flag, texts);
    return true;
  };
  CLI::Option* option = app.add_option(flag.name, store, flag.help)->group(heading);
  if (std::holds_alternative<bool*>(flag.target)) {
    option->expected(0)->disable_flag_override()->multi_option_policy(
        CLI::MultiOptionPolicy::TakeLast);
  } else if (!flag.name.starts_with('-')) {
    option->expected(1, CLI::detail::expected_max_vector_size)
        ->allow_extra_args()
        ->required(!flag.placeholder.starts_with('['))
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  } else if (std::holds_alternative<std::vector<std::string>*>(flag.target)) {
    option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
  option->option_text(flag.placeholder.empty() ? " " : flag.placeholder);
}

}  // namespace

void assign(const Flag& flag, const std::vector<std::string>& texts) {
  if (std::ranges::find(texts, "") != texts.end() && flag.name != "--na") {
    throw InputError(flag.name + " was given an empty value", "Give it one, or leave it out.");
  }
  std::visit(Assign{flag.name, texts}, flag.target);
}

const Command* parse(std::span<const Command> commands, int argc, const char* const* argv) {
  CLI::App app("Tells whether a probabilistic forecaster knows anything.", "forecheck");
  app.set_version_flag("--version", "forecheck " FORECHECK_VERSION);
  app.get_formatter()->column_width(28);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.require_subcommand(0, 1);
  std::vector<std::string> names;
  for (const Command& command : commands) {
    names.push_back(command.name);
    CLI::App* sub = app.add_subcommand(command.name, command.summary)
                        ->footer(command.examples)
                        ->group("Commands");
    for (const FlagGroup& group : command.groups) {
      for (const Flag& flag : group.flags) declare(*sub, flag, group.heading);
    }
  }

  const auto chosen = [&] {
    return std::ranges::find_if(commands,
                                [&](const Command& c) { return app.got_subcommand(c.name); });
  };
  const std::string list = "The commands are " + join(names, ", ") + ". See forecheck --help.";
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForVersion& version) {
    print_result(std::string(version.what()) + "\n");
    return nullptr;
  } catch (const CLI::Success&) {
    print_result(app.help());
    return nullptr;
  } catch (const CLI::ParseError& error) {
    throw InputError(printable(error.what()), chosen() == commands.end()
                                                  ? list
                                                  : "See forecheck " + chosen()->name + " --help.");
  }
  if (chosen() == commands.end()) throw InputError("no command was given", list);
  return &*chosen();
}

}  // namespace forecheck::cli
