#include "forecheck/stats/knowledge/knowledge.hpp"

#include <algorithm>
#include <cmath>

namespace forecheck {

const BaseRateEvidence& KnowledgeTest::against_base_rate() {
  if (against_base_rate_) return *against_base_rate_;
  if (scored_.kind.is_amount()) {
    const SkillEvidence skill = skill_evidence(scored_);
    return against_base_rate_.emplace(BaseRateEvidence{skill.log_e, skill.log_e_in_full});
  }
  const Bundles bundles(scored_);
  BaseRateEvidence evidence = base_rate_evidence(scored_, bundles);
  // The weights assume the worst of rows that share a time, and the rounds show how it is.
  if (bundles.cautious() && !scored_.frame.timing.strict &&
      evidence.log_e < evidence.log_e_in_full) {
    evidence.log_e =
        std::clamp(skill_evidence(scored_).log_e, evidence.log_e, evidence.log_e_in_full);
  }
  return against_base_rate_.emplace(evidence);
}

const CopyEvidence& KnowledgeTest::copy(bool hastily) {
  if (!copy_ || (copied_hastily_ && !hastily)) {
    copy_ = copy_evidence(record_, placement_, {credit() == Credit::kBackwards, hastily});
    copied_hastily_ = hastily;
  }
  return *copy_;
}

double KnowledgeTest::log_e(Rung rung, double floor) {
  const BaseRateEvidence& lower = against_base_rate();
  if (rung == Rung::kBaseRate) return lower.log_e;
  // So against independent outcomes at a fixed rate, the level is proved for any cheat.
  if (lower.log_e_in_full < std::max(0.0, floor)) return lower.log_e_in_full;
  const CopyEvidence& copied = copy(std::isfinite(floor));
  if (copied.saw_nothing() && !record_.frame.timing.ordered) return lower.log_e_in_full;
  // Where a sample shows nothing to copy, all the rows can speak, which a faint signal needs.
  constexpr double kNothing = 0.005;
  const bool is_all_its_own =
      copied.is_sample && copied.copied < kNothing && record_.baseline.empty();
  return std::min(lower.log_e_in_full,
                  std::max(copied.log_e, is_all_its_own ? lower.log_e : copied.log_e));
}

double KnowledgeTest::p_value(Rung rung) {
  const double of_lower = std::min(1.0, std::exp(-against_base_rate().log_e_in_full));
  if (rung == Rung::kBaseRate) return std::min(1.0, std::exp(-against_base_rate().log_e));
  return std::max(of_lower, copy().p_value);
}

}  // namespace forecheck
