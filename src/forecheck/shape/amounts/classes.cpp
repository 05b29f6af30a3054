#include "forecheck/shape/amounts/amounts.hpp"
#include "forecheck/stats/numerics/law.hpp"

namespace forecheck::reading {
namespace {

/// The share of the members that are present, for an ensemble.
double chance_up_to(const Form& form, std::span<const double> numbers, double cut) {
  if (form.is_distribution()) return amount::Law(form, numbers).ranks(cut).upper;
  return ratio(std::ranges::count_if(numbers, [&](double member) { return member <= cut; }),
               std::ranges::count_if(numbers, [](double member) { return !std::isnan(member); }));
}

std::vector<double> chances_of_classes(const StoredAmounts& stated, const Thresholds& rule) {
  const std::size_t width = forecast_width(rule.cuts.size() + 1);
  std::vector<double> chances(stated.places.size() * width, kNoForecast);
  parallel_ranges(stated.places.size(), [&](std::size_t entry, std::size_t end) {
    for (; entry < end; ++entry) {
      if (stated.places[entry] == kNoRow) continue;
      double* out = &chances[entry * width];
      double below = 0;
      for (const double cut : rule.cuts) {
        const double up_to =
            chance_up_to(stated.all->form, stated.all->at(stated.places[entry]), cut);
        if (width > 1) *out++ = std::max(0.0, up_to - below);
        below = up_to;
      }
      *out = width == 1 && rule.is_below ? below : 1 - below;
    }
  });
  return chances;
}

}  // namespace

void cut_into_classes(Table& table, const Recipe& recipe) {
  const Thresholds& rule = recipe.outcome_rule.as<Amounts>()->cuts;
  Dataset& dataset = table.dataset;
  const bool is_event = rule.cuts.size() == 1;
  dataset.kind = is_event ? Kind::binary() : Kind::ordered(rule.cuts.size() + 1);
  dataset.labels = is_event
                       ? rule.sides
                       : tabulate(dataset.kind.classes, [](Code k) { return std::to_string(k); });
  for (Panel& panel : dataset.panels) {
    panel.outcomes = tabulate(panel.size(), [&](RowIndex row) {
      const auto place =
          std::ranges::lower_bound(rule.cuts, panel.amounts[row]) - rule.cuts.begin();
      return static_cast<Outcome>(is_event && rule.is_below ? 1 - place : place);
    });
    panel.amounts = {};
    panel.origins = {};
    for (ForecastColumn& column : panel.forecasters) {
      if (!column.is_empty() && column.amounts.all->form.is_quantiles())
        throw InputError("a naive baseline gives no class a chance", "Leave out ⟦--baseline⟧.");
      column.forecasts = chances_of_classes(std::exchange(column.amounts, {}), rule);
      column.baseline = chances_of_classes(std::exchange(column.baseline_amounts, {}), rule);
    }
  }
}

}  // namespace forecheck::reading
