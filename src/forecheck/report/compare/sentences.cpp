#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "forecheck/core/text.hpp"
#include "forecheck/document/numbers.hpp"
#include "forecheck/report/audit/parts.hpp"
#include "forecheck/report/compare/parts.hpp"

namespace forecheck::report {
namespace {

std::string round_of(const Contest& contest, const PairResult& pair) {
  return round_word(pair.edge->count, pair.steps, pair.rows, contest.spacing);
}

/// What the advantage averages over.
std::string span_words(const Contest& contest, const PairResult& pair) {
  const std::string rows = count_of(pair.rows, pair.rows < contest.events ? "shared row" : "row");
  const std::size_t rounds = pair.edge->count.rounds;
  if (rounds == pair.rows || rounds == 1) return (pair.rows == 1 ? "Over " : "Over these ") + rows;
  return fmt::format("Over these {} ({})", count_of(rounds, round_of(contest, pair)), rows);
}

std::string duel_headline(const Contest& contest, const PairResult& pair) {
  const std::string first = name_of(contest, pair.first);
  const std::string second = name_of(contest, pair.second);
  if (!pair.edge) return fmt::format("Nothing to compare between {} and {}.", first, second);
  const Evidence& evidence = pair.edge->evidence();
  if (!evidence.stands_out()) {
    return fmt::format(
        "{} and {} cannot be told apart{}.", first, second,
        pair.edge->unit || pair.edge->estimate == 0 ? "" : ": there are too few rounds for a test");
  }
  // A terminal needs capitals to make the verb stand out. A heading does not.
  const std::string win = evidence.suffices()
                              ? first + either(" BEATS ", " beats ") + second
                              : fmt::format("{} is ahead of {} by the usual test ({})", first,
                                            second, p_value_words(*evidence.p_value));
  if (pair.rows == contest.events) return win + ".";
  return fmt::format("{} on the {} of {} that both forecast.", win, with_commas(pair.rows),
                     count_of(contest.events, "event"));
}

std::string pair_sentence(const Contest& contest, const PairResult& pair, double level) {
  const std::string first = name_of(contest, pair.first);
  const std::string second = name_of(contest, pair.second);
  if (!pair.edge) {
    return fmt::format(
        "{} and {} forecast no event in common. If they did, name what identifies one: "
        "⟦--event COL⟧.",
        first, second);
  }
  const Edge& edge = *pair.edge;
  const Evidence& evidence = edge.evidence();
  std::string grounds = graded_words(evidence);
  if (!evidence.suffices() && evidence.p_value) {
    grounds = p_value_words(*evidence.p_value);
    if (!evidence.stands_out() && *evidence.p_value <= level)
      grounds += fmt::format(", and {:.2g} is needed among so many pairs", evidence.p_needed);
  }
  Sentences sentences = {fmt::format(
      "{}, {}'s {} was better than {}'s by {} ({} interval{} {}; {}).", span_words(contest, pair),
      first, contest.loss.phrase, second, decimals(edge.estimate, places_of(edge)),
      confidence_text(level), edge.interval_is_anytime ? " of the bets" : "",
      interval_text(edge.interval, places_of(edge)), grounds)};
  if (evidence.suffices()) return sentences.front();
  const std::string round = round_of(contest, pair);
  if (evidence.stands_out()) sentences.push_back(not_firm_sentence(round));
  if (!edge.unit) sentences.push_back(few_rounds_sentence(edge.count, pair.rows, round));
  if (pair.shortfall) sentences.push_back(shortfall_sentence(*pair.shortfall));
  return join(sentences, " ");
}

std::string auc_sentence(const Contest& contest, const PairResult& pair) {
  const auto auc = std::ranges::find(
      contest.aucs, static_cast<std::size_t>(&pair - contest.pairs.data()), &AucPair::pair);
  if (auc == contest.aucs.end() || !auc->interval) return "";
  const bool swaps = !pair.edge->first_leads();
  const auto [leader, other] = pair.in_order();
  const Interval gap =
      swaps ? Interval{-auc->interval->upper, -auc->interval->lower} : *auc->interval;
  return fmt::format(
      "The AUC is {} for {} and {} for {}, a difference of {} (DeLong: one look, and only if rows "
      "are independent{}).",
      decimals(swaps ? auc->second : auc->first, 3), name_of(contest, leader),
      decimals(swaps ? auc->first : auc->second, 3), name_of(contest, other),
      interval_text(gap, places_for(10 * (gap.upper - gap.lower), 3)),
      pair.cautious ? ", which these may not be" : "");
}

std::string count_or_none(std::size_t count) { return count == 0 ? "none" : with_commas(count); }

std::string crowd_headline(const Contest& contest) {
  const std::size_t adding = *contest.adding_to_crowd;
  const std::string all = with_commas(contest.entrants());
  const std::string leader = name_of(contest, contest.ranking.front());
  if (adding == 0)
    return fmt::format("None of the {} is shown to add to the crowd, so none is ranked.", all);
  if (adding == 1)
    return fmt::format("Of the {}, only {} is shown to add to the crowd.", all, leader);
  return fmt::format("{} of the {} are shown to add to the crowd, and {} most clearly.",
                     with_commas(adding), all, leader);
}

std::string contest_headline(const Contest& contest) {
  const std::size_t leader = contest.ranking.front();
  const std::string name = name_of(contest, leader);
  const std::size_t entrants = contest.entrants();
  if (entrants < 2) return "Nothing to compare: fewer than two forecasters gave forecasts.";
  if (contest.rule == RankRule::kCrowd) return crowd_headline(contest);
  const std::size_t rivals = entrants - 1;
  if (rivals == 1 && contest.top_pair() != nullptr)
    return duel_headline(contest, leader_first(*contest.top_pair()));
  if (contest.against) {
    const Contestant& one = contest.contestants[*contest.against];
    const std::string usual =
        one.behind.empty() && one.ahead_of.empty()
            ? ""
            : fmt::format(" Of the rest, it is behind {} and ahead of {} by the usual test.",
                          count_or_none(one.behind.size()), count_or_none(one.ahead_of.size()));
    return fmt::format("{} is shown to lose to {} of the {} others, and to beat {}.{}",
                       short_name(one.name), count_or_none(one.beaten_by.size()),
                       with_commas(entrants - (one.rows > 0 ? 1 : 0)),
                       count_or_none(one.beats.size()), usual);
  }
  if (!contest.contestants[leader].rank) return "Nobody can be ranked by this rule.";
  if (!contest.has_all_pairs) {
    return fmt::format("{} ranks first of {}. That is a description, and no verdict.", name,
                       with_commas(entrants));
  }
  if (contest.winner) {
    return name + either(" WINS", " wins") + ": it is shown to beat every other forecaster" +
           (contest.has_skips() ? ", on the events that they share." : ".");
  }
  const std::size_t beaten = contest.contestants[leader].beats.size();
  if (beaten == rivals) {
    return fmt::format(
        "No winner is shown. {} ranks first and beats each of the others, but not by the margin{} "
        "that naming one winner among {} takes.",
        name,
        contest.contestants[leader].rows < contest.events ? ", or on the share of events," : "",
        entrants);
  }
  const std::size_t ahead = contest.contestants[leader].ahead_of.size();
  if (beaten == 0 && ahead > 0) {
    return fmt::format("{} ranks first, and is ahead of {} of the {} others by the usual test.",
                       name, with_commas(ahead), with_commas(rivals));
  }
  return fmt::format(
      "No winner is shown. {} ranks first, and is shown to beat {} of the {} others.{}", name,
      count_or_none(beaten), with_commas(rivals),
      ahead == 0 ? ""
                 : fmt::format(" It is ahead of {} more by the usual test.", with_commas(ahead)));
}

std::string best_set_sentence(const Contest& contest, bool final) {
  std::map<Candidacy, Sentences> names;
  for (const std::size_t who : contest.ranking) {
    const Contestant& one = contest.contestants[who];
    if (one.rows > 0) names[one.candidacy].push_back(short_name(one.name));
  }
  const Sentences& best = names[Candidacy::kMayBeBest];
  const Sentences& left_out = names[Candidacy::kLeftOut];
  const std::size_t candidates = best.size() + names[Candidacy::kRuledOut].size();
  const char* const firmly = final ? "" : "firmly ";
  std::string sentence =
      fmt::format("Of the {}, {} cannot be {}ruled out as the best: {}.", with_commas(candidates),
                  with_commas(best.size()), firmly, first_few(best));
  if (best.size() == candidates)
    sentence = fmt::format("Nobody can be {}ruled out as the best.", firmly);
  if (best.empty())
    sentence = fmt::format("Each of {} loses to another, on the events that they share.",
                           with_commas(candidates));
  if (left_out.empty()) return sentence;
  return fmt::format("{} Too few events were forecast by {} to tell.", sentence,
                     first_few(left_out, 3));
}

/// Empty if there is no baseline.
std::string baseline_sentence(const Contest& contest) {
  if (!contest.baseline) return "";
  const Contestant& baseline = contest.contestants[*contest.baseline];
  if (!contest.has_all_pairs || contest.entrants() <= 2 || baseline.rows == 0)
    return fmt::format("The baseline is {}.", short_name(baseline.name));
  Sentences parts;
  const auto add = [&](const std::vector<std::size_t>& members, const char* words) {
    Sentences names;
    for (const std::size_t who : contest.ranking) {
      if (std::ranges::count(members, who) > 0) names.push_back(name_of(contest, who));
    }
    if (!names.empty()) parts.push_back(words + first_few(names));
  };
  add(baseline.beaten_by, "is beaten by ");
  add(baseline.behind, "is behind ");
  if (parts.empty()) parts.emplace_back("is not shown to be worse than anyone");
  add(baseline.beats, "beats ");
  add(baseline.ahead_of, "is ahead of ");
  return fmt::format("The baseline, {}, {}.", short_name(baseline.name), join(parts, "; it "));
}

}  // namespace

PairResult leader_first(PairResult pair) {
  const bool behind = pair.edge ? !pair.edge->first_leads() : pair.advantage.value_or(0) < 0;
  if (!behind) return pair;
  std::swap(pair.first, pair.second);
  if (!pair.edge) return pair;
  Edge& edge = *pair.edge;
  edge.estimate = -edge.estimate;
  edge.interval = {-edge.interval.upper, -edge.interval.lower};
  std::swap(edge.first_better, edge.second_better);
  return pair;
}

int places_of(const Edge& edge) { return places_for(edge.interval.upper - edge.interval.lower, 0); }

std::vector<std::string> contest_sentences(const Contest& contest, const CompareResult& result) {
  Sentences sentences = {contest_headline(contest)};
  if (contest.rule == RankRule::kCrowd) {
    if (result.final) sentences.front() += " (One look, approximate.)";
    return sentences;
  }
  if (const PairResult* const top = contest.top_pair()) {
    sentences.push_back(pair_sentence(contest, leader_first(*top), result.level));
    sentences.push_back(auc_sentence(contest, *top));
  }
  sentences.push_back(baseline_sentence(contest));
  if (contest.entrants() > 2 && contest.has_best_set && !contest.winner)
    sentences.push_back(best_set_sentence(contest, result.final));
  std::erase(sentences, "");
  return sentences;
}

}  // namespace forecheck::report
