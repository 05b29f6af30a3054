#include "forecheck/core/names.hpp"
#include "forecheck/screen/traps.hpp"

namespace forecheck::reading {
namespace {

/// Calls visit(forecast, outcome) for each forecast that was made, while it returns true.
template <class Visit>
void for_each_answer(const Panel& panel, const ForecastColumn& column, std::size_t width,
                     const Visit& visit) {
  for (std::size_t i = 0; i * width < column.forecasts.size(); ++i) {
    const std::span<const double> forecast(&column.forecasts[i * width], width);
    const Outcome outcome = panel.outcomes[column.rows.empty() ? i : column.rows[i]];
    if (!std::isnan(forecast[0]) && !visit(forecast, outcome)) return;
  }
}

/// The names of the forecasters who pass a test in some panel.
template <class Test>
Names those_who(const Dataset& dataset, const Test& test) {
  Dictionary seen;
  Names names;
  for (const Panel& panel : dataset.panels) {
    for (const ForecastColumn& column : panel.forecasters) {
      if (test(panel, column) && seen.add(column.name) == names.size())
        names.push_back(column.name);
    }
  }
  return names;
}

/// Probabilities that were read as percentages crowd under 1%, and come true a hundred times too
/// often.
bool has_unscaled_cells(const Panel& panel, const ForecastColumn& column) {
  constexpr double kLeastExcess = 20;
  std::size_t under = 0;
  std::size_t just_over = 0;
  double expected = 0;
  double seen = 0;
  for_each_answer(panel, column, 1, [&](std::span<const double> forecast, Outcome outcome) {
    const double p = forecast[0];
    just_over += 0.01 < p && p <= 0.03 ? 1 : 0;
    if (0.001 <= p && p < 0.01) {
      ++under;
      expected += p;
      seen += outcome;
    }
    return true;
  });
  return under >= 2 && under > just_over && seen >= kLeastExcess * expected;
}

/// Whether the squared error is under a share of what the outcomes' own frequencies would get.
bool is_nearly_perfect(const Panel& panel, const ForecastColumn& column, std::size_t width,
                       double share) {
  constexpr double kFewestSurprises = 4;
  const double most = share * static_cast<double>(panel.outcomes.size());
  std::vector<double> counts(std::max<std::size_t>(width, 2));
  double error = 0;
  double rows = 0;
  for_each_answer(panel, column, width, [&](std::span<const double> forecast, Outcome outcome) {
    error += 2 * std::pow(1 - probability_of(forecast, outcome), 2);  // At least the Brier score.
    ++counts[outcome];
    ++rows;
    return error <= most;
  });
  if (rows - std::ranges::max(counts) < kFewestSurprises) return false;
  double uncertainty = rows;
  for (const double count : counts) uncertainty -= count * count / rows;
  return error < share * uncertainty;
}

}  // namespace

void wrong_scale(Table& table, const Recipe& recipe) {
  if (recipe.scale == Scale::kOdds && recipe.is_binary())
    table.ledger.warn(
        "odds_margin",
        "Odds on one side alone still hold the bookmaker's margin, so the probabilities are too "
        "high. To remove it, give every side's odds with ⟦--categories⟧.");
  if (recipe.scale != Scale::kPercent) return;
  const auto is_large = [](const Panel& /*panel*/, const ForecastColumn& column) {
    return std::ranges::any_of(column.forecasts, [](double p) { return p > 0.01; });
  };
  if (those_who(table.dataset, is_large).empty()) {
    table.ledger.warn("needless_percent",
                      "No forecast is above 1%. If the file holds probabilities from 0 to 1, leave "
                      "out ⟦--percent⟧.");
    return;
  }
  const Names names = recipe.is_binary() ? those_who(table.dataset, has_unscaled_cells) : Names();
  if (!names.empty())
    table.ledger.warn("two_scales",
                      "The forecasts of {} seem to be on two scales: those under 1% come true far "
                      "too often, as if some cells ran from 0 to 1. Write them all as percentages.",
                      names_in_quotes(names));
}

void too_good(Table& table, const Recipe& recipe) {
  // A classifier may be this good, but the last of several prices has usually been settled.
  const bool took_last = recipe.keep == Keep::kLast && table.ledger.repeats > 0;
  const double share = took_last ? 0.05 : 0.01;
  const Names names = those_who(table.dataset, [&](const Panel& panel, const auto& column) {
    return is_nearly_perfect(panel, column, table.dataset.kind.width(), share);
  });
  if (names.empty()) return;
  table.ledger.add(took_last ? Severity::kDoubt : Severity::kWarning, "too_good",
                   "The forecasts of {} are so nearly perfect that they were probably made after "
                   "the outcome was known.{} If they were not, pass ⟦--allow too_good⟧.",
                   names_in_quotes(names),
                   took_last ? " Any verdict may be false. Pass ⟦--keep first⟧, or drop the "
                               "settled rows with ⟦--where⟧."
                             : "");
}

void unlike_levels(Table& table, const Recipe& recipe) {
  if (recipe.purpose == ReadFor::kComparison) return;  // It keeps to the levels that all have.
  const ForecastColumn* first = nullptr;
  for (const Panel& panel : table.dataset.panels) {
    for (const ForecastColumn& column : panel.forecasters) {
      if (!column.amounts.all || !column.amounts.all->form.is_quantiles()) continue;
      if (first == nullptr) first = &column;
      if (column.amounts.all->form.levels == first->amounts.all->form.levels) continue;
      table.ledger.warn("unlike_levels",
                        "{} and {} give quantiles at different levels, so their scores cannot be "
                        "compared. `forecheck compare` keeps to the levels that all have.",
                        name_in_quotes(first->name), name_in_quotes(column.name));
      return;
    }
  }
}

}  // namespace forecheck::reading
