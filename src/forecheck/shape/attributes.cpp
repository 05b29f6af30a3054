#include "forecheck/shape/attributes.hpp"

#include <fmt/format.h>

#include <bit>
#include <numeric>
#include <unordered_map>

#include "forecheck/core/parallel.hpp"

namespace forecheck::reading {
namespace {

bool is_missing(double value) { return std::isnan(value) && !word_in(value); }

/// Whether they agree, once a gap in the first has been filled.
bool take_value(double& held, double value) {
  if (is_missing(held)) held = value;
  return is_missing(value) ||
         std::bit_cast<std::uint64_t>(held) == std::bit_cast<std::uint64_t>(value);
}

/// Numbers come first, by size, and then words.
Names sorted_labels(const Dictionary& words, std::vector<double>& ranks) {
  std::vector<double> numbers(words.size());
  for (Code code = 0; code < numbers.size(); ++code)
    numbers[code] = parse_number(words[code]).value_or(HUGE_VAL);
  std::vector<Code> order(words.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Code code) { return std::pair(numbers[code], words[code]); });
  Names labels;
  ranks.resize(order.size());
  for (const Code code : order) {
    ranks[code] = static_cast<double>(labels.size());
    labels.emplace_back(words[code]);
  }
  return labels;
}

/// Null, with nothing changed, if no row that is left has a word.
std::shared_ptr<const Names> as_labels(const Dictionary& read, std::span<Submission> submissions,
                                       std::size_t index) {
  const auto has_word = [&](const Submission& own) {
    return std::ranges::any_of(own.attributes[index],
                               [](double x) { return word_in(x).has_value(); });
  };
  if (read.size() == 0 || std::ranges::none_of(submissions, has_word)) return nullptr;
  Dictionary words;
  std::unordered_map<std::uint64_t, double> codes;
  for (Submission& own : submissions) {
    for (double& value : own.attributes[index]) {
      if (is_missing(value)) continue;
      const auto [entry, is_new] = codes.try_emplace(std::bit_cast<std::uint64_t>(value));
      const std::optional<Code> word = word_in(value);
      if (is_new)
        entry->second = words.add(word ? std::string(read[*word]) : fmt::to_string(value));
      value = entry->second;
    }
  }
  std::vector<double> ranks;
  auto labels = std::make_shared<const Names>(sorted_labels(words, ranks));
  for (Submission& own : submissions) {
    for (double& value : own.attributes[index]) {
      if (!std::isnan(value)) value = ranks[static_cast<std::size_t>(value)];
    }
  }
  return labels;
}

}  // namespace

void recode_words(const Dictionary& of_chunk, Dictionary& of_table, std::span<double> values) {
  if (of_chunk.size() == 0) return;
  std::vector<double> recoded(of_chunk.size());
  for (Code code = 0; code < recoded.size(); ++code)
    recoded[code] = as_word(of_table.add(of_chunk[code]));
  for (double& value : values) {
    if (const std::optional<Code> word = word_in(value)) value = recoded[*word];
  }
}

void merge_attributes(const Table& table, const Recipe& recipe, Rows& rows, std::size_t row,
                      const Rows& from, std::size_t from_row) {
  for (std::size_t i = 0; i < rows.attributes.size(); ++i) {
    if (take_value(rows.attributes[i][row], from.attributes[i][from_row])) continue;
    throw InputError(
        table.locate(from.origin(from_row), {recipe.attributes[i]}),
        "the same event has another value in " + describe(table.locate(rows.origin(row))),
        "Name a column that has one value for each event. If each forecaster has its "
        "own, take them apart with ⟦--by⟧ or ⟦--where⟧.");
  }
}

void join_attributes(Table& table, Table& truth, const Recipe& recipe) {
  for (std::size_t i = 0; i < recipe.attributes.size(); ++i) {
    if (std::ranges::count(recipe.attributes_elsewhere, recipe.attributes[i]) == 0) {
      for (Submission& own : truth.submissions) own.attributes[i].assign(own.size, kNoForecast);
      continue;
    }
    std::vector<double> of_event(truth.keys[kEvent].size(), kNoForecast);
    for (const Submission& own : truth.submissions) {
      for (std::size_t row = 0; row < own.size; ++row) {
        if (take_value(of_event[own.keys[kEvent][row]], own.attributes[i][row])) continue;
        truth.refuse_event(own, row, "has two values of " + in_quotes(recipe.attributes[i]),
                           "Name a column that has one value for each event.");
      }
    }
    for (Submission& own : table.submissions)
      own.attributes[i] = gathered(of_event, 1, own.keys[kEvent]);
    table.words[i] = std::move(truth.words[i]);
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
