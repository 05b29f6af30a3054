#include "forecheck/core/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "forecheck/core/text.hpp"

namespace forecheck {
namespace {

/// FNV-1a, folded. std::hash may differ from one build to the next, and reports should not.
std::uint64_t hash_of(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return (hash ^ (hash >> 40U)) & 0xffffffffffU;
}

}  // namespace

std::string shortened(std::string_view text, std::size_t most) {
  if (text.size() <= most) return std::string(text);
  const auto begins_character = [](char c) {
    return (static_cast<unsigned char>(c) & 0xc0U) != 0x80;
  };
  if (std::cmp_less_equal(std::ranges::count_if(text, begins_character), most))
    return std::string(text);
  constexpr std::size_t kMiddle = 12;
  std::size_t head = 0;
  std::size_t tail = text.size();
  for (std::size_t kept = 0; kept < (most - kMiddle) / 2; ++kept) {
    while (!begins_character(text[++head])) {
    }
    while (!begins_character(text[--tail])) {
    }
  }
  return fmt::format("{}…{:010x}…{}", text.substr(0, head), hash_of(text), text.substr(tail));
}

std::string short_name(std::string_view name, std::size_t most) {
  return shortened(printable(name), most);
}

std::string name_in_quotes(std::string_view name) { return '"' + short_name(name) + '"'; }

std::string names_in_quotes(std::vector<std::string> names, std::size_t most) {
  for (std::string& name : names) name = name_in_quotes(name);
  return first_few(std::move(names), most);
}

}  // namespace forecheck
