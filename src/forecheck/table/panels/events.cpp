#include "forecheck/table/panels/events.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "forecheck/core/text.hpp"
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

bool has_own_forecast(const Context& context, const Series& series, std::size_t row) {
  for (std::size_t source = 0; source < series.forecasts.size(); ++source) {
    if (!context.plan.sources[source].is_shared() && !std::isnan(series.forecast(source, row)[0])) {
      return true;
    }
  }
  return false;
}

/// The row of an event that counts, from rows in order of issue.
std::size_t row_to_keep(const Context& context, const Series& series, std::size_t begin,
                        std::size_t end) {
  if (end - begin == 1) return begin;
  std::vector<std::size_t> rows;
  for (std::size_t row = begin; row < end; ++row) {
    if (has_own_forecast(context, series, row)) rows.push_back(row);
  }
  const bool keep_last = context.options.keep == "last";
  if (rows.empty()) return keep_last ? end - 1 : begin;
  const std::size_t kept = keep_last ? rows.back() : rows.front();
  const std::vector<Code>& issued = Context::issue_times(series);
  if (issued.empty() && context.options.file_order) return kept;
  const std::vector<Code>& times = series.keys.time;
  for (const std::size_t row : rows) {
    if (!issued.empty() && issued[row] != issued[kept]) continue;
    if (same_forecasts(series, row, kept) && same_facts(series, row, series, kept) &&
        (times.empty() || times[row] == times[kept])) {
      continue;
    }
    throw InputError(
        context.locate(series, row),
        fmt::format("{} has a different forecast in {}, and nothing says which came first",
                    context.event_of(series, row), describe(context.locate(series, kept))),
        "Name the column that tells them apart as --issued or --forecaster, add it to --event, or "
        "keep one with --where.");
  }
  return kept;
}

void keep_one_row_an_event(const Context& context, Series& series) {
  std::vector<RowIndex> kept;
  for_each_run(series.keys.event, 0, series.size(), [&](std::size_t begin, std::size_t end) {
    const bool unresolved = series.outcomes[begin] == kNoOutcome;
    kept.push_back(
        static_cast<RowIndex>(unresolved ? begin : row_to_keep(context, series, begin, end)));
  });
  if (kept.size() == series.size()) return;
  context.findings.repeats += series.size() - kept.size();
  series.take(kept);
}

void merge_repeats(const Context& context, std::span<Series> group, Renumbering& scratch) {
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
    keep_one_row_an_event(context, series);
    series.keys.issued.clear();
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
                      Renumbering& scratch) {
  if (context.has_events()) merge_repeats(context, group, scratch);
  const bool may_have_sides = is_binary && !context.plan.has_counts();
  for (Series& series : group) {
    drop_rows_without_outcome(context, series);
    refuse_rows_with(context, series, series.keys.time, kNoTime, context.plan.keys.time, "time");
    if (context.has_events()) {
      if (may_have_sides) merge_mirrored_events(series, context.table, context.findings);
      series.sort_by(series.origins);
    }
    series.sort_by(series.keys.time);
    if (may_have_sides && context.purpose == ReadFor::kVerdicts)
      refuse_both_sides(series, context.table);
  }
}

}  // namespace forecheck::table
