#include <fmt/format.h>

#include <algorithm>

#include "forecheck/core/text.hpp"
#include "forecheck/report/compare/parts.hpp"
#include "forecheck/report/grades.hpp"

namespace forecheck::report {
namespace {

/// What holds of all the judged pairs together.
struct JudgedPairs {
  explicit JudgedPairs(const CompareResult& result) {
    for (const Contest& contest : result.contests) {
      for (const PairResult& pair : contest.pairs) {
        if (!pair.edge) continue;
        const Evidence& evidence = pair.edge->evidence();
        ++count;
        longest_lead = std::max(longest_lead, pair.edge->count.lead);
        share_rounds = share_rounds || pair.edge->count.rounds < pair.rows;
        assumed_independent = assumed_independent || !contest.timing.ordered ||
                              (contest.timing.independent && !pair.cautious);
        any_firm = any_firm || (evidence.suffices() && !evidence.proved);
        any_usual = any_usual || !pair.edge->interval_is_anytime;
      }
    }
  }

  std::size_t count = 0;
  std::size_t longest_lead = 1;
  bool share_rounds = false;
  bool assumed_independent = false;
  bool any_firm = false;
  bool any_usual = false;
};

void add_guarantees(const CompareResult& result, const JudgedPairs& pairs,
                    std::vector<std::string>& sentences) {
  sentences.push_back(fmt::format(
      "A verdict is about the average expected advantage on these rows, and says nothing of the "
      "future. It assumes that forecasts preceded outcomes, and that no row was selected by its "
      "outcome.{}",
      pairs.assumed_independent ? " Different events are taken to be independent." : ""));
  sentences.push_back(fmt::format(
      "{} {:g}% {}{}.",
      pairs.count > 1 ? "Judging " + count_of(pairs.count, "pair") +
                            " at once can raise the bar, so that at most"
                      : "A false win is shown at most",
      100 * result.level, pairs.count > 1 ? "of the wins shown should be false" : "of the time",
      pairs.assumed_independent || (pairs.count > 1 && pairs.longest_lead > 1)
          ? ", for a single look"
          : ", even if you rerun as rows arrive"));
  if (pairs.any_firm) sentences.emplace_back(kFirmTestAssumes);
  if (pairs.any_usual) {
    sentences.emplace_back(
        "Intervals, p-values and \"ahead\" come from the usual test. It is for one look, and a "
        "rare "
        "large loss that has yet to come can fool it.");
  }
}

void add_rounds(const JudgedPairs& pairs, std::vector<std::string>& sentences) {
  if (pairs.share_rounds) {
    sentences.emplace_back(
        "Rows that were issued together, or else share a time, are one round. They may depend on "
        "each other in any way.");
  }
  if (pairs.longest_lead == 1) return;
  const std::string lead =
      fmt::format("Up to {0} rounds were open at once, so {0} count as one.", pairs.longest_lead);
  if (pairs.share_rounds) {
    sentences.back() += " " + lead;
  } else {
    sentences.push_back(lead);
  }
}

std::string rule_sentence(const Contest& contest, const CompareResult& result) {
  std::string sentence = fmt::format("The ranking is by {}.", meaning_of(contest.rule, contest));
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
  if (contest.bots.empty() && !contest.loss.has_unit && contest.ranking.size() > 2)
    sentence += " Before it decides a prize, see where bots would rank: ⟦--decoys⟧.";
  return sentence;
}

}  // namespace

std::string large_field_sentence(const CompareResult& result) {
  if (result.contests.empty() || result.contests.front().has_all_pairs ||
      std::ranges::any_of(result.contests, [](const Contest& c) { return c.against.has_value(); }))
    return "";
  return "There are too many pairs to judge them all: the limit is what 1,000 forecasters make. To "
         "compare everyone with one of them, pass ⟦--against NAME⟧.";
}

std::vector<std::string> assumption_sentences(const CompareResult& result) {
  const JudgedPairs pairs(result);
  std::vector<std::string> sentences = {large_field_sentence(result)};
  if (pairs.count > 0) add_guarantees(result, pairs, sentences);
  if (result.contests.front().loss.has_unit ||
      result.contests.front().rule == RankRule::kRelative) {
    sentences.push_back(fmt::format(
        "Relative skill is the geometric mean of the ratios of its score to each other's, on the "
        "events that they share{}. It is no verdict, and is left blank if such a score is 0.",
        result.overview.baseline ? ", scaled so that the baseline has 1: below 1 is better" : ""));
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
  if (pairs.count > 0) add_rounds(pairs, sentences);
  std::erase(sentences, "");
  return sentences;
}

}  // namespace forecheck::report
