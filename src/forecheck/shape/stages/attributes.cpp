#include <fmt/format.h>

#include "forecheck/shape/stages/stages.hpp"

// Columns that are kept beside each event.

namespace forecheck::reading {
namespace {

bool is_missing(double value) { return std::isnan(value) && !word_in(value); }

/// Null, with nothing changed, if no row that is left has a word.
std::shared_ptr<const Names> as_labels(const Dictionary& read, std::span<Submission> submissions,
                                       std::size_t index) {
  const auto has_word = [&](const Submission& own) {
    return std::ranges::any_of(own.attributes[index],
                               [](double x) { return word_in(x).has_value(); });
  };
  if (read.size() == 0 || std::ranges::none_of(submissions, has_word)) return nullptr;
  std::vector<std::pair<double, std::string>> words;  // Numbers sort first, by size.
  std::unordered_map<std::uint64_t, double> codes;
  for (Submission& own : submissions) {
    for (double& value : own.attributes[index]) {
      if (is_missing(value)) continue;
      const auto [entry, is_new] =
          codes.try_emplace(std::bit_cast<std::uint64_t>(value), words.size());
      if (is_new) {
        const std::string text =
            word_in(value) ? std::string(read[*word_in(value)]) : fmt::to_string(value);
        words.emplace_back(parse_number(text).value_or(HUGE_VAL), text);
      }
      value = entry->second;
    }
  }
  const std::vector<Code> ranks = sort_into_ranks(words);
  for (Submission& own : submissions) {
    for (double& value : own.attributes[index]) {
      if (!std::isnan(value)) value = ranks[static_cast<std::size_t>(value)];
    }
  }
  return std::make_shared<const Names>(mapped(words, [](const auto& word) { return word.second; }));
}

}  // namespace

bool fill_gap(double& held, double value) {
  if (is_missing(held)) held = value;
  return is_missing(value) ||
         std::bit_cast<std::uint64_t>(held) == std::bit_cast<std::uint64_t>(value);
}

void merge_attributes(const Table& table, const Recipe& recipe, Rows& rows, std::size_t row,
                      const Rows& from, std::size_t from_row) {
  for (std::size_t i = 0; i < rows.attributes.size(); ++i) {
    if (fill_gap(rows.attributes[i][row], from.attributes[i][from_row])) continue;
    throw InputError(
        table.locate(from.origin(from_row), {recipe.attributes[i]}),
        "the same event has another value in " + describe(table.locate(rows.origin(row))),
        "Name a column that has one value for each event. If each forecaster has its "
        "own, take them apart with ⟦--by⟧ or ⟦--where⟧.");
  }
}

std::vector<Attribute> settle_attributes(const Table& table, std::span<Submission> submissions,
                                         const Recipe& recipe) {
  std::vector<Attribute> attributes(recipe.attributes.size());
  parallel_for(attributes.size(), [&](std::size_t i) {
    attributes[i] = {.name = recipe.attributes[i],
                     .labels = as_labels(table.words[i], submissions, i)};
  });
  return attributes;
}

}  // namespace forecheck::reading
