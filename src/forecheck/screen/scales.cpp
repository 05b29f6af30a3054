#include <array>

#include "forecheck/core/likeliest_class.hpp"
#include "forecheck/core/names.hpp"
#include "forecheck/screen/traps.hpp"

namespace forecheck::reading {
namespace {

/// A forecast that was made, and what came of it.
struct Answer {
  std::span<const double> forecast;
  RowIndex row;
  Outcome outcome;
  double trials;

  /// 1 if the likeliest class was wrong, and otherwise 0.
  [[nodiscard]] double miss() const { return likeliest_class(forecast) == outcome ? 0 : 1; }
};

/// Calls visit(answer) for each, while it returns true.
template <class Visit>
void for_each_answer(const Panel& panel, const ForecastColumn& column, std::size_t width,
                     const Visit& visit) {
  for (std::size_t i = 0; i * width < column.forecasts.size(); ++i) {
    const std::span<const double> forecast(&column.forecasts[i * width], width);
    const RowIndex row = column.row_of(i);
    const double trials = panel.frame.timing.counted ? panel.frame.weights[row] : 1;
    if (!std::isnan(forecast[0]) && !visit(Answer{forecast, row, panel.outcomes[row], trials}))
      return;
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
  double under = 0;
  double just_over = 0;
  double expected = 0;
  double seen = 0;
  for_each_answer(panel, column, 1, [&](const Answer& answer) {
    const double p = answer.forecast[0];
    just_over += 0.01 < p && p <= 0.03 ? answer.trials : 0;
    if (0.001 <= p && p < 0.01) {
      under += answer.trials;
      expected += answer.trials * p;
      seen += answer.trials * answer.outcome;
    }
    return true;
  });
  return under >= 2 && under > just_over && seen >= kLeastExcess * expected;
}

/// Whether the squared error is under a share of what the outcomes' own frequencies would get.
bool is_nearly_perfect(const Panel& panel, const ForecastColumn& column, std::size_t width,
                       double share) {
  constexpr double kFewestSurprises = 4;
  const double most = share * static_cast<double>(panel.events({}).trials());
  std::vector<double> counts(std::max<std::size_t>(width, 2));
  double error = 0;
  double rows = 0;
  for_each_answer(panel, column, width, [&](const Answer& answer) {
    // At least the Brier score.
    error += 2 * answer.trials * std::pow(1 - probability_of(answer.forecast, answer.outcome), 2);
    counts[answer.outcome] += answer.trials;
    rows += answer.trials;
    return error <= most;
  });
  if (rows - std::ranges::max(counts) < kFewestSurprises) return false;
  double uncertainty = rows;
  for (const double count : counts) uncertainty -= count * count / rows;
  return error < share * uncertainty;
}

/// Whether every event was forecast above every other row, however modest the forecasts were.
bool ranks_perfectly(const Panel& panel, const ForecastColumn& column) {
  constexpr double kFewestOfEach = 10;
  std::array<double, 2> counts{};
  double lowest_event = 1;
  double highest_other = 0;
  for_each_answer(panel, column, 1, [&](const Answer& answer) {
    counts[answer.outcome] += answer.trials;
    lowest_event = std::min(lowest_event, answer.outcome == 1 ? answer.forecast[0] : 1);
    highest_other = std::max(highest_other, answer.outcome == 1 ? 0 : answer.forecast[0]);
    return lowest_event > highest_other;
  });
  return lowest_event > highest_other && std::ranges::min(counts) >= kFewestOfEach;
}

/// Finds who was hardly ever wrong, on events where most of a field often was.
class Rivals {
 public:
  Rivals(const Panel& panel, Kind kind) : panel_(&panel), kind_(kind) {}

  [[nodiscard]] bool is_outdone_by(const ForecastColumn& column) {
    constexpr double kFewestRows = 30;
    if (panel_->forecasters.size() < 3) return false;
    double rows = 0;
    double own = 0;
    const double most = 0.02 * static_cast<double>(column.entries(kind_));
    for_each_answer(*panel_, column, kind_.width(), [&](const Answer& answer) {
      ++rows;
      return (own += answer.miss()) <= most;
    });
    if (rows < kFewestRows || own > 0.02 * rows) return false;
    if (answers_.empty()) tally();
    double others = 0;
    for_each_answer(*panel_, column, kind_.width(), [&](const Answer& answer) {
      others += (errors_[answer.row] - answer.miss()) / std::max(1.0, answers_[answer.row] - 1);
      return true;
    });
    return others >= std::max(0.1 * rows, 10 * own + 8);
  }

 private:
  void tally() {
    answers_ = errors_ = std::vector<double>(panel_->size());
    for (const ForecastColumn& column : panel_->forecasters) {
      for_each_answer(*panel_, column, kind_.width(), [&](const Answer& answer) {
        answers_[answer.row] += 1;
        errors_[answer.row] += answer.miss();
        return true;
      });
    }
  }

  const Panel* panel_;
  Kind kind_;
  std::vector<double> answers_;
  std::vector<double> errors_;
};

/// The share of the values that are above 0.
double share_positive(std::span<const double> values) {
  return ratio(std::ranges::count_if(values, [](double x) { return x > 0; }),
               std::ranges::count_if(values, [](double x) { return !std::isnan(x); }));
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
  const Kind kind = table.dataset.kind;
  bool outdoes_rivals = false;
  std::optional<Rivals> rivals;
  const Names names = those_who(table.dataset, [&](const Panel& panel, const auto& column) {
    if (&column == panel.forecasters.data()) rivals.emplace(panel, kind);
    const bool outdoes = rivals->is_outdone_by(column);
    outdoes_rivals = outdoes_rivals || outdoes;
    return outdoes || is_nearly_perfect(panel, column, kind.width(), share) ||
           (kind.is_one_event() && ranks_perfectly(panel, column));
  });
  if (names.empty()) return;
  const char* advice = outdoes_rivals
                           ? " Any verdict may be false. To drop answers that came after a "
                             "question closed, pass ⟦--issued COL⟧ ⟦--closes COL⟧ ⟦--drop-late⟧."
                           : "";
  if (took_last)
    advice =
        " Any verdict may be false. Pass ⟦--keep first⟧, or drop the settled rows with ⟦--where⟧.";
  table.ledger.add(took_last || outdoes_rivals ? Severity::kDoubt : Severity::kWarning, "too_good",
                   "The forecasts of {} are so nearly perfect that they were probably made after "
                   "the outcome was known.{} If they were not, pass ⟦--allow too_good⟧.",
                   names_in_quotes(names), advice);
}

void unlike_levels(Table& table, const Recipe& recipe) {
  if (recipe.purpose == ReadFor::kComparison) return;  // It keeps to the levels that all have.
  const ForecastColumn* first = nullptr;
  const Panel* last = nullptr;
  for (const Panel& panel : table.dataset.panels) {
    if (const Panel* const before = std::exchange(last, &panel);
        before && before->group != panel.group)
      first = nullptr;
    for (const ForecastColumn& column : panel.forecasters) {
      if (!column.amounts.all || !column.amounts.all->form.is_quantiles() ||
          column.amounts.all->form.is_point)
        continue;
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

void tail_at_risk(Table& table, const Recipe& recipe) {
  constexpr double kLeastLevel = 0.9;
  for (const Panel& panel : table.dataset.panels) {
    for (const ForecastColumn& column : panel.forecasters) {
      if (column.is_empty() || !column.amounts.all->form.is_value_at_risk()) continue;
      const double level = column.amounts.all->form.levels[0];
      const auto own = std::ranges::find(recipe.formulas, column.name, &Formula::name);
      const Formula& formula = own == recipe.formulas.end() ? recipe.formulas.front() : *own;
      if (share_positive(column.amounts.all->numbers) < kLeastLevel) continue;
      const std::string name = formula.sums[0][0];
      if (formula.is_negated) {
        throw InputError(
            in_quotes(name) +
                " is mostly negative, and ⟦--value-at-risk⟧ takes a loss that is positive",
            "If it is a quantile of the returns, pass " +
                option("quantiles", fmt::format("{}={}", level, name)) + ".");
      }
      const bool are_losses = folded(table.dataset.outcome_name).find("loss") != std::string::npos;
      if (level < kLeastLevel || are_losses || recipe.allows("upper_tail") ||
          std::abs(share_positive(panel.amounts) - 0.5) > 0.2)
        continue;
      throw InputError(
          fmt::format(
              "the outcomes are centred on 0, so {} could be a bound on gains or a value at risk",
              in_quotes(name)),
          "If the outcomes are returns, and it bounds their losses, pass " +
              option("value-at-risk", fmt::format("{}={}", level, name)) +
              " in place of ⟦--quantiles⟧. If it bounds the outcomes from above, pass ⟦--allow "
              "upper_tail⟧.");
    }
  }
}

}  // namespace forecheck::reading
