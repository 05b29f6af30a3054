#pragma once

#include <memory>

#include "forecheck/checks/check.hpp"
#include "forecheck/core/nature.hpp"

// Checks that know of one nature, and run it along the record's outcomes a row at a time. They
// throw InputError if it has another number of classes than the record.

namespace forecheck {

/// Fails when the rival made the outcomes at least 1 / level times as likely as the forecaster did.
/// By Markov's inequality the truth fails with probability at most the level, on every nature. The
/// statistic is the logarithm of that ratio.
class LikelihoodRatioCheck final : public Check {
 public:
  LikelihoodRatioCheck(std::unique_ptr<Nature> rival, double level);

  [[nodiscard]] Verdict judge(Figures& figures, RandomStream& coins) override;

 private:
  std::unique_ptr<Nature> rival_;
  double threshold_;
};

/// Passes when the mean log score is within the margin of the nature's mean entropy along these
/// outcomes (Fortnow and Vohra, section 1). It is fair to the truth on that nature only.
class EntropyCheck final : public Check {
 public:
  EntropyCheck(std::unique_ptr<Nature> nature, double margin);

  [[nodiscard]] Verdict judge(Figures& figures, RandomStream& coins) override;

 private:
  std::unique_ptr<Nature> nature_;
  double margin_;
};

}  // namespace forecheck
