#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "forecheck/core/text.hpp"
#include "forecheck/report/attack.hpp"
#include "forecheck/report/diagnostics.hpp"
#include "forecheck/report/html/html.hpp"
#include "forecheck/report/html/pass_rates.hpp"

namespace forecheck {
namespace html {
namespace {

constexpr const char* kBar = "the bar for gameable";

std::vector<Block> nature_blocks(const PoolResult& pool, const AttackResult& result) {
  const auto rate = [&pool](double PassRates::* member) {
    return [&pool, member](std::size_t nature) { return pool.natures[nature].rates.*member; };
  };
  const PoolRates rates{pool.natures.size(),
                        [&](std::size_t nature) { return pool.natures[nature].label; },
                        {{"the cheater", Ink::kVermilion, rate(&PassRates::cheater)},
                         {"the truth", Ink::kBlue, rate(&PassRates::honest)},
                         {"round one", Ink::kGrey, rate(&PassRates::first_round)}},
                        percent_rounded_down,
                        kBar,
                        result.gameable_above};
  std::string how_to_read =
      "Each nature has a mark for how often each forecaster passed on it. Where the cheater's is "
      "as "
      "high as the truth's, the check cannot tell ignorance from knowledge.";
  if (pool.natures.size() < pool.size) {
    how_to_read += fmt::format(" These are the {} that were hardest for the cheater, of {}.",
                               with_commas(pool.natures.size()), with_commas(pool.size));
  }
  return pass_rate_blocks(rates, std::move(how_to_read));
}

Section progress_section(const AttackResult& result) {
  constexpr std::size_t kMostPoints = 80;
  const std::vector<RoundResult>& history = result.history;
  const std::size_t stride = (history.size() + kMostPoints - 1) / kMostPoints;
  const Mark mark = history.size() <= 30 ? Mark::kMarkedLine : Mark::kLine;
  Series worst{"the cheater so far, on its worst nature", mark, Ink::kVermilion};
  Series own{"the round, on the mixture that it expects", mark, Ink::kBlue};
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
  add_horizontal_guide(chart, kBar, result.gameable_above);
  return {
      "How did training go?",
      {Figure{
          fmt::format(
              "Each round shifts weight to the natures on which earlier rounds failed, which "
              "should draw the cheater's line up to the other{}.{}",
              stride > 1 ? fmt::format(", here a mean over {} rounds at a time", stride) : "",
              result.exact ? ""
                           : " These are training games, and the verdict rests on none of them."),
          {std::move(chart)}}}};
}

Page attack_page(const AttackResult& result) {
  const AttackWords words = words_of(result);
  Page page{
      "Attack",
      fmt::format("The check “{}” {}.", short_name(result.check),
                  result.gameable ? "is gameable" : "resisted this attack"),
      words.subject + (result.exact ? "." : fmt::format("; simulated, seed {}.", result.seed)),
      warnings_in(result.diagnostics)};
  page.sections.push_back(
      {"",
       {Paragraph{words.verdict, result.gameable ? Tone::kBad : Tone::kPlain},
        table_from(lowest_rates(result.pool, result.exact)),
        Paragraph{fmt::format("{} {}", kWhatANatureIs, words.method), Tone::kMuted}}});
  page.sections.push_back(
      {"How often did each forecaster pass?", nature_blocks(result.pool, result)});
  if (result.also_on) {
    Section outside{"And outside the pool?", nature_blocks(*result.also_on, result)};
    outside.blocks.insert(outside.blocks.begin(), Paragraph{words.outside});
    page.sections.push_back(std::move(outside));
  }
  if (result.history.size() > 1) page.sections.push_back(progress_section(result));
  return page;
}

}  // namespace
}  // namespace html

std::string to_html(const AttackResult& result, const Provenance& provenance) {
  return html::render(html::attack_page(result), provenance);
}

}  // namespace forecheck
