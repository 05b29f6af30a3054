#include <algorithm>

#include "forecheck/api/api.hpp"
#include "forecheck/catalog/catalog.hpp"
#include "forecheck/catalog/value.hpp"
#include "forecheck/core/arguments.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck {
namespace {

[[noreturn]] void refuse(const std::string& problem) {
  throw InputError(problem,
                   "Describe one of these, with your own figures:\n"
                   "    ⟦--base-rate 0.3⟧ ⟦--gain 0.05⟧\n"
                   "    ⟦--advantage 0.005⟧ ⟦--sd 0.07⟧\n"
                   "    ⟦--check biased(alpha=0.1, beta=0.1)⟧\n"
                   "    ⟦--check segment(k=10)⟧ ⟦--distance 0.1⟧");
}

double parameter(const catalog::Value& check, const std::string& key) {
  const auto found = std::ranges::find(check.items, key, &catalog::Value::key);
  if (found == check.items.end()) refuse("a plan for " + check.text + " needs its " + key);
  return *number_spelled_by<double>(found->text);  // The catalog has seen that it is one.
}

KnowledgeGoal knowledge_goal(const PlanOptions& options) {
  if (!options.base_rate || options.gain.has_value() == options.skill.has_value()) {
    refuse("a plan for knowledge needs ⟦--base-rate⟧, and either ⟦--gain⟧ or ⟦--skill⟧");
  }
  const double rate = *options.base_rate;
  if (options.gain) return {rate, *options.gain};
  return {rate, require_between("⟦--skill⟧", *options.skill, 1e-6, 1) * rate * (1 - rate)};
}

}  // namespace

PlanResult plan(const PlanOptions& options) {
  const catalog::Value check =
      options.check.empty() ? catalog::Value()
                            : catalog::parse_spec(full_check_spec(options.check, options.level));
  const bool knowledge =
      check.text == "knowledge" || options.base_rate || options.gain || options.skill;
  const bool comparison = options.advantage || options.sd;
  const bool biased = check.text == "biased";
  const bool distance = check.text == "segment" || options.distance;
  if (!check.text.empty() && check.text != "knowledge" && !biased && check.text != "segment") {
    refuse("there is no plan for the check " + check.text);
  }
  const int goals = int{knowledge} + int{comparison} + int{biased} + int{distance};
  if (goals != 1) refuse(goals == 0 ? "no study was described" : "these options mix two studies");

  Study study{{}, options.level, options.power, options.lead, options.rows_per_step};
  if (check.text == "knowledge" || biased) study.level = parameter(check, "level");
  if (knowledge) {
    study.goal = knowledge_goal(options);
  } else if (comparison) {
    if (!options.advantage || !options.sd) refuse("a comparison needs ⟦--advantage⟧ and ⟦--sd⟧");
    study.goal = ComparisonGoal{*options.advantage, *options.sd};
  } else if (biased) {
    study.goal = Bias{parameter(check, "alpha"), parameter(check, "beta")};
  } else {
    if (check.text.empty() || !options.distance) {
      refuse("a plan for a distance needs ⟦--check segment(k=K)⟧ and ⟦--distance⟧");
    }
    study.goal = DistanceGoal{*options.distance, static_cast<std::uint64_t>(parameter(check, "k"))};
  }
  return plan_study(study);
}

}  // namespace forecheck
