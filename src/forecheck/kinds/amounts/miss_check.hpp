#pragma once

#include <cstdint>
#include <optional>

#include "forecheck/checks/check.hpp"
#include "forecheck/core/arguments.hpp"
#include "forecheck/kinds/amounts/figures.hpp"

namespace forecheck {

enum class MissTest : std::uint8_t { kKupiec, kChristoffersen, kTrafficLight };

/// A classical test of how often an amount missed its interval, or broke its value at risk.
class MissCheck final : public Check {
 public:
  explicit MissCheck(MissTest which, double level = kDefaultLevel)
      : which_(which), level_(require_level(level)) {}

  [[nodiscard]] Verdict judge(Figures& figures, RandomStream& /*coins*/) override {
    return judge(figures);
  }

  [[nodiscard]] Verdict judge(Figures& figures) const {
    if (figures.scored().rows() == 0) return {.meaning = "No row has a forecast."};
    const amount::MissTests& tests = of_amounts(figures).miss_tests();
    if (which_ == MissTest::kTrafficLight) {
      if (tests.series.empty()) return {.meaning = "It needs a lone quantile."};
      if (tests.mixes_series)
        return {.meaning = "Rows share days. Name each one's desk with ⟦--series COL⟧."};
      if (tests.latest.zone == amount::Zone::kTooShort)
        return {.meaning = "It needs 250 days of each series."};
      return {.passed = tests.latest.zone == amount::Zone::kGreen,
              .statistic = static_cast<double>(tests.latest.misses),
              .threshold = static_cast<double>(tests.latest.most_green),
              .meaning = "The last 250 days of each series are in the green zone."};
    }
    const std::optional<ClassicalTest> test =
        which_ == MissTest::kKupiec ? tests.kupiec : tests.conditional_coverage;
    if (!test) return {.meaning = "It needs rows that follow one another."};
    return {.passed = test->p_value > level_,
            .statistic = test->statistic,
            .threshold = level_,
            .p_value = test->p_value,
            .vacuous = test->p_value > level_ &&
                       tests.allowed * static_cast<double>(figures.scored().rows()) < 2,
            .rough = tests.rough,
            .meaning = "The misses look as they should; ignorance can achieve this."};
  }

 private:
  MissTest which_;
  double level_;
};

}  // namespace forecheck
