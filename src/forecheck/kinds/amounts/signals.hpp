#pragma once

#include <vector>

#include "forecheck/stats/knowledge/copy_test.hpp"
#include "forecheck/stats/knowledge/skill.hpp"

// The few numbers that stand for a forecast of an amount in the test of knowledge.
namespace forecheck::copy {

[[nodiscard]] CopyEvidence copy_amounts(const Record& record, const Placement& placement,
                                        CopyOptions options);
[[nodiscard]] std::vector<SkillSignal> skill_of_amounts(const Record& scored);

}  // namespace forecheck::copy
