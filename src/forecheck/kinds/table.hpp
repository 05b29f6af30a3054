#pragma once

#include <tuple>
#include <variant>

#include "forecheck/kinds/amounts/kind.hpp"
#include "forecheck/kinds/probabilities/kind.hpp"

namespace forecheck {

template <class... Each>
struct KindTable {
  using Instances = std::tuple<Each...>;
  /// All that a `details` may hold.
  using Details = std::variant<std::monostate, typename Each::ScoreDetails...,
                               typename Each::FindingDetails...>;
};

/// A new kind of forecast is added here.
using Kinds = KindTable<ProbabilityKind, AmountKind>;

}  // namespace forecheck
