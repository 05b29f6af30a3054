#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "forecheck/core/text.hpp"
#include "forecheck/report/audit/parts.hpp"
#include "forecheck/report/compare/parts.hpp"
#include "forecheck/report/numbers.hpp"

namespace forecheck::report {
namespace {

using Sentences = std::vector<std::string>;

std::string name_of(const Contest& contest, std::size_t index) {
  return short_name(contest.contestants[index].name);
}

Edge reversed(const Edge& edge) {
  return {-edge.estimate,
          {-edge.interval.upper, -edge.interval.lower},
          edge.second_better,
          edge.first_better};
}

std::string interval_words(const Edge& edge) {
  return interval_text(edge.interval, places_of(edge));
}

/// What the interval averages over.
std::string span_words(const Contest& contest, const PairResult& pair) {
  const std::string rows = count_of(pair.rows, pair.rows < contest.events ? "shared row" : "row");
  if (pair.cautious && pair.lead == contest.timing.lead && 1 < pair.steps &&
      pair.steps < pair.rows) {
    return fmt::format("Over these {} times, each counting equally ({})", with_commas(pair.steps),
                       rows);
  }
  return (pair.rows == 1 ? "Over " : "Over these ") + rows;
}

std::string duel_headline(const Contest& contest, const PairResult& pair) {
  const std::string first = name_of(contest, pair.first);
  const std::string second = name_of(contest, pair.second);
  if (!pair.edge) return fmt::format("Nothing to compare between {} and {}.", first, second);
  if (!pair.edge->is_settled())
    return fmt::format("{} and {} cannot be told apart.", first, second);
  // A terminal needs capitals to make the verb stand out. A heading does not.
  const std::string win = first + either(" BEATS ", " beats ") + second;
  if (pair.rows == contest.events) return win + ".";
  return fmt::format("{} on the {} of {} that both forecast.", win, with_commas(pair.rows),
                     count_of(contest.events, "event"));
}

/// The first two in the ranking, with the one that is ahead on their shared rows first.
PairResult top_pair(const Contest& contest) {
  const std::pair<std::size_t, std::size_t> top =
      std::minmax(contest.ranking[0], contest.ranking[1]);
  return leader_first(*std::ranges::find(contest.pairs, top, [](const PairResult& pair) {
    return std::pair(pair.first, pair.second);
  }));
}

std::string pair_sentence(const Contest& contest, const PairResult& pair) {
  const std::string first = name_of(contest, pair.first);
  const std::string second = name_of(contest, pair.second);
  if (!pair.edge) {
    return fmt::format(
        "{} and {} forecast no event in common. If they did, name what identifies one: "
        "⟦--event COL⟧.",
        first, second);
  }
  const Edge& edge = *pair.edge;
  const std::string span = span_words(contest, pair);
  std::string sentence =
      fmt::format(edge.is_settled()
                      ? fmt::runtime("{0}, {1}'s expected {5} was better than {2}'s by {3} ({4}).")
                      : fmt::runtime("{0}, {1}'s expected advantage over {2} in {5} was in the "
                                     "range {3} ({4})."),
                  span, first, second, interval_words(edge), evidence_words(edge.first_better),
                  score_words(contest));
  if (edge.first_better.p_value) {
    sentence = fmt::format(
        "{}, {}'s {} was better than {}'s by {} ({}).", span, first, score_words(contest), second,
        decimals(edge.estimate, places_for(edge.estimate, 3)), evidence_words(edge.first_better));
  }
  if (edge.estimate > 0 && *pair.advantage < 0) {
    sentence += fmt::format(
        " But counting each row equally, {} had the better score, so no win is claimed.", second);
  }
  if (edge.is_settled()) return sentence;
  if (pair.steps == 1 && pair.rows > 1 && contest.cautious) {
    return sentence + " Every row has the same time, and one shared shock could explain them all.";
  }
  return pair.shortfall ? sentence + " " + shortfall_sentence(*pair.shortfall) : sentence;
}

std::string contest_headline(const Contest& contest) {
  const std::size_t leader = contest.ranking.front();
  const std::string name = name_of(contest, leader);
  const std::size_t rivals =
      std::count_if(contest.ranking.begin() + 1, contest.ranking.end(),
                    [&](std::size_t other) { return contest.contestants[other].rows > 0; });
  const std::size_t beaten = contest.contestants[leader].beats.size();
  if (rivals == 0) return "Nothing to compare: fewer than two forecasters gave forecasts.";
  if (rivals == 1) return duel_headline(contest, top_pair(contest));
  if (contest.winner) {
    return name + either(" WINS", " wins") + ": it is shown to beat every other forecaster" +
           (has_skips(contest) ? ", on the events that they share." : ".");
  }
  if (beaten == rivals) {
    return fmt::format(
        "No winner is shown. {} ranks first and beats each of the others, but not by the margin "
        "that naming one winner among {} takes.",
        name, rivals + 1);
  }
  return fmt::format(
      "No winner is shown. {} ranks first, and is shown to beat {} of the {} others.", name,
      beaten == 0 ? "none" : with_commas(beaten), with_commas(rivals));
}

/// By the most that Holm's method could ask.
bool final_look_would_settle(const Contest& contest, double level) {
  return std::ranges::any_of(contest.pairs, [&](const PairResult& pair) {
    return pair.edge && pair.cautious && !pair.edge->is_settled() &&
           pair.edge->estimate * *pair.advantage > 0 &&
           pair.final_p_value * static_cast<double>(contest.pairs.size()) <= level;
  });
}

void add_wins_if_independent(const Contest& contest, Sentences& sentences) {
  Sentences gained;
  std::size_t lost = 0;
  std::optional<double> design_effect;
  for (const PairResult& pair : contest.pairs) {
    if (!pair.if_independent) continue;
    const Edge& plain = *pair.if_independent;
    if (plain.first_better.suffices() == pair.edge->first_better.suffices() &&
        plain.second_better.suffices() == pair.edge->second_better.suffices()) {
      continue;
    }
    design_effect = std::max(design_effect, pair.design_effect);
    if (!plain.is_settled()) {
      ++lost;
      continue;
    }
    const bool first = plain.first_better.suffices();
    gained.push_back(fmt::format("{} beats {} by {}",
                                 name_of(contest, first ? pair.first : pair.second),
                                 name_of(contest, first ? pair.second : pair.first),
                                 interval_words(first ? plain : reversed(plain))));
  }
  if (gained.size() > 3) gained = {with_commas(gained.size()) + " more pairs are told apart"};
  if (lost > 0) gained.push_back(count_of(lost, "pair") + " can no longer be told apart");
  if (!gained.empty()) sentences.push_back(if_independent_sentence(gained, design_effect));
}

}  // namespace

bool has_skips(const Contest& contest) {
  return std::ranges::any_of(contest.contestants,
                             [&](const Contestant& one) { return one.rows < contest.events; });
}

PairResult leader_first(PairResult pair) {
  const bool behind = pair.edge ? !pair.edge->first_leads() : pair.advantage.value_or(0) < 0;
  if (!behind) return pair;
  std::swap(pair.first, pair.second);
  for (std::optional<double>* figure : {&pair.advantage, &pair.log_advantage}) {
    if (*figure) **figure = -**figure;
  }
  for (std::optional<Edge>* edge : {&pair.edge, &pair.if_independent}) {
    if (*edge) **edge = reversed(**edge);
  }
  if (pair.diebold_mariano) pair.diebold_mariano->statistic *= -1;
  return pair;
}

int places_of(const Edge& edge) { return places_for(edge.interval.upper - edge.interval.lower, 3); }

std::vector<std::string> contest_sentences(const Contest& contest, const CompareResult& result) {
  Sentences sentences = {contest_headline(contest)};
  if (contest.ranking.size() > 1) sentences.push_back(pair_sentence(contest, top_pair(contest)));
  if (result.final) sentences.front() += " (One look, approximate.)";
  if (!result.final && result.contests.size() == 1 &&
      final_look_would_settle(contest, result.level)) {
    sentences.push_back(fmt::format("{} would be shown with {}.",
                                    contest.pairs.size() == 1 ? "A win" : "More wins",
                                    kFinalChoice));
  }
  add_wins_if_independent(contest, sentences);
  return sentences;
}

std::vector<std::size_t> not_told_apart(const Contest& contest, std::size_t index) {
  std::vector<bool> settled(contest.contestants.size());
  settled[index] = true;
  for (const std::size_t other : contest.contestants[index].beats) settled[other] = true;
  for (const std::size_t other : contest.contestants[index].beaten_by) settled[other] = true;
  std::vector<std::size_t> others = contest.ranking;
  std::erase_if(others, [&](std::size_t other) {
    return settled[other] || contest.contestants[other].rows == 0 ||
           contest.contestants[index].rows == 0;
  });
  return others;
}

std::string roll_of(const Contest& contest, const std::vector<std::size_t>& members) {
  constexpr std::size_t kWidest = 26;
  if (members.empty()) return "-";
  std::vector<bool> is_member(contest.contestants.size());
  for (const std::size_t member : members) is_member[member] = true;
  Sentences names;
  Sentences runs;
  for (std::size_t rank = 0, start = 0; rank < contest.ranking.size(); ++rank) {
    if (!is_member[contest.ranking[rank]]) {
      start = rank + 1;
      continue;
    }
    if (names.size() <= kWidest) names.push_back(name_of(contest, contest.ranking[rank]));
    if (start < rank) runs.pop_back();
    runs.push_back(start == rank ? std::to_string(rank + 1)
                                 : fmt::format("{}-{}", start + 1, rank + 1));
  }
  for (const std::string& roll :
       {join(names, ", "), (members.size() == 1 ? "rank " : "ranks ") + join(runs, ", ")}) {
    if (roll.size() <= kWidest) return roll;
  }
  return with_commas(members.size()) + " others";
}

std::vector<std::string> assumption_sentences(const CompareResult& result) {
  std::size_t pairs = 0;
  bool share_times = false;
  std::size_t longest = 1;
  for (const Contest& contest : result.contests) {
    for (const PairResult& pair : contest.pairs) {
      pairs += pair.edge ? 1 : 0;
      longest = std::max(longest, pair.lead);
      share_times |= contest.timing.ordered && pair.steps < pair.rows;
    }
  }
  const std::size_t lead = result.contests.front().timing.lead;
  const bool cautious = std::ranges::any_of(result.contests, &Contest::cautious);
  const bool unordered =
      std::ranges::any_of(result.contests, [](const Contest& c) { return !c.timing.ordered; });
  Sentences sentences = {fmt::format(
      "An interval is about the average expected advantage on these rows, and says nothing of the "
      "future. Each holds {:g}% of the time, {}. This assumes that forecasts preceded outcomes, "
      "and that no row was selected by its outcome.",
      100 * (1 - result.level),
      unordered || (longest > 1 && !cautious) ? "if the rows are independent"
                                              : "even if you rerun as rows arrive")};
  if (result.final) {
    sentences.push_back(
        fmt::format("Wins are decided by one look, and are approximate: they assume that steps are "
                    "only weakly dependent. Any false win should come about {:g}% of the time{}, "
                    "and up to twice that on a short or skewed record.",
                    100 * result.level, pairs > 1 ? " (Holm)" : ""));
  } else if (pairs > 1) {
    sentences.push_back(fmt::format(
        "Judging {} at once can raise the evidence needed, so that at most {:g}% of the wins shown "
        "are expected to be false (e-BH{}).",
        count_of(pairs, "pair"), 100 * result.level, longest > 1 ? ", for a single look" : ""));
  }
  if (result.overview.kind.is_amount()) {
    sentences.push_back(fmt::format(
        "Relative skill is the geometric mean of the ratios of its score to each other's, on the "
        "events that they share{}. It is no verdict.",
        result.overview.baseline ? ", scaled so that the baseline has 1" : ""));
  }
  if (std::ranges::any_of(result.contests, has_skips)) {
    sentences.push_back(fmt::format(
        "Pairs are judged on the events that both forecast. The ranking is by {} over all "
        "events. Skipped ones are charged at the score of the worst rival, or of {}, so "
        "a win on a few easy questions does not bring a high rank.",
        score_words(result.contests.front()),
        result.overview.kind.is_amount() ? "climatology" : "the base rate"));
  }
  if (lead > 1) {
    sentences.push_back(fmt::format("The lead is {0} steps, so {0} steps count as one row.", lead));
  } else if (longest > 1 && cautious) {
    sentences.emplace_back(
        "Rows that were open at once count together as one, which is safe however they depend on "
        "each other.");
    share_times = false;
  }
  if (share_times) {
    sentences.emplace_back(
        cautious
            ? "Rows that share a time count together as one row, which is safe however they depend "
              "on each other. So each time weighs equally in an advantage."
            : "Rows that share a time are assumed independent (⟦--independent⟧).");
  }
  return sentences;
}

}  // namespace forecheck::report
