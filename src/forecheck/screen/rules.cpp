#include "forecheck/screen/traps.hpp"

namespace forecheck::reading {

Diagnostics baseline_rule(const Shaped& shaped, const Recipe& recipe) {
  if (recipe.options.crowd) {
    if (shaped.table.ledger.crowd_has_times) return {note("crowd")};
    return {
        note("crowd/untimed", {{"has_issued", recipe.has(kIssued) && !recipe.issue_was_chosen}})};
  }
  Diagnostics found;
  if (std::ranges::any_of(shaped.dataset.panels, has_own_baselines))
    found.push_back(note("own_baselines"));
  if (recipe.has_market() && recipe.is_binary()) found.push_back(note("market_margin"));
  return found;
}

Diagnostics averaged_scores(const Shaped& /*shaped*/, const Recipe& recipe) {
  if (!recipe.averages()) return {};
  Diagnostics found = {note("averaged_scores")};
  if (recipe.for_verdicts()) {
    found.push_back(
        {Severity::kWithholds, "averaged_scores/verdicts", {{"try", Names{"keep first"}}}});
  }
  return found;
}

Diagnostics occasional_entrants(const Shaped& shaped, const Recipe& recipe) {
  if (shaped.too_few_rows.empty()) return {};
  return {
      note("occasional_entrants", {{"count", std::uint64_t{shaped.too_few_rows.size()}},
                                   {"names", shaped.too_few_rows},
                                   {"least", std::to_string(recipe.options.min_rows.value_or(0))},
                                   {"crowd", recipe.options.crowd}})};
}

Diagnostics top_label(const Shaped& shaped, const Recipe& recipe) {
  constexpr std::size_t kTooManyToMiss = 30;
  std::size_t rows = 0;
  bool is_ever_right = recipe.predicted.empty();
  for (const Panel& panel : shaped.dataset.panels) {
    rows += panel.outcomes.size();
    is_ever_right = is_ever_right || std::ranges::count(panel.outcomes, 1) > 0;
  }
  if (!is_ever_right && rows >= kTooManyToMiss) {
    throw InputError(in_quotes(recipe.predicted.front()) + " never equals the outcome, in " +
                         count_of(rows, "row"),
                     "Spell the classes alike in both columns.");
  }
  if (!recipe.options.top_label && recipe.predicted.empty()) return {};
  return {note("top_label")};
}

Diagnostics stray_words(const Shaped& shaped, const Recipe& /*recipe*/) {
  constexpr std::size_t kFewestNumbersForEachWord = 20;
  if (shaped.dataset.panels.empty()) return {};
  Diagnostics found;
  for (const Attribute& attribute : shaped.dataset.panels.front().attributes) {
    if (!attribute.labels) continue;
    const Names& labels = *attribute.labels;
    const auto first_word = std::ranges::partition_point(
        labels, [](const std::string& label) { return parse_number(label).has_value(); });
    const auto words = static_cast<std::size_t>(labels.end() - first_word);
    if (words == 0 || labels.size() <= (1 + kFewestNumbersForEachWord) * words) continue;
    found.push_back(note("stray_words", {{"column", attribute.name},
                                         {"words", Names(first_word, labels.end())},
                                         {"word", *first_word}}));
  }
  return found;
}

}  // namespace forecheck::reading
