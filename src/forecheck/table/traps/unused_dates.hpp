#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "forecheck/table/cells/batch.hpp"
#include "forecheck/table/dataset.hpp"
#include "forecheck/table/panels/context.hpp"

namespace forecheck::table {

/// Looks, while the files are read, for a column of dates that may be the true time, when no flag
/// has said what orders the rows.
class UnusedDates {
 public:
  explicit UnusedDates(const Context& context);

  /// `time` is the column that was chosen by its name, if one was.
  void start_file(const Names& names, std::span<const std::size_t> candidates,
                  std::span<const std::size_t> time, const std::string& forecaster);
  /// Sees the batches in order. `events` may be empty.
  void add(const Batch& batch, const TextColumn& series, std::span<const Code> events);

  /// Throws if numbers were chosen as the time, and the dates may order the rows otherwise.
  void refuse_doubtful_time() const;

  /// With no time, warns of the dates, or withholds verdicts that rest on an order they deny.
  void report(std::span<const Panel> panels) const;

 private:
  /// How a column's values follow one another within each series.
  struct Watch {
    std::string name;
    bool is_chosen_time = false;  ///< It is watched while it holds numbers, the others dates.
    std::optional<std::size_t> column = {};  ///< In the current file.
    bool has_values = false;
    bool ruled_out = false;
    bool repeats = false;
    std::array<bool, 2> falls = {};                ///< By DateOrder.
    std::vector<std::array<double, 2>> last = {};  ///< By series, and by DateOrder.

    [[nodiscard]] bool holds() const noexcept { return has_values && !ruled_out; }
    [[nodiscard]] bool in_order() const noexcept { return !falls[0] || !falls[1]; }
    [[nodiscard]] bool only_rises() const noexcept { return in_order() && !repeats; }
  };

  void watch(const std::string& name, std::size_t column, bool is_chosen_time);
  void add_cell(Watch& watched, std::string_view cell, Code series) const;
  [[nodiscard]] std::vector<const Watch*> date_columns() const;

  const Context& context_;
  std::size_t rows_left_;
  std::string forecaster_;
  std::vector<Watch> watches_;
  Dictionary series_;
  std::vector<Code> events_seen_;  ///< By series: one past the highest code.
};

}  // namespace forecheck::table
