#include "support/reading/reading.hpp"

#include <iomanip>
#include <map>
#include <sstream>
#include <utility>

#include "forecheck/document/diagnostics.hpp"
#include "support/temp_file.hpp"

namespace forecheck {

Worded::Worded(Dataset dataset)
    : Dataset(std::move(dataset)),
      notes(notes_in(diagnostics)),
      warnings(warnings_in(diagnostics)),
      verdicts_withheld(withheld_in(diagnostics)) {
  if (verdicts_withheld) warnings.pop_back();
  for (const Diagnostic& one : diagnostics) {
    if (one.severity == Severity::kNote) continue;
    EXPECT_THAT(trap_codes(), Contains(one.code()));
  }
}

RecordOptions options_of(const std::string& flags) {
  RecordOptions o;
  const std::map<std::string, std::string*> texts = {{"--forecaster", &o.forecaster},
                                                     {"--category", &o.category},
                                                     {"--order", &o.order},
                                                     {"--baseline", &o.baseline},
                                                     {"--outcome", &o.outcome},
                                                     {"--happened", &o.happened},
                                                     {"--thresholds", &o.thresholds},
                                                     {"--truth", &o.truth},
                                                     {"--time", &o.time},
                                                     {"--event", &o.event},
                                                     {"--keep", &o.keep},
                                                     {"--issued", &o.issued},
                                                     {"--segment", &o.segment},
                                                     {"--successes", &o.successes},
                                                     {"--trials", &o.trials},
                                                     {"--by", &o.by},
                                                     {"--series", &o.series},
                                                     {"--cohort", &o.cohort},
                                                     {"--always", &o.always},
                                                     {"--odds-format", &o.odds_format},
                                                     {"--weight", &o.weight},
                                                     {"--sheet", &o.sheet},
                                                     {"--baseline-odds", &o.baseline_odds},
                                                     {"--predicted", &o.predicted},
                                                     {"--hub", &o.hub},
                                                     {"--levels", &o.levels},
                                                     {"--target", &o.target},
                                                     {"--transform", &o.transform},
                                                     {"--delimiter", &o.delimiter},
                                                     {"--encoding", &o.encoding},
                                                     {"--date-format", &o.date_format}};
  const std::map<std::string, std::vector<std::string>*> lists = {
      {"--forecast", &o.forecast},   {"--constant", &o.constant}, {"--categories", &o.categories},
      {"--where", &o.where},         {"--allow", &o.allow},       {"--na", &o.na},
      {"--quantiles", &o.quantiles}, {"--members", &o.members}};
  const std::map<std::string, bool*> switches = {{"--file-order", &o.file_order},
                                                 {"--unordered", &o.unordered},
                                                 {"--independent", &o.independent},
                                                 {"--percent", &o.percent},
                                                 {"--drop-late", &o.drop_late},
                                                 {"--odds", &o.odds},
                                                 {"--crowd", &o.crowd},
                                                 {"--top-label", &o.top_label},
                                                 {"--logprob", &o.logprob}};
  std::istringstream words(flags);
  for (std::string word; words >> word;) {
    if (texts.contains(word)) {
      words >> std::quoted(*texts.at(word), '\'');
    } else if (lists.contains(word)) {
      words >> std::quoted(lists.at(word)->emplace_back(), '\'');
    } else if (switches.contains(word)) {
      *switches.at(word) = true;
    } else if (word == "--lead") {
      words >> o.lead_column;
      if (std::isdigit(o.lead_column[0]) != 0)
        o.lead = std::stoul(std::exchange(o.lead_column, ""));
    } else if (word == "--segment-size") {
      words >> o.segment_size.emplace();
    } else if (word == "--min-rows") {
      words >> o.min_rows.emplace();
    } else if (word == "--sum-tolerance") {
      words >> o.sum_tolerance;
    } else {
      o.files.push_back(word);
    }
  }
  return o;
}

Worded read_text(const std::string& text, const std::string& flags, ReadFor purpose) {
  const TempFile file("in.csv", text);
  RecordOptions options = options_of(flags);
  options.files.insert(options.files.begin(), file.path());
  return read_dataset(options, {purpose});
}

std::string refusal(const std::string& text, const std::string& flags, ReadFor purpose) {
  try {
    (void)read_text(text, flags, purpose);
  } catch (const InputError& error) {
    return error.what();
  }
  ADD_FAILURE() << "accepted, with the flags: " << flags;
  return "";
}

Panel panel_of(const std::string& text, const std::string& flags) {
  const Worded dataset = read_text(text, flags);
  EXPECT_EQ(dataset.panels.size(), 1U);
  return dataset.panels.at(0);
}

std::vector<double> forecasts_of(const std::string& text, const std::string& flags) {
  const Panel panel = panel_of(text, flags);
  EXPECT_EQ(panel.forecasters.size(), 1U);
  const Column<double>& forecasts = panel.forecasters.at(0).forecasts;
  return {forecasts.begin(), forecasts.end()};
}

std::vector<std::string> names_in(const Panel& panel) {
  std::vector<std::string> names;
  names.reserve(panel.forecasters.size());
  for (const ForecastColumn& column : panel.forecasters) names.push_back(column.name);
  return names;
}

std::string numbers_in(const Dataset& dataset) {
  std::ostringstream out;
  out.precision(17);
  const auto write = [&](const auto& values) {
    for (const auto value : values) out << +value << ' ';
    out << ';';
  };
  for (const Panel& panel : dataset.panels) {
    write(panel.outcomes);
    write(panel.frame.step_ends);
    write(panel.frame.segments);
    write(panel.frame.weights);
    out << panel.frame.timing.ordered << ';';
    for (const ForecastColumn& column : panel.forecasters) {
      write(column.forecasts);
      write(column.rows);
      out << column.without_forecast << ' ' << column.without_outcome << ';';
    }
  }
  return out.str();
}

std::string lines_of(const std::string& header, std::size_t count,
                     const std::function<std::string(std::size_t)>& row) {
  std::string text = header + '\n';
  for (std::size_t i = 0; i < count; ++i) text += row(i) + '\n';
  return text;
}

}  // namespace forecheck
