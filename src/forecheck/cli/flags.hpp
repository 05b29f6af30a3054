#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace forecheck::cli {

enum ExitCode : std::uint8_t { kRan = 0, kRequirementUnmet = 1, kBadInput = 2 };

/// One flag, or the positional arguments if its name has no dashes. Commands declare them as data,
/// so that only one file pays for compiling the parser.
struct Flag {
  std::string name;
  std::string placeholder;  ///< In square brackets for positional arguments that may be left out.
  /// Where the value goes. A vector takes a flag that may repeat.
  std::variant<bool*, std::string*, std::vector<std::string>*, double*, std::uint64_t*,
               std::optional<double>*, std::optional<std::uint64_t>*>
      target;
  std::string help;
};

struct FlagGroup {
  std::string heading;
  std::vector<Flag> flags;
};

struct Command {
  std::string name;
  std::string summary;
  std::string examples;
  std::vector<FlagGroup> groups;
  std::function<ExitCode()> run;  ///< Owns what the flags point to.
};

/// Stores a flag's values. Throws InputError if one is empty, or not of the flag's kind.
void assign(const Flag& flag, const std::vector<std::string>& texts);

/// Fills in the flags and returns the command named. Returns null if it printed help or the
/// version instead. Throws InputError on bad usage.
[[nodiscard]] const Command* parse(std::span<const Command> commands, int argc,
                                   const char* const* argv);

}  // namespace forecheck::cli
