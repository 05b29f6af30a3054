#include "forecheck/report/listing.hpp"

#include <fmt/core.h>

#include "forecheck/core/text.hpp"
#include "forecheck/report/json_values.hpp"
#include "forecheck/report/layout.hpp"

namespace forecheck {
namespace {

bool has_default(const CatalogParameter& parameter) {
  return parameter.fallback != kRequired && parameter.fallback != kOptional;
}

std::string_view example_of(const CatalogEntry& entry) {
  return entry.example.empty() ? entry.name : entry.example;
}

std::string entry_text(const CatalogEntry& entry) {
  constexpr int kIndent = 20;
  std::string out = wrapped(entry.help, fmt::format("  {:{}} ", entry.name, kIndent - 3));
  for (const CatalogParameter& parameter : entry.parameters) {
    const std::string written =
        fmt::format("{}={}", parameter.name, has_default(parameter) ? parameter.fallback : "");
    out += wrapped(
        fmt::format("{}{}", parameter.help, parameter.fallback == kRequired ? " (required)" : ""),
        fmt::format("{:{}}{:15} ", "", kIndent + 2, written));
  }
  if (!entry.example.empty()) out += fmt::format("{:{}}e.g. {}\n", "", kIndent + 2, entry.example);
  return out;
}

Json entry_json(const CatalogEntry& entry) {
  Json json;
  json["name"] = entry.name;
  json["help"] = entry.help;
  json["example"] = example_of(entry);
  Json& parameters = json["parameters"] = Json::array();
  for (const CatalogParameter& parameter : entry.parameters) {
    Json& one = parameters.emplace_back();
    one["name"] = parameter.name;
    one["required"] = parameter.fallback == kRequired;
    one["default"] = has_default(parameter) ? Json(parameter.fallback) : Json();
    one["help"] = parameter.help;
  }
  return json;
}

}  // namespace

std::string to_text(const std::vector<CatalogSection>& catalog) {
  std::string out = "Write name, or name(key=value, key=[a, b]). Defaults follow the = signs.\n";
  for (const CatalogSection& section : catalog) {
    out += "\n" + wrapped(section.help, fmt::format("{}: ", section.kind));
    for (const CatalogEntry& entry : section.entries) out += entry_text(entry);
  }
  return out;
}

std::string to_json(const std::vector<CatalogSection>& catalog) {
  Json json = report_json({});
  for (const CatalogSection& section : catalog) {
    Json& entries = json[std::string(section.kind)];
    for (const CatalogEntry& entry : section.entries) entries.push_back(entry_json(entry));
  }
  return dump(json);
}

}  // namespace forecheck
