#pragma once

#include <span>

#include "forecheck/io/dictionary.hpp"
#include "forecheck/io/moment.hpp"

namespace forecheck::reading {

/// The rank of a row whose time is missing.
inline constexpr Code kNoTime = ~Code{0};

/// The distinct times in a key, by rank. Two spellings of one moment share a rank.
struct Timeline {
  Dictionary cells;
  std::vector<Code> code_of_rank;
  /// Days since 1970 if `is_dated`. Otherwise the numbers of a lone column of them, or empty.
  std::vector<double> values;
  bool is_dated = false;

  /// Of the starts. Empty if they are not known, and always without times of issue.
  std::optional<Moment::Kind> kind;
  std::vector<double> starts;  ///< A rank's number, or its first second.
  double days_long = 1;

  /// As the file spells it.
  [[nodiscard]] std::string spelling(Code rank) const;
  /// A rank's last second: a date with no time of day may mean any moment of that day.
  [[nodiscard]] double end(Code rank) const;
};

/// The times at which outcomes became known, and those at which forecasts were made. A forecast and
/// an outcome that may be of the same moment are given the benefit of the doubt.
struct Timelines {
  Timeline resolved;
  Timeline issued;
  Timeline closes;
  bool are_comparable = false;
  std::vector<Code> leads = {};  ///< In steps, by rank of issue, where a column gives them.
  bool leads_start_at_0 = false;

  /// Whether a forecast was issued after its event's time.
  [[nodiscard]] bool is_late(Code issue, Code time) const;
  [[nodiscard]] bool is_after_close(Code issue, Code close) const;
  /// How many of these rising times had come when a forecast was issued.
  [[nodiscard]] std::size_t count_known(Code issue, std::span<const Code> times) const;
  /// The same of all the times, for each time of issue.
  [[nodiscard]] std::vector<Code> known_by_issue() const;
};

}  // namespace forecheck::reading
