#pragma once

#include <span>

namespace forecheck {

/// The ln E at and above which e-BH accepts a claim (Wang and Ramdas 2022): of J claims it takes
/// the i largest, for the greatest i whose E is at least J / (level i). If it takes none, this is
/// what the largest would have needed. It bounds the false discovery rate under any dependence.
[[nodiscard]] double e_bh_threshold(std::span<const double> log_e, double level);

}  // namespace forecheck
