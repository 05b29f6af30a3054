#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "forecheck/core/text.hpp"
#include "forecheck/document/numbers.hpp"
#include "forecheck/report/compare/parts.hpp"

namespace forecheck::report {
namespace {

using Places = std::span<const std::size_t>;

/// Those whom a contestant is neither ahead of nor behind.
std::vector<std::size_t> not_told_apart(const Contest& contest, std::size_t index) {
  std::vector<bool> settled(contest.contestants.size());
  settled[index] = true;
  const Contestant& one = contest.contestants[index];
  for (const auto* list : {&one.beats, &one.beaten_by, &one.ahead_of, &one.behind}) {
    for (const std::size_t other : *list) settled[other] = true;
  }
  std::vector<std::size_t> others = contest.ranking;
  std::erase_if(others, [&](std::size_t other) {
    return settled[other] || contest.contestants[other].rows == 0 ||
           contest.contestants[index].rows == 0;
  });
  return others;
}

/// A few contestants by name, or many by their ranks.
std::string roll_of(const Contest& contest, const std::vector<std::size_t>& members) {
  constexpr std::size_t kWidest = 26;
  if (members.empty()) return "-";
  std::vector<bool> is_member(contest.contestants.size());
  for (const std::size_t member : members) is_member[member] = true;
  std::vector<std::string> names;
  std::vector<std::string> runs;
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

std::string range_text(const std::optional<RankRange>& range) {
  if (!range) return "-";
  return range->best == range->worst ? std::to_string(range->best)
                                     : fmt::format("{}-{}", range->best, range->worst);
}

void add_side_columns(const Contest& contest, Places shown, Table& table) {
  const std::vector<Contestant>& all = contest.contestants;
  const auto if_any = [&](const std::string& heading, std::optional<double> Contestant::* figure,
                          bool is_share) {
    if (std::ranges::none_of(all, [&](const Contestant& c) { return (c.*figure).has_value(); }))
      return;
    const auto cell = [&](std::size_t who) {
      const std::optional<double> value = all[who].*figure;
      return is_share && value ? fmt::format("{:.0f}%", 100 * *value) : decimals(value, 2);
    };
    table.add_figures(heading, shown, cell);
  };
  if (contest.is_of_hub) {
    if_any("rel. MAE", &Contestant::relative_mae, false);
    if_any("in 50%", &Contestant::coverage_50, true);
    if_any("in 95%", &Contestant::coverage_95, true);
  } else {
    if_any("series won", &Contestant::series_won, true);
  }
}

/// What the ranking goes by comes first, so that a phone shows it beside the names.
void add_scores(const Contest& contest, Places shown, Table& table) {
  const std::vector<Contestant>& all = contest.contestants;
  const auto figures = [&](const std::string& heading, const auto& cell) {
    table.add_figures(heading, shown, [&](std::size_t i) { return cell(all[i]); });
  };
  const bool is_bounded = !contest.loss.has_unit;
  const int places =
      is_bounded
          ? places_for(
                std::ranges::max_element(all, {}, &Contestant::mean_loss)->mean_loss.value_or(1), 4)
          : places_for(contest.shown(all[shown.front()].mean_loss).value_or(1) / 10, 0);
  const std::string score(contest.loss.heading);
  const bool has_skips = contest.has_skips();
  if (contest.rule == RankRule::kCrowd) {
    figures("evidence", [](const Contestant& c) { return c.score ? odds_words(*c.score) : "-"; });
  } else if (contest.rule != RankRule::kMean && contest.rule != RankRule::kRelative) {
    const int own_places = contest.rule == RankRule::kPeer ? std::max(0, places - 2) : places;
    figures(std::string(info_of(contest.rule).name), [&](const Contestant& c) {
      return decimals(info_of(contest.rule).higher_is_better ? c.score : contest.shown(c.score),
                      own_places);
    });
  }
  const auto add_relative = [&] {
    figures("relative",
            [&](const Contestant& c) { return decimals(contest.shown(c.relative_skill), 2); });
  };
  if (contest.rule == RankRule::kRelative) add_relative();
  figures(has_skips ? "own " + score : score,
          [&](const Contestant& c) { return decimals(contest.shown(c.mean_loss), places); });
  if (!is_bounded && contest.rule != RankRule::kRelative) add_relative();
}

void add_results_against(const Contest& contest, Places shown, Table& table) {
  const std::size_t against = *contest.against;
  table.add("against " + name_of(contest, against), shown, [&](std::size_t i) -> Cell {
    if (i == against) return {"-"};
    if (std::ranges::count(contest.contestants[i].beats, against) > 0)
      return {"better", Tone::kGood};
    if (std::ranges::count(contest.contestants[i].beaten_by, against) > 0)
      return {"worse", Tone::kBad};
    if (std::ranges::count(contest.contestants[i].ahead_of, against) > 0) return {"ahead"};
    if (std::ranges::count(contest.contestants[i].behind, against) > 0) return {"behind"};
    return {"not told apart", Tone::kMuted};
  });
}

void add_results_among_all(const Contest& contest, Places shown, Table& table) {
  constexpr std::size_t kMostWithRolls = 12;
  const std::vector<Contestant>& all = contest.contestants;
  const auto anyone = [&](std::vector<std::size_t> Contestant::* list) {
    return std::ranges::any_of(all, [&](const Contestant& one) { return !(one.*list).empty(); });
  };
  const bool any_ahead = anyone(&Contestant::ahead_of);
  if (all.size() <= kMostWithRolls && contest.rule != RankRule::kCrowd) {
    if (anyone(&Contestant::beats) || !any_ahead)
      table.add("shown to beat", shown,
                [&](std::size_t i) { return roll_of(contest, all[i].beats); });
    if (any_ahead)
      table.add("ahead of", shown,
                [&](std::size_t i) { return roll_of(contest, all[i].ahead_of); });
    table.add("not told apart from", shown,
              [&](std::size_t i) { return roll_of(contest, not_told_apart(contest, i)); });
    return;
  }
  const auto add_count = [&](const char* heading, std::vector<std::size_t> Contestant::* list) {
    table.add_figures(heading, shown,
                      [&](std::size_t i) { return with_commas((all[i].*list).size()); });
  };
  add_count("wins", &Contestant::beats);
  add_count("losses", &Contestant::beaten_by);
  if (any_ahead) add_count("ahead of", &Contestant::ahead_of);
  if (std::ranges::count(all, Candidacy::kRuledOut, &Contestant::candidacy) == 0) return;
  table.add("the best?", shown, [&](std::size_t i) -> Cell {
    if (all[i].candidacy == Candidacy::kMayBeBest) return {"may be", Tone::kGood};
    return {all[i].candidacy == Candidacy::kRuledOut ? "ruled out" : "not tested", Tone::kMuted};
  });
}

}  // namespace

std::vector<std::size_t> leaders_and_baseline(const Contest& contest, std::size_t most) {
  std::vector<std::size_t> shown = contest.ranking;
  shown.resize(std::min(most, shown.size()));
  if (contest.baseline && std::ranges::count(shown, *contest.baseline) == 0)
    shown.push_back(*contest.baseline);
  return shown;
}

std::string ranking_key(const Contest& contest) {
  std::vector<std::string> sentences;
  if (contest.rule != RankRule::kMean || contest.has_skips())
    sentences.push_back(fmt::format("Ranked by {}.", meaning_of(contest.rule, contest)));
  if (contest.loss.has_unit || contest.rule == RankRule::kRelative)
    sentences.push_back(fmt::format("relative: below 1 is better than {}.",
                                    contest.baseline
                                        ? "the baseline, " + name_of(contest, *contest.baseline)
                                        : "the average of the field"));
  return join(sentences, "\n");
}

Table ranking_table(const Contest& contest, double level, bool with_verdicts, std::size_t most) {
  const std::vector<Contestant>& all = contest.contestants;
  const std::vector<std::size_t> shown = leaders_and_baseline(contest, most);
  Table table;
  table.add_figures("rank", shown, [&](std::size_t i) {
    return all[i].rank ? std::to_string(*all[i].rank) : "-";
  });
  table.add("forecaster", shown, [&](std::size_t i) {
    return Cell{name_of(contest, i), contest.winner == i ? Tone::kGood : Tone::kPlain};
  });
  add_scores(contest, shown, table);
  if (all[shown.front()].range && all.size() > 2) {
    table.add_figures(confidence_text(level) + " range", shown,
                      [&](std::size_t i) { return range_text(all[i].range); });
  }
  table.add_figures("rows", shown, [&](std::size_t i) { return with_commas(all[i].rows); });
  if (contest.has_skips() || contest.is_of_hub) {
    table.add_figures("answered", shown, [&](std::size_t i) {
      return fmt::format("{}%",
                         std::max(100 * all[i].rows / contest.events, std::min(all[i].rows, 1UL)));
    });
  }
  add_side_columns(contest, shown, table);
  if (!with_verdicts || all.size() <= 2) return table;
  if (contest.against) add_results_against(contest, shown, table);
  if (contest.has_all_pairs) add_results_among_all(contest, shown, table);
  return table;
}

void add_rank_chart(const Contest& contest, double level, Document& document) {
  constexpr std::size_t kMostCharted = 15;
  constexpr std::size_t kFewestCharted = 5;
  Axis names{"Forecaster"};
  Trace ranks{"rank", Mark::kDots, Ink::kBlue};
  Trace ranges{confidence_text(level) + " range", Mark::kRanges, Ink::kGrey};
  for (const std::size_t who : leaders_and_baseline(contest, kMostCharted)) {
    const Contestant& one = contest.contestants[who];
    if (!one.range) continue;
    const double row = names.add_name(short_name(one.name));
    ranks.points.push_back({static_cast<double>(*one.rank), row, short_name(one.name)});
    ranges.add_range({static_cast<double>(one.range->best), row},
                     {static_cast<double>(one.range->worst), row});
  }
  if (ranks.points.size() < kFewestCharted) return;
  document.charts(group_prefix(contest) + "How sure are the ranks?",
                  {"A bar covers the places that a forecaster's skill could well deserve. Where "
                   "bars overlap, luck may have decided the order.",
                   {{"", {"Rank", 0}, names, {ranks, ranges}}}});
}

}  // namespace forecheck::report
