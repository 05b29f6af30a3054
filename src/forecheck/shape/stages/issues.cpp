#include "forecheck/core/names.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/io/limits.hpp"
#include "forecheck/io/scalar.hpp"
#include "forecheck/shape/panels/placement.hpp"

// When each forecast was made, and so what it could know.

namespace forecheck::reading {
namespace {

/// A constant or a baseline counts only where there is nothing else.
bool is_forecast(const Recipe& recipe, const Rows& rows, std::size_t row) {
  const bool all_shared = std::ranges::all_of(recipe.formulas, &Formula::is_shared);
  for (std::size_t i = 0; i < rows.forecasts.size(); ++i) {
    if ((all_shared || !recipe.formulas[i].is_shared()) && !std::isnan(rows.forecast(i, row)[0]))
      return true;
  }
  return false;
}

bool is_after_close(const Table& table, const Rows& rows, std::size_t row) {
  return !rows.keys[kCloses].empty() &&
         table.timelines.is_after_close(rows.keys[kIssued][row], rows.keys[kCloses][row]);
}

bool is_late(const Table& table, const Rows& rows, std::size_t row) {
  const Code issue = rows.keys[kIssued][row];
  return issue != kNoTime && (is_after_close(table, rows, row) ||
                              (table.timelines.are_comparable &&
                               table.timelines.is_late(issue, rows.keys[kTime][row])));
}

Code issue_of(const Submission& own, std::size_t formula, std::size_t row) {
  const auto moved = own.moved_issues.find({formula, own.origin(row)});
  return moved == own.moved_issues.end() ? own.keys[kIssued][row] : moved->second;
}

Code lead_in(const Table& table, const Recipe& recipe, Code code) {
  const std::string cell = text_of(table.keys[kIssued][code]);
  const double lead = parse_number(cell).value_or(0.5);
  if (lead >= 0 && lead == std::floor(lead) && lead < kMaxRows) return static_cast<Code>(lead);
  const Names& column = recipe.keys[kIssued];
  throw InputError(
      table.locate(table.first_origin_of(kIssued, code), column),
      in_quotes(cell) + " is not a lead, which is a whole number of steps",
      lead < 0 ? "Drop such rows with " + option("where", column.front() + ">=0") + "."
               : "If the column tells when each forecast was made, name it with ⟦--issued⟧.");
}

/// The first has its origin, its time of issue, the time that it missed, and that time's key.
void warn_of_late(const std::tuple<RowIndex, Code, Code, Key>& first, std::uint64_t count,
                  Table& table, const Recipe& recipe) {
  const auto [origin, issue, time, limit] = first;
  const Timeline& times = limit == kTime ? table.timelines.resolved : table.timelines.closes;
  const std::string chosen = recipe.issue_was_chosen ? join(recipe.keys[kIssued], ",") : "";
  Diagnostic& late = table.ledger.add(
      recipe.for_verdicts() ? Severity::kWithholds : Severity::kWarning, "late_forecasts",
      "The outcome may already have been known for {}, issued after the event's {}. The first is "
      "in {}: issued {}, for an event {}at {}. Pass {}⟦--drop-late⟧{}.",
      count_of(count, "forecast"), limit == kTime ? "time" : "close",
      describe(table.locate(origin)), name_in_quotes(table.timelines.issued.spelling(issue)),
      limit == kTime ? "" : "that closed ", name_in_quotes(times.spelling(time)),
      chosen.empty() ? "" : "⟦--issued " + printable(chosen) + "⟧ with ",
      recipe.keep == Keep::kLast ? " or ⟦--keep first⟧" : "");
  if (limit == kTime)
    late.message += " If the outcomes came later than " + names_in_quotes(recipe.keys[kTime]) +
                    " says, name that column with ⟦--time⟧.";
  late.to_try = {"drop-late"};
  if (chosen.empty()) return;
  late.message += " If " + name_in_quotes(chosen) + " is no time of issue, pass ⟦--issued @none⟧.";
  late.to_try.push_back("issued " + chosen);
}

}  // namespace

void rank_leads(Table& table, const Recipe& recipe) {
  const MissingValues missing(recipe.missing_values);
  const Dictionary& cells = table.keys[kIssued];
  // Negated, so that the longest ranks first, and a gap last.
  std::vector<std::int64_t> leads = tabulate(cells.size(), [&](Code code) {
    return missing.has(cells[code]) ? 1 : -std::int64_t{lead_in(table, recipe, code)};
  });
  std::vector<Code> ranks = sort_into_ranks(leads);
  std::erase(leads, 1);
  std::ranges::replace(ranks, static_cast<Code>(leads.size()), kNoTime);
  table.recode(kIssued, ranks);
  table.timelines.leads = mapped(leads, [](std::int64_t lead) { return static_cast<Code>(-lead); });
  table.timelines.leads_start_at_0 =
      recipe.leads_start_at_0 || (!leads.empty() && leads.back() == 0);
}

void drop_late_forecasts(Table& table, const Recipe& recipe) {
  if (!table.timelines.are_comparable && !recipe.has(kCloses)) {
    throw InputError("⟦--drop-late⟧ cannot compare the times of ⟦--issued⟧ with the events' times",
                     "Name two columns of dates, or two of numbers that count the same thing.");
  }
  for (Submission& own : table.submissions) {
    const RowList late = rows_where(own.keys[kIssued].size(), [&](RowIndex row) {
      return is_late(table, own, row) && is_forecast(recipe, own, row);
    });
    if (late.empty()) continue;
    table.ledger.count("dropped/late", "Dropped {} made too late.", late.size(), "forecast");
    own.all_uncertain = false;
    // The outcome stays, as part of the history that later forecasts are measured against.
    for (Column<double>& column : own.forecasts) {
      std::vector<double> kept(column.begin(), column.end());
      for (const RowIndex row : late) std::fill_n(&kept[row * own.width], own.width, kNoForecast);
      column = std::move(kept);
    }
  }
}

void report_late_forecasts(Table& table, const Recipe& recipe) {
  std::uint64_t count = 0;
  std::tuple first(~RowIndex{0}, kNoTime, kNoTime, kTime);
  for (const Submission& own : table.submissions) {
    const std::vector<Code>& issued = own.keys[kIssued];
    for (std::size_t row = 0; row < issued.size(); ++row) {
      if (issued[row] == kNoTime && !recipe.issue_was_chosen && is_forecast(recipe, own, row)) {
        table.refuse_missing(recipe.keys[kIssued], own.origin(row),
                             recipe.has_leads ? "lead" : "time");
      }
      if (!is_late(table, own, row) || !is_forecast(recipe, own, row)) continue;
      ++count;
      const Key limit = is_after_close(table, own, row) ? kCloses : kTime;
      first =
          std::min(first, std::tuple(own.origin(row), issued[row], own.keys[limit][row], limit));
    }
  }
  if (count > 0) warn_of_late(first, count, table, recipe);
}

RowList issue_ranks(const Table& table, const Submission& own, std::size_t formula) {
  // Forecasters who give one event different times can only mean when they spoke.
  if (own.keys[kIssued].empty()) return table.ledger.retimed > 0 ? own.keys[kTime] : RowList();
  return tabulate(own.size, [&](RowIndex row) { return issue_of(own, formula, row); });
}

RowList known_steps(const Table& table, const Recipe& recipe, const Submission& own,
                    std::size_t formula, const RowList& places, const Steps& steps) {
  const Timelines& lines = table.timelines;
  if (!recipe.for_verdicts() || (!lines.are_comparable && !recipe.has_leads)) return {};
  const auto is_issued = [&](std::size_t row) {
    return !std::isnan(own.forecast(formula, row)[0]) && own.keys[kIssued][row] != kNoTime;
  };
  RowList known(own.size);
  // No outcome was known that was still being forecast at the same moment.
  RowList first_open(recipe.has_leads ? 0 : lines.issued.code_of_rank.size(), kNoTime);
  for (std::size_t row = 0; row < own.size; ++row) {
    std::size_t step = places.empty() ? row : places[row];
    if (!steps.ends.empty()) step = std::ranges::upper_bound(steps.ends, step) - steps.ends.begin();
    known[row] = static_cast<RowIndex>(step);
    if (recipe.has_leads || !is_issued(row)) continue;
    const Code issue = issue_of(own, formula, row);
    if (!lines.is_late(issue, steps.times[step]))
      first_open[issue] = std::min(first_open[issue], known[row]);
  }
  const std::size_t first_lead = lines.leads_start_at_0 ? 0 : 1;
  const auto known_by = [&](Code issue, std::size_t step) -> std::size_t {
    if (recipe.has_leads)
      return step - std::min<std::size_t>(step, lines.leads[issue] - first_lead);
    return lines.count_known(
        issue, std::span(steps.times).first(std::min<std::size_t>(step, first_open[issue])));
  };
  bool any_knew_less = false;
  for (std::size_t row = 0; row < own.size; ++row) {
    const std::size_t step = known[row];
    const std::size_t count = is_issued(row) ? known_by(issue_of(own, formula, row), step) : step;
    known[row] = static_cast<RowIndex>(count);
    any_knew_less = any_knew_less || step - count >= recipe.lead;
  }
  return any_knew_less ? known : RowList();
}

}  // namespace forecheck::reading
