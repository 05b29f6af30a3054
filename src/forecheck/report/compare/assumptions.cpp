#include <fmt/format.h>

#include <algorithm>

#include "forecheck/core/text.hpp"
#include "forecheck/report/compare/parts.hpp"

namespace forecheck::report {
namespace {

/// What holds of all the judged pairs together.
struct JudgedPairs {
  explicit JudgedPairs(const CompareResult& result) {
    for (const Contest& contest : result.contests) {
      cautious = cautious || contest.cautious;
      unordered = unordered || !contest.timing.ordered;
      for (const PairResult& pair : contest.pairs) {
        count += pair.edge ? 1 : 0;
        longest_lead = std::max(longest_lead, pair.lead);
        share_times = share_times || (contest.timing.ordered && pair.steps < pair.rows);
      }
    }
  }

  std::size_t count = 0;
  std::size_t longest_lead = 1;
  bool share_times = false;
  bool cautious = false;
  bool unordered = false;
};

void add_guarantees(const CompareResult& result, const JudgedPairs& pairs,
                    std::vector<std::string>& sentences) {
  constexpr const char* kAlwaysAssumed =
      "This assumes that forecasts preceded outcomes, and that no row was selected by its outcome.";
  if (result.final) {
    sentences.push_back(
        fmt::format("Wins are decided by one look, and are approximate: they assume that steps are "
                    "only weakly dependent. Any false win should come about {:g}% of the time{}, "
                    "and up to twice that on a short or skewed record. {}",
                    100 * result.level, pairs.count > 1 ? " (Holm)" : "", kAlwaysAssumed));
    return;
  }
  sentences.push_back(fmt::format(
      "An interval is about the average expected advantage on these rows, and says nothing of the "
      "future. Each holds {:g}% of the time, {}. {}",
      100 * (1 - result.level),
      pairs.unordered || (pairs.longest_lead > 1 && !pairs.cautious)
          ? "if the rows are independent"
          : "even if you rerun as rows arrive",
      kAlwaysAssumed));
  if (pairs.count > 1) {
    sentences.push_back(fmt::format(
        "Judging {} at once can raise the evidence needed, so that at most {:g}% of the wins shown "
        "are expected to be false (e-BH{}).",
        count_of(pairs.count, "pair"), 100 * result.level,
        pairs.longest_lead > 1 ? ", for a single look" : ""));
  }
}

void add_weighting(std::size_t lead, const JudgedPairs& pairs,
                   std::vector<std::string>& sentences) {
  if (lead > 1) {
    sentences.push_back(fmt::format("The lead is {0} steps, so {0} steps count as one row.", lead));
  } else if (pairs.longest_lead > 1 && pairs.cautious) {
    sentences.emplace_back(
        "Rows that were open at once count together as one, which is safe however they depend on "
        "each other.");
    return;
  }
  if (!pairs.share_times) return;
  sentences.emplace_back(
      pairs.cautious
          ? "Rows that share a time count together as one row, which is safe however they depend "
            "on each other. So each time weighs equally in an advantage."
          : "Rows that share a time are assumed independent (⟦--independent⟧).");
}

std::string rule_sentence(const Contest& contest, const CompareResult& result) {
  std::string sentence =
      fmt::format("The ranking is by {}.",
                  fmt::format(fmt::runtime(info_of(contest.rule).meaning), score_words(contest)));
  if (contest.rule == RankRule::kAdjusted) {
    sentence +=
        " Its ranges are approximate, and assume that each is as good on the events that it "
        "skipped.";
  }
  if (contest.rule == RankRule::kCrowd && !result.final) {
    sentence += fmt::format(" At most {:g}% of those ranked are expected to add nothing (e-BH).",
                            100 * result.level);
  }
  if (contest.rule == RankRule::kCrowd && contest.has_times_of_issue) {
    sentence +=
        " The first forecast of each event meets no crowd, and earns nothing. If entrants could "
        "not see each other's, leave out ⟦--issued⟧.";
  }
  if (contest.bots.empty() && contest.ranked_by == RankedBy::kBrier && contest.ranking.size() > 2)
    sentence += " Before it decides a prize, see where bots would rank: ⟦--decoys⟧.";
  return sentence;
}

}  // namespace

std::string large_field_sentence(const CompareResult& result) {
  if (result.contests.front().has_all_pairs ||
      std::ranges::any_of(result.contests, [](const Contest& c) { return c.against.has_value(); }))
    return "";
  return "There are too many pairs to judge them all: the limit is what 1,000 forecasters make. To "
         "compare everyone with one of them, pass ⟦--against NAME⟧.";
}

std::vector<std::string> assumption_sentences(const CompareResult& result) {
  const JudgedPairs pairs(result);
  std::vector<std::string> sentences;
  const std::string too_many = large_field_sentence(result);
  if (!too_many.empty()) sentences.push_back(too_many);
  if (pairs.count > 0) add_guarantees(result, pairs, sentences);
  if (result.overview.kind.is_amount() || result.contests.front().rule == RankRule::kRelative) {
    sentences.push_back(fmt::format(
        "Relative skill is the geometric mean of the ratios of its score to each other's, on the "
        "events that they share{}. It is no verdict, and is left blank if such a score is 0.",
        result.overview.baseline ? ", scaled so that the baseline has 1" : ""));
  }
  const auto ruled = std::ranges::find_if(result.contests, [](const Contest& contest) {
    return contest.rule != RankRule::kMean || contest.has_skips();
  });
  if (ruled != result.contests.end()) {
    sentences.push_back((pairs.count > 0 && ruled->has_skips()
                             ? "Pairs are judged on the events that both forecast. "
                             : "") +
                        rule_sentence(*ruled, result));
  }
  if (pairs.count > 0) add_weighting(result.contests.front().timing.lead, pairs, sentences);
  return sentences;
}

}  // namespace forecheck::report
