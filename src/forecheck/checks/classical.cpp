#include "forecheck/checks/classical.hpp"

#include <algorithm>

#include "forecheck/core/arguments.hpp"

namespace forecheck {
namespace {

std::optional<ClassicalTest> test_of(Figures& figures, std::size_t event, Diagnostic diagnostic) {
  if (diagnostic == Diagnostic::kSpiegelhalter) return figures.residual_tests(event).spiegelhalter;
  const RankTests& tests = figures.rank_tests(event);
  if (diagnostic == Diagnostic::kHosmerLemeshow) return tests.hosmer_lemeshow;
  return diagnostic == Diagnostic::kKuiper ? tests.kuiper : tests.ks;
}

std::string_view why_undefined(Diagnostic diagnostic) {
  if (diagnostic == Diagnostic::kSpiegelhalter) return "Every forecast is 0, 1/2 or 1.";
  if (diagnostic == Diagnostic::kHosmerLemeshow) return "One group holds only forecasts of 0 or 1.";
  return "Every forecast is 0 or 1.";
}

}  // namespace

ClassicalCheck::ClassicalCheck(Diagnostic diagnostic, double level)
    : diagnostic_(diagnostic), level_(require_level(level)) {}

Verdict ClassicalCheck::judge(Figures& figures, RandomStream& /*coins*/) {
  std::optional<ClassicalTest> worst;
  std::size_t worst_event = 0;
  double tested = 0;
  for (std::size_t event = 0; event < figures.record().width(); ++event) {
    const std::optional<ClassicalTest> test = test_of(figures, event, diagnostic_);
    if (!test) continue;
    tested += 1;
    if (worst && worst->p_value <= test->p_value) continue;
    worst = test;
    worst_event = event;
  }
  if (!worst) return {.threshold = level_, .meaning = why_undefined(diagnostic_)};

  constexpr double kLeastVariance = 5;
  const double p_value = std::min(1.0, tested * worst->p_value);
  return {.passed = p_value > level_,
          .statistic = worst->statistic,
          .threshold = level_,
          .p_value = p_value,
          .rough = figures.residual_tests(worst_event).variance < kLeastVariance,
          .meaning =
              "No miscalibration found by an approximate test that assumes independent "
              "rows and a single look."};
}

}  // namespace forecheck
