#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "forecheck/core/error.hpp"
#include "forecheck/core/record.hpp"
#include "forecheck/table/cells/dictionary.hpp"
#include "forecheck/table/plan/plan.hpp"

namespace forecheck::table {

inline constexpr Outcome kNoOutcome = kMaxClasses;

using KeyColumns = Keys<std::vector<Code>>;
using KeyColumn = std::vector<Code> KeyColumns::*;

/// Typed rows, as columns. A column that was not read is empty.
struct Rows {
  std::vector<std::vector<double>> forecasts;  ///< By source, with the same width in every row.
  std::vector<Outcome> outcomes;
  std::vector<RowIndex> origins;  ///< See Origins.
  KeyColumns keys;
  std::array<std::vector<double>, kAmountCount> amounts;

  [[nodiscard]] std::size_t size() const noexcept { return origins.size(); }
  [[nodiscard]] std::span<const double> forecast(std::size_t source, std::size_t row) const {
    const std::size_t width = forecasts[source].size() / size();
    return {forecasts[source].data() + row * width, width};
  }

  /// Keeps just these rows, in this order.
  void take(std::span<const RowIndex> rows);

  /// Sorts by a column of keys or origins; equal rows keep their order. None leaves all as is.
  void sort_by(const std::vector<Code>& column);
};

/// Whether two rows agree on all that belongs to the event rather than to the forecaster.
[[nodiscard]] bool same_facts(const Rows& first, std::size_t first_row, const Rows& second,
                              std::size_t second_row);

/// Whether two rows give the same forecasts, and leave the same gaps.
[[nodiscard]] bool same_forecasts(const Rows& rows, std::size_t first, std::size_t second);

/// The indices of `keys`, by rising key and then rising index.
[[nodiscard]] std::vector<RowIndex> stable_order(std::span<const Code> keys);

/// Calls visit(begin, end) for each stretch of equal keys.
template <class Visit>
void for_each_run(std::span<const Code> keys, std::size_t begin, std::size_t end,
                  const Visit& visit) {
  while (begin < end) {
    std::size_t next = begin + 1;
    while (next < end && keys[next] == keys[begin]) ++next;
    visit(begin, next);
    begin = next;
  }
}

/// One forecaster's rows in one group. A wide file has one such forecaster, with many sources.
struct Series : Rows {
  Code group = 0;
  Code forecaster = 0;
  std::size_t without_outcome = 0;
  bool is_history = false;  ///< Events of the --truth file, with no forecaster and no forecasts.
  /// Where a forecast with a 0 or a 1 was read, if in another row: by source and its row's origin.
  std::map<std::pair<std::size_t, RowIndex>, RowIndex> moved_certainties;
};

/// An origin is a line's number, counted on through all the files.
class Origins {
 public:
  void add_file(const std::string& name, std::size_t lines);
  [[nodiscard]] std::size_t lines() const noexcept { return ends_.empty() ? 0 : ends_.back(); }
  [[nodiscard]] Location locate(RowIndex origin, const Names& columns = {}) const;

 private:
  Names files_;
  std::vector<std::size_t> ends_;
};

/// All that was read, before rows become events.
struct Table {
  std::vector<Series> series;
  Dictionary groups;
  Dictionary forecasters;
  Keys<Dictionary> keys;
  Origins origins;
};

/// Gives codes new numbers from 0, in order of first use. Restarting costs only what was used,
/// which keeps the work on many groups linear.
class Renumbering {
 public:
  RowIndex operator()(Code code) {
    if (code >= numbers_.size()) numbers_.resize(code + 1, kUnused);
    if (numbers_[code] == kUnused) {
      numbers_[code] = static_cast<RowIndex>(used_.size());
      used_.push_back(code);
    }
    return numbers_[code];
  }
  void restart() {
    for (const Code code : used_) numbers_[code] = kUnused;
    used_.clear();
  }

 private:
  static constexpr RowIndex kUnused = ~RowIndex{0};
  std::vector<RowIndex> numbers_;
  std::vector<Code> used_;
};

}  // namespace forecheck::table
