#pragma once

#include <span>
#include <vector>

namespace forecheck {

/// The ln E at and above which e-BH accepts a claim (Wang and Ramdas 2022): of J claims it takes
/// the i largest, for the greatest i whose E is at least J / (level i). If it takes none, this is
/// what the largest would have needed. It bounds the false discovery rate under any dependence.
[[nodiscard]] double e_bh_threshold(std::span<const double> log_e, double level);

/// The same for p-values, which are accepted at and below it (Benjamini and Hochberg 1995).
[[nodiscard]] double bh_threshold(std::vector<double> p_values, double level);

/// By Holm's (1979) method: accepting the p-values at or below this makes any false claim with
/// probability at most the level.
[[nodiscard]] double holm_threshold(std::vector<double> p_values, double level);

}  // namespace forecheck
