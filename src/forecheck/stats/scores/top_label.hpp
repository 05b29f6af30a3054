#pragma once

#include "forecheck/core/record.hpp"

namespace forecheck {

/// How a classifier does on each row's likeliest class. Of tied classes, that is the first.
struct TopLabel {
  double accuracy = 0;
  double confidence = 0;  ///< The mean probability given to that class.
  double ece = 0;         ///< Of that probability, on ten bins (Guo et al. 2017).
};

/// The record has at least one row, and no gaps. Any weights count.
[[nodiscard]] TopLabel top_label(const Record& scored);

}  // namespace forecheck
