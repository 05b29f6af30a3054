#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace forecheck::report {

/// A piece of a page. Text becomes one only by being escaped, so a user's name stays text.
class Markup {
 public:
  /// One with an empty value is left out.
  using Attributes = std::initializer_list<std::pair<std::string_view, std::string>>;

  Markup() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): most content is plain text.
  Markup(const std::string& text);

  [[nodiscard]] static Markup element(std::string_view name, Attributes attributes,
                                      const Markup& content = {});
  /// For our own constants alone.
  [[nodiscard]] static Markup verbatim(std::string_view source);

  Markup& operator+=(const Markup& more);
  [[nodiscard]] friend Markup operator+(Markup first, const Markup& second) {
    first += second;
    return first;
  }

  [[nodiscard]] const std::string& source() const noexcept { return source_; }

 private:
  std::string source_;
};

/// An element with no attribute but its classes.
[[nodiscard]] Markup tag(std::string_view name, const Markup& content, std::string classes = "");

}  // namespace forecheck::report
