#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <utility>

#include "forecheck/stats/knowledge/base_rate.hpp"
#include "forecheck/stats/knowledge/copy_test.hpp"

namespace forecheck {

enum class Rung : std::uint8_t {
  kBaseRate,  ///< It beats the base rate or climatology, whatever its bias or spread.
  kHeadline   ///< It tells more than its copy.
};

/// The rungs of one record, each worked out when it is first asked for. The storage must outlive
/// it, and an unordered record must have been shuffled.
class KnowledgeTest {
 public:
  /// `scored` is the record without its gaps.
  KnowledgeTest(const Record& record, const Record& scored, Placement placement)
      : record_(record), scored_(scored), placement_(std::move(placement)) {}

  /// Once it is plain that ln E is below `floor`, what is returned is only some value below that.
  [[nodiscard]] double log_e(Rung rung, double floor = -std::numeric_limits<double>::infinity());
  /// For one look.
  [[nodiscard]] double p_value(Rung rung);

  [[nodiscard]] Credit credit() { return against_base_rate().credit; }
  [[nodiscard]] const CopyEvidence& copy(bool hastily = false);

 private:
  [[nodiscard]] const BaseRateEvidence& against_base_rate();

  Record record_;
  Record scored_;
  Placement placement_;
  std::optional<BaseRateEvidence> against_base_rate_;
  std::optional<CopyEvidence> copy_;
  bool copied_hastily_ = false;
};

}  // namespace forecheck
