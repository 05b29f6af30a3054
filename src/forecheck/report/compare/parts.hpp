#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "forecheck/compare/result.hpp"
#include "forecheck/core/names.hpp"
#include "forecheck/document/document.hpp"

// The sentences, tables and charts that a comparison's document is made of.

namespace forecheck::report {

[[nodiscard]] inline std::string name_of(const Contest& contest, std::size_t index) {
  return short_name(contest.contestants[index].name);
}

[[nodiscard]] inline std::string meaning_of(RankRule rule, const Contest& contest) {
  return fmt::format(fmt::runtime(info_of(rule).meaning), contest.loss.phrase);
}

[[nodiscard]] inline std::string group_prefix(const Contest& contest) {
  return contest.group ? "[" + short_name(*contest.group) + "] " : "";
}

/// The pair with its sides and its edge swapped, if need be, so that the first is the one ahead.
[[nodiscard]] PairResult leader_first(PairResult pair);

/// Enough decimals for the pair's interval.
[[nodiscard]] int places_of(const Edge& edge);

/// The answer, first, and then what qualifies it. Verdicts must not have been withheld.
[[nodiscard]] std::vector<std::string> contest_sentences(const Contest& contest,
                                                         const CompareResult& result);

/// The first `most` in the ranking, and the baseline if it is further down.
[[nodiscard]] std::vector<std::size_t> leaders_and_baseline(const Contest& contest,
                                                            std::size_t most);
/// What the ranking goes by, unless that is plain, and what `relative` means.
[[nodiscard]] std::string ranking_key(const Contest& contest);
/// Of leaders_and_baseline().
[[nodiscard]] Table ranking_table(const Contest& contest, double level, bool with_verdicts,
                                  std::size_t most);

/// A section with a chart of the first few ranks' intervals, if they have any.
void add_rank_chart(const Contest& contest, double level, Document& document);

/// The sections on where bots would rank, and on which rule to use.
void add_bots(const CompareResult& result, std::size_t most_groups, Document& document);
/// Whether a bot would win.
[[nodiscard]] std::string bots_headline(std::span<const Contest> contests);
/// Which rule to use, and why. There must be bots.
[[nodiscard]] std::vector<std::string> advice_sentences(const CompareResult& result);
/// What the bots were allowed to see.
[[nodiscard]] std::string sight_sentence(const CompareResult& result);

/// Says why only some pairs were judged, if it was not by choice. Otherwise empty.
[[nodiscard]] std::string large_field_sentence(const CompareResult& result);

[[nodiscard]] std::vector<std::string> assumption_sentences(const CompareResult& result);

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
