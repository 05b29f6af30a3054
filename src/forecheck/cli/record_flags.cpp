#include "forecheck/cli/record_flags.hpp"

#include <utility>

namespace forecheck::cli {
namespace {

TableSupplier table_supplier;

}  // namespace

void set_table_supplier(TableSupplier supplier) { table_supplier = std::move(supplier); }

std::vector<FlagGroup> record_flags(RecordArguments& arguments, std::vector<Flag> own) {
  RecordOptions& r = arguments.record;
  r.supplier = table_supplier;
  own.insert(own.end(),
             {{"FILE", "...", &r.files, "CSV or JSON Lines, plain or gzipped; - is standard input"},
              {"--json", "", &arguments.json, "Print one JSON object instead of text"},
              {"--threads", "N", &arguments.run.threads,
               "Use at most N threads (all cores); results are the same"}});
  return {
      {"Options", std::move(own)},
      {"Forecasts (a column with a usual name, such as prob, needs no flag)",
       {{"--forecast", "A,B", &r.forecast, "Probability columns, each a forecaster; A+B adds two"},
        {"--constant", "P", &r.constant, "A theory's fixed probability, as a forecaster"},
        {"--forecaster", "COL", &r.forecaster, "Long form: who made each forecast"},
        {"--categories", "L=COL,...", &r.categories,
         "A column for each label, in order; may repeat, and start NAME:"},
        {"--category", "COL", &r.category,
         "Long form: a row for each category, gathered by --event"},
        {"--order", "A,B,C", &r.order, "The order of those categories, if they have one"},
        {"--baseline", "NAME", &r.baseline, "A forecaster or column that the others have to beat"},
        {"--percent", "", &r.percent, "Forecasts run from 0 to 100"},
        {"--odds", "", &r.odds, "Forecasts are decimal odds; categories lose their margin"},
        {"--sum-tolerance", "X", &r.sum_tolerance,
         "How far from 1 a row's categories may sum (0.02)"}}},
      {"Outcomes",
       {{"--outcome", "COL", &r.outcome,
         "0/1, true/false, yes/no or a label; several columns are one-hot"},
        {"--happened", "TEXT", &r.happened, "The label that is the event"},
        {"--thresholds", "X,Y", &r.thresholds,
         "Cut an amount into outcomes 0, 1, 2; each cut means \"above\""},
        {"--truth", "FILE", &r.truth, "Take outcomes from this file, joined on --event"}}},
      {"Order and dependence",
       {{"--time", "COL[,COL]", &r.time, "Order the rows by these columns"},
        {"--file-order", "", &r.file_order, "The rows are in time order, one a step"},
        {"--unordered", "", &r.unordered, "The rows have no order, and are independent"},
        {"--event", "COL[,COL]", &r.event, "The columns that say what one event is"},
        {"--keep", "first|last", &r.keep, "Which of an event's forecasts counts (first)"},
        {"--issued", "COL", &r.issued,
         "With --event: when it was forecast; a late one withholds verdicts"},
        {"--lead", "H", &r.lead, "Forecasts were made H steps ahead (1)"},
        {"--independent", "", &r.independent, "Rows that share a time are independent"}}},
      {"Repeated trials",
       {{"--segment", "COL", &r.segment, "Rows with one value here are trials of one probability"},
        {"--segment-size", "K", &r.segment_size, "Each K rows in turn are such trials"},
        {"--successes", "COL", &r.successes, "Each row counts successes..."},
        {"--trials", "COL", &r.trials, "...out of this many trials"}}},
      {"Rows",
       {{"--by", "COL", &r.by, "Give a result for each group"},
        {"--where", "'COL=VALUE'", &r.where, "Keep these rows; also != < <= > >=; may repeat"},
        {"--weight", "COL", &r.weight, "Weigh the rows (score only)"}}},
      {"File format",
       {{"--na", "TEXT", &r.na, "One more spelling of a missing value; may repeat"},
        {"--delimiter", "CHAR", &r.delimiter, "What separates cells, if that is ambiguous"},
        {"--encoding", "NAME", &r.encoding, "The text's encoding (UTF-8), such as windows-1252"},
        {"--date-format", "FORMAT", &r.date_format, "How to read dates, such as %d/%m/%Y"}}}};
}

}  // namespace forecheck::cli
