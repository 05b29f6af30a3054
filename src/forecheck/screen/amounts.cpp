#include <algorithm>

#include "forecheck/screen/traps.hpp"

namespace forecheck::reading {

Diagnostics amount_counts(const Shaped& shaped, const Recipe& recipe) {
  const AmountLedger& ledger = shaped.table.ledger.of_amounts;
  Diagnostics found;
  const auto count = [&](std::uint64_t things, const char* key) {
    if (things > 0) found.push_back(note(key, {{"count", things}}));
  };
  count(ledger.repeats, "repeated_parts");
  count(ledger.at_odd_levels, "odd_levels");
  count(ledger.sorted, "quantiles_sorted");
  if (ledger.incomplete > 0)
    found.push_back(warning("incomplete_forecasts", {{"count", ledger.incomplete}}));
  if (ledger.missing_members > 0) {
    found.push_back(note("missing_members", {{"count", ledger.missing_members},
                                             {"forecasts", ledger.short_ensembles}}));
  }
  if (recipe.transform != Transform::kNone)
    found.push_back(note("transformed", {{"root", recipe.transform == Transform::kSqrt}}));
  return found;
}

Diagnostics unlike_levels(const Shaped& shaped, const Recipe& recipe) {
  if (recipe.purpose == ReadFor::kComparison) return {};  // It keeps to the levels that all have.
  const ForecastColumn* first = nullptr;
  for (const Panel& panel : shaped.dataset.panels) {
    for (const ForecastColumn& column : panel.forecasters) {
      if (!column.stated || !column.stated->form.is_quantiles()) continue;
      if (first == nullptr) first = &column;
      if (column.stated->form.levels == first->stated->form.levels) continue;
      return {warning("unlike_levels", {{"first", first->name}, {"second", column.name}})};
    }
  }
  return {};
}

}  // namespace forecheck::reading
