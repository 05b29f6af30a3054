#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "forecheck/audit/compare/result.hpp"

// What a comparison says, in words and without layout. Users' text in them is already printable.

namespace forecheck {

/// The pair with its sides swapped, if need be, so that the first is the one that is ahead.
[[nodiscard]] PairResult leader_first(PairResult pair);

/// Enough decimals for the pair's interval.
[[nodiscard]] int places_of(const Edge& edge);

/// The answer, first, and then what qualifies it. Verdicts must not have been withheld.
[[nodiscard]] std::vector<std::string> contest_sentences(const Contest& contest);

/// Those whom a contestant is neither shown to beat nor shown to lose to.
[[nodiscard]] std::vector<std::size_t> not_told_apart(const Contest& contest, std::size_t index);

/// A few contestants by name, or many by their ranks.
[[nodiscard]] std::string roll_of(const Contest& contest, const std::vector<std::size_t>& members);

[[nodiscard]] std::vector<std::string> assumption_sentences(const CompareResult& result);

}  // namespace forecheck
