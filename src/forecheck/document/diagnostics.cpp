#include "forecheck/document/diagnostics.hpp"

#include <algorithm>

namespace forecheck {

std::vector<std::string> notes_in(const Diagnostics& diagnostics, Caller caller) {
  std::vector<std::string> notes;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity != Severity::kNote) continue;
    notes.push_back(spelled(diagnostic.message, caller));
  }
  return notes;
}

std::vector<std::string> warnings_in(const Diagnostics& diagnostics, Caller caller) {
  const auto reason = std::ranges::find(diagnostics, Severity::kWithholds, &Diagnostic::severity);
  std::vector<std::string> warnings;
  for (auto diagnostic = diagnostics.begin(); diagnostic != diagnostics.end(); ++diagnostic) {
    if (diagnostic->severity == Severity::kNote || diagnostic == reason) continue;
    warnings.push_back(spelled(diagnostic->message, caller));
  }
  if (reason != diagnostics.end()) warnings.push_back(spelled(reason->message, caller));
  return warnings;
}

std::optional<std::string> withheld_in(const Diagnostics& diagnostics, Caller caller) {
  if (!diagnostics.has(Severity::kWithholds)) return std::nullopt;
  return warnings_in(diagnostics, caller).back();
}

}  // namespace forecheck
