#pragma once

#include <span>

#include "forecheck/audit/compare/result.hpp"
#include "forecheck/core/panel.hpp"
#include "forecheck/stats/amounts/loss.hpp"

namespace forecheck {

/// What a panel's forecasters of amounts are compared by. Throws InputError if their quantiles have
/// no level in common.
[[nodiscard]] amount::Metric metric_of(const Panel& panel);

/// Whether the widest of a pair's bounds is over 100 times the median of those that are not 0.
[[nodiscard]] bool are_uneven(std::span<const Interval> bounds);

/// Says where levels were left out, and where a transform would help.
void add_amount_notes(const Dataset& dataset, CompareResult& result);

}  // namespace forecheck
