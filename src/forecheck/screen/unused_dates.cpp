#include <fmt/format.h>

#include "forecheck/screen/lookouts.hpp"
#include "forecheck/screen/traps.hpp"

namespace forecheck::reading {

void UnusedDates::start_file(const Binding& columns) {
  for (Watch& known : watches_) known.column.reset();
  if (rows_left_ == 0) return;
  for (const Columns* listed : {&columns.keys[kTime], &columns.unused, &columns.keys[kEvent]}) {
    for (const std::size_t column : *listed) {
      const std::string& name = columns.header.names()[column];
      if (const auto found = std::ranges::find(watches_, name, &Watch::name);
          found != watches_.end()) {
        found->column = column;
      } else if (watches_.size() < kMostWatches && !name.empty()) {
        watches_.push_back({name, listed == &columns.keys[kTime], column});
      }
    }
  }
}

Lookout::Sequel UnusedDates::look(const Chunk& /*chunk*/, const CodedColumn& submitters) {
  return [this, &submitters](const Chunk& chunk, const Rows& rows,
                             const std::vector<Code>& submissions) {
    const auto is_open = [](const Watch& one) { return !one.is_chosen_time && !one.ruled_out; };
    if (rows_left_ == 0 || std::ranges::none_of(watches_, is_open)) return;
    const std::vector<Code>& events = rows.keys[kEvent];
    std::vector<std::pair<RowIndex, Code>>
        firsts;  // An event's later rows will be merged into one.
    for (RowIndex row = 0; row < rows.size && rows_left_ > 0; ++row, --rows_left_) {
      const Code own = submissions[submitters.codes[row]];
      if (own >= events_seen_.size()) events_seen_.resize(own + 1);
      if (!events.empty() && events[row] < events_seen_[own]) continue;
      if (!events.empty()) events_seen_[own] = events[row] + 1;
      firsts.emplace_back(row, own);
    }
    add(chunk, firsts);
  };
}

void UnusedDates::add(const Chunk& chunk, const std::vector<std::pair<RowIndex, Code>>& rows) {
  const std::string& format = recipe_.options.date_format;
  CodedColumn times;
  for (Watch& watched : watches_) {
    if (watched.column && chunk.find_nested(*watched.column)) watched.ruled_out = true;
    if (watched.ruled_out || !watched.column) continue;
    chunk.read_times({&*watched.column, 1}, format, times);
    for (std::size_t i = 0; i < rows.size() && !watched.ruled_out; ++i) {
      const std::string_view cell = times.cells[times.codes[rows[i].first]];
      if (!chunk.missing().has(cell)) watched.add(parse_moment(cell, format), rows[i].second);
    }
    if (watched.is_chosen_time && watched.ruled_out) {
      rows_left_ = 0;
      return;
    }
  }
}

void UnusedDates::Watch::add(const std::optional<Moment>& moment, Code submission) {
  ruled_out =
      !moment || (is_chosen_time ? moment->kind != Moment::Kind::kNumber : !moment->is_date());
  if (!moment || ruled_out) return;
  if (submission >= last.size()) last.resize(submission + 1, {-HUGE_VAL, -HUGE_VAL});
  for (const DateOrder order : {kDayFirst, kMonthFirst}) {
    const double now = moment->readings[order];
    const double before = std::exchange(last[submission][order], now);
    repeats = repeats || now == before;
    falls[order] = falls[order] || std::isnan(now) || now < before;
  }
}

std::pair<const UnusedDates::Watch*, Names> UnusedDates::date_columns() const {
  const Watch* best = nullptr;
  Names names;
  for (const bool agrees : {true, false}) {
    for (const Watch& watched : watches_) {
      if (watched.is_chosen_time || !watched.holds() || watched.only_rises() != agrees) continue;
      if (best == nullptr) best = &watched;
      names.push_back(watched.name);
    }
  }
  return {best, names};
}

void UnusedDates::refuse_doubtful_time(const std::string& file) const {
  const auto [best, names] = date_columns();
  if (best == nullptr) return;
  const Watch& time = watches_.front();
  if (!time.is_chosen_time || !time.holds() || (time.only_rises() && best->only_rises())) return;
  throw InputError(
      Location{file},
      fmt::format("several columns could be the time: {} has a usual name but holds numbers, and "
                  "there are dates in {}",
                  in_quotes(time.name), quoted_list(names)),
      fmt::format(
          "Choose one by adding to the command {} or {} (or pass ⟦--file-order⟧ or ⟦--unordered⟧).",
          option("time", best->name), option("time", time.name)));
}

Diagnostics UnusedDates::report(const Dataset& dataset) const {
  const auto [best, names] = date_columns();
  if (best == nullptr || recipe_.time_was_chosen) return {};
  const bool agrees = best->in_order() && (!best->repeats || recipe_.options.independent);
  const bool is_unordered = count_ordered(dataset) < dataset.panels.size();
  const char* const key = agrees ? "unused_dates" : "unused_dates/denied";
  return {{agrees && !is_unordered ? Severity::kWarning : Severity::kWithholds,
           is_unordered ? "unused_dates/unordered" : key,
           {{"column", best->name},
            {"in_order", best->in_order()},
            {"try", Names{"time " + best->name}},
            {"others", Names(names.begin() + 1, names.end())}}}};
}

}  // namespace forecheck::reading
