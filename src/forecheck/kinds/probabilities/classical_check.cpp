#include "forecheck/kinds/probabilities/classical_check.hpp"

#include <algorithm>

#include "forecheck/kinds/probabilities/figures.hpp"

namespace forecheck {
namespace {

std::optional<ClassicalTest> test_of(Figures& figures, std::size_t event, Classical which) {
  if (which == Classical::kSpiegelhalter)
    return of_classes(figures).residual_tests(event).spiegelhalter;
  const RankTests& tests = of_classes(figures).rank_tests(event);
  if (which == Classical::kHosmerLemeshow) return tests.hosmer_lemeshow;
  return which == Classical::kKuiper ? tests.kuiper : tests.ks;
}

std::string_view why_undefined(Classical which) {
  if (which == Classical::kSpiegelhalter) return "Every forecast is 0, 1/2 or 1.";
  if (which == Classical::kHosmerLemeshow) return "Too few outcomes are expected to fill a group.";
  return "Every forecast is 0 or 1.";
}

}  // namespace

Verdict classical_verdict(Classical which, Figures& figures, double level) {
  std::optional<ClassicalTest> worst;
  std::size_t worst_event = 0;
  double tested = 0;
  for (std::size_t event = 0; event < figures.record().width(); ++event) {
    const std::optional<ClassicalTest> test = test_of(figures, event, which);
    if (!test) continue;
    tested += 1;
    if (worst && worst->p_value <= test->p_value) continue;
    worst = test;
    worst_event = event;
  }
  if (!worst) return {.threshold = level, .meaning = why_undefined(which)};

  const double p_value = std::min(1.0, tested * worst->p_value);
  return {.passed = p_value > level,
          .statistic = worst->statistic,
          .threshold = level,
          .p_value = p_value,
          .rough = of_classes(figures).residual_tests(worst_event).variance < kLeastVariance,
          .meaning =
              "No miscalibration found by an approximate test that assumes independent "
              "rows and a single look."};
}

}  // namespace forecheck
