#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// A message marks each option that it names, as in "Pass ⟦--time COL⟧ or ⟦--unordered⟧", so that
// every caller reads it as they would write it. printable() keeps the marks out of users' text.
namespace forecheck {

enum class Caller : std::uint8_t { kCommandLine, kPython, kCpp };

/// The mark for an option whose value is a user's text. The name has no leading dashes.
[[nodiscard]] std::string option(std::string_view name, std::string_view value);

/// Names an option that takes no value, which Python and C++ write as set to true. The table of
/// jobs does so before any job runs, since their descriptions are in a layer above this one.
void declare_switch(std::string_view name);

/// With each mark written out: --time COL, time="COL" or .time = "COL".
[[nodiscard]] std::string spelled(std::string_view marked, Caller caller);

}  // namespace forecheck
