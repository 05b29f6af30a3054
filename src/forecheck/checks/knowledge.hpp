#pragma once

#include "forecheck/checks/check.hpp"

namespace forecheck {

/// Passes when the knowledge test's E reaches 1 / level. The statistic is ln E or, on a failure,
/// any bound on it that is short of the threshold.
class KnowledgeCheck final : public Check {
 public:
  explicit KnowledgeCheck(Rung rung = Rung::kHeadline, double level = kDefaultLevel);

  [[nodiscard]] Verdict judge(Figures& figures, RandomStream& coins) override;

 private:
  Rung rung_;
  double threshold_;
};

}  // namespace forecheck
