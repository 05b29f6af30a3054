#include <fmt/format.h>

#include <algorithm>

#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

bool has_default(const CatalogParameter& parameter) {
  return parameter.fallback != kRequired && parameter.fallback != kOptional;
}

void add_entry(const CatalogEntry& entry, std::size_t name_width, Section& section) {
  const std::string inner(name_width + 3, ' ');
  const auto add = [&](std::string label, std::string text) {
    section.add(Paragraph{.text = std::move(text), .label = std::move(label)}, Spacing::kUnder);
  };
  add(fmt::format("{:{}} ", entry.name, name_width), std::string(entry.help));
  for (const CatalogParameter& parameter : entry.parameters) {
    const std::string written =
        fmt::format("{}={}", parameter.name, has_default(parameter) ? parameter.fallback : "");
    add(fmt::format("{}{:15} ", inner, written),
        fmt::format("{}{}", parameter.help, parameter.fallback == kRequired ? " (required)" : ""));
  }
  if (!entry.example.empty()) add("", fmt::format("{}e.g. {}", inner, entry.example));
}

void describe_entry(Keys& keys, const CatalogEntry& entry) {
  keys.add("name", entry.name)
      .add("help", entry.help)
      .add("example", entry.example.empty() ? entry.name : entry.example);
  keys.list("parameters", "Parameter", entry.parameters, [&](const CatalogParameter& one) {
    keys.add("name", one.name)
        .add("required", one.fallback == kRequired)
        .add("default", when(has_default(one), one.fallback))
        .add("help", one.help);
  });
}

}  // namespace

Document document_of(const std::vector<CatalogSection>& catalog) {
  Document document{"List",
                    "Write name, or name(key=value, key=[a, b]). Defaults follow the = signs.",
                    page_only("What is built in")};
  for (const CatalogSection& part : catalog) {
    Section& section = document.section().add(
        Paragraph{.text = std::string(part.help), .label = fmt::format("{}: ", part.kind)});
    std::size_t width = 17;
    for (const CatalogEntry& entry : part.entries) width = std::max(width, entry.name.size());
    for (const CatalogEntry& entry : part.entries) add_entry(entry, width, section);
  }
  return document;
}

void describe(Keys& keys, const std::vector<CatalogSection>& catalog) {
  add_messages(keys, {});
  keys.about("One list for each kind.");
  for (const CatalogSection& part : catalog)
    keys.list(part.kind, "Entry", part.entries,
              [&](const CatalogEntry& entry) { describe_entry(keys, entry); });
}

}  // namespace forecheck::report
