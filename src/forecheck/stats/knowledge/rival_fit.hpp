#pragma once

#include <functional>

#include "forecheck/stats/interval.hpp"
#include "forecheck/stats/knowledge/experts.hpp"
#include "forecheck/stats/knowledge/history.hpp"

namespace forecheck {

/// An upper bound on the log-likelihood of the best blend, in hindsight, of a family of experts
/// and, if asked, the record's baseline. Defined for the two families of experts.hpp.
template <class Experts>
[[nodiscard]] double rival_fit(const History<Experts>& history, bool with_baseline,
                               const std::function<bool(Interval)>& close_enough);

}  // namespace forecheck
