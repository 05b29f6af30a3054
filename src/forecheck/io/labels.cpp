#include <fmt/format.h>

#include "forecheck/io/spelling.hpp"

namespace forecheck::reading {
namespace {

/// Equal for any two that are the same label.
std::string family_of(std::string_view label) {
  const std::optional<double> number = parse_number(label);
  return number ? fmt::to_string(*number + 0.0) : folded(label);
}

}  // namespace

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
