#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "forecheck/core/text.hpp"
#include "forecheck/report/compare/parts.hpp"

namespace forecheck::report {
namespace {

/// The best rank that a bot took under a rule, in any of these contests.
std::optional<std::size_t> best_rank_of(std::span<const Contest> contests, Bot bot, RankRule rule) {
  std::optional<std::size_t> best;
  for (const Contest& contest : contests) {
    for (const BotRank& one : contest.bots) {
      if (one.bot == bot && one.rule == rule && one.rank && (!best || one.rank < best))
        best = one.rank;
    }
  }
  return best;
}

Table table_of_bots(const Contest& contest) {
  std::vector<RankRule> rules;
  for (const BotRank& one : contest.bots) {
    if (one.bot == Bot::kCopier) rules.push_back(one.rule);
  }
  Table table;
  table.add("rule", rules, [](RankRule rule) { return std::string(info_of(rule).name); });
  for (const BotInfo& bot : kBots) {
    const auto cell = [&](RankRule rule) -> Cell {
      const std::optional<std::size_t> rank = best_rank_of({&contest, 1}, bot.bot, rule);
      if (!rank) return {"-", Tone::kMuted};
      return {with_commas(*rank), *rank == 1 ? Tone::kBad : Tone::kPlain};
    };
    table.add_figures(std::string(bot.name), rules, cell);
  }
  return table;
}

std::string prize_advice(const CompareResult& result) {
  std::size_t adding = 0;
  for (const Contest& contest : result.contests) adding += *contest.adding_to_crowd;
  for (const BotInfo& bot : kBots) {
    if (!best_rank_of(result.contests, bot.bot, RankRule::kCrowd)) continue;
    return fmt::format(
        "No rule here is safe for a prize: even ⟦--rank crowd⟧ ranks the bot {}. That can be luck, "
        "which another ⟦--seed⟧ would show, or rows that depend on each other.",
        bot.name);
  }
  if (adding > 0) {
    return fmt::format(
        "For a prize, use ⟦--rank crowd⟧. It ranks the {} shown to add to the crowd, and none of "
        "these bots. Hide the forecasts until each question closes, or an exact copy of an entrant "
        "can cost both their rank.",
        count_of(adding, "entrant"));
  }
  const bool shares_times = std::ranges::any_of(result.contests, &Contest::cautious);
  return fmt::format(
      "For a prize, ⟦--rank crowd⟧ keeps these bots out, but here it would pay nobody: no entrant "
      "is "
      "shown to add to the crowd. That takes more questions{}.",
      shares_times ? ", or ⟦--independent⟧ if those that share a time are unrelated" : "");
}

std::string leaderboard_advice(std::span<const Contest> contests) {
  const auto rank = [&](Bot bot) {
    return best_rank_of(contests, bot, RankRule::kAdjusted).value_or(SIZE_MAX);
  };
  std::string advice = fmt::format(
      "To rank everyone, use ⟦--rank adjusted⟧, which allows for easy questions, and partly for "
      "luck. Hide "
      "the forecasts until each question closes, since copying them would take rank {}.",
      with_commas(std::min(rank(Bot::kCopier), rank(Bot::kExtremiser))));
  constexpr std::size_t kPodium = 3;
  const std::size_t choosy = std::min(rank(Bot::kPicker), rank(Bot::kLottery));
  if (choosy > kPodium) return advice;
  return fmt::format(
      "{} Ask for a share of the questions too (⟦--min-rows N⟧), since a bot that chooses a few "
      "would take rank {}.",
      advice, choosy);
}

}  // namespace

std::string bots_headline(std::span<const Contest> contests) {
  std::vector<std::string> won;
  for (const RankRuleInfo& info : kRankRules) {
    if (std::ranges::any_of(kBots, [&](const BotInfo& bot) {
          return best_rank_of(contests, bot.bot, info.rule) == 1;
        }))
      won.emplace_back(info.name);
  }
  if (won.empty()) return "No bot that was tried would come first, under any rule.";
  return fmt::format("A bot that knows nothing would come first under {}: {}.",
                     count_of(won.size(), "rule"), join(won, ", "));
}

std::string sight_sentence(const CompareResult& result) {
  return std::ranges::any_of(result.contests, &Contest::has_times_of_issue)
             ? "Each bot answered just after the last entrant, and saw only the earlier forecasts "
               "and the outcomes known by then."
             : "There are no times of issue (⟦--issued⟧), so the bots saw all the others' "
               "forecasts, and only past outcomes.";
}

std::vector<std::string> advice_sentences(const CompareResult& result) {
  if (result.diagnostics.has(Severity::kWithholds)) {
    return {
        "Verdicts are withheld, so ⟦--rank crowd⟧, which is the rule for a prize, ranks nobody.",
        leaderboard_advice(result.contests)};
  }
  return {prize_advice(result), leaderboard_advice(result.contests)};
}

void add_bots(const CompareResult& result, std::size_t most_groups, Document& document) {
  const std::span<const Contest> contests = result.contests;
  Section& section = document.section("Could ignorance win this leaderboard?");
  section.add(bots_headline(contests) + " Here is the rank that each would take, entered alone.",
              Spacing::kUnder);
  for (const Contest& contest : contests.first(std::min(most_groups, contests.size()))) {
    if (contest.group) section.add(group_prefix(contest), Spacing::kInset);
    section.add(table_of_bots(contest), contest.group ? Spacing::kUnder : Spacing::kInset);
  }
  if (contests.size() > most_groups) section.add(left_out(most_groups, contests.size(), "groups"));
  std::vector<std::string> strategies;
  strategies.reserve(kBots.size());
  for (const BotInfo& bot : kBots)
    strategies.push_back(fmt::format("{} {}", bot.name, bot.strategy));
  section.add(List{{join(strategies, "; ") + ". A dash is no rank.", sight_sentence(result)}, true},
              Spacing::kInset);
  List rules{{}, true};
  for (const BotRank& one : contests.front().bots) {
    if (one.bot == Bot::kCopier)
      rules.items.push_back(fmt::format("{} ranks by {}.", info_of(one.rule).name,
                                        meaning_of(one.rule, contests.front())));
  }
  section.add_detail(std::move(rules));
  document.list("Which rule to use", advice_sentences(result));
}

}  // namespace forecheck::report
