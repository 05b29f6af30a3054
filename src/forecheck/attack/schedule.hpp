#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "forecheck/options/games.hpp"

// How much work an attack's options ask for. Each function throws InputError on a value that is out
// of range, or on a size beyond the limits, which it refuses with its cost.

namespace forecheck::attacking {

[[nodiscard]] inline std::size_t days_of(const AttackOptions& options) {
  constexpr std::size_t kYear = 365;
  return options.days.value_or(kYear);
}

/// All that can be checked before the pool is known.
void validate(const AttackOptions& options);

/// From the option `levels`. Empty if that is.
[[nodiscard]] std::vector<double> levels_of(std::string_view text);

struct PoolShape {
  std::size_t natures = 0;
  std::size_t others = 0;  ///< Natures that are met only in the fresh games.
  std::size_t classes = 2;
  std::size_t state_bits = 0;
  bool has_table = true;
  std::size_t levels = 0;  ///< For amounts.
};

struct Schedule {
  std::size_t rounds = 0;
  std::size_t samples = 0;
};

[[nodiscard]] Schedule schedule_for(const AttackOptions& options, const PoolShape& pool);

/// For Sandroni's search over every sequence.
void require_few_sequences(const AttackOptions& options);

}  // namespace forecheck::attacking
