#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "forecheck/core/caller.hpp"
#include "forecheck/core/names.hpp"

// The markup in a document's strings: options as in core/caller.hpp, and words that only one medium
// shows. Those are fenced by control characters, which printable() keeps out of users' text.

namespace forecheck::report {

enum class Medium : std::uint8_t { kBoth, kText, kPage };

[[nodiscard]] std::string text_only(std::string_view words);
[[nodiscard]] std::string page_only(std::string_view words);
[[nodiscard]] std::string either(std::string_view in_text, std::string_view on_page);

/// Whom a document is rendered for.
struct Audience {
  Medium medium;
  Caller caller;

  [[nodiscard]] bool sees(Medium shown_in) const {
    return shown_in == Medium::kBoth || shown_in == medium;
  }

  /// The words without their markup, shortened if they then have more than `most` characters.
  [[nodiscard]] std::string reads(std::string_view words, std::size_t most = SIZE_MAX) const;
};

}  // namespace forecheck::report
