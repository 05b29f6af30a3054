#pragma once

#include <cstddef>
#include <vector>

#include "forecheck/kinds/probabilities/segment.hpp"

namespace forecheck {

/// Theorem 29's check on a record that names no segments: each `length` rows in turn are one.
class FixedSegmentsCheck final : public Check {
 public:
  explicit FixedSegmentsCheck(std::size_t length) : length_(length) {}

  [[nodiscard]] Verdict judge(Figures& figures, RandomStream& coins) override {
    Record record = figures.record();
    while (segments_.size() < record.rows()) {
      segments_.push_back(static_cast<RowIndex>(segments_.size() / length_));
    }
    record.frame.segments = std::span(segments_).first(record.rows());
    Figures segmented(record);
    return SegmentCheck().judge(segmented, coins);
  }

 private:
  std::size_t length_;
  std::vector<RowIndex> segments_;
};

}  // namespace forecheck
