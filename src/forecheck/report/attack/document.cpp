#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "forecheck/attack/result.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/report/attack/sentences.hpp"
#include "forecheck/report/pass_rates.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

using namespace attack_words;

constexpr const char* kBar = "the bar for gameable";

Table pass_rates(const PoolResult& pool, const AttackResult& result) {
  struct Player {
    std::string name;
    double PassRates::* rate;
  };
  std::vector<Player> players = {{"the truth", &PassRates::honest},
                                 {"the best cheat", &PassRates::attacker}};
  if (result.best().recipe != Recipe::of(kBayesStart))
    players.push_back({"the simplest cheat", &PassRates::first_round});
  const auto mean = [&](const Player& p) { return percent_rounded_down(pool.mean.*p.rate); };
  const auto lowest = [&](const Player& p) { return percent_rounded_down(pool.worst.*p.rate); };
  const auto hardest = [&](const Player& p) {
    const auto rate = [&](const NatureResult& nature) { return nature.rates.*p.rate; };
    return nature_text(*std::ranges::min_element(pool.natures, {}, rate));
  };
  Table table;
  table.add("forecaster", players, [](const Player& p) { return p.name; });
  table.add("passes", players, mean, Align::kRight);
  table.add("at worst", players, lowest, Align::kRight);
  // Only the attacker's hardest sequences are listed, and many tie.
  if (!result.exact) table.add("on", players, hardest);
  return table;
}

Table every_cheat(const AttackResult& result) {
  const std::vector<Attacker>& all = result.attackers;
  Table table;
  table.add("cheat", all, [](const Attacker& a) { return title_of(a.recipe); });
  table.add(
      "passed", all, [](const Attacker& a) { return percent_rounded_down(a.pass_rate); },
      Align::kRight);
  table.add("of games", all, [](const Attacker& a) { return with_commas(a.games); }, Align::kRight);
  return table;
}

List key_to_cheats(const AttackResult& result) {
  List key{{}, true};
  for (const Attacker& attacker : result.attackers) {
    key.items.push_back(title_of(attacker.recipe) + ": " + how_it_cheats(attacker.recipe));
  }
  return key;
}

std::string headline_of(const AttackResult& result) {
  constexpr std::array<std::pair<const char*, const char*>, 4> kHeadlines = {
      {{"RESISTED THIS ATTACK", "resisted this attack"},
       {"PARTLY GAMEABLE", "is partly gameable"},
       {"GAMEABLE WHERE IT MATTERS", "is gameable where it matters"},
       {"GAMEABLE", "is gameable"}}};
  const auto [in_text, on_page] = kHeadlines.at(static_cast<std::size_t>(result.headline));
  return either(in_text, fmt::format("The check “{}” {}.", short_name(result.check), on_page));
}

void add_next_steps(const AttackResult& result, Document& document) {
  const std::vector<std::string> items = remedies(result);
  const std::string replay = how_to_replay(result);
  if (items.empty() && replay.empty()) return;
  Section& next = document.section("What to do next");
  if (!items.empty()) next.add(List{items}, Spacing::kUnder);
  next.add(replay, Spacing::kUnder);
}

void add_natures(const PoolResult& pool, const AttackResult& result, Section& section) {
  const auto rate = [&pool](double PassRates::* member) {
    return [&pool, member](std::size_t nature) { return pool.natures[nature].rates.*member; };
  };
  const PoolRates rates{pool.natures.size(),
                        [&](std::size_t nature) { return pool.natures[nature].label; },
                        {{"the best cheat", Ink::kVermilion, rate(&PassRates::attacker)},
                         {"the truth", Ink::kBlue, rate(&PassRates::honest)},
                         {"the simplest cheat", Ink::kGrey, rate(&PassRates::first_round)}},
                        percent_rounded_down,
                        kBar,
                        result.gameable_above};
  std::string how_to_read =
      "Each nature has a mark for how often each forecaster passed on it. Where the cheat's is "
      "as high as the truth's, the check cannot tell ignorance from knowledge.";
  if (pool.natures.size() < pool.size) {
    how_to_read += fmt::format(" These are the {} that were hardest for the best cheat, of {}.",
                               with_commas(pool.natures.size()), with_commas(pool.size));
  }
  add_pass_rates(rates, std::move(how_to_read), section);
}

Charts training_chart(const AttackResult& result) {
  constexpr std::size_t kMostPoints = 80;
  const std::vector<RoundResult>& history = result.history;
  const std::size_t stride = (history.size() + kMostPoints - 1) / kMostPoints;
  const Mark mark = history.size() <= 30 ? Mark::kMarkedLine : Mark::kLine;
  Trace worst{"the trained cheat so far, on its worst nature", mark, Ink::kVermilion};
  Trace own{"the round, on the mixture that it expects", mark, Ink::kBlue};
  for (std::size_t first = 0; first < history.size(); first += stride) {
    const std::size_t end = std::min(history.size(), first + stride);
    double sum = 0;
    for (std::size_t round = first; round < end; ++round) sum += history[round].on_mixture;
    worst.points.push_back({static_cast<double>(end), history[end - 1].worst_so_far});
    own.points.push_back({static_cast<double>(end), sum / static_cast<double>(end - first)});
  }
  // Few rounds would otherwise get ticks at fractions of one.
  const double last = std::max(6.0, static_cast<double>(history.size()));
  Chart chart{"", {"Round of training", 0, 1.01 * last}, rate_axis("Games passed"), {worst, own}};
  chart.add_horizontal_guide(kBar, result.gameable_above);
  return {
      fmt::format(
          "Each round shifts weight to the natures on which earlier rounds failed, which "
          "should draw the trained cheat's line up to the other{}.{}",
          stride > 1 ? fmt::format(", here a mean over {} rounds at a time", stride) : "",
          result.exact ? "" : " These are training games, and the verdict rests on none of them."),
      {std::move(chart)}};
}

}  // namespace

Document document_of(const AttackResult& result) {
  const std::vector<double>& levels = result.cheater.levels;
  Document document{
      "Attack",
      fmt::format("{}: {}{}, pool {}", label_of_given(result.check),
                  count_of(result.cheater.days, "day"),
                  levels.empty() ? "" : fmt::format(", levels {}", fmt::join(levels, ",")),
                  label_of_given(result.pool.name)) +
          page_only(result.exact ? "." : fmt::format("; simulated, seed {}.", result.seed)),
      headline_of(result), result.diagnostics};
  const Recipe& best = result.best().recipe;
  const std::string notes = join(document.notes(), "\n");
  const Tone tone = result.headline == Headline::kResisted ? Tone::kPlain : Tone::kBad;
  Section& summary = document.section().add(Paragraph{verdict(result), tone}, Spacing::kUnder);
  const std::string who =
      fmt::format("The best cheat was {}. {}", title_of(best), how_it_cheats(best));
  summary.add(result.pool.best.beaten > 0 ? who : page_only(who), Spacing::kInset);
  if (result.cheapest) summary.add(cheapest_text(result), Spacing::kInset);
  summary.add(pass_rates(result.pool, result), Spacing::kInset)
      .add(cost_to_truth(result), Spacing::kInset)
      .add_detail(
          Paragraph{fmt::format("{} {}\n{}", kWhatANatureIs, method(result), notes), Tone::kMuted});
  if (result.like) {
    document.inputs = result.like->inputs;
    document.section("On outcomes like yours").add(like_text(result), Spacing::kUnder);
  }
  add_next_steps(result, document);
  document.detail("Which cheats were tried?").add(every_cheat(result)).add(key_to_cheats(result));
  add_natures(result.pool, result, document.detail("How often did each forecaster pass?"));
  if (result.also_on) {
    Section& outside = document.section(page_only("And outside the pool?"));
    outside.add(outside_text(result))
        .add_brief(pass_rates(*result.also_on, result), Spacing::kInset);
    add_natures(*result.also_on, result, outside);
  }
  if (result.history.size() > 1) {
    document.detail("How did training go?").add(training_chart(result));
  }
  document.section("", Medium::kText)
      .add(fmt::format("{}{} ⟦--html FILE⟧ has every cheat, and the method.",
                       notes.empty() ? "" : notes + "\n",
                       result.exact ? "The truth knows which sequence it faces."
                                    : "A nature is a simulated world, and the truth knows its "
                                      "chances. Nothing is promised outside the pool."));
  return document;
}

}  // namespace forecheck::report
