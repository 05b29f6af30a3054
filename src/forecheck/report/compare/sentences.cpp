#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "forecheck/core/text.hpp"
#include "forecheck/report/audit/parts.hpp"
#include "forecheck/report/compare/parts.hpp"
#include "forecheck/report/numbers.hpp"

namespace forecheck::report {
namespace {

using Sentences = std::vector<std::string>;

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

std::string auc_sentence(const Contest& contest, const PairResult& pair) {
  const auto auc = std::ranges::find(
      contest.aucs, static_cast<std::size_t>(&pair - contest.pairs.data()), &AucPair::pair);
  if (auc == contest.aucs.end() || !auc->interval) return "";
  const bool swaps = !pair.edge->first_leads();
  const Interval gap =
      swaps ? Interval{-auc->interval->upper, -auc->interval->lower} : *auc->interval;
  return fmt::format(
      "The AUC is {} for {} and {} for {}, a difference of {} (DeLong: one look, and only if rows "
      "are independent{}).",
      decimals(swaps ? auc->second : auc->first, 3),
      name_of(contest, swaps ? pair.second : pair.first),
      decimals(swaps ? auc->first : auc->second, 3),
      name_of(contest, swaps ? pair.first : pair.second),
      interval_text(gap, places_for(10 * (gap.upper - gap.lower), 3)),
      pair.cautious ? ", which these may not be" : "");
}

std::string count_or_none(std::size_t count) { return count == 0 ? "none" : with_commas(count); }

std::size_t entrants_in(const Contest& contest) {
  return std::ranges::count_if(contest.contestants, [](const auto& one) { return one.rows > 0; });
}

std::string crowd_headline(const Contest& contest) {
  const std::size_t adding = *contest.adding_to_crowd;
  const std::string all = with_commas(entrants_in(contest));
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
  const std::size_t entrants = entrants_in(contest);
  if (entrants < 2) return "Nothing to compare: fewer than two forecasters gave forecasts.";
  if (contest.rule == RankRule::kCrowd) return crowd_headline(contest);
  const std::size_t rivals = entrants - 1;
  if (rivals == 1 && contest.top_pair() != nullptr)
    return duel_headline(contest, leader_first(*contest.top_pair()));
  if (contest.against) {
    const Contestant& one = contest.contestants[*contest.against];
    return fmt::format("{} is shown to lose to {} of the {} others, and to beat {}.",
                       short_name(one.name), count_or_none(one.beaten_by.size()),
                       with_commas(entrants - (one.rows > 0 ? 1 : 0)),
                       count_or_none(one.beats.size()));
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
  return fmt::format(
      "No winner is shown. {} ranks first, and is shown to beat {} of the {} others.", name,
      count_or_none(beaten), with_commas(rivals));
}

std::string best_set_sentence(const Contest& contest) {
  if (*contest.best_set_events == 0)
    return "Nobody can be ruled out as the best, since they have too few events in common.";
  std::map<Candidacy, Sentences> names;
  for (const std::size_t who : contest.ranking) {
    const Contestant& one = contest.contestants[who];
    if (one.rows > 0) names[one.candidacy].push_back(short_name(one.name));
  }
  const Sentences& best = names[Candidacy::kMayBeBest];
  const Sentences& left_out = names[Candidacy::kLeftOut];
  const std::size_t candidates = best.size() + names[Candidacy::kRuledOut].size();
  const std::string among =
      "the " + with_commas(candidates) +
      (*contest.best_set_events < contest.events || !left_out.empty()
           ? " who forecast the same " + count_of(*contest.best_set_events, "event")
           : "");
  std::string sentence = best.size() == candidates
                             ? fmt::format("{} of {} can be ruled out as the best.",
                                           candidates == 2 ? "Neither" : "None", among)
                             : fmt::format("Of {}, {} cannot be ruled out as the best: {}.", among,
                                           with_commas(best.size()), first_few(best));
  if (left_out.empty()) return sentence;
  return fmt::format("{} Too few of those were forecast by {}, who may be better still.", sentence,
                     first_few(left_out, 3));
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
  if (result.final) sentences.front() += " (One look, approximate.)";
  if (contest.rule == RankRule::kCrowd) return sentences;
  if (const PairResult* const top = contest.top_pair()) {
    sentences.push_back(pair_sentence(contest, leader_first(*top)));
    const std::string auc = auc_sentence(contest, *top);
    if (!auc.empty()) sentences.push_back(auc);
  }
  if (contest.best_set_events && !contest.winner && entrants_in(contest) > 2)
    sentences.push_back(best_set_sentence(contest));
  if (!result.final && result.contests.size() == 1 &&
      final_look_would_settle(contest, result.level)) {
    sentences.push_back(fmt::format("{} would be shown with {}.",
                                    contest.pairs.size() == 1 ? "A win" : "More wins",
                                    kFinalChoice));
  }
  add_wins_if_independent(contest, sentences);
  return sentences;
}

}  // namespace forecheck::report
