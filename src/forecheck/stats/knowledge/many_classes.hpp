#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "forecheck/core/record.hpp"
#include "forecheck/stats/knowledge/best_blend.hpp"

namespace forecheck {

/// Above this, Newton's method with a weight for each class's constant is too slow.
inline constexpr std::size_t kManyClasses = 40;

/// The probabilities that the experts who are not constants gave to what happened.
struct StoredExperts {
  std::size_t classes;
  std::size_t experts;
  std::vector<double> chances = {};  ///< `experts` for each row.
  std::vector<Outcome> outcomes = {};
  std::vector<double> weights = {};
};

struct ManyClassFit {
  BlendFit fit;  ///< Its first weight is that of `constant`.
  std::vector<double> constant;
};

/// The best blend of the experts and every constant forecast. It takes turns: the constant is held
/// as one expert while the blend is fitted, and then each class's share is solved for alone. The
/// upper bound covers every blend, wherever it stops.
[[nodiscard]] ManyClassFit best_many_class_blend(const StoredExperts& rows,
                                                 const std::function<bool(Interval)>& close_enough);

}  // namespace forecheck
