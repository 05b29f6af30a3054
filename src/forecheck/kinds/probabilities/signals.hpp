#pragma once

#include <vector>

#include "forecheck/stats/knowledge/copy_test.hpp"
#include "forecheck/stats/knowledge/skill.hpp"

// The few numbers that stand for probabilities in the test of knowledge.
namespace forecheck::copy {

[[nodiscard]] CopyEvidence copy_events(const Record& record, const Placement& placement,
                                       CopyOptions options);
[[nodiscard]] std::vector<SkillSignal> skill_of_events(const Record& scored);

}  // namespace forecheck::copy
