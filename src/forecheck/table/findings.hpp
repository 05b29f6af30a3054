#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace forecheck::table {

inline constexpr const char* kWhyGapsMatter =
    "The results are only about the events that were forecast, and leaving out hard cases or "
    "misses can make anyone look skilled.";

/// What the user must be told of how the files were read. The counts are of rows.
struct Findings {
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  std::optional<std::string> withheld;  ///< Why no verdict would be valid.
  bool lead_was_checked = false;

  std::size_t titles = 0;
  std::size_t comments = 0;
  std::size_t filtered = 0;
  std::size_t renormalised = 0;
  std::size_t repeats = 0;
  std::size_t second_sides = 0;
  std::size_t without_outcome = 0;
  std::size_t retimed = 0;
  std::size_t history_events = 0;   ///< Of the --truth file, and forecast by nobody.
  std::size_t left_out_events = 0;  ///< Likewise.

  /// A second reason becomes a warning.
  void withhold(std::string why) {
    if (withheld) {
      warnings.push_back(std::move(why));
    } else {
      withheld = std::move(why);
    }
  }
};

}  // namespace forecheck::table
