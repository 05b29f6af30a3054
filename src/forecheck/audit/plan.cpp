#include "forecheck/audit/plan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "forecheck/core/arguments.hpp"
#include "forecheck/core/error.hpp"

namespace forecheck {
namespace {

constexpr double kTiny = 1e-12;

struct Planner {
  const Study& study;

  [[nodiscard]] double with_timing(double plain_rows) const {
    return std::ceil(plain_rows) * static_cast<double>(study.lead) *
           static_cast<double>(study.rows_per_step);
  }

  /// A lead costs a factor e of evidence.
  [[nodiscard]] double level_after_lead(double level) const {
    return study.lead > 1 ? level / std::numbers::e : level;
  }

  void require_plain_timing() const {
    if (study.lead == 1 && study.rows_per_step == 1) return;
    throw InputError("the theorems' checks have no lead, and one row a step",
                     "Leave out ⟦--lead⟧ and ⟦--rows-per-step⟧.");
  }

  PlanResult operator()(const KnowledgeGoal& goal) const {
    require_between("⟦--base-rate⟧", goal.base_rate, kTiny, 1 - kTiny);
    require_between("⟦--gain⟧", goal.gain, kTiny, goal.base_rate * (1 - goal.base_rate));
    const Interval rows =
        rows_for_knowledge(goal.base_rate, goal.gain, level_after_lead(study.level), study.power);
    return {
        .study = study, .rows = with_timing(rows.upper), .rows_hopeful = with_timing(rows.lower)};
  }

  PlanResult operator()(const ComparisonGoal& goal) const {
    const double sd = require_between("⟦--sd⟧", goal.sd, kTiny, 1);
    require_between("⟦--advantage⟧", goal.advantage, kTiny, 1);
    // The rounds of one lead may move as one. Forecasts that gain this much differ by about its
    // root, so a row can lose twice that.
    const double gap = std::sqrt(goal.advantage);
    const double floor = sd * sd / 2 + gap * goal.advantage;  // The most that the tests' can be.
    const UnitGain unit{goal.advantage, std::max(sd * sd, floor), std::min(1.0, 2 * gap)};
    const auto rows_at = [&](double level) {
      return with_timing(units_for_firm_test(unit, -std::log(level), study.power));
    };
    return {.study = study,
            .rows = rows_at(study.level),
            .rows_two_sided = rows_at(study.level / 2),
            .rows_ahead = with_timing(units_for_usual_test(unit, study.level, study.power))};
  }

  /// The paper bounds each term's range by 4 where 1 will do, which costs a factor of 16.
  PlanResult operator()(const Bias& bias) const {
    require_plain_timing();
    if (study.power != kDefaultPower) {
      throw InputError("Theorem 19's rows follow from the level alone", "Leave out ⟦--power⟧.");
    }
    const Bias as_in_paper{bias.alpha / 4, bias.beta};
    return {study, bias.rows_needed(study.level), {}, as_in_paper.rows_needed(study.level)};
  }

  PlanResult operator()(const DistanceGoal& goal) const {
    require_plain_timing();
    require_between("⟦--distance⟧", goal.distance, 1e-6, 1);
    const auto trials = static_cast<double>(goal.trials);
    return {study,
            trials * segments_for_distance(goal.distance, trials, study.level, study.power),
            {},
            trials * segments_by_theorem(goal.distance, trials, study.level)
                         .value_or(std::numeric_limits<double>::infinity())};
  }
};

}  // namespace

PlanResult plan_study(const Study& study) {
  require_level(study.level);
  require_between("⟦--power⟧", study.power, 0.5, 0.9999);
  require_between("⟦--lead⟧", static_cast<double>(study.lead), 1, 1e9);
  require_between("⟦--rows-per-step⟧", static_cast<double>(study.rows_per_step), 1, 1e9);
  return std::visit(Planner{study}, study.goal);
}

}  // namespace forecheck
