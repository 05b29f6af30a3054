#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "forecheck/core/amounts.hpp"
#include "forecheck/core/owned_record.hpp"
#include "forecheck/core/random.hpp"

// Forecasters who know nothing, made at random. Each is a program of past outcomes, the calendar,
// other series and a baseline. The outcomes then follow that very program, which is the hardest
// case: whatever a copy fails to learn does predict them.
namespace forecheck {

/// A simulated record, with the storage of any amounts.
struct Simulation {
  OwnedRecord record;
  std::shared_ptr<AmountForecasts> forecasts = {};
  std::shared_ptr<AmountForecasts> baseline = {};
  std::string story = {};  ///< For a test that fails.
};

enum class Told : std::uint8_t {
  kChance,
  kCategories,
  kQuantiles,
  kEnsemble,
  kDistribution,
  kValueAtRisk
};

enum class Missing : std::uint8_t { kNone, kWeekends, kAThird };

struct IgnoranceOptions {
  Told told = Told::kChance;
  Missing missing = Missing::kNone;
  std::size_t steps = 0;  ///< 0: from 100 to 3,000, at random.
  /// The deviation of a private signal that is added to the program, which is then no longer
  /// ignorant.
  double signal = 0;
};

[[nodiscard]] Simulation random_program(RandomStream& coins, const IgnoranceOptions& options);

}  // namespace forecheck
