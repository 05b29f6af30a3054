#include <fmt/format.h>

#include <numeric>

#include "forecheck/shape/stages/stages.hpp"

namespace forecheck::reading {
namespace {

/// Tells the class that a row's cell names.
class Classes {
 public:
  /// `table` has the labels or the runners, and `of_rows` is the table that has the rows.
  Classes(const Table& table, const Table& of_rows, Key key)
      : table_(table), of_rows_(of_rows), key_(key), cells_(of_rows.keys[key]) {
    if (!table.runners.empty()) meanings_ = table.runners.names_of(cells_);
    const LabelIndex labels(table.labels);
    for (Code code = 0; table.runners.empty() && code < cells_.size(); ++code)
      meanings_.push_back(static_cast<Code>(labels.find(cells_[code]).value_or(Runners::kNone)));
  }

  [[nodiscard]] bool is_label(Code cell) const { return meanings_[cell] != Runners::kNone; }

  /// Throws if it is none.
  [[nodiscard]] Outcome at(const Submission& own, std::size_t row) const {
    const Code cell = own.keys[key_][row];
    if (table_.runners.empty()) {
      if (is_label(cell)) return static_cast<Outcome>(meanings_[cell]);
      throw InputError(
          of_rows_.locate(own.origin(row)),
          in_quotes(cells_[cell]) + " is none of the categories " + quoted_list(table_.labels),
          "List every category with ⟦--order⟧, or drop such rows with ⟦--where⟧.");
    }
    const Code place = table_.runners.place(own.group, own.keys[kEvent][row], meanings_[cell]);
    if (place != Runners::kNone) return static_cast<Outcome>(place);
    of_rows_.refuse_event(own, row, "has no forecast for a runner " + in_quotes(cells_[cell]),
                          "Correct the name, or give it a row among the forecasts.");
  }

 private:
  const Table& table_;
  const Table& of_rows_;
  Key key_;
  const Dictionary& cells_;
  std::vector<Code> meanings_;
};

/// Whether the outcomes mark rows with 0 and 1, rather than naming a category.
bool outcomes_are_marks(const Table& table, const Classes& named) {
  const auto is_mark = [](const std::string& cell) { return parse_yes_no(cell).has_value(); };
  if (table.keys[kCategory].size() == 0 || !std::ranges::all_of(table.outcomes_seen, is_mark))
    return false;
  // The categories may themselves be 0 and 1, or yes and no. A name is the same in all of an
  // event's rows, and a mark is not.
  return std::ranges::any_of(table.submissions, [&](const Submission& own) {
    const std::vector<Code>& cells = own.keys[kNamed];
    for (std::size_t row = 0; row < own.size; ++row) {
      if (own.outcomes[row] == kNoOutcome) continue;
      if (!named.is_label(cells[row])) return true;
      if (row > 0 && own.keys[kEvent][row] == own.keys[kEvent][row - 1] &&
          own.outcomes[row - 1] != kNoOutcome && cells[row] != cells[row - 1]) {
        return true;
      }
    }
    return false;
  });
}

/// Gives each row what its outcome's cell means, and says whether that is a mark or a class.
bool translate_outcomes(Table& table, const Table& forecasts) {
  const Classes named(forecasts, table, kNamed);
  const bool as_marks = outcomes_are_marks(table, named);
  const Dictionary& cells = table.keys[kNamed];
  const auto marks = tabulate(as_marks ? cells.size() : 0, [&](Code code) -> Outcome {
    return parse_yes_no(cells[code]) == true ? 1 : 0;
  });
  for (Submission& own : table.submissions) {
    for (std::size_t row = 0; row < own.size; ++row) {
      if (own.outcomes[row] == kNoOutcome) continue;
      own.outcomes[row] = as_marks ? marks[own.keys[kNamed][row]] : named.at(own, row);
    }
    own.keys[kNamed] = std::vector<Code>();
  }
  return as_marks;
}

void settle_marks(const Table& table, Submission& own, const Classes& classes) {
  for_each_run(own.keys[kEvent], [&](RowIndex begin, RowIndex end) {
    const std::span<Outcome> marks = std::span(own.outcomes).subspan(begin, end - begin);
    if (std::ranges::max(marks) == 0) {
      table.refuse_event(own, begin, "has no category marked as having happened",
                         "Mark one, or leave the event's outcomes empty.");
    }
    Outcome happened = kNoOutcome;
    for (std::size_t row = begin; row < end; ++row) {
      if (own.outcomes[row] != 1) continue;
      const Outcome k = classes.at(own, row);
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
void settle_facts(const Table& table, const Recipe& recipe, Rows& rows, RowIndex begin,
                  RowIndex end) {
  const std::span<Outcome> outcomes = std::span(rows.outcomes).subspan(begin, end - begin);
  std::ranges::replace(outcomes, kNoOutcome, Outcome{std::ranges::min(outcomes)});
  for (std::size_t row = begin + 1; row < end; ++row) {
    merge_attributes(table, recipe, rows, begin, rows, row);
    if (same_facts(rows, begin, rows, row)) continue;
    table.refuse_event(rows, row, "has rows that differ in outcome, series, segment or weight",
                       "Add the column that tells them apart to ⟦--event⟧, or correct the rows.");
  }
}

/// The row of each category among these, where it has one.
std::vector<std::optional<RowIndex>> rows_by_class(Table& table, const Submission& rows,
                                                   RowIndex begin, RowIndex end,
                                                   const Classes& classes) {
  std::vector<std::optional<RowIndex>> row_of(table.labels.size());
  for (RowIndex row = begin; row < end; ++row) {
    const Outcome k = classes.at(rows, row);
    const std::optional<RowIndex> earlier = std::exchange(row_of[k], row);
    if (earlier && !same_forecasts(rows, *earlier, row)) {
      const std::string name = quoted_key(table.keys[kCategory][rows.keys[kCategory][row]]);
      table.refuse_event(rows, row, "has two forecasts for " + name,
                         "Add the column that tells them apart to ⟦--event⟧, or name it as "
                         "⟦--forecaster⟧ or ⟦--issued⟧.");
    }
    table.ledger.repeats += earlier ? 1 : 0;
  }
  return row_of;
}

/// Calls visit(begin, end) for the rows of each event that were issued together.
template <class Visit>
void for_each_forecast(const Rows& rows, const Recipe& recipe, const Visit& visit) {
  const std::vector<Code>& issued = rows.keys[recipe.issue_key()];
  const std::vector<Code>& events = rows.keys[kEvent];
  for_each_run(events, [&](RowIndex begin, RowIndex end) {
    for_each_run(std::span(issued.empty() ? events : issued).subspan(begin, end - begin),
                 [&](RowIndex from, RowIndex to) { visit(begin + from, begin + to); });
  });
}

/// A category with no row has probability 0, which the sum then checks. Odds have no exact sum, so
/// there it is a gap, unless it is usual for an event to have only some of the categories.
double absent_odds(const Table& table, const Recipe& recipe, const Rows& rows) {
  constexpr std::size_t kForecastsPerSlip = 10;
  if (!table.runners.empty()) return 0;
  std::size_t all = 0;
  std::size_t partial = 0;
  for_each_forecast(rows, recipe, [&](RowIndex begin, RowIndex end) {
    ++all;
    partial += end - begin < table.labels.size() ? 1 : 0;
  });
  return recipe.labels.empty() && partial > 1 + all / kForecastsPerSlip ? 0 : kNoForecast;
}

void gather_rows(Table& table, const Recipe& recipe, Submission& rows, const Classes& classes) {
  const std::vector<Code>& events = rows.keys[kEvent];
  rows.sort_by(rows.keys[recipe.issue_key()]);
  rows.sort_by(events);
  const std::size_t width = Kind::categories(table.labels.size()).width();
  const double no_odds = recipe.has_odds() ? absent_odds(table, recipe, rows) : 0;
  std::vector<double> books;
  std::vector<Code> listed;
  RowList firsts;
  std::vector<std::vector<double>> forecasts(rows.forecasts.size());
  std::vector<double> forecast(table.labels.size());
  const auto refuse = [&](const char* noun, const std::string& fault, const std::string& remedy) {
    const std::string event = quoted_key(table.keys[kEvent][events[firsts.back()]]);
    throw InputError(table.locate(rows.origin(firsts.back())),
                     fmt::format("the {} of the event {} {}", noun, event, fault), remedy);
  };
  for_each_forecast(rows, recipe, [&](RowIndex begin, RowIndex end) {
    firsts.push_back(begin);
    settle_facts(table, recipe, rows, begin, end);
    const auto row_of = rows_by_class(table, rows, begin, end, classes);
    listed.push_back(static_cast<Code>(
        std::ranges::count_if(row_of, [](const auto& row) { return row.has_value(); })));
    for (std::size_t i = 0; i < forecasts.size(); ++i) {
      const Scale scale = recipe.scale_of(recipe.formulas[i]);
      const double absent = scale == Scale::kOdds ? no_odds : 0;
      std::ranges::transform(row_of, forecast.begin(),
                             [&](auto row) { return row ? rows.forecasts[i][*row] : absent; });
      const bool is_market = recipe.formulas[i].is_market;
      if (is_market) books.push_back(std::accumulate(forecast.begin(), forecast.end(), 0.0));
      table.ledger.renormalised +=
          normalise(forecast, scale, recipe.sum_tolerance, std::cref(refuse)) && !is_market ? 1 : 0;
      std::ranges::copy(std::span(forecast).last(width), std::back_inserter(forecasts[i]));
    }
  });
  rows.forecasts.clear();
  rows.keys[kCategory].clear();
  rows.take(firsts);
  rows.keys[kRunners] = std::move(listed);
  rows.books = std::move(books);
  rows.width = width;
  rows.all_uncertain = false;
  for (std::vector<double>& numbers : forecasts) rows.forecasts.emplace_back(std::move(numbers));
}

/// Names are each event's own if they are too many to be classes, or if an event has few of them.
void find_runners(Table& table, const Recipe& recipe) {
  constexpr std::size_t kFewestNames = 9;
  constexpr double kMostShare = 0.25;
  if (table.labels.size() < kFewestNames) return;
  Runners runners(table, table.groups.size() > 1 && recipe.truth.empty());
  const std::size_t most = runners.most_in_a_contest();
  const bool are_shared =
      table.labels.size() <= kMaxClassesInRecord && runners.share_in_a_contest() >= kMostShare;
  if (are_shared || most < 2 || most > kMaxClassesInRecord) return;
  table.runners = std::move(runners);
  table.labels = tabulate(most, [](Code k) { return fmt::format("runner {}", k + 1); });
  table.ledger.note("own_runners",
                    "Each event has its own runners, which are numbered in order of name.");
}

/// Each forecast holds a number for every category, so memory would no longer follow the rows.
void refuse_sparse_categories(const Table& table) {
  constexpr std::size_t kMostGapsForEachRow = 32;
  if (table.labels.size() <= kMaxClasses) return;
  std::size_t rows = 0;
  for (const Submission& own : table.submissions) rows += own.size;
  if (table.keys[kEvent].size() * table.labels.size() <= kMostGapsForEachRow * rows) return;
  throw InputError(
      fmt::format("⟦--category⟧ gives {} categories, and most events have rows for few of them",
                  with_commas(table.labels.size())),
      "Check that ⟦--event⟧ names one event. For a row that holds only the class that was "
      "predicted, pass ⟦--predicted COL⟧ in place of ⟦--category⟧.");
}

}  // namespace

void label_categories(Table& table, const Recipe& recipe) {
  Names& labels = table.labels;
  const Dictionary& cells = table.keys[kCategory];
  LabelIndex known;
  for (Code code = 0; code < cells.size() && labels.size() <= kMaxClassesInRecord; ++code) {
    if (!cells[code].empty() && !known.find(cells[code]))
      known.add(labels.emplace_back(cells[code]));
  }
  std::ranges::sort(labels, {}, folded);
  find_runners(table, recipe);
  if (labels.size() < 2 || labels.size() > kMaxClassesInRecord) {
    throw InputError(
        fmt::format("⟦--category⟧ must give an event from 2 to {} categories, but gives {}",
                    with_commas(kMaxClassesInRecord),
                    labels.empty() ? "none" : quoted_list(labels)),
        "Name the column of categories, and keep only rows about them with ⟦--where⟧.");
  }
  refuse_sparse_categories(table);
}

void settle_category_outcomes(Table& table, const Table& forecasts, const Recipe& recipe) {
  for (Submission& own : table.submissions) own.sort_by(own.keys[kEvent]);
  const bool as_marks = recipe.outcome_rule.as<NameOrMark>()
                            ? translate_outcomes(table, forecasts)
                            : recipe.outcome_rule.as<Happened>() || recipe.sides_are_runners;
  if (!as_marks) return;
  const Classes classes(forecasts, table, kCategory);
  for (Submission& own : table.submissions) settle_marks(table, own, classes);
}

void gather_categories(Table& table, const Recipe& recipe) {
  const Classes classes(table, table, kCategory);
  for (Submission& own : table.submissions) {
    if (own.is_history) {
      own.keys[kRunners].assign(own.size, static_cast<Code>(table.labels.size()));
    } else {
      gather_rows(table, recipe, own, classes);
    }
  }
  // Joined only now, as several columns may name a runner.
  for (std::string& label : table.labels) std::ranges::replace(label, kKeyJoint, ' ');
}

}  // namespace forecheck::reading
