#include "forecheck/table/read_dataset.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "forecheck/core/text.hpp"
#include "forecheck/table/arrow/arrow_table.hpp"
#include "forecheck/table/panels/categories.hpp"
#include "forecheck/table/panels/events.hpp"
#include "forecheck/table/panels/panels.hpp"
#include "forecheck/table/panels/summary.hpp"
#include "forecheck/table/panels/truth.hpp"
#include "forecheck/table/plan/flag_rules.hpp"
#include "forecheck/table/plan/usual_names.hpp"
#include "forecheck/table/rows/collect.hpp"
#include "forecheck/table/text/encoding.hpp"
#include "forecheck/table/text/text_table.hpp"

namespace forecheck {
namespace table {
namespace {

std::string stem_of(std::string_view path) {
  path.remove_prefix(path.rfind('/') + 1);
  if (path.ends_with(".gz")) path.remove_suffix(3);
  const std::size_t dot = path.rfind('.');
  return std::string(dot == 0 ? path : path.substr(0, dot));
}

/// The forecaster that each file stands for, if files do; by its whole path where stems clash.
Names forecasters_of_files(const Names& files, const Plan& plan) {
  Names names(files.size());
  if (files.size() == 1 || !plan.forecaster.empty()) return names;
  std::ranges::transform(files, names.begin(), stem_of);
  if (std::set(names.begin(), names.end()).size() < names.size()) names = files;
  for (const std::string& name : names) {
    if (valid_utf8_bytes(name) < name.size()) {
      throw InputError("a file's name, which names its forecaster, is not valid UTF-8",
                       "Rename the file.");
    }
  }
  return names;
}

/// The part of the plan that a file of forecasts must answer.
Plan plan_for_forecasts(Plan plan, const Header& header, const Header* truth) {
  if (truth == nullptr) return plan;
  plan.outcome.clear();
  std::erase_if(plan.conditions, [&](const Condition& condition) {
    return !header.has(condition.column()) && truth->has(condition.column());
  });
  return plan;
}

std::unique_ptr<RowSource> open_table(const std::string& name, const RecordOptions& options,
                                      const IsExpectedName& is_expected,
                                      bool* is_in_parts = nullptr) {
  const std::optional<SuppliedTable> supplied =
      options.supplier ? options.supplier(name) : std::nullopt;
  if (!supplied) return std::make_unique<TextTable>(name, options, is_expected);
  if (is_in_parts != nullptr && supplied->is_in_parts) *is_in_parts = true;
  if (supplied->is_file) InputLog::note_file(name);
  if (supplied->stream) return open_arrow_table(name, supplied->stream);
  RecordOptions format;
  format.delimiter = ",";
  return std::make_unique<TextTable>(supplied->csv_file, format, is_expected, name);
}

void add_checksum(const RowSource& file, Dataset& dataset) {
  if (const std::optional<Checksum> sum = file.checksum()) dataset.checksums.push_back(*sum);
}

Header header_of(const RowSource& file) { return {file.name(), file.layout().names}; }

void require_an_order(const Context& context, const RowSource& parts) {
  if (context.purpose == ReadFor::kScores || !context.plan.keys.time.empty() ||
      context.options.file_order || context.options.unordered)
    return;
  throw InputError(Location{parts.name()}, "the rows are in several files, and have no time",
                   "Pass --time COL or --unordered; or --file-order, if the files' names are in "
                   "the order of their rows.");
}

void require_rows(const Context& context) {
  if (!context.table.series.empty()) return;
  const Location files{join(context.options.files, ", ")};
  if (context.findings.filtered == 0) {
    throw InputError(files, "there are no rows under the header",
                     "Name a file that has forecasts.");
  }
  throw InputError(
      files, "--where removed every row, " + with_commas(context.findings.filtered) + " in all",
      "Check its values against the file. A row must satisfy every --where.");
}

}  // namespace

Dataset read(const RecordOptions& options, ReadFor purpose, const Progress& progress) {
  check_flags(options, purpose);
  const IsExpectedName is_expected = expected_names(options);
  bool is_in_parts = false;
  std::unique_ptr<RowSource> file =
      open_table(options.files.front(), options, is_expected, &is_in_parts);
  const std::unique_ptr<RowSource> truth =
      options.truth.empty() ? nullptr : open_table(options.truth, options, is_expected);
  const std::optional<Header> held_header = truth ? std::optional(header_of(*truth)) : std::nullopt;
  const Header* const truth_header = held_header ? &*held_header : nullptr;

  Findings findings;
  const Plan plan = make_plan(options, purpose, header_of(*file), truth_header, findings);
  Table table;
  const Context context{options, purpose, plan, table, findings};
  OutcomeReader outcomes(options, plan);
  RepeatSample sample(plan);
  const bool samples = purpose != ReadFor::kScores && !options.independent &&
                       !context.has_events() && !plan.has_counts();
  Dataset dataset;
  UnusedDates dates(context);
  Collector collector(options, outcomes, {samples ? &sample : nullptr, &dates}, findings, table);
  const Names forecasters = forecasters_of_files(options.files, plan);
  for (std::size_t i = 0; i < options.files.size(); ++i) {
    if (i > 0) file = open_table(options.files[i], options, is_expected, &is_in_parts);
    if (is_in_parts) require_an_order(context, *file);
    collector.collect(*file, plan_for_forecasts(plan, header_of(*file), truth_header),
                      forecasters[i], progress);
    add_checksum(*file, dataset);
  }
  if (options.one_of_groups && table.series.empty()) {
    dataset.notes = findings.notes;
    dataset.notes.emplace_back("No row was kept.");
    return dataset;
  }
  require_rows(context);
  require_keys(context);
  dates.refuse_doubtful_time();

  const bool has_category_rows = !options.category.empty();
  const Names labels = has_category_rows ? category_labels(context) : plan.labels;
  if (truth) {
    join_truth(context, *truth, outcomes, labels, progress);
    add_checksum(*truth, dataset);
  } else if (has_category_rows) {
    settle_category_outcomes(table, outcomes, labels);
  }
  outcomes.report(findings);
  const Timeline timeline(context, &KeyColumns::time, plan.keys.time, table.keys.time);
  const Timeline issue_order(context, &KeyColumns::issued, plan.keys.issued, table.keys.issued);
  IssueDates issue_dates(context, timeline, issue_order);
  if (has_category_rows) gather_categories(context, labels);

  dataset.categorical = !labels.empty();
  dataset.ordinal = !plan.labels.empty();
  dataset.labels = dataset.categorical ? labels : outcomes.binary_labels();
  dataset.outcome_name = join(plan.has_counts() ? plan.amounts[kSuccesses] : plan.outcome, ",");
  dataset.panels = make_panels(context, timeline, issue_dates, !dataset.categorical, progress);
  sample.report(findings);
  issue_dates.report();
  dates.report(dataset.panels);
  summarise(context, dataset);
  return dataset;
}

}  // namespace table

Dataset read_dataset(const RecordOptions& options, ReadFor purpose, const Progress& progress) {
  table::Dataset read = table::read(options, purpose, progress);
  const std::size_t classes = read.labels.size();
  Dataset dataset{read.ordinal       ? Kind::ordered(classes)
                  : read.categorical ? Kind::categories(classes)
                                     : Kind::binary(),
                  {},
                  read.outcome_name,
                  read.labels,
                  read.checksums,
                  {}};
  const auto add = [&](Severity severity, const std::string& sentence) {
    dataset.diagnostics.push_back({severity, "reading", {{"sentence", sentence}}});
  };
  for (const std::string& note : read.notes) add(Severity::kNote, note);
  for (const std::string& warning : read.warnings) add(Severity::kWarning, warning);
  if (read.verdicts_withheld) add(Severity::kWithholds, *read.verdicts_withheld);
  for (table::Panel& p : read.panels) {
    dataset.panels.push_back({p.group,
                              std::move(p.outcomes),
                              {.step_ends = std::move(p.step_ends),
                               .segments = std::move(p.segments),
                               .weights = std::move(p.weights),
                               .timing = p.timing},
                              {},
                              p.baseline,
                              p.first_time,
                              p.last_time});
    for (table::ForecastColumn& c : p.forecasters) {
      dataset.panels.back().forecasters.push_back({c.name,
                                                   std::move(c.forecasts),
                                                   std::move(c.rows),
                                                   {},
                                                   c.without_forecast,
                                                   c.without_outcome,
                                                   c.first_impossible,
                                                   c.only_baseline});
    }
  }
  return dataset;
}

}  // namespace forecheck
