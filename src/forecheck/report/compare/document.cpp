#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "forecheck/core/text.hpp"
#include "forecheck/report/audit/parts.hpp"
#include "forecheck/report/compare/parts.hpp"
#include "forecheck/report/numbers.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

constexpr std::size_t kMostGroupsInText = 12;  ///< Beyond this, each gets only its headline.
constexpr std::size_t kMostGroupsCharted = 6;
constexpr std::size_t kMostGroupsListed = 200;
constexpr std::size_t kMostRanked = 200;  ///< Over all the groups that are charted.
constexpr std::size_t kMostRankedAtTheTop = 15;

Table ranking_table(const Contest& contest, bool with_verdicts) {
  const std::vector<Contestant>& all = contest.contestants;
  const int places = contest.ranked_by == RankedBy::kBrier
                         ? places_for(all[contest.ranking.back()].charged_brier, 4)
                         : places_for(all[contest.ranking.front()].charged_brier / 10, 0);
  const std::string score = contest.ranked_by == RankedBy::kBrier ? "Brier" : score_words(contest);
  Table table;
  const auto figures = [&](const std::string& heading, const auto& cell) {
    table.add(heading, contest.ranking, [&](std::size_t i) { return cell(all[i]); }, Align::kRight);
  };
  std::size_t rank = 0;
  figures("rank", [&](const Contestant& /*one*/) { return std::to_string(++rank); });
  table.add("forecaster", contest.ranking, [&](std::size_t i) {
    return Cell{short_name(all[i].name), contest.winner == i ? Tone::kGood : Tone::kPlain};
  });
  figures("rows", [](const Contestant& c) { return with_commas(c.rows); });
  if (has_skips(contest)) {
    figures(
        contest.ranked_by == RankedBy::kBrier ? "coverage" : "answered", [&](const Contestant& c) {
          return fmt::format("{}%", std::max(100 * c.rows / contest.events, std::min(c.rows, 1UL)));
        });
    figures("own " + score, [&](const Contestant& c) { return decimals(c.brier, places); });
    figures("charged", [&](const Contestant& c) { return decimals(c.charged_brier, places); });
  } else {
    figures(score, [&](const Contestant& c) { return decimals(c.brier, places); });
  }
  if (contest.ranked_by != RankedBy::kBrier)
    figures("relative", [](const Contestant& c) { return decimals(c.relative_skill, 2); });
  if (with_verdicts && all.size() > 2) {
    table.add("shown to beat", contest.ranking,
              [&](std::size_t i) { return roll_of(contest, all[i].beats); });
    table.add("not told apart from", contest.ranking,
              [&](std::size_t i) { return roll_of(contest, not_told_apart(contest, i)); });
  }
  return table;
}

std::string group_prefix(const Contest& contest) {
  if (!contest.group) return "";
  return "[" + short_name(*contest.group) + "] ";
}

void add_contest(const Contest& contest, const CompareResult& result, Medium medium,
                 Document& document) {
  const std::string prefix = group_prefix(contest);
  const bool with_verdicts = !has_any(result.diagnostics, Severity::kWithholds);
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
  Table ranking = ranking_table(contest, with_verdicts);
  ranking.rows_on_page = kMostRankedAtTheTop;
  top.add(ranking, with_verdicts || !contest.group ? Spacing::kInset : Spacing::kUnder);

  const std::size_t all = contest.ranking.size();
  if (with_verdicts && charted && all > 2) add_matrix(contest, prefix, document);
  if (with_verdicts) add_differences(contest, result.level, prefix, medium, document);
  if (with_verdicts && charted) add_histories(contest, result.level, prefix, document);
  if (!charted || all <= kMostRankedAtTheTop) return;
  top.add_detail(Paragraph{"The ranking goes on below.", Tone::kMuted});
  const std::size_t most = kMostRanked / std::min(result.contests.size(), kMostGroupsCharted);
  ranking.rows_on_page = most;
  Section& whole = document.detail(prefix + "The ranking").add(std::move(ranking));
  if (all > most) whole.add(left_out(most, all, "forecasters"));
}

std::size_t settled_pairs(const Contest& contest) {
  return std::ranges::count_if(
      contest.pairs, [](const PairResult& pair) { return pair.edge && pair.edge->is_settled(); });
}

void add_groups(const std::vector<Contest>& contests, Document& document) {
  const std::size_t differing =
      std::ranges::count_if(contests, [](const Contest& c) { return settled_pairs(c) > 0; });
  document.headline = page_only(
      fmt::format("A difference between forecasters is shown in {} of the {} groups.",
                  differing == 0 ? "none" : with_commas(differing), with_commas(contests.size())));
  const auto listed = std::span(contests).first(std::min(contests.size(), kMostGroupsListed));
  const auto leader = [](const Contest& c) -> const Contestant& {
    return c.contestants[c.ranking.front()];
  };
  Table table;
  table.add("group", listed, [](const Contest& c) { return short_name(c.group.value_or("")); });
  table.add("ranks first", listed, [&](const Contest& c) { return short_name(leader(c).name); });
  table.add("winner", listed, [&](const Contest& c) {
    const bool is_won = c.contestants.size() == 2 ? !leader(c).beats.empty() : c.winner.has_value();
    return is_won ? Cell{"shown", Tone::kGood} : Cell{"not shown", Tone::kMuted};
  });
  table.add(
      "events", listed, [](const Contest& c) { return with_commas(c.events); }, Align::kRight);
  const auto told_apart = [](const Contest& c) {
    return with_commas(settled_pairs(c)) + " of " + with_commas(c.pairs.size());
  };
  table.add("pairs told apart", listed, told_apart, Align::kRight);
  Section& section = document.detail("").add(std::move(table));
  if (listed.size() < contests.size())
    section.add(left_out(listed.size(), contests.size(), "groups"));
}

}  // namespace

Document document_of(const CompareResult& result) {
  const std::vector<Contest>& contests = result.contests;
  Document document{"Comparison", overview_sentence(result.overview), "", result.diagnostics,
                    result.overview.checksums};
  const bool withheld = has_any(result.diagnostics, Severity::kWithholds);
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
  if (!in_text) {
    std::vector<std::string> headlines;
    headlines.reserve(contests.size());
    for (const Contest& c : contests)
      headlines.push_back(group_prefix(c) + contest_sentences(c, result).front());
    document.section("", Medium::kText)
        .add(List{headlines, true})
        .add("For each group's ranking and pairs, use ⟦--json⟧ or ⟦--where⟧.");
  }
  if (!withheld) {
    if (in_text) document.section("", Medium::kText).add(kDieboldMarianoKey, Spacing::kInset);
    document.list("What the verdicts rest on", assumption_sentences(result));
  }
  document.list("How the input was read", document.notes());
  return document;
}

}  // namespace forecheck::report
