#include "forecheck/table/panels/categories.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "forecheck/core/text.hpp"
#include "forecheck/table/rows/probabilities.hpp"

namespace forecheck::table {
namespace {

using Rule = OutcomeReader::Rule;

/// The class of each category code; kNoOutcome for one that is not a label.
std::vector<Outcome> classes_of(const Dictionary& categories, const Names& labels) {
  std::vector<Outcome> classes(categories.size());
  for (Code code = 0; code < classes.size(); ++code) {
    classes[code] = static_cast<Outcome>(find_label(labels, categories[code]).value_or(kNoOutcome));
  }
  return classes;
}

InputError event_error(const Table& table, const Rows& rows, std::size_t row,
                       const std::string& problem, const std::string& remedy) {
  return {
      table.origins.locate(rows.origins[row]),
      fmt::format("the event {} {}", quoted_key(table.keys.event[rows.keys.event[row]]), problem),
      remedy};
}

InputError unknown_category(const Table& table, const Rows& rows, std::size_t row,
                            std::string_view text, const Names& labels) {
  return {table.origins.locate(rows.origins[row]),
          fmt::format("{} is none of the categories {}", in_quotes(text), quoted_list(labels)),
          "List every category with --order, or drop such rows with --where."};
}

/// Whether the outcomes mark rows with 0 and 1, rather than naming a category.
bool outcomes_are_marks(const Table& table, const OutcomeReader& reader, const Names& labels) {
  if (reader.rule() != Rule::kUndecided) return reader.rule() == Rule::kHappened;
  const Names& seen = reader.texts_seen();
  if (table.keys.category.size() == 0 ||
      !std::ranges::all_of(seen, [](const auto& text) { return parse_yes_no(text).has_value(); })) {
    return false;
  }
  if (!std::ranges::all_of(
          seen, [&](const auto& text) { return find_label(labels, text).has_value(); })) {
    return true;
  }
  // The categories are themselves 0 and 1, or yes and no. A name is the same in all of an
  // event's rows, and a mark is not.
  return std::ranges::any_of(table.series, [](const Series& series) {
    for (std::size_t row = 1; row < series.size(); ++row) {
      if (series.keys.event[row] == series.keys.event[row - 1] &&
          series.outcomes[row] != series.outcomes[row - 1] &&
          std::max(series.outcomes[row], series.outcomes[row - 1]) != kNoOutcome) {
        return true;
      }
    }
    return false;
  });
}

void settle_marks(const Table& table, Series& series, const std::vector<Outcome>& classes,
                  const Names& labels) {
  for_each_run(series.keys.event, 0, series.size(), [&](std::size_t begin, std::size_t end) {
    const std::span<Outcome> marks = std::span(series.outcomes).subspan(begin, end - begin);
    if (std::ranges::all_of(marks, [](Outcome mark) { return mark == 0; })) {
      throw event_error(table, series, begin, "has no category marked as having happened",
                        "Mark one, or leave the event's outcomes empty.");
    }
    Outcome happened = kNoOutcome;
    for (std::size_t row = begin; row < end; ++row) {
      if (series.outcomes[row] != 1) continue;
      const Code category = series.keys.category[row];
      if (classes[category] == kNoOutcome) {
        throw unknown_category(table, series, row, table.keys.category[category], labels);
      }
      if (happened != kNoOutcome && happened != classes[category]) {
        throw event_error(table, series, row, "has two categories marked as having happened",
                          "Add the column that tells the two events apart to --event.");
      }
      happened = classes[category];
    }
    std::ranges::fill(marks, happened);
  });
}

/// Replaces indices into the texts seen by what they mean: a mark, or a class.
void translate_texts(Table& table, const Names& seen, const Names& labels, bool as_marks) {
  std::vector<std::optional<std::size_t>> meanings(seen.size());
  for (std::size_t i = 0; i < seen.size(); ++i) {
    meanings[i] =
        as_marks ? std::size_t{parse_yes_no(seen[i]) == true} : find_label(labels, seen[i]);
  }
  for (Series& series : table.series) {
    for (std::size_t row = 0; row < series.size(); ++row) {
      Outcome& outcome = series.outcomes[row];
      if (outcome == kNoOutcome) continue;
      if (!meanings[outcome]) throw unknown_category(table, series, row, seen[outcome], labels);
      outcome = static_cast<Outcome>(*meanings[outcome]);
    }
  }
}

/// Gathers the rows of one series.
class Gatherer {
 public:
  Gatherer(const Context& context, const Names& labels)
      : context_(context),
        labels_(labels),
        classes_(classes_of(context.table.keys.category, labels)) {}

  void gather(Series& series) const {
    series.sort_by(Context::issue_times(series));
    series.sort_by(series.keys.event);
    std::vector<RowIndex> firsts;
    std::vector<std::vector<double>> forecasts(series.forecasts.size());
    const auto add = [&](std::size_t begin, std::size_t end) {
      firsts.push_back(static_cast<RowIndex>(begin));
      settle_facts(series, begin, end);
      for (std::size_t source = 0; source < forecasts.size(); ++source) {
        const std::vector<double> forecast = forecast_of(series, source, begin, end);
        for (const double p : std::span(forecast).last(forecast_width(labels_.size()))) {
          forecasts[source].push_back(p);
        }
      }
    };
    const std::vector<Code>& issued = Context::issue_times(series);
    for_each_run(series.keys.event, 0, series.size(), [&](std::size_t begin, std::size_t end) {
      for_each_run(issued.empty() ? series.keys.event : issued, begin, end, add);
    });
    series.forecasts.clear();
    series.keys.category.clear();
    series.take(firsts);
    series.forecasts = std::move(forecasts);
  }

 private:
  /// The first row will stand for all, so it takes any outcome that another has.
  void settle_facts(Series& series, std::size_t begin, std::size_t end) const {
    const std::span<Outcome> outcomes = std::span(series.outcomes).subspan(begin, end - begin);
    std::ranges::replace(outcomes, kNoOutcome, Outcome{std::ranges::min(outcomes)});
    for (std::size_t row = begin + 1; row < end; ++row) {
      if (!same_facts(series, begin, series, row)) {
        throw event_error(context_.table, series, row,
                          "has rows that differ in outcome, segment or weight",
                          "Add the column that tells them apart to --event, or correct the rows.");
      }
    }
  }

  [[nodiscard]] std::vector<double> forecast_of(const Series& series, std::size_t source,
                                                std::size_t begin, std::size_t end) const {
    const Table& table = context_.table;
    // A category with no row has probability 0, which the sum then checks. Odds have no such sum.
    std::vector<double> forecast(labels_.size(), context_.options.odds ? kNoForecast : 0.0);
    std::vector<std::optional<std::size_t>> row_of(labels_.size());
    for (std::size_t row = begin; row < end; ++row) {
      const Code category = series.keys.category[row];
      const Outcome k = classes_[category];
      if (k == kNoOutcome)
        throw unknown_category(table, series, row, table.keys.category[category], labels_);
      if (row_of[k] && !same_forecasts(series, *row_of[k], row)) {
        throw event_error(table, series, row, "has two forecasts for " + in_quotes(labels_[k]),
                          "Add the column that tells them apart to --event, or name it as "
                          "--forecaster or --issued.");
      }
      context_.findings.repeats += row_of[k] && source == 0 ? 1 : 0;
      row_of[k] = row;
      forecast[k] = series.forecasts[source][row];
    }
    const SumCheck check = normalise(forecast, context_.options);
    if (check == SumCheck::kRefused) {
      const SumFault fault =
          describe_sum(forecast, context_.event_of(series, begin), context_.options);
      throw InputError(context_.locate(series, begin), fault.problem, fault.remedy);
    }
    context_.findings.renormalised += check == SumCheck::kRenormalised ? 1 : 0;
    return forecast;
  }

  const Context& context_;
  const Names& labels_;
  std::vector<Outcome> classes_;
};

}  // namespace

Names category_labels(const Context& context) {
  if (!context.plan.labels.empty()) return context.plan.labels;
  const Dictionary& categories = context.table.keys.category;
  Names labels;
  for (Code code = 0; code < categories.size() && labels.size() <= kMaxClasses; ++code) {
    const std::string_view text = categories[code];
    if (!text.empty() && !find_label(labels, text)) labels.emplace_back(text);
  }
  if (labels.size() < 2 || labels.size() > kMaxClasses) {
    throw InputError(fmt::format("--category must give from 2 to {} categories, but gives {}",
                                 kMaxClasses, labels.empty() ? "none" : quoted_list(labels)),
                     "Name the column of categories, and keep only rows about them with --where.");
  }
  std::ranges::sort(labels, {}, folded);
  return labels;
}

void settle_category_outcomes(Table& table, const OutcomeReader& reader, const Names& labels) {
  for (Series& series : table.series) series.sort_by(series.keys.event);
  const bool as_marks = outcomes_are_marks(table, reader, labels);
  if (reader.rule() == Rule::kUndecided)
    translate_texts(table, reader.texts_seen(), labels, as_marks);
  if (!as_marks) return;
  const std::vector<Outcome> classes = classes_of(table.keys.category, labels);
  for (Series& series : table.series) settle_marks(table, series, classes, labels);
}

void gather_categories(const Context& context, const Names& labels) {
  const Gatherer gatherer(context, labels);
  for (Series& series : context.table.series) {
    if (!series.is_history) gatherer.gather(series);
  }
}

}  // namespace forecheck::table
