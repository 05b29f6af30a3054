#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "forecheck/audit/plan.hpp"

namespace forecheck {

/// Each member is the flag of the same name.
struct PlanOptions {
  std::string check = {};
  std::optional<double> base_rate = {};
  std::optional<double> gain = {};
  std::optional<double> skill = {};
  std::optional<double> advantage = {};
  std::optional<double> sd = {};
  std::optional<double> distance = {};
  double level = kDefaultLevel;
  double power = kDefaultPower;
  std::uint64_t lead = 1;
  std::uint64_t rows_per_step = 1;
};

/// Throws InputError unless the options describe exactly one study.
[[nodiscard]] PlanResult plan(const PlanOptions& options);

}  // namespace forecheck
