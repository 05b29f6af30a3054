#include "forecheck/document/diagnostics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>

#include "forecheck/core/names.hpp"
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
    return style.empty() ? name_in_quotes(text) : printable(text);
  }
  template <class Item>
  std::string operator()(const std::vector<Item>& items) const {
    const bool has_limit = style.find_first_of("123456789") == 0;
    std::vector<std::string> texts(items.size());
    std::ranges::transform(items, texts.begin(), has_limit ? ArgumentWriter{} : *this);
    if (has_limit) return first_few(std::move(texts), std::stoul(std::string(style)));
    return style.empty() ? first_few(std::move(texts)) : join(texts, ",");
  }
};

std::string_view wording_of(std::string_view key) {
  for (const std::span<const Wording> table :
       {reading_wordings(), job_wordings(), amount_wordings()}) {
    const auto found = std::ranges::find(table, key, &Wording::key);
    if (found != table.end()) return found->text;
  }
  throw std::logic_error("the diagnostic " + std::string(key) + " has no wording");
}

std::string worded(std::string_view key, const Diagnostic& diagnostic,
                   std::optional<std::size_t> item);

/// What stands between a pair of braces. With an `item`, a list stands for that item of it.
std::string worded_field(std::string_view field, const Diagnostic& diagnostic,
                         std::optional<std::size_t> item) {
  const std::string name(field.substr(0, field.find_first_of(":?")));
  const std::string_view style = field.substr(std::min(field.size(), name.size() + 1));
  if (name == "place") return describe(diagnostic.place);
  if (name.empty()) return worded(style, diagnostic, item);
  const Argument& argument = diagnostic.arguments.at(name);
  if (field.substr(name.size()).starts_with('?')) {
    const bool is_absent =
        argument == Argument(false) || argument == Argument(std::vector<std::string>());
    return is_absent ? "" : worded(style, diagnostic, item);
  }
  if (constexpr std::string_view kEach = "each "; style.starts_with(kEach)) {
    std::vector<std::string> items(std::get<std::vector<std::string>>(argument).size());
    for (std::size_t i = 0; i < items.size(); ++i)
      items[i] = worded(style.substr(kEach.size()), diagnostic, i);
    return first_few(std::move(items));
  }
  const auto write = [&]<class Value>(const Value& value) {
    if constexpr (requires { value.at(0); } && !std::is_same_v<Value, std::string>) {
      if (item) return ArgumentWriter{style}(value.at(*item));
    }
    return ArgumentWriter{style}(value);
  };
  return std::visit(write, argument);
}

std::string worded(std::string_view key, const Diagnostic& diagnostic,
                   std::optional<std::size_t> item) {
  std::string sentence;
  std::string_view text = wording_of(key);
  for (std::size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{')) {
    const std::size_t close = text.find('}', open);
    sentence += text.substr(0, open);
    sentence += worded_field(text.substr(open + 1, close - open - 1), diagnostic, item);
    text.remove_prefix(close + 1);
  }
  return sentence.append(text);
}

}  // namespace

std::vector<std::string> diagnostic_codes() {
  std::set<std::string> codes;
  for (const std::span<const Wording> table :
       {reading_wordings(), job_wordings(), amount_wordings()}) {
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
  sentence += worded(diagnostic.key, diagnostic, std::nullopt);
  const auto command = diagnostic.arguments.find("command");
  if (command == diagnostic.arguments.end()) return sentence;
  return sentence + option("try", std::get<std::string>(command->second));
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
