#include "forecheck/table/panels/events.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "forecheck/core/text.hpp"
#include "forecheck/table/panels/sides.hpp"
#include "forecheck/table/panels/timeline.hpp"
#include "forecheck/table/traps/both_sides.hpp"

namespace forecheck::table {
namespace {

void refuse_rows_with(const Context& context, const Series& series, const std::vector<Code>& codes,
                      Code bad, const Names& columns, const char* what) {
  const auto found = std::ranges::find(codes, bad);
  if (found == codes.end()) return;
  throw InputError(context.locate(series, found - codes.begin(), columns),
                   fmt::format("the {} is missing", what),
                   fmt::format("Fill it in, or drop such rows with --where {}.",
                               shell_word(columns.front() + "!=")));
}

std::string remedy_for_two_outcomes(const Context& context) {
  const Names& sides = context.plan.keys.side;
  return fmt::format(
      "If the rows are rivals in one contest, keep one of them, chosen without regard to who won, "
      "with --where {}, or name their column as --category. If they are different events, add the "
      "column that tells them apart to --event.",
      shell_word((sides.empty() ? "COL" : sides.front()) + "=VALUE"));
}

/// An outcome belongs to the event, so a row that lacks one takes it from the event's other rows.
void share_outcomes(const Context& context, std::span<Series> group, Renumbering& number_of) {
  std::vector<Outcome> outcomes;
  std::vector<RowIndex> origins;
  number_of.restart();
  for (const Series& series : group) {
    for (std::size_t row = 0; row < series.size(); ++row) {
      const RowIndex event = number_of(series.keys.event[row]);
      if (event == outcomes.size()) {
        outcomes.push_back(kNoOutcome);
        origins.push_back(0);
      }
      if (outcomes[event] == kNoOutcome) {
        outcomes[event] = series.outcomes[row];
        origins[event] = series.origins[row];
      } else if (series.outcomes[row] != outcomes[event] && series.outcomes[row] != kNoOutcome) {
        throw InputError(context.locate(series, row),
                         fmt::format("{} has another outcome in {}", context.event_of(series, row),
                                     describe(context.table.origins.locate(origins[event]))),
                         remedy_for_two_outcomes(context));
      }
    }
  }
  for (Series& series : group) {
    std::ranges::transform(series.keys.event, series.outcomes.begin(),
                           [&](Code event) { return outcomes[number_of(event)]; });
  }
}

void drop_rows_without_outcome(const Context& context, Series& series) {
  if (series.size() == 0 ||
      std::memchr(series.outcomes.data(), kNoOutcome, series.size()) == nullptr)
    return;
  std::vector<RowIndex> kept;
  for (RowIndex row = 0; row < series.size(); ++row) {
    if (series.outcomes[row] != kNoOutcome) kept.push_back(row);
  }
  series.without_outcome = series.size() - kept.size();
  context.findings.without_outcome += series.without_outcome;
  series.take(kept);
}

/// Makes one row of an event's rows, which are in order of issue. Each column has its own first
/// and last forecast.
class EventMerger {
 public:
  EventMerger(const Context& context, Series& series, IssueDates& issue_dates)
      : context_(context),
        series_(series),
        issue_dates_(issue_dates),
        keep_last_(context.options.keep == "last") {}

  /// Returns the row that now stands for the event.
  std::size_t merge(std::size_t begin, std::size_t end) {
    begin_ = begin;
    end_ = end;
    const std::vector<Source>& sources = context_.plan.sources;
    std::size_t earliest = end;
    std::size_t latest = begin;
    chosen_.clear();
    for (std::size_t source = 0; source < sources.size(); ++source) {
      const std::size_t row = chosen_.emplace_back(row_that_counts(source));
      if (row == end || sources[source].is_shared()) continue;
      issue_dates_.check_forecast(series_, row);
      earliest = std::min(earliest, row);
      latest = std::max(latest, row);
    }
    // The latest: placed earlier, a forecaster could know outcomes that the history lacks.
    const std::size_t kept = earliest == end && keep_last_ ? end - 1 : latest;
    for (std::size_t source = 0; source < sources.size() && end - begin > 1; ++source) {
      // A baseline is taken from beside the forecast, where it is given there.
      if (sources[source].is_shared() && has_forecast(source, kept)) chosen_[source] = kept;
      if (chosen_[source] == end) continue;
      if (earliest != end) require_no_rival(source, chosen_[source]);
      move_forecast(source, chosen_[source], kept);
    }
    const std::vector<Code>& times = series_.keys.time;
    if (earliest != end && !times.empty() && times[earliest] != times[kept])
      ++context_.findings.retimed;
    std::vector<Code>& issued = series_.keys.issued;
    if (!issued.empty()) issued[kept] = earliest == end ? kNoTime : issued[earliest];
    return kept;
  }

 private:
  [[nodiscard]] bool has_forecast(std::size_t source, std::size_t row) const {
    return !std::isnan(series_.forecast(source, row)[0]);
  }

  /// The end, if the source has no forecast.
  [[nodiscard]] std::size_t row_that_counts(std::size_t source) const {
    for (std::size_t i = 0; i < end_ - begin_; ++i) {
      const std::size_t row = keep_last_ ? end_ - 1 - i : begin_ + i;
      if (has_forecast(source, row)) return row;
    }
    return end_;
  }

  /// Throws if another forecast of the source has as good a claim to count.
  void require_no_rival(std::size_t source, std::size_t chosen) const {
    const std::vector<Code>& issued = Context::issue_times(series_);
    if (issued.empty() && context_.options.file_order) return;
    const std::vector<Code>& times = series_.keys.time;
    for (std::size_t row = begin_; row < end_; ++row) {
      if (!has_forecast(source, row) || (!issued.empty() && issued[row] != issued[chosen]))
        continue;
      if (std::ranges::equal(series_.forecast(source, row), series_.forecast(source, chosen)) &&
          same_facts(series_, row, series_, chosen) &&
          (times.empty() || times[row] == times[chosen])) {
        continue;
      }
      throw InputError(
          context_.locate(series_, row),
          fmt::format("{} has a different forecast in {}, and nothing says which came first",
                      context_.event_of(series_, row), describe(context_.locate(series_, chosen))),
          "Name the column that tells them apart as --issued or --forecaster, add it to --event, "
          "or keep one with --where.");
    }
  }

  void move_forecast(std::size_t source, std::size_t from, std::size_t to) {
    if (from == to) return;
    const std::span<const double> forecast = series_.forecast(source, from);
    std::ranges::copy(forecast, &series_.forecasts[source][to * forecast.size()]);
    if (std::ranges::any_of(forecast, [](double p) { return p == 0 || p == 1; }))
      series_.moved_certainties[{source, series_.origins[to]}] = series_.origins[from];
  }

  const Context& context_;
  Series& series_;
  IssueDates& issue_dates_;
  bool keep_last_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::vector<std::size_t> chosen_;  ///< By source.
};

void keep_one_row_an_event(const Context& context, Series& series, IssueDates& issue_dates) {
  EventMerger merger(context, series, issue_dates);
  std::vector<RowIndex> kept;
  for_each_run(series.keys.event, 0, series.size(), [&](std::size_t begin, std::size_t end) {
    const bool unresolved = series.outcomes[begin] == kNoOutcome;
    kept.push_back(static_cast<RowIndex>(unresolved ? begin : merger.merge(begin, end)));
  });
  if (kept.size() == series.size()) return;
  context.findings.repeats += series.size() - kept.size();
  series.take(kept);
}

void merge_repeats(const Context& context, std::span<Series> group, IssueDates& issue_dates,
                   Renumbering& scratch) {
  for (Series& series : group) {
    if (context.plan.has_counts()) drop_rows_without_outcome(context, series);
    series.sort_by(Context::issue_times(series));
    series.sort_by(series.keys.event);
    merge_sides_of_events(series, context.table, context.findings);
    series.keys.side.clear();
  }
  share_outcomes(context, group, scratch);
  for (Series& series : group) {
    const Plan& plan = context.plan;
    refuse_rows_with(context, series, Context::issue_times(series), kNoTime,
                     plan.keys.issued.empty() ? plan.keys.time : plan.keys.issued, "time");
    keep_one_row_an_event(context, series, issue_dates);
  }
}

}  // namespace

void require_keys(const Context& context) {
  const auto require = [&](const Dictionary& texts, KeyColumn key, const Names& columns,
                           const char* what) {
    for (Code code = 0; code < texts.size(); ++code) {
      if (texts[code].find_first_not_of(kKeyJoint) != std::string_view::npos) continue;
      for (const Series& series : context.table.series) {
        refuse_rows_with(context, series, series.keys.*key, code, columns, what);
      }
    }
  };
  require(context.table.keys.event, &KeyColumns::event, context.plan.keys.event, "event");
  require(context.table.keys.segment, &KeyColumns::segment, context.plan.keys.segment, "segment");
}

void reduce_to_events(const Context& context, std::span<Series> group, bool is_binary,
                      IssueDates& issue_dates, Renumbering& scratch) {
  if (context.has_events()) merge_repeats(context, group, issue_dates, scratch);
  const bool may_have_sides = is_binary && !context.plan.has_counts();
  for (Series& series : group) {
    drop_rows_without_outcome(context, series);
    refuse_rows_with(context, series, series.keys.time, kNoTime, context.plan.keys.time, "time");
    if (context.has_events()) {
      if (may_have_sides) merge_mirrored_events(series, context.table, context.findings);
      series.sort_by(series.origins);
    }
    series.sort_by(series.keys.time);
    if (may_have_sides && context.purpose != ReadFor::kScores)
      refuse_both_sides(series, context.table, context.options.independent);
  }
}

}  // namespace forecheck::table
