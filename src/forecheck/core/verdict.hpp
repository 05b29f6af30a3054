#pragma once

#include <optional>
#include <string_view>

namespace forecheck {

inline constexpr double kDefaultLevel = 0.05;

/// What a check says of one record.
struct Verdict {
  bool passed = false;
  /// Empty when the statistic is undefined on this record; such a record does not pass.
  std::optional<double> statistic = {};
  double threshold = 0;
  /// Set by checks that compare a p-value, rather than the statistic, with the threshold.
  std::optional<double> p_value = {};
  /// At this size a pass proves nothing.
  bool vacuous = false;
  /// The p-value rests on an approximation that is poor with so few expected outcomes.
  bool rough = false;
  /// What a pass proves, or why the statistic is undefined. Points to a literal.
  std::string_view meaning = {};
};

/// Of a check that says only yes or no: the statistic is 1 or 0.
[[nodiscard]] inline Verdict yes_or_no(bool passed, std::string_view meaning) {
  return {.passed = passed, .statistic = passed ? 1 : 0, .threshold = 1, .meaning = meaning};
}

}  // namespace forecheck
