#include "forecheck/screen/traps.hpp"

namespace forecheck::reading {

void note_choices(Table& table, const Recipe& recipe) {
  if (!recipe.chosen_columns.empty()) {
    table.ledger.note("columns_chosen",
                      {{"columns", recipe.chosen_columns}, {"roles", recipe.chosen_roles}});
  }
  if (!recipe.passed_over.empty()) {
    table.ledger.note("constant_only",
                      {{"columns", recipe.passed_over}, {"column", recipe.passed_over.front()}});
  }
  if (!recipe.hub) return;
  std::ranges::copy(recipe.hub->diagnostics, std::back_inserter(table.ledger.entries));
  Dictionary heard = table.forecasters;
  Names silent = recipe.hub->models;
  std::erase_if(silent, [&](const std::string& model) {
    return heard.add(model) < table.forecasters.size();
  });
  if (!silent.empty())
    table.ledger.note("hub/silent_models", {{"count", silent.size()}, {"names", silent}});
}

void other_outcomes(Table& table, const Recipe& recipe) {
  const std::string& event = recipe.outcome_rule.as<Happened>()->label;
  if (!table.event_seen && table.outcomes_seen.size() > 1) {
    throw InputError(
        "⟦--happened⟧ is " + in_quotes(event) + ", but no outcome is",
        "The outcomes are " + quoted_list(table.outcomes_seen) + ". Name one of them.");
  }
  Names others;
  Names voids;
  for (const std::string& label : table.outcomes_seen) {
    if (find_label(others, label)) continue;
    others.push_back(label);
    if (is_void_label(label)) voids.push_back(label);
  }
  if (others.size() + voids.size() < (table.event_seen ? 2U : 1U)) return;
  table.ledger.warn(table.event_seen ? "other_outcomes" : "event_never_happens",
                    {{"event", event}, {"others", others}, {"voids", voids}});
}

void require_some_hits(Table& table, const Recipe& recipe) {
  constexpr std::size_t kTooManyToMiss = 30;
  std::size_t rows = 0;
  for (const Panel& panel : table.dataset.panels) {
    if (std::ranges::count(panel.outcomes, 1) > 0) return;
    rows += panel.outcomes.size();
  }
  if (rows < kTooManyToMiss) return;
  throw InputError(in_quotes(recipe.predicted.front()) + " never equals the outcome, in " +
                       count_of(rows, "row"),
                   "Spell the classes alike in both columns.");
}

void row_counts(Table& table, const Recipe& recipe) {
  Ledger& ledger = table.ledger;
  ledger.count(recipe.hub ? "filtered/hub" : "filtered", ledger.filtered);
  if (recipe.keep == Keep::kFirst) ledger.count("updates_merged/first", ledger.repeats);
  if (recipe.keep == Keep::kLast) ledger.count("updates_merged/last", ledger.repeats);
  ledger.count(recipe.has(kCategory) ? "dropped/forecasts" : "dropped/rows",
               ledger.without_outcome);
  ledger.count(recipe.scale == Scale::kOdds ? "rescaled/odds" : "rescaled/sums",
               ledger.renormalised);
  if (ledger.retimed > 0) ledger.note("retimed");
  if (recipe.judges_top_label || !recipe.predicted.empty()) ledger.note("top_label");
}

void twin_names(Table& table, const Recipe& /*recipe*/) {
  for (const Dictionary* names : {&table.forecasters, &table.groups}) {
    Dictionary plain;  // Its codes are those of `names`, up to the first twin.
    for (Code code = 0; code < names->size() && plain.size() == code; ++code) {
      const Code twin = plain.add(folded((*names)[code]));
      if (twin == code) continue;
      table.ledger.warn("twin_names", {{"first", std::string((*names)[twin])},
                                       {"second", std::string((*names)[code])},
                                       {"groups", names == &table.groups}});
    }
  }
}

void stray_words(Table& table, const Recipe& /*recipe*/) {
  constexpr std::size_t kFewestNumbersForEachWord = 20;
  if (table.dataset.panels.empty()) return;
  for (const Attribute& attribute : table.dataset.panels.front().attributes) {
    if (!attribute.labels) continue;
    const Names& labels = *attribute.labels;
    const auto first_word = std::ranges::partition_point(
        labels, [](const std::string& label) { return parse_number(label).has_value(); });
    const auto words = static_cast<std::size_t>(labels.end() - first_word);
    if (words == 0 || labels.size() <= (1 + kFewestNumbersForEachWord) * words) continue;
    table.ledger.note("stray_words", {{"column", attribute.name},
                                      {"words", Names(first_word, labels.end())},
                                      {"word", *first_word}});
  }
}

}  // namespace forecheck::reading
