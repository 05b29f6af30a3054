#include "forecheck/table/traps/unused_dates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "forecheck/core/text.hpp"

namespace forecheck::table {
namespace {

constexpr std::size_t kMostRows = 100'000;
constexpr std::size_t kMostDateWatches = 200;

bool is_wanted(const Context& context) {
  const RecordOptions& options = context.options;
  return context.plan.time_was_chosen ||
         (context.purpose != ReadFor::kScores && context.plan.keys.time.empty() &&
          !options.file_order && !options.unordered);
}

}  // namespace

UnusedDates::UnusedDates(const Context& context)
    : context_(context), rows_left_(is_wanted(context) ? kMostRows : 0) {}

void UnusedDates::watch(const std::string& name, std::size_t column, bool is_chosen_time) {
  const auto found = std::ranges::find(watches_, name, &Watch::name);
  if (found != watches_.end()) {
    found->column = column;
  } else if (watches_.size() < kMostDateWatches && !name.empty()) {
    watches_.push_back({name, is_chosen_time, column});
  }
}

void UnusedDates::start_file(const Names& names, std::span<const std::size_t> candidates,
                             std::span<const std::size_t> time, const std::string& forecaster) {
  forecaster_ = forecaster;
  for (Watch& known : watches_) known.column.reset();
  if (rows_left_ == 0) return;
  for (const std::size_t column : time) watch(names[column], column, true);
  for (const std::size_t column : candidates) watch(names[column], column, false);
}

void UnusedDates::add(const Batch& batch, const TextColumn& series, std::span<const Code> events) {
  const auto is_open = [](const Watch& one) { return !one.is_chosen_time && !one.ruled_out; };
  if (rows_left_ == 0 || std::ranges::none_of(watches_, is_open)) return;
  std::vector<Code> codes(series.texts.size());
  for (Code code = 0; code < codes.size(); ++code)
    codes[code] = series_.add(forecaster_ + kKeyJoint + std::string(series.texts[code]));
  events_seen_.resize(series_.size());
  for (std::size_t row = 0; row < batch.rows() && rows_left_ > 0; ++row) {
    --rows_left_;
    const Code code = codes[series.codes[row]];
    if (!events.empty()) {  // An event's later rows will be merged into one.
      if (events[row] < events_seen_[code]) continue;
      events_seen_[code] = events[row] + 1;
    }
    for (Watch& watched : watches_) {
      if (watched.ruled_out || !watched.column) continue;
      const std::string_view cell = batch.cell(row, *watched.column);
      if (!batch.missing().has(cell)) add_cell(watched, cell, code);
      if (watched.is_chosen_time && watched.ruled_out) rows_left_ = 0;
    }
  }
}

void UnusedDates::add_cell(Watch& watched, std::string_view cell, Code series) const {
  const std::optional<Moment> moment = parse_moment(cell, context_.options.date_format);
  watched.ruled_out = !moment || (watched.is_chosen_time ? moment->kind != Moment::Kind::kNumber
                                                         : moment->kind < Moment::Kind::kDate);
  if (watched.ruled_out) return;
  watched.has_values = true;
  constexpr double kNever = -std::numeric_limits<double>::infinity();
  if (series >= watched.last.size()) watched.last.resize(series + 1, {kNever, kNever});
  for (const DateOrder order : {kDayFirst, kMonthFirst}) {
    const double now = moment->readings[order];
    double& last = watched.last[series][order];
    watched.repeats = watched.repeats || now == last;
    watched.falls[order] = watched.falls[order] || std::isnan(now) || now < last;
    last = now;
  }
}

std::vector<const UnusedDates::Watch*> UnusedDates::date_columns() const {
  std::vector<const Watch*> found;
  for (const bool agrees : {true, false}) {  // With the file's order.
    for (const Watch& watched : watches_) {
      if (!watched.is_chosen_time && watched.holds() && watched.only_rises() == agrees)
        found.push_back(&watched);
    }
  }
  return found;
}

void UnusedDates::refuse_doubtful_time() const {
  const std::vector<const Watch*> dates = date_columns();
  if (dates.empty()) return;
  const Watch& time = watches_.front();
  if (!time.is_chosen_time || !time.holds()) return;
  if (time.only_rises() && dates.front()->only_rises()) return;
  Names names;
  for (const Watch* column : dates) names.push_back(column->name);
  throw InputError(
      Location{context_.table.origins.locate(0).file},
      fmt::format("several columns could be the time: {} has a usual name but holds numbers, and "
                  "there are dates in {}",
                  in_quotes(time.name), quoted_list(names)),
      fmt::format("Choose one by adding to the command --time {} or --time {} (or pass "
                  "--file-order or --unordered).",
                  shell_word(names.front()), shell_word(time.name)));
}

void UnusedDates::report(std::span<const Panel> panels) const {
  const std::vector<const Watch*> dates = date_columns();
  if (dates.empty() || context_.plan.time_was_chosen) return;
  const Watch& best = *dates.front();
  Names others;
  for (const Watch* column : std::span(dates).subspan(1)) others.push_back(column->name);
  const std::string advice = fmt::format(
      "If they say when the outcomes became known, pass --time {}{}. Otherwise pass --file-order "
      "or "
      "--unordered.",
      shell_word(best.name),
      others.empty() ? "" : " (there are also dates in " + quoted_list(others) + ")");
  const bool in_file_order =
      std::ranges::any_of(panels, [](const Panel& panel) { return panel.timing.ordered; });
  if (!in_file_order || (best.in_order() && (!best.repeats || context_.options.independent))) {
    context_.findings.warnings.push_back(
        fmt::format("The column {} holds dates, but is not taken as the time. {}",
                    in_quotes(best.name), advice));
    return;
  }
  context_.findings.withhold(fmt::format(
      "No column is taken as the time, and the dates in {} {}, so verdicts that took each row as "
      "the next step could be false. {}",
      in_quotes(best.name), best.in_order() ? "repeat" : "are not in the file's order", advice));
}

}  // namespace forecheck::table
