// The first byte picks the flags and the job. The rest is the file.

#include <algorithm>
#include <cmath>
#include <vector>

#include "jobs.hpp"
#include "target.hpp"

namespace forecheck::fuzz {
namespace {

RecordOptions crowd_and_class_flags_for(unsigned choice) {
  switch (choice) {
    case 0:
      return {.event = "id", .issued = "made", .crowd = true, .min_rows = 2};
    case 1:
      return {.event = "id", .keep = "average", .issued = "made", .crowd = true};
    case 2:
      return {.event = "id", .baseline_odds = "b"};
    case 3:
      return {.category = "kind", .event = "id", .baseline_odds = "b"};
    case 4:
      return {.categories = {"a,b,c"}, .top_label = true};
    case 5:
      return {.predicted = "kind", .logprob = true};
    case 6:
      return {.unordered = true};
    default:
      return {.truth = "the same file", .event = "id"};
  }
}

RecordOptions later_flags_for(unsigned choice) {
  switch (choice) {
    case 8:
      return {.issued = "made", .drop_late = true, .series = "id"};
    case 9:
      return {.event = "date,id", .lead_column = "h", .by = "kind,h"};
    case 10:
      return {.categories = {"a,b,c"}, .always = "a", .odds = true};
    case 11:
      return {.outcome = "a+b", .thresholds = "<=2.5", .odds = true, .date_format = "%m.%Y"};
    case 12:
      return {.cohort = "date", .successes = "k", .trials = "n", .where = {"n<1000"}};
    case 13:
      return {.category = "kind", .truth = "the same file", .event = "id"};
    case 14:
      return {.constant = {"0.5"}, .forecaster = "@folder"};
    default:
      return {.event = "id", .odds = true};
  }
}

RecordOptions flags_for(unsigned choice) {
  switch (choice) {
    case 0:
      return {};
    case 1:
      return {.forecast = {"a,b"}, .baseline = "b", .lead = 2};
    case 2:
      return {.event = "id", .keep = "last", .issued = "made"};
    case 3:
      return {.categories = {"a,b,c"}, .odds = true};
    case 4:
      return {.category = "kind", .event = "id"};
    case 5:
      return {.categories = {"a,b,c"}, .thresholds = "0.2,4", .by = "id", .where = {"a<0.9"}};
    case 6:
      return {.truth = "the same file", .event = "id", .segment = "kind"};
    case 7:
      return {.happened = "rain", .percent = true, .encoding = "UTF-16", .date_format = "%d/%m/%Y"};
    default:
      return later_flags_for(choice);
  }
}

void require_a_record(const Panel& panel, std::size_t classes) {
  require(std::ranges::all_of(panel.outcomes, [&](Outcome y) { return y < classes; }));
  require(std::ranges::is_sorted(panel.frame.step_ends));
  require(panel.frame.step_ends.empty() || panel.frame.step_ends.back() == panel.outcomes.size());
  for (const ForecastColumn& column : panel.forecasters) {
    const std::size_t rows = column.rows.empty() ? panel.outcomes.size() : column.rows.size();
    require(column.forecasts.empty() || column.forecasts.size() == rows * forecast_width(classes));
    require(column.known_steps.empty() || column.known_steps.size() == rows);
    require(std::ranges::none_of(column.forecasts, [](double p) { return p < 0 || p > 1; }));
  }
}

}  // namespace

void try_input(std::string_view input) {
  if (input.empty()) return;
  const auto choice = static_cast<unsigned char>(input.front());
  RecordOptions options = choice >= 0xE0U ? crowd_and_class_flags_for(choice % 8U)
                                          : flags_for(choice % 8U + choice / 128U * 8U);
  options.files = {as_file(input.substr(1))};
  if (!options.truth.empty()) options.truth = options.files.front();
  const auto purpose = static_cast<ReadFor>(choice % 128U / 8U % 3U);
  ReadContext context{purpose};
  if (choice >= 0xE0U && choice % 8U >= 6)
    context.kept_columns = {choice % 8U == 6 ? "kind,a" : "kind"};
  const Dataset dataset = read_dataset(options, context);
  for (const Panel& panel : dataset.panels) require_a_record(panel, dataset.labels.size());
  run_job(dataset, purpose, choice >= 0xE0U);
}

}  // namespace forecheck::fuzz
