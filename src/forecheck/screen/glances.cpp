#include "forecheck/screen/glances.hpp"

#include <set>

#include "forecheck/screen/traps.hpp"
#include "forecheck/shape/missing_option.hpp"

namespace forecheck::reading {
namespace {

bool holds_fractions(const Chunk& chunk, std::size_t column) {
  constexpr std::size_t kRowsSeen = 200;
  bool has_fraction = false;
  for (std::size_t row = 0; row < std::min(chunk.rows(), kRowsSeen); ++row) {
    const std::string cell = chunk.text(row, column);
    if (chunk.missing().has(cell)) continue;
    const double number = parse_number(cell).value_or(-1);
    if (number < 0 || number > 1) return false;
    has_fraction = has_fraction || (0 < number && number < 1);
  }
  return has_fraction;
}

}  // namespace

HardLabels::HardLabels(const Recipe& recipe) {
  if (recipe.is_amount() || recipe.chosen_roles.empty() ||
      recipe.chosen_roles.front() != "forecast")
    return;
  const std::string name = loose_name(recipe.chosen_columns.front());
  if (name == "forecast" || name.find("pred") != std::string::npos)
    chosen_ = recipe.chosen_columns.front();
}

void HardLabels::start_file(const Binding& columns) {
  if (!chosen_.empty()) unused_ = columns.unused;
}

Lookout::Sequel HardLabels::look(const Chunk& /*chunk*/, const CodedColumn& /*submitters*/) {
  return [this](const Chunk& chunk, const Rows& /*rows*/, const auto& /*submissions*/) {
    for (const std::size_t column : std::exchange(unused_, {})) {
      const std::string& name = chunk.name(column);
      if (!name.empty() && std::ranges::count(fractions_, name) == 0 &&
          holds_fractions(chunk, column))
        fractions_.push_back(name);
    }
  };
}

Diagnostics HardLabels::report(const Table& table) const {
  if (chosen_.empty()) return {};
  bool has_any = false;
  for (const Submission& own : table.submissions) {
    for (const double p : own.forecasts.front()) {
      if (0 < p && p < 1) return {};
      has_any = has_any || !std::isnan(p);
    }
  }
  if (!has_any) return {};
  if (fractions_.empty()) return {warning("hard_labels", {{"column", chosen_}})};
  throw MissingOption(Location{table.files.front()},
                      in_quotes(chosen_) + " holds only 0 and 1, so the probabilities may be in " +
                          quoted_list(fractions_),
                      "Name the column to judge.", "forecast", fractions_.front());
}

FileSpans::FileSpans(const Recipe& recipe)
    : recipe_(recipe),
      applies_(recipe.options.files.size() > 1 && recipe.options.forecaster.empty() &&
               recipe.forecaster.empty()) {}

void FileSpans::start_file(const Binding& columns) {
  if (!applies_) return;
  const Names times = recipe_.has(kTime) ? recipe_.keys[kTime] : usual_times(columns.header);
  const Names& names = columns.header.names();
  column_ = times.empty() ? names.size() : std::ranges::find(names, times[0]) - names.begin();
  for (const DateOrder order : {kDayFirst, kMonthFirst}) {
    spans_[order].emplace_back();
    if (column_ == names.size()) may_be_apart_[order] = false;
  }
}

Lookout::Sequel FileSpans::look(const Chunk& /*chunk*/, const CodedColumn& /*submitters*/) {
  return [this](const Chunk& chunk, const Rows& /*rows*/, const auto& /*submissions*/) {
    if (!may_be_apart_[kDayFirst] && !may_be_apart_[kMonthFirst]) return;
    // Rows come in or near the order of time, so a sample finds the ends well enough for a hint.
    constexpr std::size_t kRowsSeen = 64;
    const std::size_t stride = 1 + chunk.rows() / kRowsSeen;
    for (std::size_t row = 0; row < chunk.rows(); row += stride) {
      const auto moment = parse_moment(chunk.text(row, column_), recipe_.options.date_format);
      for (std::size_t order = 0; moment && order < spans_.size(); ++order) {
        const double time = moment->readings[order];
        if (std::isnan(time)) may_be_apart_[order] = false;
        Span& own = spans_[order].back();
        own = {std::min(own.first, time), std::max(own.last, time)};
      }
    }
  };
}

Diagnostics FileSpans::report() const {
  if (!applies_) return {};
  const auto overlap = [](const Span& one, const Span& next) {
    return next.first > next.last || one.last >= next.first;
  };
  for (const DateOrder order : {kDayFirst, kMonthFirst}) {
    std::vector<Span> spans = spans_[order];
    std::ranges::sort(spans, {}, &Span::first);
    if (may_be_apart_[order] && std::ranges::adjacent_find(spans, overlap) == spans.end())
      return {note("files_as_forecasters/apart")};
  }
  std::set<std::string> folders;
  for (const std::string& file : recipe_.options.files) folders.insert(folder_of(file));
  if (folders.size() < 2 || folders.size() == recipe_.options.files.size()) return {};
  return {note("files_as_forecasters/folders")};
}

}  // namespace forecheck::reading
