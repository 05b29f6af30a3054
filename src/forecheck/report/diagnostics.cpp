#include "forecheck/report/diagnostics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>

#include "forecheck/core/text.hpp"

namespace forecheck {
namespace {

struct ArgumentWriter {
  std::string_view style;

  std::string operator()(bool first) const {
    const std::size_t bar = style.find('|');
    return std::string(first ? style.substr(0, bar) : style.substr(bar + 1));
  }
  std::string operator()(std::uint64_t count) const {
    if (style.find('|') != std::string_view::npos) return (*this)(count == 1);
    return style.empty() ? with_commas(count) : count_of(count, style);
  }
  std::string operator()(double figure) const {
    if (style != "%") return fmt::format(fmt::runtime(fmt::format("{{:{}}}", style)), figure);
    const long percent = std::lround(100 * figure);
    if (percent == 100 && figure < 1) return "over 99%";
    return percent == 0 && figure > 0 ? "under 1%" : fmt::format("{}%", percent);
  }
  std::string operator()(const std::string& text) const {
    return style.empty() ? in_quotes(text) : printable(text);
  }
  std::string operator()(std::vector<std::string> texts) const {
    for (std::string& text : texts) text = (*this)(text);
    return style.empty() ? first_few(std::move(texts)) : join(texts, ",");
  }
};

std::string_view wording_of(const std::string& key) {
  for (const std::span<const Wording> table : {reading_wordings(), job_wordings()}) {
    const auto found = std::ranges::find(table, key, &Wording::key);
    if (found != table.end()) return found->text;
  }
  throw std::logic_error("the diagnostic " + key + " has no wording");
}

}  // namespace

std::vector<std::string> diagnostic_codes() {
  std::set<std::string> codes;
  for (const std::span<const Wording> table : {reading_wordings(), job_wordings()}) {
    for (const Wording& wording : table)
      codes.emplace(wording.key.substr(0, wording.key.find('/')));
  }
  return {codes.begin(), codes.end()};
}

std::string marked_sentence(const Diagnostic& diagnostic) {
  std::string sentence;
  if (!diagnostic.groups.empty()) {
    sentence = fmt::format("In {}{}: ", diagnostic.groups.size() > 1 ? "each of " : "",
                           ArgumentWriter{}(diagnostic.groups));
  }
  std::string_view text = wording_of(diagnostic.key);
  for (std::size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{')) {
    const std::size_t close = text.find('}', open);
    const std::string_view field = text.substr(open + 1, close - open - 1);
    const std::string name(field.substr(0, field.find(':')));
    const ArgumentWriter writer{field.substr(std::min(field.size(), name.size() + 1))};
    sentence += text.substr(0, open);
    sentence += name == "place" ? describe(diagnostic.place)
                                : std::visit(writer, diagnostic.arguments.at(name));
    text.remove_prefix(close + 1);
  }
  return sentence.append(text);
}

std::vector<std::string> notes_in(const Diagnostics& diagnostics, Caller caller) {
  std::vector<std::string> notes;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity != Severity::kNote) continue;
    notes.push_back(spelled(marked_sentence(diagnostic), caller));
  }
  return notes;
}

std::vector<std::string> warnings_in(const Diagnostics& diagnostics, Caller caller) {
  const auto reason = std::ranges::find(diagnostics, Severity::kWithholds, &Diagnostic::severity);
  std::vector<std::string> warnings;
  for (auto diagnostic = diagnostics.begin(); diagnostic != diagnostics.end(); ++diagnostic) {
    if (diagnostic->severity == Severity::kNote || diagnostic == reason) continue;
    warnings.push_back(spelled(marked_sentence(*diagnostic), caller));
  }
  if (reason != diagnostics.end()) warnings.push_back(spelled(marked_sentence(*reason), caller));
  return warnings;
}

std::optional<std::string> withheld_in(const Diagnostics& diagnostics, Caller caller) {
  if (!has_any(diagnostics, Severity::kWithholds)) return std::nullopt;
  return warnings_in(diagnostics, caller).back();
}

}  // namespace forecheck
