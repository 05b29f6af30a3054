#include "forecheck/core/caller.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "forecheck/core/text.hpp"

namespace forecheck {
namespace {

constexpr std::string_view kOpenMark = "⟦--";
constexpr std::string_view kCloseMark = "⟧";

std::set<std::string>& switches() {
  static std::set<std::string> names;
  return names;
}

/// Python and C++ write these alike.
std::string literal_of(std::string_view value) {
  if (value.find_first_not_of("0123456789.") == std::string_view::npos) return std::string(value);
  std::string literal = "\"";
  for (const char c : value) literal.append(c == '"' || c == '\\' ? 1 : 0, '\\').push_back(c);
  return literal + '"';
}

std::string spelled_mark(std::string_view mark, Caller caller) {
  const std::size_t space = mark.find(' ');
  std::string name(mark.substr(0, space));
  const bool has_value = space != std::string_view::npos;
  const std::string_view value = has_value ? mark.substr(space + 1) : "";
  // A whole command, which only a shell could run.
  if (name == "try") return caller == Caller::kCommandLine ? " Try:\n  " + std::string(value) : "";
  if (caller == Caller::kCommandLine) {
    // A value that starts with a dash would be taken for a flag, as those of --na often do.
    const char* const between = value.starts_with('-') || name == "na" ? "=" : " ";
    return "--" + name + (has_value ? between + shell_word(value) : "");
  }
  const bool in_python = caller == Caller::kPython;
  if (name == "json") return in_python ? "to_dict()" : ".json";
  if (name == "html") return in_python ? "to_html()" : "the command's --html";
  const bool is_switch = switches().contains(name);
  std::ranges::replace(name, '-', '_');
  if (!in_python) name.insert(0, ".");
  if (is_switch) return name + (in_python ? "=True" : " = true");
  return has_value ? name + (in_python ? "=" : " = ") + literal_of(value) : name;
}

}  // namespace

void declare_switch(std::string_view name) { switches().emplace(name); }

std::string option(std::string_view name, std::string_view value) {
  return fmt::format("{}{} {}{}", kOpenMark, name, printable(value), kCloseMark);
}

std::string spelled(std::string_view marked, Caller caller) {
  std::string text;
  for (;;) {
    const std::size_t open = marked.find(kOpenMark);
    const std::size_t close = marked.find(kCloseMark, open);
    if (close == std::string_view::npos) return text.append(marked);
    const std::size_t name = open + kOpenMark.size();
    text.append(marked.substr(0, open))
        .append(spelled_mark(marked.substr(name, close - name), caller));
    marked.remove_prefix(close + kCloseMark.size());
  }
}

}  // namespace forecheck
