#include <fmt/format.h>

#include "forecheck/shape/stages.hpp"

namespace forecheck::reading {
namespace {

/// The class of each of some cells; kNoOutcome for one that is not a label.
template <class Cells>
std::vector<Outcome> classes_of(const Cells& cells, const Names& labels) {
  std::vector<Outcome> classes(cells.size());
  for (std::size_t i = 0; i < classes.size(); ++i) {
    classes[i] = static_cast<Outcome>(find_label(labels, cells[i]).value_or(kNoOutcome));
  }
  return classes;
}

/// Throws if the cell that a row has is none of the classes.
template <class Cells>
Outcome class_at(const Table& table, const Rows& rows, std::size_t row, const Cells& cells,
                 const std::vector<Outcome>& classes, std::size_t cell) {
  if (classes[cell] != kNoOutcome) return classes[cell];
  throw InputError(
      table.locate(rows.origin(row)),
      in_quotes(cells[cell]) + " is none of the categories " + quoted_list(table.labels),
      "List every category with ⟦--order⟧, or drop such rows with ⟦--where⟧.");
}

/// Whether the outcomes mark rows with 0 and 1, rather than naming a category.
bool outcomes_are_marks(const Table& table) {
  const auto is_mark = [](const std::string& cell) { return parse_yes_no(cell).has_value(); };
  if (table.keys[kCategory].size() == 0 || !std::ranges::all_of(table.outcomes_seen, is_mark))
    return false;
  if (std::ranges::count(classes_of(table.outcomes_seen, table.labels), kNoOutcome) > 0)
    return true;
  // The categories are themselves 0 and 1, or yes and no. A name is the same in all of an
  // event's rows, and a mark is not.
  return std::ranges::any_of(table.submissions, [](const Submission& own) {
    for (std::size_t row = 1; row < own.size; ++row) {
      const auto [low, high] = std::minmax(own.outcomes[row], own.outcomes[row - 1]);
      if (own.keys[kEvent][row] == own.keys[kEvent][row - 1] && low != high && high != kNoOutcome)
        return true;
    }
    return false;
  });
}

/// Replaces indices into the cells seen by what they mean: a mark, or a class.
void translate_outcomes(Table& table, bool as_marks) {
  const Names& seen = table.outcomes_seen;
  std::vector<Outcome> meanings = classes_of(seen, table.labels);
  for (std::size_t i = 0; as_marks && i < seen.size(); ++i)
    meanings[i] = parse_yes_no(seen[i]) == true ? 1 : 0;
  for (Submission& own : table.submissions) {
    for (std::size_t row = 0; Outcome& outcome : own.outcomes) {
      if (outcome != kNoOutcome) outcome = class_at(table, own, row, seen, meanings, outcome);
      ++row;
    }
  }
}

void settle_marks(const Table& table, Submission& own, const std::vector<Outcome>& classes) {
  for_each_run(own.keys[kEvent], [&](RowIndex begin, RowIndex end) {
    const std::span<Outcome> marks = std::span(own.outcomes).subspan(begin, end - begin);
    if (std::ranges::max(marks) == 0) {
      table.refuse_event(own, begin, "has no category marked as having happened",
                         "Mark one, or leave the event's outcomes empty.");
    }
    Outcome happened = kNoOutcome;
    for (std::size_t row = begin; row < end; ++row) {
      if (own.outcomes[row] != 1) continue;
      const Outcome k =
          class_at(table, own, row, table.keys[kCategory], classes, own.keys[kCategory][row]);
      if (happened != kNoOutcome && happened != k) {
        table.refuse_event(own, row, "has two categories marked as having happened",
                           "Add the column that tells the two events apart to ⟦--event⟧.");
      }
      happened = k;
    }
    std::ranges::fill(marks, happened);
  });
}

/// The first row will stand for all, so it takes any outcome that another has.
void settle_facts(const Table& table, Rows& rows, RowIndex begin, RowIndex end) {
  const std::span<Outcome> outcomes = std::span(rows.outcomes).subspan(begin, end - begin);
  std::ranges::replace(outcomes, kNoOutcome, Outcome{std::ranges::min(outcomes)});
  for (std::size_t row = begin + 1; row < end; ++row) {
    if (same_facts(rows, begin, rows, row)) continue;
    table.refuse_event(rows, row, "has rows that differ in outcome, segment or weight",
                       "Add the column that tells them apart to ⟦--event⟧, or correct the rows.");
  }
}

/// The row of each category among these, where it has one.
std::vector<std::optional<RowIndex>> rows_by_class(Table& table, const Rows& rows, RowIndex begin,
                                                   RowIndex end,
                                                   const std::vector<Outcome>& classes) {
  std::vector<std::optional<RowIndex>> row_of(table.labels.size());
  for (RowIndex row = begin; row < end; ++row) {
    const Outcome k =
        class_at(table, rows, row, table.keys[kCategory], classes, rows.keys[kCategory][row]);
    const std::optional<RowIndex> earlier = std::exchange(row_of[k], row);
    if (earlier && !same_forecasts(rows, *earlier, row)) {
      table.refuse_event(rows, row, "has two forecasts for " + in_quotes(table.labels[k]),
                         "Add the column that tells them apart to ⟦--event⟧, or name it as "
                         "⟦--forecaster⟧ or ⟦--issued⟧.");
    }
    table.ledger.repeats += earlier ? 1 : 0;
  }
  return row_of;
}

void gather_rows(Table& table, const Recipe& recipe, Rows& rows,
                 const std::vector<Outcome>& classes) {
  const std::vector<Code>& issued = rows.keys[recipe.issue_key()];
  const std::vector<Code>& events = rows.keys[kEvent];
  rows.sort_by(issued);
  rows.sort_by(events);
  const std::size_t width = Kind::categories(table.labels.size()).width();
  // A category with no row has probability 0, which the sum then checks. Odds have no such sum.
  const double absent = recipe.options.odds ? kNoForecast : 0.0;
  RowList firsts;
  std::vector<std::vector<double>> forecasts(rows.forecasts.size());
  std::vector<double> forecast(table.labels.size());
  const auto refuse = [&](const char* noun, const std::string& fault, const std::string& remedy) {
    const std::string event = quoted_key(table.keys[kEvent][events[firsts.back()]]);
    throw InputError(table.locate(rows.origin(firsts.back())),
                     fmt::format("the {} of the event {} {}", noun, event, fault), remedy);
  };
  const auto add = [&](RowIndex begin, RowIndex end) {
    firsts.push_back(begin);
    settle_facts(table, rows, begin, end);
    const auto row_of = rows_by_class(table, rows, begin, end, classes);
    for (std::size_t i = 0; i < forecasts.size(); ++i) {
      std::ranges::transform(row_of, forecast.begin(),
                             [&](auto row) { return row ? rows.forecasts[i][*row] : absent; });
      table.ledger.renormalised += normalise(forecast, recipe.options, std::cref(refuse)) ? 1 : 0;
      std::ranges::copy(std::span(forecast).last(width), std::back_inserter(forecasts[i]));
    }
  };
  for_each_run(events, [&](RowIndex begin, RowIndex end) {
    for_each_run(std::span(issued.empty() ? events : issued).subspan(begin, end - begin),
                 [&](RowIndex from, RowIndex to) { add(begin + from, begin + to); });
  });
  rows.forecasts.clear();
  rows.keys[kCategory].clear();
  rows.take(firsts);
  rows.width = width;
  rows.all_uncertain = false;
  for (std::vector<double>& numbers : forecasts) rows.forecasts.emplace_back(std::move(numbers));
}

}  // namespace

Table label_categories(Table table, const Recipe& recipe) {
  Names& labels = table.labels;
  if (!recipe.has(kCategory) || !labels.empty()) return table;
  for (Code code = 0; code < table.keys[kCategory].size() && labels.size() <= kMaxClasses; ++code) {
    const std::string_view cell = table.keys[kCategory][code];
    if (!cell.empty() && !find_label(labels, cell)) labels.emplace_back(cell);
  }
  if (labels.size() < 2 || labels.size() > kMaxClasses) {
    throw InputError(
        fmt::format("⟦--category⟧ must give from 2 to {} categories, but gives {}", kMaxClasses,
                    labels.empty() ? "none" : quoted_list(labels)),
        "Name the column of categories, and keep only rows about them with ⟦--where⟧.");
  }
  std::ranges::sort(labels, {}, folded);
  return table;
}

Table settle_category_outcomes(Table table, const Recipe& recipe) {
  if (!recipe.has(kCategory)) return table;
  for (Submission& own : table.submissions) own.sort_by(own.keys[kEvent]);
  const bool is_open = recipe.outcome_rule == OutcomeRule::kNameOrMark;
  const bool as_marks =
      is_open ? outcomes_are_marks(table) : recipe.outcome_rule == OutcomeRule::kHappened;
  if (is_open) translate_outcomes(table, as_marks);
  if (!as_marks) return table;
  const std::vector<Outcome> classes = classes_of(table.keys[kCategory], table.labels);
  for (Submission& own : table.submissions) settle_marks(table, own, classes);
  return table;
}

Table gather_categories(Table table, const Recipe& recipe) {
  if (!recipe.has(kCategory)) return table;
  const std::vector<Outcome> classes = classes_of(table.keys[kCategory], table.labels);
  for (Submission& own : table.submissions) {
    if (!own.is_history) gather_rows(table, recipe, own, classes);
  }
  return table;
}

}  // namespace forecheck::reading
