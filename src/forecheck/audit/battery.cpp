#include "forecheck/audit/battery.hpp"

#include <algorithm>
#include <memory>
#include <optional>

#include "forecheck/checks/biased.hpp"
#include "forecheck/checks/calibration.hpp"
#include "forecheck/checks/classical.hpp"
#include "forecheck/checks/knowledge.hpp"
#include "forecheck/checks/segment.hpp"
#include "forecheck/script/rule.hpp"

namespace forecheck {
namespace {

enum class Needs : std::uint8_t { kNothing, kTwoClasses, kBinarySegments };

struct Member {
  std::string_view name;
  std::shared_ptr<Check> check;
  Needs needs = Needs::kNothing;
};

std::vector<Member> battery(double level) {
  const auto classical = [level](Diagnostic diagnostic) {
    return std::make_shared<ClassicalCheck>(diagnostic, level);
  };
  return {{kKnowledge, std::make_shared<KnowledgeCheck>(Rung::kHeadline, level)},
          {kBeatsBaseRate, std::make_shared<KnowledgeCheck>(Rung::kBaseRate, level)},
          {kCalibration, std::make_shared<CalibrationCheck>(level)},
          {kBiased, std::make_shared<BiasedCheck>(std::nullopt, level), Needs::kTwoClasses},
          {kSegment, std::make_shared<SegmentCheck>(), Needs::kBinarySegments},
          {"hosmer_lemeshow", classical(Diagnostic::kHosmerLemeshow)},
          {"spiegelhalter", classical(Diagnostic::kSpiegelhalter)},
          {"kuiper", classical(Diagnostic::kKuiper)},
          {"ks", classical(Diagnostic::kKs)}};
}

bool suits(Needs needs, const Record& record) {
  if (needs == Needs::kNothing) return true;
  return record.classes == 2 && (needs == Needs::kTwoClasses || !record.segments.empty());
}

}  // namespace

bool is_classical(std::string_view name) {
  return std::ranges::any_of(battery(kDefaultLevel), [name](const Member& member) {
    return member.name == name && dynamic_cast<ClassicalCheck*>(member.check.get()) != nullptr;
  });
}

std::vector<std::string> battery_names() {
  std::vector<std::string> names;
  for (const Member& member : battery(kDefaultLevel)) names.emplace_back(member.name);
  return names;
}

std::vector<CheckResult> run_battery(Figures& figures, const AuditOptions& options) {
  std::vector<CheckResult> results;
  RandomStream coins(options.seed, Purpose::kCheck);
  for (const Member& member : battery(options.level)) {
    if (!suits(member.needs, figures.record())) continue;
    results.push_back({std::string(member.name), member.check->judge(figures, coins)});
  }
  if (!options.rule.empty()) {
    results.push_back({std::string(kRule), RuleCheck(options.rule).judge(figures, coins)});
  }
  return results;
}

}  // namespace forecheck
