#include "forecheck/shape/stages.hpp"

namespace forecheck::reading {

Shaped drop_occasional_entrants(Shaped shaped, const Recipe& recipe) {
  const std::size_t least = recipe.options.min_rows.value_or(0);
  if (least == 0) return shaped;
  shaped.dataset.min_rows = least;
  std::size_t most = 0;
  for (Panel& panel : shaped.dataset.panels) {
    const std::optional<std::size_t> baseline = panel.baseline;
    std::vector<ForecastColumn> all = std::exchange(panel.forecasters, {});
    for (std::size_t i = 0; i < all.size(); ++i) {
      const std::size_t rows = panel.outcomes.size() - all[i].without_forecast;
      if (!all[i].only_baseline) most = std::max(most, rows);
      if (rows < least && !all[i].only_baseline) {
        shaped.too_few_rows.push_back(all[i].name + (panel.group ? " in " + *panel.group : ""));
        if (baseline != i) continue;
        all[i].only_baseline = true;  // The others still have to beat it.
      }
      if (baseline == i) panel.baseline = panel.forecasters.size();
      panel.forecasters.push_back(std::move(all[i]));
    }
  }
  std::erase_if(shaped.dataset.panels, [](const Panel& panel) {
    return std::ranges::all_of(panel.forecasters, &ForecastColumn::only_baseline);
  });
  std::erase_if(shaped.table.submissions, [&](const Submission& own) { return own.size < least; });
  if (most >= least || recipe.options.one_of_groups) return shaped;
  throw InputError(option("min-rows", std::to_string(least)) + " leaves out every forecaster",
                   "The most that any has is " + count_of(most, "forecast") + " with an outcome.");
}

}  // namespace forecheck::reading
