#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "forecheck/core/text.hpp"
#include "forecheck/document/numbers.hpp"
#include "forecheck/report/compare/parts.hpp"

namespace forecheck::report {
namespace {

using Pairs = std::vector<PairResult>;

constexpr std::size_t kMostPairsShown = 10;
constexpr std::size_t kMostInMatrix = 30;
constexpr std::size_t kMostWithFigures = 5;  ///< More would not fit a phone.

std::string advantage_title(const Contest& contest) {
  return fmt::format("Advantage in {}", contest.loss.phrase);
}

Pairs pairs_to_show(const Contest& contest) {
  std::vector<std::size_t> rank(contest.ranking.size());
  for (std::size_t i = 0; i < rank.size(); ++i) rank[contest.ranking[i]] = i;
  const bool all = contest.pairs.size() <= kMostPairsShown || !contest.has_all_pairs;
  Pairs pairs;
  for (const PairResult& pair : contest.pairs) {
    if (pair.edge && (all || rank[pair.first] == 0 || rank[pair.second] == 0)) {
      pairs.push_back(leader_first(pair));
    }
  }
  std::ranges::sort(pairs, {}, [&](const PairResult& pair) {
    return std::minmax({rank[pair.first], rank[pair.second]});
  });
  // The leader's pair with the baseline takes the last place, if it would have none.
  const auto with_baseline = std::ranges::find_if(pairs, [&](const PairResult& pair) {
    return contest.baseline == pair.first || contest.baseline == pair.second;
  });
  if (with_baseline != pairs.end() &&
      std::cmp_greater_equal(with_baseline - pairs.begin(), kMostPairsShown))
    pairs[kMostPairsShown - 1] = *with_baseline;
  pairs.resize(std::min(pairs.size(), kMostPairsShown));
  return pairs;
}

std::string short_p_text(const Evidence& evidence) {
  if (!evidence.p_value) return "not tested";
  return *evidence.p_value < 0.001 ? "<0.001" : decimals(evidence.p_value, 3);
}

Table pair_table(const Contest& contest, const Pairs& pairs, double level) {
  int places = 0;
  for (const PairResult& pair : pairs) places = std::max(places, places_of(*pair.edge));
  const auto name = [&](std::size_t i) { return short_name(contest.contestants[i].name); };
  Table table;
  table.add("better", pairs, [&](const PairResult& p) { return name(p.first); });
  table.add("worse", pairs, [&](const PairResult& p) { return name(p.second); });
  table.add("verdict", pairs, [](const PairResult& p) -> Cell {
    const Evidence& evidence = p.edge->evidence();
    if (evidence.suffices()) return {evidence.proved ? "beats, proved" : "beats", Tone::kGood};
    return evidence.stands_out() ? Cell{"ahead"} : Cell{"not told apart", Tone::kMuted};
  });
  table.add_figures("rows", pairs, [](const PairResult& p) { return with_commas(p.rows); });
  table.add_figures("advantage", pairs,
                    [&](const PairResult& p) { return decimals(p.edge->estimate, places); });
  table.add_figures(confidence_text(level) + " interval", pairs,
                    [&](const PairResult& p) { return interval_text(p.edge->interval, places); });
  table.add_figures("p", pairs,
                    [](const PairResult& p) { return short_p_text(p.edge->evidence()); });
  return table;
}

Chart pair_chart(const Contest& contest, const Pairs& pairs, double level) {
  constexpr std::size_t kHalf = kLongestName / 2 - 3;
  Axis names{"Pair"};
  Trace shown{"shown to be better", Mark::kDots, Ink::kBlue};
  Trace ahead{"ahead by the usual test", Mark::kDots, Ink::kBlack};
  Trace open{"not told apart", Mark::kDots, Ink::kGrey};
  Trace ranges{confidence_text(level) + " interval", Mark::kRanges, Ink::kGrey};
  for (const PairResult& pair : pairs) {
    const Edge& edge = *pair.edge;
    const double row =
        names.add_name(short_name(contest.contestants[pair.first].name, kHalf) + "\nover " +
                       short_name(contest.contestants[pair.second].name, kHalf));
    Trace& unsettled = edge.evidence().stands_out() ? ahead : open;
    (edge.is_settled() ? shown : unsettled)
        .points.push_back({edge.estimate, row, decimals(edge.estimate, places_of(edge))});
    ranges.add_range({edge.interval.lower, row}, {edge.interval.upper, row});
  }
  Chart chart{"", {advantage_title(contest)}, names, {shown, ahead, open, ranges}};
  std::erase_if(chart.traces, [](const Trace& trace) { return trace.points.empty(); });
  chart.add_vertical_guide("no difference", 0);
  return chart;
}

Chart history_chart(const Contest& contest, const EdgeHistory& history, double level) {
  // The first intervals are so wide that showing them whole would hide the last.
  const EdgePoint& last = history.points.back();
  const double reach = std::max(last.interval.upper - last.interval.lower, 1e-12);
  const double low = std::min(last.interval.lower - 1.5 * reach, -reach);
  const double high = std::max(last.interval.upper + 1.5 * reach, reach);
  Trace estimate{"advantage so far", Mark::kLine, Ink::kBlue};
  Trace band{confidence_text(level) + " interval", Mark::kBand, Ink::kBlue};
  for (const EdgePoint& point : history.points) {
    const auto rows = static_cast<double>(point.rows);
    estimate.points.push_back({rows, point.estimate});
    if (point.interval_is_anytime == last.interval_is_anytime)
      band.add_range({rows, point.interval.lower}, {rows, point.interval.upper});
  }
  Chart chart{name_of(contest, history.leader) + " over " + name_of(contest, history.rival),
              {"Shared rows so far", 0, std::max(6.0, static_cast<double>(last.rows))},
              {advantage_title(contest), low, high},
              {estimate, band}};
  chart.add_horizontal_guide("no difference", 0);
  return chart;
}

Cell matrix_cell(const PairResult& pair, bool row_is_first, int places) {
  if (!pair.edge) return {"n/a"};
  const double advantage = row_is_first ? pair.edge->estimate : -pair.edge->estimate;
  const std::string figure = places > 0 ? decimals(advantage, places) : "";
  if (!pair.edge->evidence().stands_out()) return {places > 0 ? figure : "·", Tone::kMuted};
  const bool wins = pair.edge->first_leads() == row_is_first;
  const std::string after = places > 0 ? " " + figure : "";
  if (!pair.edge->is_settled()) return {(wins ? "△" : "▽") + after};
  return {(wins ? "▲" : "▼") + after, wins ? Tone::kGood : Tone::kBad};
}

}  // namespace

void add_matrix(const Contest& contest, const std::string& prefix, Document& document) {
  const std::vector<std::size_t> ranks = spread_indices(contest.ranking.size(), kMostInMatrix);
  const std::size_t size = ranks.size();
  const bool with_figures = size <= kMostWithFigures;
  const auto name = [&](std::size_t rank) { return name_of(contest, contest.ranking[rank]); };
  Table table{.look = with_figures ? Table::Look::kTiles : Table::Look::kSmallTiles};
  table.add("", ranks,
            [&](std::size_t rank) { return fmt::format("{}. {}", rank + 1, name(rank)); });
  std::vector<std::size_t> place(contest.ranking.size(), size);
  for (const std::size_t rank : ranks) {
    place[contest.ranking[rank]] = table.columns.size() - 1;
    table.columns.push_back({std::to_string(rank + 1), std::vector<Cell>(size)});
  }
  int places = 0;
  for (const PairResult& pair : contest.pairs) {
    if (with_figures && pair.edge) places = std::max(places, places_of(*pair.edge) - 1);
  }
  for (const PairResult& pair : contest.pairs) {
    const std::size_t first = place[pair.first];
    const std::size_t second = place[pair.second];
    if (first >= size || second >= size) continue;
    table.columns[second + 1].cells[first] = matrix_cell(pair, true, places);
    table.columns[first + 1].cells[second] = matrix_cell(pair, false, places);
  }
  const bool any_apart =
      std::ranges::any_of(contest.pairs, [](const auto& pair) { return !pair.edge; });
  Section& section = document.detail(prefix + "Who is shown to beat whom?");
  section.add(fmt::format(
      "Read along a row: ▲ marks a rival that it is shown to beat, ▼ one that is shown to beat it, "
      "△ and ▽ a lead by the usual test alone, and grey a pair that cannot be told apart. The "
      "columns are numbered as the rows are.{}{}",
      with_figures ? fmt::format(" The figure is the row's advantage in {} over the column.",
                                 contest.loss.phrase)
                   : "",
      any_apart ? " A pair with no event in common is n/a." : ""));
  section.add(std::move(table));
  if (size == place.size()) return;
  section.add(Paragraph{
      fmt::format(
          "These are {} of the {}, at even steps down the ranking; ⟦--json⟧ has every pair.", size,
          with_commas(place.size())),
      Tone::kMuted});
}

void add_differences(const Contest& contest, double level, const std::string& prefix, Medium medium,
                     Document& document) {
  const Pairs pairs = pairs_to_show(contest);
  if (pairs.empty()) return;
  const std::string key = pairs.size() == contest.pairs.size()
                              ? ""
                              : fmt::format("These are {} of the {} pairs; ⟦--json⟧ has all.",
                                            pairs.size(), with_commas(contest.pairs.size()));
  document.section(page_only(prefix + "How large are the differences?"), medium)
      .add(Charts{
          "Further right is a larger advantage for the first of the pair. A bar that crosses the "
          "dashed line leaves open which of the two was better. The dot gives the verdict, which "
          "allows for how many pairs were judged.",
          {pair_chart(contest, pairs, level)}})
      .add(pair_table(contest, pairs, level), Spacing::kInset)
      .add(Paragraph{key, Tone::kMuted}, Spacing::kUnder);
}

void add_histories(const Contest& contest, double level, const std::string& prefix,
                   Document& document) {
  Charts charts{std::string("The band is the interval for the leader's average advantage, as it "
                            "stood while rows came in. ") +
                (contest.timing.strict ? "It holds at all times at once."
                                       : "Each of its slices is for one look, so a band that once "
                                         "cleared the dashed line is no verdict.")};
  for (const EdgeHistory& history : contest.histories) {
    if (history.points.size() > 1) charts.each.push_back(history_chart(contest, history, level));
  }
  document.charts(prefix + "How did the lead develop?", std::move(charts));
}

}  // namespace forecheck::report
