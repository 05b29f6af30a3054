#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "forecheck/core/text.hpp"
#include "forecheck/report/compare.hpp"
#include "forecheck/report/compare_sentences.hpp"
#include "forecheck/report/diagnostics.hpp"
#include "forecheck/report/html/html.hpp"
#include "forecheck/report/html/page.hpp"
#include "forecheck/report/numbers.hpp"
#include "forecheck/report/sentences.hpp"

namespace forecheck {
namespace html {
namespace {

constexpr std::size_t kMostGroupsCharted = 6;
constexpr std::size_t kMostGroupsListed = 200;
constexpr std::size_t kMostRanked = 200;  ///< Over all the groups that are in detail.
constexpr std::size_t kMostRankedAtTheTop = 15;
constexpr std::size_t kMostInMatrix = 30;
constexpr std::size_t kMostWithFigures = 8;
constexpr const char* kAdvantage = "Advantage in Brier score";

std::string short_name_of(const Contest& contest, std::size_t index) {
  return short_name(contest.contestants[index].name);
}

std::string interval_label(double level) {
  return fmt::format("{:g}% interval", 100 * (1 - level));
}

/// A terminal needs capitals to make the verb after the leader's name stand out. A heading does
/// not.
std::string without_shouting(std::string headline, const Contest& contest) {
  for (const Contestant& contestant : contest.contestants) {
    const std::string name = printable(contestant.name);
    for (const auto& [loud, calm] :
         {std::pair(" BEATS ", " beats "), std::pair(" WINS: ", " wins: ")}) {
      if (headline.starts_with(name + loud))
        headline.replace(name.size(), std::string_view(calm).size(), calm);
    }
  }
  return headline;
}

Section ranking_section(std::string heading, const Contest& contest, const CompareResult& result,
                        std::size_t most) {
  Table table = table_from(leaderboard_columns(contest, !withheld_in(result.diagnostics)), most);
  if (contest.winner) table.mark(0, "forecaster", Tone::kGood);
  return {std::move(heading), {std::move(table)}};
}

Chart history_chart(const Contest& contest, const EdgeHistory& history, double level) {
  // The first intervals are so wide that showing them whole would hide the last.
  const EdgePoint& last = history.points.back();
  const double reach = std::max(last.interval.upper - last.interval.lower, 1e-12);
  const double low = std::min(last.interval.lower - 1.5 * reach, -reach);
  const double high = std::max(last.interval.upper + 1.5 * reach, reach);
  Series estimate{"advantage so far", Mark::kLine, Ink::kBlue};
  Series band{interval_label(level), Mark::kBand, Ink::kBlue};
  for (const EdgePoint& point : history.points) {
    const auto rows = static_cast<double>(point.rows);
    estimate.points.push_back({rows, point.estimate});
    band.points.push_back({rows, point.interval.lower});
    band.upper.push_back({rows, point.interval.upper});
  }
  Chart chart{
      short_name_of(contest, history.leader) + " over " + short_name_of(contest, history.rival),
      {"Shared rows so far", 0, std::max(6.0, static_cast<double>(last.rows))},
      {kAdvantage, low, high},
      {estimate, band}};
  add_horizontal_guide(chart, "no difference", 0);
  return chart;
}

void add_histories(const Contest& contest, double level, const std::string& prefix, Page& page) {
  Figure figure{
      "The band is the interval for the leader's average advantage, as it stood while rows came "
      "in. It holds at all times at once: where it is wholly above the dashed line, this pair, "
      "taken alone, had been told apart. Early intervals run out of the frame.",
      {}};
  for (const EdgeHistory& history : contest.histories) {
    if (history.points.size() > 1) figure.charts.push_back(history_chart(contest, history, level));
  }
  if (figure.charts.empty()) return;
  page.sections.push_back({prefix + "How did the lead develop?", {std::move(figure)}});
}

void add_pairs(const Contest& contest, double level, const std::string& prefix, Page& page) {
  const std::vector<PairResult> pairs = pairs_to_show(contest);
  if (pairs.empty()) return;
  Series shown{"shown to be better", Mark::kDots, Ink::kBlue};
  Series open{"not shown", Mark::kDots, Ink::kGrey};
  Series ranges{interval_label(level), Mark::kRanges, Ink::kGrey};
  std::vector<std::string> names;
  Table table = table_from(pair_columns(contest, pairs, level));
  for (const PairResult& pair : pairs) {
    const Edge& edge = *pair.edge;
    const double row = -static_cast<double>(names.size());
    (edge.is_settled() ? shown : open)
        .points.push_back({edge.estimate, row, decimals(edge.estimate, places_of(edge))});
    ranges.points.push_back({edge.interval.lower, row});
    ranges.upper.push_back({edge.interval.upper, row});
    table.mark(names.size(), "verdict", edge.is_settled() ? Tone::kGood : Tone::kMuted);
    constexpr std::size_t kHalf = kLongestName / 2 - 3;
    names.push_back(shortened(short_name_of(contest, pair.first), kHalf) + "\nover " +
                    shortened(short_name_of(contest, pair.second), kHalf));
  }
  Chart chart{"", {kAdvantage}, names_axis("Pair", names), {shown, open, ranges}};
  add_vertical_guide(chart, "no difference", 0);
  std::string key(kDieboldMarianoKey);
  if (pairs.size() < contest.pairs.size()) {
    key += fmt::format(" These are {} of the {} pairs; --json has them all.", pairs.size(),
                       with_commas(contest.pairs.size()));
  }
  page.sections.push_back(
      {prefix + "How large are the differences?",
       {Figure{
            "Further right is a larger advantage for the first of the pair. A bar that crosses the "
            "dashed line leaves open which of the two was better. Only a filled dot is a verdict, "
            "since it allows for how many pairs were judged.",
            {std::move(chart)}},
        std::move(table), Paragraph{key, Tone::kMuted}}});
}

Cell matrix_cell(const PairResult& pair, bool row_is_first, int places) {
  if (!pair.edge) return {"n/a"};
  const double advantage = row_is_first ? pair.edge->estimate : -pair.edge->estimate;
  const std::string figure = places > 0 ? decimals(advantage, places) : "";
  if (!pair.edge->is_settled()) return {places > 0 ? figure : "·", Tone::kMuted};
  const bool wins = pair.edge->first_better.suffices() == row_is_first;
  return {(wins ? "▲" : "▼") + (places > 0 ? " " + figure : ""), wins ? Tone::kGood : Tone::kBad};
}

Section matrix_section(const Contest& contest, const std::string& prefix) {
  const std::vector<std::size_t> ranks = spread_indices(contest.ranking.size(), kMostInMatrix);
  const std::size_t size = ranks.size();
  const bool with_figures = size <= kMostWithFigures;
  std::vector<std::size_t> place(contest.ranking.size(), size);
  Table table{{{""}}, {}, with_figures ? Look::kTiles : Look::kSmallTiles};
  for (const std::size_t rank : ranks) {
    place[contest.ranking[rank]] = table.rows.size();
    const std::string name = short_name_of(contest, contest.ranking[rank]);
    table.head.push_back({with_figures ? name : std::to_string(rank + 1)});
    table.rows.emplace_back(size + 1).front().text =
        with_figures ? name : fmt::format("{}. {}", rank + 1, name);
  }
  int places = 0;
  for (const PairResult& pair : contest.pairs) {
    if (with_figures && pair.edge) places = std::max(places, places_of(*pair.edge) - 1);
  }
  for (const PairResult& pair : contest.pairs) {
    const std::size_t first = place[pair.first];
    const std::size_t second = place[pair.second];
    if (first >= size || second >= size) continue;
    table.rows[first][second + 1] = matrix_cell(pair, true, places);
    table.rows[second][first + 1] = matrix_cell(pair, false, places);
  }
  const bool any_apart =
      std::ranges::any_of(contest.pairs, [](const auto& pair) { return !pair.edge; });
  Section section{
      prefix + "Who is shown to beat whom?",
      {Paragraph{fmt::format(
           "Read along a row: ▲ marks a rival that it is shown to beat, ▼ one that "
           "is shown to beat it, and grey a pair that cannot be told apart. {}{}",
           with_figures ? "The figure is the row's advantage in Brier score over the column."
                        : "Columns are the rivals, by rank.",
           any_apart ? " A pair with no event in common is n/a." : "")},
       std::move(table)}};
  if (size < place.size()) {
    section.blocks.emplace_back(Paragraph{
        fmt::format(
            "These are {} of the {}, at even steps down the ranking; --json has every pair.", size,
            with_commas(place.size())),
        Tone::kMuted});
  }
  return section;
}

void add_contest(const Contest& contest, const CompareResult& result, std::size_t most_ranked,
                 Page& page) {
  const std::string group = contest.group ? short_name(*contest.group) : "";
  const std::string prefix = group.empty() ? "" : "[" + group + "] ";
  const std::size_t all = contest.ranking.size();
  Section section = ranking_section(prefix, contest, result, kMostRankedAtTheTop);
  if (!withheld_in(result.diagnostics)) {
    const std::vector<std::string> sentences = contest_sentences(contest);
    section.heading += without_shouting(sentences.front(), contest);
    for (std::size_t i = 1; i < sentences.size(); ++i) {
      section.blocks.emplace(section.blocks.end() - 1, Paragraph{typeset(sentences[i])});
    }
    if (result.contests.size() == 1) page.verdict = std::exchange(section.heading, "");
  }
  if (all > kMostRankedAtTheTop) {
    section.blocks.emplace_back(Paragraph{"The ranking goes on below.", Tone::kMuted});
  }
  page.sections.push_back(std::move(section));
  if (!withheld_in(result.diagnostics)) {
    if (all > 2) page.sections.push_back(matrix_section(contest, prefix));
    add_pairs(contest, result.level, prefix, page);
    add_histories(contest, result.level, prefix, page);
  }
  if (all <= kMostRankedAtTheTop) return;
  page.sections.push_back(ranking_section(prefix + "The ranking", contest, result, most_ranked));
  if (all > most_ranked) {
    page.sections.back().blocks.emplace_back(left_out(most_ranked, all, "forecasters"));
  }
}

std::size_t settled_pairs(const Contest& contest) {
  return std::ranges::count_if(
      contest.pairs, [](const PairResult& pair) { return pair.edge && pair.edge->is_settled(); });
}

void add_groups(const std::vector<Contest>& contests, Page& page) {
  const auto figure = [](std::string text) {
    return Cell{std::move(text), Tone::kPlain, Align::kRight};
  };
  Table table{
      {{"group"}, {"ranks first"}, {"winner"}, figure("events"), figure("pairs told apart")}};
  std::size_t with_difference = 0;
  for (const Contest& contest : contests) {
    const std::size_t settled = settled_pairs(contest);
    with_difference += settled > 0 ? 1 : 0;
    if (table.rows.size() == kMostGroupsListed) continue;
    const bool is_won = contest.contestants.size() == 2
                            ? !contest.contestants[contest.ranking.front()].beats.empty()
                            : contest.winner.has_value();
    table.rows.push_back(
        {{short_name(contest.group.value_or(""))},
         {short_name_of(contest, contest.ranking.front())},
         is_won ? Cell{"shown", Tone::kGood} : Cell{"not shown", Tone::kMuted},
         figure(with_commas(contest.events)),
         figure(with_commas(settled) + " of " + with_commas(contest.pairs.size()))});
  }
  page.verdict = fmt::format("A difference between forecasters is shown in {} of the {} groups.",
                             with_difference == 0 ? "none" : with_commas(with_difference),
                             with_commas(contests.size()));
  Section section{"", {std::move(table)}};
  if (contests.size() > kMostGroupsListed) {
    section.blocks.emplace_back(left_out(kMostGroupsListed, contests.size(), "groups"));
  }
  page.sections.push_back(std::move(section));
}

Page compare_page(const CompareResult& result) {
  Page page{"Comparison", "No verdict.", overview_sentence(result.overview) + ".",
            warnings_in(result.diagnostics)};
  if (withheld_in(result.diagnostics)) {
    page.withhold(*withheld_in(result.diagnostics));
  } else if (result.contests.size() > 1) {
    add_groups(result.contests, page);
  }
  const std::size_t detailed = std::min(result.contests.size(), kMostGroupsCharted);
  if (detailed < result.contests.size()) {
    page.sections.back().blocks.emplace_back(Paragraph{fmt::format(
        "The first {} groups are shown in detail. To see others so, choose them with --where.",
        detailed)});
  }
  for (std::size_t i = 0; i < detailed; ++i) {
    add_contest(result.contests[i], result, kMostRanked / detailed, page);
  }
  if (!withheld_in(result.diagnostics))
    page.add_list("What the verdicts rest on", assumption_sentences(result));
  page.add_list("How the input was read", notes_in(result.diagnostics));
  return page;
}

}  // namespace
}  // namespace html

std::string to_html(const CompareResult& result, const Provenance& provenance) {
  return html::render(html::compare_page(result), provenance, result.overview.checksums);
}

}  // namespace forecheck
