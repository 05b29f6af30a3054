#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "forecheck/audit/compare/result.hpp"
#include "forecheck/report/document/document.hpp"

// The sentences, tables and charts that a comparison's document is made of.

namespace forecheck::report {

/// What the contest is about, within a sentence.
[[nodiscard]] inline const char* score_words(const Contest& contest) {
  if (contest.ranked_by == RankedBy::kBrier) return "Brier score";
  return contest.ranked_by == RankedBy::kWis ? "WIS" : "CRPS";
}

/// Whether anyone left out an event.
[[nodiscard]] bool has_skips(const Contest& contest);

/// The pair with its sides swapped, if need be, so that the first is the one that is ahead.
[[nodiscard]] PairResult leader_first(PairResult pair);

/// Enough decimals for the pair's interval.
[[nodiscard]] int places_of(const Edge& edge);

/// The answer, first, and then what qualifies it. Verdicts must not have been withheld.
[[nodiscard]] std::vector<std::string> contest_sentences(const Contest& contest,
                                                         const CompareResult& result);

/// Those whom a contestant is neither shown to beat nor shown to lose to.
[[nodiscard]] std::vector<std::size_t> not_told_apart(const Contest& contest, std::size_t index);

/// A few contestants by name, or many by their ranks.
[[nodiscard]] std::string roll_of(const Contest& contest, const std::vector<std::size_t>& members);

[[nodiscard]] std::vector<std::string> assumption_sentences(const CompareResult& result);

inline constexpr const char* kDieboldMarianoKey =
    "* Diebold-Mariano, a diagnostic: approximate, for one look at a stationary series.";

// Sections on a contest's pairs, with `prefix` before each heading. They need its verdicts.

/// Who is shown to beat whom.
void add_matrix(const Contest& contest, const std::string& prefix, Document& document);

/// All of a few pairs, in the order of the ranking; of many, the leader's nearest.
void add_differences(const Contest& contest, double level, const std::string& prefix, Medium medium,
                     Document& document);

/// The leader's intervals over time, if the rows have an order.
void add_histories(const Contest& contest, double level, const std::string& prefix,
                   Document& document);

}  // namespace forecheck::report
