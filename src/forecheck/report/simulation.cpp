#include "forecheck/report/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "forecheck/core/text.hpp"
#include "forecheck/report/diagnostics.hpp"
#include "forecheck/report/json_values.hpp"
#include "forecheck/report/layout.hpp"

namespace forecheck {
namespace {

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
  std::string out = fmt::format("Simulated: {} of {}, seed {}\n  check       {}\n",
                                count_of(result.pass_rate.trials, "game"),
                                count_of(result.days, "day"), result.seed, result.check);
  if (result.pool) {
    out += fmt::format("  pool        {}: {}, {} each\n", result.source,
                       count_of(result.natures.size(), "nature"),
                       count_of(result.natures.front().tally.forecaster.trials, "game"));
  } else {
    out += fmt::format("  nature      {}\n", result.source);
  }
  return out + fmt::format("  forecaster  {}\n\n", result.forecaster);
}

std::vector<std::string> remarks_of(const SimulationResult& result) {
  std::vector<std::string> remarks;
  if (result.passes.games > 0) remarks.push_back("A pass means: " + result.passes.first);
  if (result.vacuous_passes.games > 0) {
    remarks.push_back(fmt::format("The pass was vacuous in {}: in such a game it proves nothing.",
                                  count_of(result.vacuous_passes.games, "game")));
  }
  if (result.undefined.games > 0) {
    remarks.push_back(fmt::format("The check could not judge {}, counted here as failed. {}",
                                  count_of(result.undefined.games, "game"),
                                  result.undefined.first));
  }
  return remarks;
}

void add_soundness(const SimulationResult& result, const PoolFigures& pool,
                   std::vector<Question>& out) {
  out.push_back(
      {"Is there a nature that exposes this forecaster? (weak soundness)",
       fmt::format("Its lowest pass rate was {}{}.", with_interval(pool.weak_soundness.rate),
                   on_nature(result, pool.weak_soundness))});
  out.push_back({"Do nearly all natures expose it? (soundness)",
                 fmt::format("It passed more than {:g}% of its games on {} of {} [{}, {}].",
                             100 * result.measures.epsilon, with_commas(pool.above),
                             count_of(result.natures.size(), "nature"),
                             with_commas(pool.surely_above), with_commas(pool.possibly_above))});
  if (!pool.sequences) return;
  out.push_back(
      {"How often are the outcomes ones that it passes reliably? (failing on a "
       "distribution)",
       fmt::format("Reliably means in at least {:g}% of {} of the same outcomes, with "
                   "fresh coins. The lowest share of outcome sequences that it passed "
                   "so was {} of {}{}.",
                   100 * (1 - result.measures.epsilon), count_of(result.measures.replays, "replay"),
                   with_interval(pool.sequences->rate), with_commas(pool.sequences->rate.trials),
                   on_nature(result, *pool.sequences))});
}

Question strong_soundness_text(const SimulationResult& result, const StrongSoundness& strong) {
  const Measures& measures = result.measures;
  const std::string where =
      measures.segment_size == 1
          ? ""
          : fmt::format(" on the first of every {} days", measures.segment_size);
  const bool at_worst = result.natures.size() > 1;
  return {
      "Does it pass while far from the truth? (strong soundness)",
      fmt::format("Its forecasts{} were {:.3f} from the true probabilities on average, and more "
                  "than {:g} away in {}. {} passed while that far away in {} of games{}.",
                  where, strong.mean_distance, *measures.distance, count_of(strong.far, "game"),
                  at_worst ? "At worst it" : "It", with_interval(strong.passed_far.rate),
                  strong.passed_far.rate.count == 0 ? "" : on_nature(result, strong.passed_far))};
}

void add_rate(Json& json, const char* name, const Rate& rate) {
  json[name] = rate.value();
  json["lower"] = rate.interval.lower;
  json["upper"] = rate.interval.upper;
}

Json extreme_json(const char* name, const ExtremeRate& extreme) {
  Json json;
  add_rate(json, name, extreme.rate);
  json["nature"] = extreme.nature;
  return json;
}

void add_pool_figures(Json& json, const SimulationResult& result) {
  for (const char* key : {"completeness", "weak_soundness", "soundness", "reliable_sequences"}) {
    json[key] = nullptr;
  }
  if (!result.pool) return;
  const PoolFigures& pool = *result.pool;
  json["completeness"] = extreme_json("pass_rate", pool.completeness);
  json["weak_soundness"] = extreme_json("pass_rate", pool.weak_soundness);
  const auto share = [&](std::size_t natures) {
    return static_cast<double>(natures) / static_cast<double>(result.natures.size());
  };
  Json& soundness = json["soundness"];
  soundness["share"] = share(pool.above);
  soundness["lower"] = share(pool.surely_above);
  soundness["upper"] = share(pool.possibly_above);
  soundness["epsilon"] = result.measures.epsilon;
  if (!pool.sequences) return;
  Json& sequences = json["reliable_sequences"] = extreme_json("share", *pool.sequences);
  sequences["replays"] = result.measures.replays;
}

Json nature_json(const SimulatedNature& nature, const Measures& measures) {
  const auto when = [](bool measured, std::uint64_t count) {
    return measured ? Json(count) : Json();
  };
  const NatureTally& tally = nature.tally;
  Json json;
  json["nature"] = nature.spec;
  json["trials"] = tally.forecaster.trials;
  json["passed"] = tally.forecaster.passed;
  json["truth_passed"] = when(measures.truth, tally.truth.passed);
  json["sequences"] = when(measures.replays > 0, tally.sequences.trials);
  json["reliable_sequences"] = when(measures.replays > 0, tally.sequences.passed);
  json["passed_far"] = when(measures.distance.has_value(), tally.passed_far);
  return json;
}

}  // namespace

std::string share_text(double share) {
  if (0 < share && share < 0.0005) return "under 0.1%";
  if (0.9995 <= share && share < 1) return "over 99.9%";
  return share == 0 || share == 1 ? fmt::format("{:.0f}%", 100 * share)
                                  : fmt::format("{:.1f}%", 100 * share);
}

SimulationWords words_of(const SimulationResult& result) {
  std::vector<Question> out;
  if (result.pool) {
    out.push_back({"Does the check pass a forecaster who knows the truth? (completeness)",
                   fmt::format("The truth's lowest pass rate was {}{}.",
                               with_interval(result.pool->completeness.rate),
                               on_nature(result, result.pool->completeness))});
    if (!result.forecaster_is_truth) add_soundness(result, *result.pool, out);
  }
  if (result.strong_soundness)
    out.push_back(strong_soundness_text(result, *result.strong_soundness));
  std::vector<std::string> notes = notes_in(result.diagnostics);
  if (result.pool && result.forecaster_is_truth) {
    notes.emplace_back("To measure soundness, name a --forecaster that does not know the nature.");
  }
  notes.push_back(fmt::format(
      "Brackets hold {:g}% confidence intervals{}. A simulation speaks only of the forecasters and "
      "natures tried: another forecaster with no knowledge may pass where this one failed. "
      "forecheck attack looks for one.",
      100 * (1 - result.level),
      result.natures.size() > 1 ? ", which allow for picking among the natures" : ""));
  return {fmt::format("The forecaster passed {} of {}: {}", with_commas(result.pass_rate.count),
                      count_of(result.pass_rate.trials, "game"), with_interval(result.pass_rate)),
          remarks_of(result), out, notes};
}

std::string to_text(const SimulationResult& result) {
  const SimulationWords words = words_of(result);
  std::string out =
      players_text(result) + words.passed + "\n" + wrapped(join(words.remarks, "\n"), "  ");
  for (const auto& [asked, answer] : words.questions) {
    out += fmt::format("\n{}\n{}", asked, wrapped(answer, "  "));
  }
  return out + "\n" + wrapped(join(words.notes, "\n"));
}

std::string to_json(const SimulationResult& result) {
  Json json = report_json(result.diagnostics);
  json["notes"] = notes_in(result.diagnostics);
  json["check"] = result.check;
  json["forecaster"] = result.forecaster;
  json["days"] = result.days;
  json["seed"] = result.seed;
  json["level"] = result.level;
  json["trials"] = result.pass_rate.trials;
  json["passed"] = result.pass_rate.count;
  add_rate(json, "pass_rate", result.pass_rate);
  json["vacuous"] = result.vacuous_passes.games;
  json["undefined"] = result.undefined.games;
  add_pool_figures(json, result);
  Json& strong = json["strong_soundness"];
  if (result.strong_soundness) {
    strong = extreme_json("rate", result.strong_soundness->passed_far);
    strong["distance"] = *result.measures.distance;
    strong["mean_distance"] = result.strong_soundness->mean_distance;
    strong["far"] = result.strong_soundness->far;
  }
  Json& natures = json["natures"];
  for (const SimulatedNature& nature : result.natures) {
    natures.push_back(nature_json(nature, result.measures));
  }
  return dump(json);
}

}  // namespace forecheck
