#include "forecheck/report/render/markup.hpp"

#include <fmt/format.h>

namespace forecheck::report {

Markup::Markup(const std::string& text) {
  for (const char c : text) {
    if (c == '&') {
      source_ += "&amp;";
    } else if (c == '<') {
      source_ += "&lt;";
    } else if (c == '"') {
      source_ += "&quot;";
    } else {
      source_ += c;
    }
  }
}

Markup Markup::element(std::string_view name, Attributes attributes, const Markup& content) {
  std::string opening(name);
  for (const auto& [key, value] : attributes) {
    if (!value.empty()) opening += fmt::format(R"( {}="{}")", key, Markup(value).source_);
  }
  return verbatim(fmt::format("<{}>{}</{}>", opening, content.source_, name));
}

Markup Markup::verbatim(std::string_view source) {
  Markup markup;
  markup.source_ = source;
  return markup;
}

Markup& Markup::operator+=(const Markup& more) {
  source_ += more.source_;
  return *this;
}

Markup tag(std::string_view name, const Markup& content, std::string classes) {
  return Markup::element(name, {{"class", std::move(classes)}}, content);
}

}  // namespace forecheck::report
