#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "forecheck/api/audit.hpp"
#include "forecheck/game/simulation_result.hpp"

namespace forecheck {

/// Things are named as in the catalog. Give a check or a rule, and a nature or a pool.
struct SimulateOptions {
  std::string check = {};
  std::string rule = {};
  std::string nature = {};
  std::string pool = {};
  std::string forecaster = "truth";
  std::uint64_t days = 365;
  std::optional<std::uint64_t> trials = {};  ///< For each nature: 1,000, or 100 in a pool.
  std::uint64_t seed = 0;
  double level = kDefaultLevel;  ///< Of the check, and of the intervals.
  std::optional<double> distance = {};
  std::optional<std::uint64_t> segment_size = {};
  std::optional<double> epsilon = {};         ///< 0.05.
  std::optional<std::uint64_t> replays = {};  ///< 40.
};

/// Throws InputError on bad options or a faulty script, and Cancelled when asked to stop.
[[nodiscard]] SimulationResult simulate(const SimulateOptions& options, const RunOptions& run = {});

}  // namespace forecheck
