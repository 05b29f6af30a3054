#include "forecheck/attack/replay.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>

#include "forecheck/core/text.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

std::string categories_hint(const ReplayResult& result) {
  std::vector<std::string> meanings;
  std::vector<std::string> columns;
  for (std::size_t k = 0; k < result.labels.size(); ++k) {
    meanings.push_back(fmt::format("{} is {}", k, in_quotes(result.labels[k])));
    columns.push_back(fmt::format("{0}=p{0}", k));
  }
  return fmt::format("Outcome {}. To audit the forecasts, pass:\n  ⟦--categories {}⟧",
                     join(meanings, ", "), join(columns, ","));
}

std::string quantiles_hint(const ReplayResult& result) {
  std::vector<std::string> columns;
  columns.reserve(result.levels.size());
  for (const double level : result.levels) columns.push_back(fmt::format("{0}=q{0}", level));
  return fmt::format("⟦--quantiles {}⟧", join(columns, ","));
}

std::span<const double> said_in(const ReplayResult& result, std::size_t row) {
  const std::size_t width = result.record.kind.width() + result.levels.size();
  return std::span(result.record.forecasts).subspan(row * width, width);
}

/// A class's number, or an amount.
double outcome_in(const ReplayResult& result, std::size_t row) {
  return result.levels.empty() ? result.record.outcomes[row] : result.record.amounts.outcomes[row];
}

}  // namespace

Document document_of(const ReplayResult& result) {
  Document document{"Replay", "", page_only("The cheater's forecasts"), result.diagnostics};
  const std::size_t rows = result.record.view().rows();
  std::string text =
      result.blocks.empty()
          ? fmt::format(
                "The cheater forecast {}, but was not judged: its check is for blocks of {}.",
                count_of(rows, "row"), with_commas(result.days))
          : fmt::format("The cheater passed {} in {} of {} of {}.", result.check,
                        with_commas(std::ranges::count(result.blocks, true)),
                        count_of(result.blocks.size(), "block"), count_of(result.days, "row"));
  if (!result.blocks.empty() && rows % result.days != 0) {
    text += fmt::format(" It also forecast the {} left over.", count_of(rows % result.days, "row"));
  }
  for (const std::string& note : document.notes()) text += "\n" + note;
  if (!result.levels.empty()) {
    text += "\nTo audit the forecasts, pass:\n  " + quantiles_hint(result);
  }
  if (result.record.kind.classes > 2) text += "\n" + categories_hint(result);
  document.section().add(text);
  return document;
}

void describe(Keys& keys, const ReplayResult& result) {
  const Record record = result.record.view();
  std::vector<std::variant<double, std::span<const double>>> forecasts(record.rows());
  for (std::size_t row = 0; row < record.rows(); ++row) {
    forecasts[row] = said_in(result, row);
    if (record.kind.is_one_event()) forecasts[row] = record.forecasts[row];
  }
  add_messages(keys, result.diagnostics);
  add_notes(keys, notes_in(result.diagnostics, keys.caller()));
  keys.about("The rows in a block, and the seed.")
      .add("days", result.days)
      .add("seed", result.seed);
  keys.about("The whole blocks, how many passed the check, and which.")
      .add("blocks", result.blocks.size())
      .add("passed", std::ranges::count(result.blocks, true))
      .add("block_passed", result.blocks);
  using Outcomes = std::variant<std::vector<Outcome>, std::vector<double>>;
  keys.about(
          "Each outcome is an index into `labels`, or an amount whose forecast has a quantile for "
          "each of `levels`.")
      .add("labels", result.labels)
      .add("levels", result.levels)
      .add("outcomes",
           result.levels.empty() ? Outcomes(result.record.outcomes)
                                 : Outcomes(result.record.amounts.outcomes),
           {"list[int] | list[float]"})
      .add("forecasts", forecasts, {"list[float] | list[list[float]]"});
}

}  // namespace forecheck::report

std::string forecheck::to_csv(const ReplayResult& result) {
  const Record record = result.record.view();
  std::string csv = record.kind.is_one_event() ? "day,forecast" : "day";
  for (std::size_t k = 0; record.kind.classes > 2 && k < record.kind.classes; ++k) {
    csv += fmt::format(",p{}", k);
  }
  for (const double level : result.levels) csv += fmt::format(",q{}", level);
  csv += ",outcome\n";
  for (std::size_t row = 0; row < record.rows(); ++row) {
    fmt::format_to(std::back_inserter(csv), "{},{},{}\n", row + 1,
                   fmt::join(report::said_in(result, row), ","), report::outcome_in(result, row));
  }
  return csv;
}
