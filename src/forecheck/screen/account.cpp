#include "forecheck/screen/traps.hpp"

namespace forecheck::reading {

Diagnostics chosen_columns(const Recipe& recipe) {
  Diagnostics found;
  if (!recipe.chosen_columns.empty()) {
    found.push_back(note("columns_chosen",
                         {{"columns", recipe.chosen_columns}, {"roles", recipe.chosen_roles}}));
  }
  if (!recipe.passed_over.empty()) {
    found.push_back(note("constant_only", {{"columns", recipe.passed_over},
                                           {"column", recipe.passed_over.front()}}));
  }
  return found;
}

void require_the_event(const Table& table, const Recipe& recipe) {
  if (recipe.options.happened.empty() || table.event_seen || table.outcomes_seen.size() < 2) return;
  throw InputError("⟦--happened⟧ is " + in_quotes(recipe.options.happened) + ", but no outcome is",
                   "The outcomes are " + quoted_list(table.outcomes_seen) + ". Name one of them.");
}

Diagnostics other_outcomes(const Shaped& shaped, const Recipe& recipe) {
  if (recipe.options.happened.empty()) return {};
  Names others;
  Names voids;
  for (const std::string& label : shaped.table.outcomes_seen) {
    if (find_label(others, label)) continue;
    others.push_back(label);
    if (is_void_label(label)) voids.push_back(label);
  }
  if (others.size() + voids.size() < (shaped.table.event_seen ? 2U : 1U)) return {};
  return {warning(shaped.table.event_seen ? "other_outcomes" : "event_never_happens",
                  {{"event", recipe.options.happened}, {"others", others}, {"voids", voids}})};
}

Diagnostics kept_apart(const Shaped& shaped, const Recipe& recipe) {
  if (!recipe.for_verdicts() || shaped.table.submissions.empty() || !recipe.predicted.empty())
    return {};
  return {note("kept_apart")};
}

Diagnostics inferred_structure(const Shaped& shaped, const Recipe& recipe) {
  Diagnostics found;
  if (!shaped.table.runners.empty()) found.push_back(note("own_runners"));
  if (!recipe.options.always.empty())
    found.push_back(note("winners_hidden", {{"label", recipe.options.always}}));
  return found;
}

Diagnostics row_counts(const Shaped& shaped, const Recipe& recipe) {
  const Ledger& ledger = shaped.table.ledger;
  const RecordOptions& options = recipe.options;
  Diagnostics found;
  const auto count = [&](std::uint64_t things, const char* key) {
    if (things > 0) found.push_back(note(key, {{"count", things}}));
  };
  const bool keeps_last = options.keep == "last";
  count(ledger.titles, "skipped/titles");
  count(ledger.comments, "skipped/comments");
  count(ledger.filtered, options.hub.empty() ? "filtered" : "filtered/hub");
  count(ledger.history_events, "unforecast_events/history");
  count(ledger.left_out_events, "unforecast_events/left_out");
  count(ledger.dropped_late, "dropped/late");
  count(ledger.second_sides, "sides_merged");
  if (!recipe.averages())
    count(ledger.repeats, keeps_last ? "updates_merged/last" : "updates_merged/first");
  if (ledger.repeats > 0 && !recipe.averages() && recipe.for_verdicts() && options.lead == 1 &&
      !keeps_last && !options.unordered && !recipe.has_leads() &&
      !shaped.table.timelines.are_comparable) {
    found.push_back(note("lead_assumed"));
  }
  count(ledger.without_outcome, recipe.has(kCategory) ? "dropped/forecasts" : "dropped/rows");
  count(ledger.renormalised, options.odds ? "rescaled/odds" : "rescaled/sums");
  if (ledger.retimed > 0) found.push_back(note("retimed"));
  return found;
}

Diagnostics twin_names(const Shaped& shaped, const Recipe& /*recipe*/) {
  Diagnostics found;
  for (const Dictionary* names : {&shaped.table.forecasters, &shaped.table.groups}) {
    Dictionary plain;  // Its codes are those of `names`, up to the first twin.
    for (Code code = 0; code < names->size() && plain.size() == code; ++code) {
      const Code twin = plain.add(folded((*names)[code]));
      if (twin == code) continue;
      found.push_back(warning("twin_names", {{"first", std::string((*names)[twin])},
                                             {"second", std::string((*names)[code])},
                                             {"groups", names == &shaped.table.groups}}));
    }
  }
  return found;
}

}  // namespace forecheck::reading
