#include "forecheck/core/names.hpp"

#include <fmt/core.h>

#include <cstdint>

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

std::string shortened(std::string_view text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) return std::string(text);
  const auto is_inside_character = [text](std::size_t at) {
    return at < text.size() && (static_cast<unsigned char>(text[at]) & 0xc0U) == 0x80;
  };
  const std::string middle = fmt::format("…{:010x}…", hash_of(text));
  std::size_t head = (most_bytes - middle.size()) / 2;
  std::size_t tail = text.size() - head;
  while (head > 0 && is_inside_character(head)) --head;
  while (is_inside_character(tail)) ++tail;
  return std::string(text.substr(0, head)).append(middle).append(text.substr(tail));
}

std::string short_name(std::string_view name, std::size_t most_bytes) {
  return shortened(printable(name), most_bytes);
}

std::string name_in_quotes(std::string_view name) { return '"' + short_name(name) + '"'; }

std::string names_in_quotes(std::vector<std::string> names, std::size_t most) {
  for (std::string& name : names) name = name_in_quotes(name);
  return first_few(std::move(names), most);
}

}  // namespace forecheck
