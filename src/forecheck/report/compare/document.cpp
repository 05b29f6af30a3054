#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "forecheck/core/text.hpp"
#include "forecheck/report/audit/parts.hpp"
#include "forecheck/report/compare/parts.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

constexpr std::size_t kMostGroupsInText = 12;  ///< Beyond this, each gets only its headline.
constexpr std::size_t kMostGroupsCharted = 6;
constexpr std::size_t kMostGroupsListed = 200;
constexpr std::size_t kMostRanked = 500;  ///< Over all the groups that are charted.
constexpr std::size_t kMostRankedAtTheTop = 15;
constexpr std::size_t kMostRankedInText = 1000;
constexpr std::size_t kLeadersInText = 30;  ///< Of a field that is larger than that.

bool shows_pairs(const Contest& contest) {
  return !contest.pairs.empty() && contest.rule != RankRule::kCrowd;
}

void add_kind_charts(const Contest& contest, const Overview& overview, Document& document) {
  std::vector<ForecasterResult> scored;
  for (const std::size_t who :
       std::span(contest.ranking).first(std::min(contest.ranking.size(), kMostInDetail))) {
    const Contestant& one = contest.contestants[who];
    if (!one.scores) continue;
    scored.emplace_back().name = one.name;
    scored.back().scores = *one.scores;
  }
  Forecasters all;
  for (const ForecasterResult& one : scored) all.push_back(&one);
  words_for(overview).add_contest_charts(all, group_prefix(contest), document);
}

void add_contest(const Contest& contest, const CompareResult& result, Medium medium,
                 Document& document) {
  const std::string prefix = group_prefix(contest);
  const bool with_verdicts = !result.diagnostics.has(Severity::kWithholds);
  const bool charted = medium != Medium::kText;
  Section& top = document.section(prefix, medium);
  if (with_verdicts) {
    const std::vector<std::string> sentences = contest_sentences(contest, result);
    top.heading += sentences.front();
    if (result.contests.size() == 1) {
      document.headline = page_only(top.heading);
      top.heading = text_only(top.heading);
    }
    for (const std::string& sentence : std::span(sentences).subspan(1)) {
      top.add(sentence, Spacing::kUnder);
    }
  }
  const std::size_t all = contest.ranking.size();
  const std::size_t in_text = all > kMostRankedInText ? kLeadersInText : all;
  top.add_brief(ranking_table(contest, result.level, with_verdicts, in_text),
                with_verdicts || !contest.group ? Spacing::kInset : Spacing::kUnder);
  top.add_detail(ranking_table(contest, result.level, with_verdicts, kMostRankedAtTheTop));
  top.add(Paragraph{ranking_key(contest), Tone::kMuted}, Spacing::kUnder);
  if (in_text < all) top.add_brief(left_out(in_text, all, "forecasters"), Spacing::kUnder);
  if (result.contests.size() == 1 && !contest.bots.empty()) add_bots(result, 1, document);

  if (charted) add_rank_chart(contest, result.level, document);
  if (charted && with_verdicts && contest.has_all_pairs && all > 2)
    add_matrix(contest, prefix, document);
  // A terminal has a lone pair in words already, and gives its room to any bots.
  const bool are_in_text = medium != Medium::kPage && all > 2 && contest.bots.empty();
  if (with_verdicts && shows_pairs(contest) && (charted || are_in_text))
    add_differences(contest, result.level, prefix, are_in_text ? medium : Medium::kPage, document);
  if (!charted) return;
  if (with_verdicts && shows_pairs(contest)) add_histories(contest, result.level, prefix, document);
  add_kind_charts(contest, result.overview, document);
  if (all > kMostRankedAtTheTop)
    top.add_detail(Paragraph{"The ranking goes on at the foot of the page.", Tone::kMuted});
}

/// It is long, so it comes after everything that is meant to be read.
void add_whole_rankings(const CompareResult& result, Document& document) {
  const std::size_t charted = std::min(result.contests.size(), kMostGroupsCharted);
  const std::size_t most = kMostRanked / charted;
  for (const Contest& contest : std::span(result.contests).first(charted)) {
    const std::size_t all = contest.ranking.size();
    if (all <= kMostRankedAtTheTop) continue;
    Section& whole = document.detail(group_prefix(contest) + "The whole ranking");
    whole.add(
        ranking_table(contest, result.level, !result.diagnostics.has(Severity::kWithholds), most));
    if (all > most) whole.add(left_out(most, all, "forecasters"));
  }
}

std::string next_steps(const CompareResult& result) {
  const Contest& first = result.contests.front();
  const bool may_be_a_prize =
      first.bots.empty() && !first.loss.has_unit && first.ranking.size() > 2;
  const auto takes_independence = [](const Contest& one) {
    return !one.timing.ordered || one.timing.independent;
  };
  const std::string large = large_field_sentence(result);
  return fmt::format(
      "{}Assumed: forecasts came before outcomes, and no row was selected by its outcome{}.\n"
      "Next: {}⟦--html FILE⟧ has the charts and what the verdicts rest on.",
      large.empty() ? "" : large + "\n",
      std::ranges::any_of(result.contests, takes_independence) ? "; events are independent" : "",
      may_be_a_prize ? "before this decides a prize, see where bots would rank, with ⟦--decoys⟧. "
                     : "");
}

std::size_t settled_pairs(const Contest& contest) {
  return std::ranges::count_if(
      contest.pairs, [](const PairResult& pair) { return pair.edge && pair.edge->is_settled(); });
}

void add_groups(const std::vector<Contest>& contests, Document& document) {
  const std::size_t differing =
      std::ranges::count_if(contests, [](const Contest& c) { return settled_pairs(c) > 0; });
  document.headline = page_only(
      !contests.front().has_all_pairs && differing == 0 && contests.front().pairs.empty()
          ? fmt::format("The forecasters of {} groups are ranked.", with_commas(contests.size()))
          : fmt::format("A difference between forecasters is shown in {} of the {} groups.",
                        differing == 0 ? "none" : with_commas(differing),
                        with_commas(contests.size())));
  const auto listed = std::span(contests).first(std::min(contests.size(), kMostGroupsListed));
  const auto leader = [](const Contest& c) -> const Contestant& {
    return c.contestants[c.ranking.front()];
  };
  Table table;
  table.add("group", listed, [](const Contest& c) { return short_name(c.group.value_or("")); });
  table.add("ranks first", listed,
            [&](const Contest& c) { return leader(c).rank ? short_name(leader(c).name) : "-"; });
  table.add("winner", listed, [&](const Contest& c) {
    const bool is_won = c.contestants.size() == 2 ? !leader(c).beats.empty() : c.winner.has_value();
    if (is_won) return Cell{"shown", Tone::kGood};
    const bool is_ahead =
        leader(c).beats.size() + leader(c).ahead_of.size() + 1 == c.contestants.size();
    return is_ahead ? Cell{"ahead"} : Cell{"not shown", Tone::kMuted};
  });
  table.add_figures("events", listed, [](const Contest& c) { return with_commas(c.events); });
  const auto told_apart = [](const Contest& c) {
    return with_commas(settled_pairs(c)) + " of " + with_commas(c.pairs.size());
  };
  table.add_figures("wins shown", listed, told_apart);
  Section& section = document.detail("").add(std::move(table));
  if (listed.size() < contests.size())
    section.add(left_out(listed.size(), contests.size(), "groups"));
}

}  // namespace

Document document_of(const CompareResult& result) {
  const std::vector<Contest>& contests = result.contests;
  Document document{"Comparison", overview_sentence(result.overview), "", result.diagnostics,
                    result.overview.checksums};
  const bool withheld = result.diagnostics.has(Severity::kWithholds);
  document.unmet = result.unmet;
  if (withheld) {
    document.withhold();
  } else if (contests.size() > 1) {
    add_groups(contests, document);
  }
  if (contests.size() > kMostGroupsCharted) {
    document.sections.back().add_detail(Paragraph{fmt::format(
        "The first {} groups are shown in detail. To see others so, choose them with ⟦--where⟧.",
        kMostGroupsCharted)});
  }
  const bool in_text = withheld || contests.size() <= kMostGroupsInText;
  for (std::size_t i = 0; i < contests.size(); ++i) {
    if (i < kMostGroupsCharted) {
      add_contest(contests[i], result, in_text ? Medium::kBoth : Medium::kPage, document);
    } else if (in_text) {
      add_contest(contests[i], result, Medium::kText, document);
    }
  }
  const bool has_bots = !contests.front().bots.empty();
  if (has_bots && !withheld) document.headline += page_only("\n" + bots_headline(contests));
  if (!in_text) {
    std::vector<std::string> headlines;
    headlines.reserve(contests.size());
    for (const Contest& c : contests)
      headlines.push_back(group_prefix(c) + contest_sentences(c, result).front());
    document.section("", Medium::kText)
        .add(List{headlines, true})
        .add("For each group's ranking and pairs, use ⟦--json⟧ or ⟦--where⟧.");
  }
  if (has_bots && contests.size() > 1) add_bots(result, kMostGroupsCharted, document);
  if (!withheld) {
    document.section("", Medium::kText).add(next_steps(result));
    document.list("What the verdicts rest on", assumption_sentences(result), Medium::kPage);
  }
  document.list("How the input was read", document.notes());
  add_whole_rankings(result, document);
  return document;
}

}  // namespace forecheck::report
