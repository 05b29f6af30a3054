#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "forecheck/core/caller.hpp"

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

  /// The words without their markup, shortened if they then take more than `most_bytes`.
  [[nodiscard]] std::string reads(std::string_view words, std::size_t most_bytes = SIZE_MAX) const;
};

/// In bytes, for a table's cell or a chart's label on a page.
inline constexpr std::size_t kLongestName = 80;

/// With its middle left out if it is too long, since long names tend to differ at their ends.
[[nodiscard]] std::string shortened(std::string_view text, std::size_t most_bytes);

/// A user's name for a sentence: printable, and shortened.
[[nodiscard]] std::string short_name(std::string_view name);

}  // namespace forecheck::report
