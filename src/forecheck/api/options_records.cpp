#include "forecheck/api/descriptions.hpp"

#include <initializer_list>
#include <utility>

namespace forecheck {

// Rows are easier to scan, and to merge, when they are not packed.
// clang-format off
OptionGroups describe(RecordOptions& o) {
  using enum Use;
  return {
    {"Arguments", {
      {"files", "FILE...", &o.files, "CSV, JSON or Markdown, plain or gzipped; - is standard input", kPositional}}},
    {"Forecasts (a column with a usual name, such as prob, need not be named)", {
      {"forecast", "A,B", &o.forecast, "Probability columns, each a forecaster; A+B adds two", kCommon},
      {"constant", "P", &o.constant, "A theory's fixed probability, as a forecaster"},
      {"forecaster", "COL", &o.forecaster, "Long form: who made each forecast; for files, @folder or @none", kCommon},
      {"categories", "L=COL,...", &o.categories, "A column for each label, in order; may repeat, and start NAME:"},
      {"category", "COL", &o.category, "Long form: a row for each category of an event"},
      {"order", "A,B,C", &o.order, "The order of those categories, if they have one"},
      {"baseline", "COL|NAME", &o.baseline, "A column or forecaster to beat; for amounts, also naive or seasonal_naive", kCommon},
      {"crowd", "", &o.crowd, "The baseline is the median of the other forecasters"},
      {"baseline-odds", "COL", &o.baseline_odds, "The baseline is a market, whose odds are in this column"},
      {"top-label", "", &o.top_label, "Judge the confidence in the likeliest class"},
      {"predicted", "COL[,COL]", &o.predicted, "The class that each forecast's probability is for"},
      {"logprob", "", &o.logprob, "Forecasts are natural logarithms of probabilities"},
      {"percent", "", &o.percent, "Forecasts run from 0 to 100"},
      {"odds", "", &o.odds, "Forecasts are odds (2.5, +150 or 3/2); categories lose their margin"},
      {"odds-format", "decimal|american", &o.odds_format, "What odds such as 150 are, if nothing else tells"},
      {"sum-tolerance", "X", &o.sum_tolerance, "How far from 1 a row's categories may sum"}}},
    {"Forecasts of an amount (those that name columns may repeat, and start NAME:)", {
      {"quantiles", "LEVEL=COL,...", &o.quantiles, "A column for each quantile"},
      {"point", "A,B", &o.point, "Columns of point forecasts"},
      {"value-at-risk", "LEVEL=COL", &o.value_at_risk, "A positive value at risk, beside returns: 0.99=var99"},
      {"levels", "P,P", &o.levels, "Or: the levels of the quantiles that the forecast's columns hold"},
      {"quantile-level", "COL", &o.quantile_level, "Long form: a row for each quantile of a forecast"},
      {"interval", "LO,HI", &o.interval, "The two ends of a central interval"},
      {"coverage", "P", &o.coverage, "How often that interval should hold the outcome"},
      {"members", "'PATTERN'", &o.members, "An ensemble's columns, by name or as in 'run.*'"},
      {"member", "COL", &o.member, "Long form: a row for each member of an ensemble"},
      {"distribution", "'LAW'", &o.distribution, "Such as 'normal(mean=COL, sd=COL, floor=0)'"},
      {"transform", "log1p|sqrt", &o.transform, "Judge forecasts and outcomes on this scale"},
      {"floor", "X", &o.floor, "Raise lower forecasts to this"},
      {"above", "X", &o.above, "Weight the CRPS or WIS to amounts above this"},
      {"below", "X", &o.below, "Weight it to amounts below this"},
      {"season", "N", &o.season, "The steps in a season, for MASE and seasonal_naive (from the dates)"},
      {"sort-quantiles", "", &o.sort_quantiles, "Put crossing quantiles in order"}}},
    {"Outcomes", {
      {"outcome", "COL", &o.outcome, "0/1, true/false, yes/no, a label or an amount; several columns are one-hot", kCommon},
      {"happened", "TEXT", &o.happened, "The label that is the event"},
      {"thresholds", "X,Y", &o.thresholds, "Cut an amount into outcomes 0, 1, 2; each cut means \"above\", unless as in '<=0'"},
      {"always", "LABEL", &o.always, "This category happened in every row, as when winners come first"},
      {"truth", "FILE", &o.truth, "Take outcomes from this table, joined on the event's columns"},
      {"truth-key", "A=B,...", &o.truth_key, "That table calls the column A by the name B"}}},
    {"Order and dependence", {
      {"time", "COL[,COL]", &o.time, "Order the rows by these columns", kCommon},
      {"file-order", "", &o.file_order, "The rows are in time order, one a step"},
      {"unordered", "", &o.unordered, "The rows have no order, and are independent", kCommon},
      {"event", "COL[,COL]", &o.event, "The columns that say what one event is", kCommon},
      {"keep", "first|last|average", &o.keep, "Which of an event's forecasts counts (first), or average their scores over time"},
      {"issued", "COL", &o.issued, "When each forecast was made, which tells what it could know"},
      {"closes", "COL", &o.closes, "When each question closed: a forecast after that is late"},
      {"drop-late", "", &o.drop_late, "Drop the forecasts that were made after their outcome"},
      {"lead", "H|COL", &o.lead, "Forecasts were made H steps ahead, or as many as COL says", kRare, &o.lead_column},
      {"series", "COL[,COL]", &o.series, "What recurs over time, such as a station or a player"},
      {"cohort", "COL", &o.cohort, "The time, where its rows share one shock: test who is riskier"},
      {"independent", "", &o.independent, "Rows that share a time are independent"},
      {"strict", "", &o.strict, "Give a firm verdict only where it is proved"},
      {"allow", "CODE", &o.allow, "Overrule the trap with this code, and nothing else; may repeat"}}},
    {"Repeated trials", {
      {"segment", "COL", &o.segment, "Rows with one value here are trials of one probability"},
      {"segment-size", "K", &o.segment_size, "Each K rows in turn are trials of one probability"},
      {"successes", "COL", &o.successes, "Each row counts successes in this column"},
      {"trials", "COL", &o.trials, "How many trials those successes came from"}}},
    {"Rows", {
      {"by", "COL[,COL]", &o.by, "Give a result for each group", kCommon},
      {"where", "'COL=VALUE'", &o.where, "Keep these rows; also != < <= > >=; may repeat"},
      {"min-rows", "N", &o.min_rows, "Leave out those with fewer forecasts than this"},
      {"weight", "COL", &o.weight, "Weigh the rows (score only)"}}},
    {"File format", {
      {"hub", "DIR", &o.hub, "Read a hubverse folder, in place of files"},
      {"target", "NAME", &o.target, "Which of the hub's targets to read"},
      {"na", "TEXT", &o.na, "One more spelling of a missing value; may repeat"},
      {"sheet", "NAME", &o.sheet, "Which table to read from a workbook, JSON object or Markdown page"},
      {"delimiter", "CHAR", &o.delimiter, "What separates cells, if that is ambiguous"},
      {"encoding", "NAME", &o.encoding, "The text's encoding (UTF-8), such as windows-1252"},
      {"date-format", "FORMAT", &o.date_format, "How to read dates, such as %d/%m/%Y"}}}};
}
// clang-format on

OptionGroups describe_for_cheater(RecordOptions& o) {
  OptionGroups groups = describe(o);
  std::erase_if(groups,
                [](const OptionGroup& group) { return group.options[0].name == "quantiles"; });
  for (OptionGroup& group : groups) {
    std::erase_if(group.options, [](const Option& one) {
      return one.name == "crowd" || one.name == "strict" || one.name == "weight";
    });
  }
  return groups;
}

OptionGroups describe_like(RecordOptions& o) {
  OptionGroups groups = describe_for_cheater(o);
  groups.erase(groups.begin());  // The files.
  for (OptionGroup& group : groups) {
    for (Option& row : group.options) {
      row.use = Use::kRare;
      if (row.name == "trials") row.name = "trials-column";
    }
  }
  return groups;
}

OptionGroups describe_loans(RecordOptions& o) {
  using Names = std::initializer_list<std::string_view>;
  const OptionGroups all = describe(o);
  const auto group = [&](std::string_view heading, Names common, Names rare) {
    OptionGroup picked{heading, {}};
    for (const auto& [names, use] :
         {std::pair(common, Use::kCommon), std::pair(rare, Use::kRare)}) {
      for (const std::string_view name : names)
        picked.options.emplace_back(*find_option(all, name)).use = use;
    }
    return picked;
  };
  return {all.front(),
          group("Loans, or counts of them", {"forecast", "outcome", "successes", "trials"},
                {"forecaster", "percent", "happened", "thresholds", "truth", "truth-key", "event",
                 "by", "where", "allow"}),
          group("File format", {}, {"na", "sheet", "delimiter", "encoding", "date-format"})};
}

}  // namespace forecheck
