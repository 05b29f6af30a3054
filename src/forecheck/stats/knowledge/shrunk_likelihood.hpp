#pragma once

#include <cstddef>
#include <span>

#include "forecheck/stats/knowledge/experts.hpp"
#include "forecheck/stats/knowledge/history.hpp"

namespace forecheck {

/// The knowledge test's numerator: a mixture, over lambda, of the likelihoods of
/// lambda p + (1 - lambda) (base rate). Shrinking survives wrong certainties without clipping.
struct ShrunkLikelihood {
  double log_value = 0;
  bool toned_down = false;  ///< Its largest term has lambda <= 1/2.
  std::size_t rows = 0;
};

/// `forecasts` are laid out as the history's own, and read on its contested rows.
[[nodiscard]] ShrunkLikelihood shrunk_likelihood(const History<BaseRateExperts>& history,
                                                 std::span<const double> forecasts);

}  // namespace forecheck
