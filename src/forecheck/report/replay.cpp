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

}  // namespace

Document document_of(const ReplayResult& result) {
  Document document{"Replay", "", page_only("The cheater's forecasts"), result.diagnostics};
  const std::size_t rows = result.record.outcomes.size();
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
  if (!result.record.kind.is_one_event()) text += "\n" + categories_hint(result);
  document.section().add(text);
  return document;
}

void describe(Keys& keys, const ReplayResult& result) {
  const Record record = result.record.view();
  std::vector<std::variant<double, std::span<const double>>> forecasts(record.rows());
  for (std::size_t row = 0; row < record.rows(); ++row) {
    forecasts[row] = record.forecast(row);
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
  keys.about("Each outcome is an index into `labels`.")
      .add("labels", result.labels)
      .add("outcomes", result.record.outcomes)
      .add("forecasts", forecasts, {"list[float] | list[list[float]]"});
}

}  // namespace forecheck::report

std::string forecheck::to_csv(const ReplayResult& result) {
  const Record record = result.record.view();
  std::string csv = record.kind.is_one_event() ? "day,forecast" : "day";
  for (std::size_t k = 0; record.kind.classes > 2 && k < record.kind.classes; ++k) {
    csv += fmt::format(",p{}", k);
  }
  csv += ",outcome\n";
  for (std::size_t row = 0; row < record.rows(); ++row) {
    fmt::format_to(std::back_inserter(csv), "{},{},{}\n", row + 1,
                   fmt::join(record.forecast(row), ","), record.outcomes[row]);
  }
  return csv;
}
