#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "forecheck/core/error.hpp"

namespace forecheck {

enum class Severity : std::uint8_t {
  kNote,       ///< What was chosen, merged or left out.
  kWarning,    ///< What may be wrong.
  kDoubt,      ///< A warning that the verdicts may be false, so they meet no requirement.
  kWithholds,  ///< Why no verdict would be valid.
};

/// A count, a figure, a choice between two wordings, a user's text, or a list of texts, counts or
/// figures.
using Argument = std::variant<std::uint64_t, double, bool, std::string, std::vector<std::string>,
                              std::vector<std::uint64_t>, std::vector<double>>;

/// Something that the user must be told, as data. report/diagnostics.hpp words it.
struct Diagnostic {
  Severity severity = Severity::kNote;
  /// Stable, such as "hidden_event". A code with several wordings has a form too, after a slash.
  std::string key;
  std::map<std::string, Argument> arguments = {};
  Location place = {};
  std::vector<std::string> groups = {};  ///< Those that it is about, if they were read apart.

  [[nodiscard]] std::string code() const { return key.substr(0, key.find('/')); }
  bool operator==(const Diagnostic&) const = default;
};

using Diagnostics = std::vector<Diagnostic>;

[[nodiscard]] inline bool has_any(const Diagnostics& diagnostics, Severity severity) {
  return std::ranges::find(diagnostics, severity, &Diagnostic::severity) != diagnostics.end();
}

}  // namespace forecheck
