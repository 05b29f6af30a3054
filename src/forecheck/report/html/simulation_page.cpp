#include <fmt/core.h>

#include <utility>

#include "forecheck/core/text.hpp"
#include "forecheck/report/diagnostics.hpp"
#include "forecheck/report/html/html.hpp"
#include "forecheck/report/html/pass_rates.hpp"
#include "forecheck/report/simulation.hpp"

namespace forecheck {
namespace html {
namespace {

Figure rates_figure(const SimulationResult& result) {
  std::vector<std::string> names;
  Series dots{"rate seen", Mark::kDots, Ink::kBlue};
  Series ranges{fmt::format("{:g}% confidence interval", 100 * (1 - result.level)), Mark::kRanges,
                Ink::kBlue};
  const auto add = [&](std::string name, const Rate& rate) {
    const double row = -static_cast<double>(names.size());
    names.push_back(std::move(name));
    dots.points.push_back({rate.value(), row, share_text(rate.value())});
    ranges.points.push_back({rate.interval.lower, row});
    ranges.upper.push_back({rate.interval.upper, row});
  };
  add("forecaster, all games", result.pass_rate);
  if (result.pool && !result.forecaster_is_truth)
    add("forecaster, worst nature", result.pool->weak_soundness.rate);
  if (result.pool) add("truth, worst nature", result.pool->completeness.rate);
  if (result.strong_soundness)
    add("passed while far off", result.strong_soundness->passed_far.rate);
  return {
      "Each dot is a share of games that were passed, and the bar through it shows how far the "
      "long-run rate could be from that. A good check passes the truth nearly always, and a "
      "forecaster with no knowledge seldom.",
      {{"", rate_axis("Games passed"), names_axis("Measure", names), {dots, ranges}}}};
}

Section natures_section(const SimulationResult& result) {
  const auto rate = [&result](Tally NatureTally::* player) {
    return [&result, player](std::size_t nature) {
      const Tally& tally = result.natures[nature].tally.*player;
      return static_cast<double>(tally.passed) / static_cast<double>(tally.trials);
    };
  };
  PoolRates rates{result.natures.size(),
                  [&](std::size_t nature) { return result.natures[nature].label; },
                  {},
                  share_text};
  if (!result.forecaster_is_truth) {
    rates.players.push_back({"the forecaster", Ink::kVermilion, rate(&NatureTally::forecaster)});
  }
  rates.players.push_back({"the truth", Ink::kBlue, rate(&NatureTally::truth)});
  return {
      "Which natures were hard?",
      pass_rate_blocks(
          rates,
          fmt::format(
              "Each mark is from {} against one nature. {}",
              count_of(result.natures.front().tally.forecaster.trials, "game"),
              result.forecaster_is_truth
                  ? "Where one is low, the check fails the truth itself."
                  : "Where the forecaster's is well below the truth's, that nature exposes it."))};
}

Page simulation_page(const SimulationResult& result) {
  const SimulationWords words = words_of(result);
  Page page{"Simulation",
            fmt::format("{} passed the check “{}” in {} of simulated games.",
                        short_name(result.forecaster), short_name(result.check),
                        share_text(result.pass_rate.value())),
            fmt::format("{} of {}, against {}; seed {}.", count_of(result.pass_rate.trials, "game"),
                        count_of(result.days, "day"),
                        result.pool
                            ? fmt::format("the {} of the pool {}",
                                          count_of(result.natures.size(), "nature"), result.source)
                            : "the nature " + result.source,
                        result.seed),
            warnings_in(result.diagnostics)};
  Section answer{"", {Paragraph{words.passed + "."}}};
  for (const std::string& remark : words.remarks) answer.blocks.emplace_back(Paragraph{remark});
  std::vector<Card> cards;
  cards.reserve(words.questions.size());
  for (const auto& [asked, reply] : words.questions)
    cards.push_back({asked, "", Tone::kPlain, {reply}});
  answer.blocks.emplace_back(Paragraph{std::string(kWhatANatureIs), Tone::kMuted});
  if (!cards.empty()) answer.blocks.emplace_back(std::move(cards));
  page.sections = {std::move(answer), {"How sure are these rates?", {rates_figure(result)}}};
  if (result.pool && result.natures.size() > 1) page.sections.push_back(natures_section(result));
  page.add_list("What this shows, and what it does not", words.notes);
  return page;
}

}  // namespace
}  // namespace html

std::string to_html(const SimulationResult& result, const Provenance& provenance) {
  return html::render(html::simulation_page(result), provenance);
}

}  // namespace forecheck
