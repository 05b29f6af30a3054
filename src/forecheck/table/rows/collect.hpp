#pragma once

#include <optional>
#include <string>

#include "forecheck/core/progress.hpp"
#include "forecheck/table/findings.hpp"
#include "forecheck/table/rows/outcomes.hpp"
#include "forecheck/table/rows/rows.hpp"
#include "forecheck/table/text/row_source.hpp"
#include "forecheck/table/traps/repeat_sample.hpp"
#include "forecheck/table/traps/unused_dates.hpp"

namespace forecheck::table {

/// What looks over the rows as they are read. Either may be null.
struct Lookouts {
  RepeatSample* sample = nullptr;
  UnusedDates* dates = nullptr;
};

/// Collects the rows of one file after another into a Table, a series to each forecaster and group.
class Collector {
 public:
  Collector(const RecordOptions& options, OutcomeReader& outcomes, Lookouts lookouts,
            Findings& findings, Table& table)
      : options_(options),
        missing_(options.na),
        outcomes_(outcomes),
        sample_(lookouts.sample),
        dates_(lookouts.dates),
        findings_(findings),
        table_(table) {}

  /// Reads the columns of `plan`. `forecaster` names whose rows these are, if no column does.
  void collect(RowSource& file, const Plan& plan, const std::string& forecaster,
               const Progress& progress);

 private:
  struct Binding;
  class Worker;

  [[nodiscard]] std::size_t series_of(std::string_view group, std::string_view forecaster);

  const RecordOptions& options_;
  MissingValues missing_;
  OutcomeReader& outcomes_;
  RepeatSample* sample_;
  UnusedDates* dates_;
  Findings& findings_;
  Table& table_;
  Dictionary series_keys_;
  Dictionary keys_in_file_;  ///< The cells that name a series, in the file being read.
  std::vector<std::size_t> series_in_file_;  ///< By code in `keys_in_file_`.
};

}  // namespace forecheck::table
