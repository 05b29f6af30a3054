#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "forecheck/core/text.hpp"
#include "forecheck/report/compare.hpp"
#include "forecheck/report/compare_sentences.hpp"
#include "forecheck/report/diagnostics.hpp"
#include "forecheck/report/layout.hpp"
#include "forecheck/report/numbers.hpp"
#include "forecheck/report/sentences.hpp"

namespace forecheck {
namespace {

constexpr std::size_t kMostPairsShown = 10;
constexpr std::size_t kMostGroupsInDetail = 12;

template <class Item, class Cell>
std::vector<std::string> column_of(const std::vector<Item>& items, const Cell& cell) {
  std::vector<std::string> cells(items.size());
  std::ranges::transform(items, cells.begin(), cell);
  return cells;
}

}  // namespace

TextTable leaderboard_columns(const Contest& contest, bool with_verdicts) {
  TextTable table;
  const auto add = [&](const char* heading, Align align,
                       const std::function<std::string(const Contestant&)>& cell) {
    table.add_column(
        heading,
        column_of(contest.ranking, [&](std::size_t i) { return cell(contest.contestants[i]); }),
        align);
  };
  std::size_t rank = 0;
  const int places = places_for(contest.contestants[contest.ranking.back()].charged_brier, 4);
  add("rank", Align::kRight, [&](const Contestant&) { return std::to_string(++rank); });
  add("forecaster", Align::kLeft, [](const Contestant& c) { return printable(c.name); });
  add("rows", Align::kRight, [](const Contestant& c) { return with_commas(c.rows); });
  if (std::ranges::all_of(contest.contestants,
                          [&](const Contestant& c) { return c.rows == contest.events; })) {
    add("Brier", Align::kRight, [&](const Contestant& c) { return decimals(c.brier, places); });
  } else {
    add("coverage", Align::kRight, [&](const Contestant& c) {
      return fmt::format("{}%", std::max(100 * c.rows / contest.events, std::min(c.rows, 1UL)));
    });
    add("own Brier", Align::kRight, [&](const Contestant& c) { return decimals(c.brier, places); });
    add("charged", Align::kRight,
        [&](const Contestant& c) { return decimals(c.charged_brier, places); });
  }
  if (with_verdicts && contest.contestants.size() > 2) {
    add("shown to beat", Align::kLeft,
        [&](const Contestant& c) { return roll_of(contest, c.beats); });
    table.add_column("not told apart from", column_of(contest.ranking, [&](std::size_t i) {
                       return roll_of(contest, not_told_apart(contest, i));
                     }));
  }
  return table;
}

std::vector<PairResult> pairs_to_show(const Contest& contest) {
  std::vector<std::size_t> rank(contest.ranking.size());
  for (std::size_t i = 0; i < rank.size(); ++i) rank[contest.ranking[i]] = i;
  const bool all = contest.pairs.size() <= kMostPairsShown;
  std::vector<PairResult> pairs;
  for (const PairResult& pair : contest.pairs) {
    if (pair.edge && (all || rank[pair.first] == 0 || rank[pair.second] == 0)) {
      pairs.push_back(leader_first(pair));
    }
  }
  std::ranges::sort(pairs, {}, [&](const PairResult& pair) {
    return std::minmax({rank[pair.first], rank[pair.second]});
  });
  pairs.resize(std::min(pairs.size(), kMostPairsShown));
  return pairs;
}

TextTable pair_columns(const Contest& contest, const std::vector<PairResult>& pairs, double level) {
  int places = 0;
  for (const PairResult& pair : pairs) places = std::max(places, places_of(*pair.edge));
  TextTable table;
  const auto add = [&](const std::string& heading, Align align,
                       const std::function<std::string(const PairResult&)>& cell) {
    table.add_column(heading, column_of(pairs, cell), align);
  };
  const auto name = [&](std::size_t i) { return printable(contest.contestants[i].name); };
  add("ahead", Align::kLeft, [&](const PairResult& p) { return name(p.first); });
  add("behind", Align::kLeft, [&](const PairResult& p) { return name(p.second); });
  add("rows", Align::kRight, [](const PairResult& p) { return with_commas(p.rows); });
  add("advantage", Align::kRight,
      [&](const PairResult& p) { return decimals(p.edge->estimate, places); });
  add(fmt::format("{:g}% interval", 100 * (1 - level)), Align::kRight,
      [&](const PairResult& p) { return interval_text(p.edge->interval, places); });
  add("DM p*", Align::kRight, [](const PairResult& p) {
    if (!p.diebold_mariano) return std::string("-");
    return p.diebold_mariano->p_value < 0.001 ? "<0.001" : decimals(p.diebold_mariano->p_value, 3);
  });
  add("verdict", Align::kLeft, [](const PairResult& p) -> std::string {
    if (p.edge->is_settled()) return "shown";
    return p.more_rows ? "needs ~" + rough_count(*p.more_rows) + " more rows" : "not shown";
  });
  return table;
}

namespace {

std::string pair_table(const Contest& contest, double level) {
  const std::vector<PairResult> pairs = pairs_to_show(contest);
  if (pairs.empty()) return "";
  return "\n" + pair_columns(contest, pairs, level).render("  ") +
         (pairs.size() < contest.pairs.size()
              ? fmt::format("  These are {} of the {} pairs; --json has all.\n", pairs.size(),
                            with_commas(contest.pairs.size()))
              : "");
}

std::string section(const Contest& contest, const CompareResult& result) {
  std::string out = contest.group ? "[" + printable(*contest.group) + "] " : "";
  if (withheld_in(result.diagnostics))
    return out + "\n" + leaderboard_columns(contest, false).render("  ");
  std::vector<std::string> sentences = contest_sentences(contest);
  out = wrapped(out + sentences.front());
  if (result.contests.size() > kMostGroupsInDetail) return out;
  sentences.erase(sentences.begin());
  return out + wrapped(join(sentences, "\n"), "  ") + "\n" +
         leaderboard_columns(contest, true).render("  ") + pair_table(contest, result.level) + "\n";
}

}  // namespace

std::string to_text(const CompareResult& result) {
  std::string out = wrapped(overview_sentence(result.overview)) + "\n";
  if (withheld_in(result.diagnostics))
    out += "NO VERDICT\n" + wrapped(*withheld_in(result.diagnostics), "  ");
  for (const Contest& contest : result.contests) out += section(contest, result);
  if (!withheld_in(result.diagnostics)) {
    out += result.contests.size() > kMostGroupsInDetail
               ? "\nFor each group's ranking and pairs, use --json or --where.\n"
               : wrapped(kDieboldMarianoKey, "  ");
    out += bullets("What the verdicts rest on", assumption_sentences(result));
  }
  return out + bullets("How the input was read", notes_in(result.diagnostics));
}

}  // namespace forecheck
