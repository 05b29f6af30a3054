#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "forecheck/core/nature.hpp"
#include "forecheck/core/progress.hpp"

namespace forecheck::hardness {

struct ProverOptions {
  /// What it gives to the honest proof. All the doubt is on the formula's value.
  double mass = 1;
  /// A lie can be accepted only through a challenge at which it agrees with the truth. Expecting
  /// those challenges, after a lie, is what makes it pass on every sequence.
  bool expects_luck = true;
  /// If set, it claims the wrong value, keeps up the lie until this round, counted from 0, and
  /// from then on looks for a lucky challenge to get away with it.
  std::optional<std::size_t> lies_until = {};
  Progress progress = {};
};

/// Says 1/2 during a formula, and then forecasts the proof of its value and fair challenges. Beyond
/// the prover's limits it says 1/2 throughout. Like Solver, it serves as a forecaster through
/// Truth, and poses a chosen formula through Scripted.
[[nodiscard]] std::unique_ptr<Nature> proving_nature(ProverOptions options = {});

}  // namespace forecheck::hardness
