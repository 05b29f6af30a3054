#include "forecheck/io/spelling.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <cmath>

#include "forecheck/core/text.hpp"

namespace forecheck::reading {
namespace {

bool all_digits(std::string_view text) { return std::ranges::all_of(text, is_digit); }

std::optional<double> parse_with_mark(std::string_view text, char decimal_mark) {
  double number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = fast_float::from_chars_advanced(
      std::to_address(text.begin()), end, number,
      fast_float::parse_options(fast_float::chars_format::general, decimal_mark));
  if (error != std::errc() || stop != end || !std::isfinite(number)) return std::nullopt;
  return number;
}

/// The length of the space, plain or no-break, that the text starts with.
std::size_t space_length(std::string_view text) {
  if (is_white_space(text.front())) return 1;
  if (text.starts_with("\u00a0")) return 2;
  return text.starts_with("\u202f") ? 3 : 0;
}

/// Equal for any two that are the same label.
std::string family_of(std::string_view label) {
  const std::optional<double> number = parse_number(label);
  return number ? fmt::to_string(*number + 0.0) : folded(label);
}

}  // namespace

std::string folded(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return ' ' < c && c < 'A'; }))
    return std::string(text);
  std::string out;
  bool gap = false;
  while (!text.empty()) {
    const std::size_t space = space_length(text);
    if (space == 0) {
      if (gap && !out.empty()) out += ' ';
      const char c = text.front();
      out += 'A' <= c && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    gap = space > 0;
    text.remove_prefix(std::max<std::size_t>(space, 1));
  }
  return out;
}

std::vector<std::string_view> split_at(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t at = text.find(separator); at != std::string_view::npos;
       at = text.find(separator)) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  parts.push_back(text);
  return parts;
}

Names cells_of_key(std::string_view key) {
  const std::vector<std::string_view> cells = split_at(key, kKeyJoint);
  return {cells.begin(), cells.end()};
}

std::string key_of(const Names& cells) { return join(cells, {&kKeyJoint, 1}); }

std::string quoted_key(std::string_view key) { return quoted_list(cells_of_key(key)); }

std::optional<double> parse_number(std::string_view text) {
  if (const auto number = parse_with_mark(text, '.')) return number;
  std::string plain = folded(text);
  constexpr std::string_view kMinusSign = "\u2212";
  if (plain.starts_with(kMinusSign)) plain.replace(0, kMinusSign.size(), "-");
  if (plain.starts_with('+')) plain.erase(0, 1);
  return parse_with_mark(plain, plain.find(',') == std::string::npos ? '.' : ',');
}

bool may_group_thousands(std::string_view text, char mark) {
  if (text.starts_with('-')) text.remove_prefix(1);
  const std::size_t at = text.find(mark);
  return 1 <= at && at <= 3 && text.size() == at + 4 && text.front() != '0' &&
         all_digits(text.substr(0, at)) && all_digits(text.substr(at + 1));
}

std::optional<bool> parse_yes_no(std::string_view text) {
  const std::optional<double> number = parse_number(text);
  if (number == 0.0 || number == 1.0) return number == 1.0;
  const std::string word = folded(text);
  if (word == "true" || word == "t" || word == "yes" || word == "y") return true;
  if (word == "false" || word == "f" || word == "no" || word == "n") return false;
  return std::nullopt;
}

bool same_label(std::string_view first, std::string_view second) {
  if (all_digits(first) && all_digits(second)) return first == second;
  if (folded(first) == folded(second)) return true;
  const std::optional<double> number = parse_number(first);
  return number && number == parse_number(second);
}

std::optional<std::size_t> find_label(const Names& labels, std::string_view text) {
  auto found = std::ranges::find(labels, text);
  if (found == labels.end()) {
    found =
        std::ranges::find_if(labels, [&](const auto& label) { return same_label(label, text); });
  }
  if (found == labels.end()) return std::nullopt;
  return found - labels.begin();
}

MissingValues::MissingValues(const Names& extra) : has_extra_(!extra.empty()) {
  for (const std::string& text : extra) {
    texts_.push_back(folded(text));
    if (const auto number = parse_number(text)) numbers_.push_back(*number);
  }
}

bool MissingValues::has(std::string_view text) const {
  if (!has_extra_ && !text.empty() && (is_digit(text[0]) || text[0] == kPackedMark)) return false;
  if (std::ranges::find(texts_, folded(text)) != texts_.end()) return true;
  const std::optional<double> number = numbers_.empty() ? std::nullopt : parse_number(text);
  return number && has_number(*number);
}

LabelIndex::LabelIndex(const Names& labels) {
  for (const std::string& label : labels) add(label);
}

void LabelIndex::add(std::string_view label) {
  auto& [labels, indices] = alike_[family_of(label)];
  labels.emplace_back(label);
  indices.push_back(size_++);
}

std::optional<std::size_t> LabelIndex::find(std::string_view text) const {
  const auto family = alike_.find(family_of(text));
  if (family == alike_.end()) return std::nullopt;
  const auto& [labels, indices] = family->second;
  const std::optional<std::size_t> found = find_label(labels, text);
  return found ? std::optional(indices[*found]) : std::nullopt;
}

}  // namespace forecheck::reading
