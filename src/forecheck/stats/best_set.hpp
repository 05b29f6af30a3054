#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// Who cannot be ruled out as the best.
namespace forecheck {

/// Arnold, Gavrilopoulos, Schulz and Ziegel (2024). Each E is evidence that one forecaster is not
/// the best. One is dropped when the mean of E over every set that contains it reaches 1 / level.
/// Were that to drop all, the one with the least E stays.
[[nodiscard]] std::vector<bool> sequential_best_set(std::span<const double> log_e, double level);

struct Resampling {
  std::size_t block = 1;  ///< Consecutive steps that are drawn together.
  std::size_t draws = 2000;
  std::uint64_t seed = 0;
  /// The published method takes its variances as known. On 28 steps with a lead of 4, it then drops
  /// a best forecaster a quarter of the time. So each statistic is first taken from Student's scale
  /// to the normal one, with the degrees of freedom of diebold_mariano().
  bool allows_for_few_blocks = true;
};

/// The model confidence set of Hansen, Lunde and Nason (2011), Econometrica 79(2), 453-497, by the
/// range statistic and the circular block bootstrap. `losses` has a series for each forecaster, all
/// of one length, which is above the block's. The set is those whose p-value is above the level.
[[nodiscard]] std::vector<double> model_confidence_p_values(
    std::span<const std::vector<double>> losses, Resampling resampling);

}  // namespace forecheck
