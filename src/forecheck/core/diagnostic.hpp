#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "forecheck/core/error.hpp"

namespace forecheck {

enum class Severity : std::uint8_t {
  kNote,       ///< What was chosen, merged or left out.
  kWarning,    ///< What may be wrong.
  kDoubt,      ///< A warning that the verdicts may be false, so they meet no requirement.
  kWithholds,  ///< Why no verdict would be valid.
};

/// Something that the user must be told.
struct Diagnostic {
  Severity severity = Severity::kNote;
  /// Stable, such as "hidden_event". A code with several wordings has a form too, after a slash.
  std::string key;
  std::string message;                   ///< Options are marked as core/caller.hpp says.
  std::vector<std::string> to_try = {};  ///< Flags that follow its advice, such as "keep first".

  [[nodiscard]] std::string code() const { return key.substr(0, key.find('/')); }
  bool operator==(const Diagnostic&) const = default;
};

struct Diagnostics : std::vector<Diagnostic> {
  template <class... Parts>
  Diagnostic& add(Severity severity, const char* key, fmt::format_string<Parts...> words,
                  Parts&&... parts) {
    return emplace_back(
        Diagnostic{severity, key, fmt::format(words, std::forward<Parts>(parts)...)});
  }
  template <class... Parts>
  void note(const char* key, fmt::format_string<Parts...> words, Parts&&... parts) {
    add(Severity::kNote, key, words, std::forward<Parts>(parts)...);
  }
  template <class... Parts>
  void warn(const char* key, fmt::format_string<Parts...> words, Parts&&... parts) {
    add(Severity::kWarning, key, words, std::forward<Parts>(parts)...);
  }
  void append(const Diagnostics& more) { insert(end(), more.begin(), more.end()); }

  [[nodiscard]] bool has(std::string_view key) const {
    return std::ranges::count(*this, key, &Diagnostic::key) > 0;
  }
  [[nodiscard]] bool has(Severity severity) const {
    return std::ranges::count(*this, severity, &Diagnostic::severity) > 0;
  }
};

}  // namespace forecheck
