#include <fmt/format.h>

#include <cmath>

#include "forecheck/core/text.hpp"
#include "forecheck/document/numbers.hpp"
#include "forecheck/game/simulation_result.hpp"
#include "forecheck/report/pass_rates.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

/// As a percentage. Only an exact 0 or 1 reads as 0% or 100%.
std::string share_text(double share) {
  if (0 < share && share < 0.0005) return "under 0.1%";
  if (0.9995 <= share && share < 1) return "over 99.9%";
  return share == 0 || share == 1 ? fmt::format("{:.0f}%", 100 * share)
                                  : fmt::format("{:.1f}%", 100 * share);
}

/// The interval is rounded outward.
std::string with_interval(const Rate& rate) {
  return fmt::format("{} [{:g}%, {:g}%]", share_text(rate.value()),
                     std::floor(1000 * rate.interval.lower) / 10,
                     std::ceil(1000 * rate.interval.upper) / 10);
}

std::string on_nature(const SimulationResult& result, const ExtremeRate& extreme) {
  if (result.natures.size() == 1) return "";
  return fmt::format(", on nature {}: {}", extreme.nature + 1,
                     result.natures[extreme.nature].label);
}

std::string players_text(const SimulationResult& result) {
  const std::string games = fmt::format("{} of {}", count_of(result.pass_rate.trials, "game"),
                                        count_of(result.days, "day"));
  const std::string natures = count_of(result.natures.size(), "nature");
  const std::string each = count_of(result.natures.front().tally.forecaster.trials, "game");
  const std::string source =
      result.pool ? either(fmt::format("pool        {}: {}, {} each", result.source, natures, each),
                           fmt::format("the {} of the pool {}", natures, result.source))
                  : either("nature      ", "the nature ") + result.source;
  return either(fmt::format("Simulated: {}, seed {}\n  check       {}\n  {}\n  forecaster  {}",
                            games, result.seed, result.check, source, result.forecaster),
                fmt::format("{}, against {}; seed {}.", games, source, result.seed));
}

void add_remarks(const SimulationResult& result, Section& section) {
  const auto add = [&](std::string text) { section.add(std::move(text), Spacing::kUnder); };
  if (result.passes.games > 0) add("A pass means: " + result.passes.first);
  if (result.vacuous_passes.games > 0) {
    add(fmt::format("The pass was vacuous in {}: in such a game it proves nothing.",
                    count_of(result.vacuous_passes.games, "game")));
  }
  if (result.undefined.games > 0) {
    add(fmt::format("The check could not judge {}, counted here as failed. {}",
                    count_of(result.undefined.games, "game"), result.undefined.first));
  }
}

Cards pool_questions(const SimulationResult& result, const PoolFigures& pool) {
  Cards cards;
  const auto ask = [&](const char* question, std::string answer) {
    cards.push_back({question, {std::move(answer)}});
  };
  ask("Does the check pass a forecaster who knows the truth? (completeness)",
      fmt::format("The truth's lowest pass rate was {}{}.", with_interval(pool.completeness.rate),
                  on_nature(result, pool.completeness)));
  if (result.forecaster_is_truth) return cards;
  ask("Is there a nature that exposes this forecaster? (weak soundness)",
      fmt::format("Its lowest pass rate was {}{}.", with_interval(pool.weak_soundness.rate),
                  on_nature(result, pool.weak_soundness)));
  ask("On how many natures does it get through? (soundness)",
      fmt::format(
          "On {} of {} [{}, {}], it passed more than {:g}% of its games. A good check leaves "
          "few such natures to a forecaster with no knowledge.",
          with_commas(pool.above), count_of(result.natures.size(), "nature"),
          with_commas(pool.surely_above), with_commas(pool.possibly_above),
          100 * result.measures.epsilon));
  if (!pool.sequences) return cards;
  ask("How often are the outcomes ones that it passes reliably? (failing on a distribution)",
      fmt::format("Reliably means in at least {:g}% of {} of the same outcomes, with fresh coins. "
                  "The lowest share of outcome sequences that it passed so was {} of {}{}.",
                  100 * (1 - result.measures.epsilon), count_of(result.measures.replays, "replay"),
                  with_interval(pool.sequences->rate), with_commas(pool.sequences->rate.trials),
                  on_nature(result, *pool.sequences)));
  return cards;
}

Card distance_question(const SimulationResult& result, const StrongSoundness& strong) {
  const Measures& measures = result.measures;
  const std::string where =
      measures.segment_size == 1
          ? ""
          : fmt::format(" on the first of every {} days", measures.segment_size);
  const bool at_worst = result.natures.size() > 1;
  return {
      "Does it pass while far from the truth? (strong soundness)",
      {fmt::format("Its forecasts{} were {:.3f} from the true probabilities on average, and more "
                   "than {:g} away in {}. {} passed while that far away in {} of games{}.",
                   where, strong.mean_distance, *measures.distance, count_of(strong.far, "game"),
                   at_worst ? "At worst it" : "It", with_interval(strong.passed_far.rate),
                   strong.passed_far.rate.count == 0 ? "" : on_nature(result, strong.passed_far))}};
}

Charts rates_chart(const SimulationResult& result) {
  Axis measures{"Measure"};
  Trace dots{"rate seen", Mark::kDots, Ink::kBlue};
  Trace ranges{confidence_text(result.level) + " confidence interval", Mark::kRanges, Ink::kBlue};
  const auto add = [&](const char* name, const Rate& rate) {
    const double row = measures.add_name(name);
    dots.points.push_back({rate.value(), row});
    ranges.add_range({rate.interval.lower, row}, {rate.interval.upper, row});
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
      {{"", rate_axis("Games passed"), measures, {dots, ranges}}}};
}

void add_natures(const SimulationResult& result, Section& section) {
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
  const std::string how_to_read = fmt::format(
      "Each mark is from {} against one nature. {}",
      count_of(result.natures.front().tally.forecaster.trials, "game"),
      result.forecaster_is_truth
          ? "Where one is low, the check fails the truth itself."
          : "Where the forecaster's is well below the truth's, that nature exposes it.");
  add_pass_rates(rates, how_to_read, section);
}

std::vector<std::string> limits_of(const SimulationResult& result, std::vector<std::string> notes) {
  if (result.pool && result.forecaster_is_truth) {
    notes.emplace_back(
        "To measure soundness, name a ⟦--forecaster⟧ that does not know the nature.");
  }
  notes.push_back(fmt::format(
      "Brackets hold {} confidence intervals{}. A simulation speaks only of the forecasters and "
      "natures tried: another forecaster with no knowledge may pass where this one failed. "
      "forecheck attack looks for one.",
      confidence_text(result.level),
      result.natures.size() > 1 ? ", which allow for picking among the natures" : ""));
  return notes;
}

}  // namespace

Document document_of(const SimulationResult& result) {
  const Rate& rate = result.pass_rate;
  Document document{"Simulation", players_text(result),
                    page_only(fmt::format("{} passed the check “{}” in {} of simulated games.",
                                          short_name(result.forecaster), short_name(result.check),
                                          share_text(rate.value()))),
                    result.diagnostics};
  Section& answer = document.section().add(
      fmt::format("The forecaster passed {} of {}: {}{}", with_commas(rate.count),
                  count_of(rate.trials, "game"), with_interval(rate), page_only(".")));
  add_remarks(result, answer);
  Cards questions = result.pool ? pool_questions(result, *result.pool) : Cards();
  if (result.strong_soundness) {
    questions.push_back(distance_question(result, *result.strong_soundness));
  }
  answer.add_detail(Paragraph{std::string(kWhatANatureIs), Tone::kMuted}).add(std::move(questions));
  document.detail("How sure are these rates?").add(rates_chart(result));
  if (result.pool && result.natures.size() > 1) {
    add_natures(result, document.detail("Which natures were hard?"));
  }
  const std::vector<std::string> limits = limits_of(result, document.notes());
  document.section(page_only("What this shows, and what it does not"))
      .add_detail(List{limits})
      .add_brief(List{limits, true});
  return document;
}

}  // namespace forecheck::report
