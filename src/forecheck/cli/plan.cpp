#include "forecheck/api/plan.hpp"

#include <memory>

#include "forecheck/cli/commands.hpp"
#include "forecheck/cli/terminal.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::cli {

Command plan_command() {
  struct Arguments : PlanOptions {
    bool json = false;
  };
  const auto a = std::make_shared<Arguments>();
  return {
      "plan",
      "How many forecasts does a study need?",
      "Examples:\n"
      "  forecheck plan --base-rate 0.3 --gain 0.05\n"
      "  forecheck plan --advantage 0.005 --sd 0.07\n"
      "  forecheck plan --check 'biased(alpha=0.1, beta=0.1)'\n"
      "  forecheck plan --check 'segment(k=10)' --distance 0.1",
      {{"Options",
        {{"--level", "P", &a->level, "The chance of a false alarm that you accept (0.05)"},
         {"--power", "P", &a->power, "The chance of success that you want (0.8)"},
         {"--lead", "H", &a->lead, "Forecasts will be made H steps ahead (1)"},
         {"--rows-per-step", "N", &a->rows_per_step,
          "N rows will share each time, and may depend on each other (1)"},
         {"--json", "", &a->json, "Print one JSON object instead of text"}}},
       {"To show knowledge",
        {{"--base-rate", "P", &a->base_rate, "How often the event happens"},
         {"--gain", "X", &a->gain, "The Brier score that the forecasts save on the base rate's"},
         {"--skill", "X", &a->skill, "The same, as a share of the base rate's score"}}},
       {"To show that one forecaster beats another",
        {{"--advantage", "X", &a->advantage, "The difference in their Brier scores"},
         {"--sd", "X", &a->sd, "The standard deviation of that difference on one row"}}},
       {"For a theorem's check",
        {{"--check", "CHECK", &a->check, "biased(alpha=A, beta=B), or segment(k=K)"},
         {"--distance", "X", &a->distance,
          "For segment: the distance from the truth to certify"}}}},
      [a] {
        const PlanResult result = plan(*a);
        print_result(a->json ? to_json(result) : to_text(result));
        return kRan;
      }};
}

}  // namespace forecheck::cli
