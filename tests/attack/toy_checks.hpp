#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "forecheck/checks/check.hpp"
#include "forecheck/core/factory.hpp"

namespace forecheck {

using Predicate = std::function<bool(const Record& record, RandomStream& coins)>;

inline Factory<Check> check_that(Predicate predicate) {
  struct Toy final : Check {
    explicit Toy(Predicate given) : holds(std::move(given)) {}
    Verdict judge(Figures& figures, RandomStream& coins) override {
      return {.passed = holds(figures.record(), coins), .statistic = 0};
    }
    Predicate holds;
  };
  return [predicate = std::move(predicate)] { return std::make_unique<Toy>(predicate); };
}

/// Passes with the given chance, whatever was forecast.
inline Factory<Check> lottery(double chance) {
  return check_that(
      [chance](const Record& /*record*/, RandomStream& coins) { return coins.uniform() < chance; });
}

/// Passes when the forecasts gave the outcomes at least this probability. Of 2^n sequences, the
/// truth fails on a total mass below 2^n times it.
inline Factory<Check> mass_at_least(double least) {
  return check_that([least](const Record& record, RandomStream& /*coins*/) {
    double mass = 1;
    for (std::size_t row = 0; row < record.rows(); ++row) {
      mass *= probability_of(record.forecast(row), record.outcomes[row]);
    }
    return mass >= least;
  });
}

}  // namespace forecheck
