#pragma once

#include <cstddef>
#include <cstdint>

#include "forecheck/checks/check.hpp"
#include "forecheck/core/factory.hpp"
#include "forecheck/core/forecaster.hpp"
#include "forecheck/core/nature.hpp"

namespace forecheck {

struct Tally {
  std::uint64_t trials = 0;
  std::uint64_t passed = 0;

  void merge(const Tally& other) noexcept {
    trials += other.trials;
    passed += other.passed;
  }
};

struct Game {
  Factory<Source> source;
  Factory<Forecaster> forecaster;
  Factory<Check> check;
  std::size_t days = 0;
  std::uint64_t seed = 0;

  /// Plays trials first, ..., end - 1. However a range is split, the tallies merge to the same.
  [[nodiscard]] Tally run(std::uint64_t first, std::uint64_t end) const;
};

}  // namespace forecheck
