#include "forecheck/api/option.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <type_traits>

#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck {
namespace {

struct ReadInto {
  const std::string& option;
  const std::vector<std::string>& texts;

  void operator()(bool* target) const { *target = true; }
  void operator()(std::string* target) const { *target = texts.front(); }
  void operator()(std::vector<std::string>* target) const { *target = texts; }
  template <class Number>
  void operator()(std::optional<Number>* target) const {
    (*this)(&target->emplace());
  }
  template <class Number>
  void operator()(Number* target) const {
    const std::optional<Number> number = number_spelled_by<Number>(texts.front());
    if (!number) {
      throw InputError(option + " was given " + in_quotes(texts.front()),
                       std::is_integral_v<Number> ? "Give it a whole number, 0 or more."
                                                  : "Give it a number, such as 0.05.");
    }
    *target = *number;
  }
};

struct Written {
  std::string operator()(std::vector<std::string>* texts) const { return join(*texts, ","); }
  std::string operator()(bool* on) const { return *on ? "true" : ""; }
  template <class Number>
  std::string operator()(std::optional<Number>* number) const {
    return *number ? (*this)(&**number) : "";
  }
  std::string operator()(auto* value) const { return fmt::format("{}", *value); }
};

}  // namespace

std::string Option::value() const {
  return column != nullptr && !column->empty() ? *column : std::visit(Written(), target);
}

void Option::assign(const std::vector<std::string>& texts) const {
  const std::string named = fmt::format("⟦--{}⟧", name);
  if (texts.size() > 1 && !repeats()) {
    throw InputError(named + " was given more than once", "Give it one value.");
  }
  const bool is_empty = std::ranges::count(texts, "") > 0;
  if (is_switch() && !is_empty) {
    throw InputError(named + " takes no value", "Give it \"\", or leave it out.");
  }
  if (is_empty && !is_switch() && name != "na") {
    throw InputError(named + " was given an empty value", "Give it one, or leave it out.");
  }
  if (column != nullptr && texts.front().find_first_not_of("+-.0123456789") != std::string::npos) {
    *column = texts.front();
    return;
  }
  std::visit(ReadInto{named, texts}, target);
}

std::vector<Option> all_in(const OptionGroups& groups) {
  std::vector<Option> all;
  for (const auto& [heading, options] : groups)
    all.insert(all.end(), options.begin(), options.end());
  return all;
}

std::vector<Option> changed_from(const OptionGroups& defaults, const OptionGroups& groups) {
  std::vector<Option> all = all_in(groups);
  std::erase_if(all, [&](const Option& one) {
    return one.value() == find_option(defaults, one.name)->value();
  });
  return all;
}

const Option* find_option(const OptionGroups& groups, std::string_view name) {
  for (const OptionGroup& group : groups) {
    const auto found = std::ranges::find(group.options, name, &Option::name);
    if (found != group.options.end()) return &*found;
  }
  return nullptr;
}

}  // namespace forecheck
