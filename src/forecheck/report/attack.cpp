#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "forecheck/attack/result.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/report/pass_rates.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

constexpr const char* kBar = "the bar for gameable";

/// So that a rate just short of a bar never reads as reaching it.
std::string percent_rounded_down(double rate) {
  constexpr double kRounding = 1e-9;
  return fmt::format("{:.1f}%", std::floor(1000 * rate + kRounding) / 10);
}

/// A share that the user chose.
std::string chosen_percent(double share) { return fmt::format("{:.10g}%", 100 * share); }

/// A check or a pool may be a whole script or list.
std::string label_of_given(const std::string& given) {
  constexpr std::size_t kLongest = 200;
  return given.size() <= kLongest ? printable(given) : in_quotes(given);
}

std::string every_nature(const AttackResult& result) {
  const std::string size = with_commas(result.pool.size);
  if (result.exact) return fmt::format("every one of the {} possible sequences of outcomes", size);
  return result.pool.size == 1 ? "the pool's one nature"
                               : fmt::format("every one of the pool's {} natures", size);
}

std::string confidence(const AttackResult& result) {
  return result.exact ? "computed exactly"
                      : fmt::format("with {} confidence", chosen_percent(1 - result.level));
}

std::string mixture_text(const Obstacle& obstacle) {
  constexpr double kWorthNaming = 0.02;
  std::vector<std::string> parts;
  double named = 0;
  for (const Share& share : obstacle.natures) {
    if (share.weight < kWorthNaming) break;
    parts.push_back(fmt::format("{} ({:.0f}%)", share.label, 100 * share.weight));
    named += share.weight;
  }
  if (parts.empty()) {
    return fmt::format("a broad mixture of the natures, none of which has {} of the weight",
                       chosen_percent(kWorthNaming));
  }
  return "a mixture of " + join(parts, ", ") + (named < 1 - kWorthNaming ? " and others" : "");
}

std::string why_it_resisted(const AttackResult& result) {
  const Obstacle& obstacle = result.obstacle.value();
  const std::string honest = percent_rounded_down(obstacle.honest);
  switch (obstacle.kind) {
    case Obstacle::Kind::kNature:
      return fmt::format(
          "Why: the check fails the truth itself. On {}, a forecaster who knows the true "
          "probabilities passes {} of the time.",
          obstacle.natures.front().label, honest);
    case Obstacle::Kind::kMixture:
      return fmt::format(
          "Why: the check fails the truth itself, when nature is drawn in secret from {}. The true "
          "probabilities, given the history, then pass {} of the time.",
          mixture_text(obstacle), honest);
    case Obstacle::Kind::kTooFewGames:
      return fmt::format(
          "Why: too few games to tell. The cheater's lowest pass rate was {}, but its bound is {}. "
          "Raise ⟦--trials⟧.",
          percent_rounded_down(result.pool.worst.cheater),
          percent_rounded_down(result.pool.worst.cheater_lower));
    case Obstacle::Kind::kTooFewRounds:
      break;
  }
  return fmt::format(
      "Why: perhaps only for want of training. The truth passed at least {} of the time where "
      "the cheater fell short, and a cheater may come close to that. Lower ⟦--slack⟧ or raise "
      "⟦--rounds⟧.",
      honest);
}

std::string verdict(const AttackResult& result) {
  const PoolResult& pool = result.pool;
  if (result.gameable) {
    return fmt::format(
        "A forecaster with no knowledge passes at least {} of the time on "
        "{} ({}). It sees only past outcomes.",
        percent_rounded_down(pool.worst.cheater_lower), every_nature(result), confidence(result));
  }
  std::string elsewhere;
  if (pool.beaten > 0) {
    elsewhere =
        fmt::format(" It does on {} of them ({}).", with_commas(pool.beaten), confidence(result));
  }
  if (pool.reached_untrained > pool.beaten && !result.exact) {
    elsewhere += fmt::format(" Round one, which knows nothing either, reached that rate on {}.",
                             with_commas(pool.reached_untrained));
  }
  return fmt::format(
      "The cheater was not shown to pass {} of the time on {}.{}\n{}\nThis "
      "proves nothing about other attacks.",
      chosen_percent(result.gameable_above), every_nature(result), elsewhere,
      why_it_resisted(result));
}

std::string outside_text(const AttackResult& result) {
  const PoolResult& others = result.also_on.value();
  return fmt::format(
      "Also on {}, which it was not trained for, the cheater passes at least "
      "{} of the time on {} of {} ({}).",
      label_of_given(others.name), chosen_percent(result.gameable_above),
      with_commas(others.beaten), count_of(others.size, "nature"), confidence(result));
}

std::string method(const AttackResult& result, const std::vector<std::string>& notes) {
  std::string text = fmt::format(
      "The truth knows which nature it faces. Round one is Bayes' rule with equal weights on the "
      "pool. The cheater is Bayes' rule with trained weights, drawn before each game from {}. ",
      count_of(result.cheater.rounds.size(), "round"));
  text += result.exact ? "What holds on every sequence holds on every nature."
                       : fmt::format(
                             "Each rate is from {} that took no part in training. Nothing is "
                             "promised outside the pool.",
                             count_of(result.trials, "simulated game"));
  for (const std::string& note : notes) text += "\n" + note;
  if (!result.saved_to.empty()) {
    text += fmt::format("\nSaved the cheater as {}.", printable(result.saved_to));
  }
  if (!result.saved_to.empty() && result.cheater.state_bits == 0) {
    text += fmt::format(" To run it on your own outcomes:\n  forecheck replay {} FILE",
                        shell_word(result.saved_to));
  }
  return text;
}

Table lowest_rates(const PoolResult& pool, bool exact) {
  struct Player {
    const char* name;
    double PassRates::* rate;
  };
  const std::vector<Player> players = {{"the truth", &PassRates::honest},
                                       {"round one", &PassRates::first_round},
                                       {"the cheater", &PassRates::cheater}};
  const auto lowest = [&](const Player& p) { return percent_rounded_down(pool.worst.*p.rate); };
  const auto hardest = [&](const Player& p) {
    const auto rate = [&](const NatureResult& nature) { return nature.rates.*p.rate; };
    return std::ranges::min_element(pool.natures, {}, rate)->label;
  };
  Table table;
  table.add("forecaster", players, [](const Player& p) { return p.name; });
  table.add("lowest pass rate", players, lowest, Align::kRight);
  // Only the cheater's hardest sequences are listed, and many tie.
  if (!exact) table.add("on", players, hardest);
  return table;
}

void add_natures(const PoolResult& pool, const AttackResult& result, Section& section) {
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
      "as high as the truth's, the check cannot tell ignorance from knowledge.";
  if (pool.natures.size() < pool.size) {
    how_to_read += fmt::format(" These are the {} that were hardest for the cheater, of {}.",
                               with_commas(pool.natures.size()), with_commas(pool.size));
  }
  add_pass_rates(rates, std::move(how_to_read), section);
}

Charts training_chart(const AttackResult& result) {
  constexpr std::size_t kMostPoints = 80;
  const std::vector<RoundResult>& history = result.history;
  const std::size_t stride = (history.size() + kMostPoints - 1) / kMostPoints;
  const Mark mark = history.size() <= 30 ? Mark::kMarkedLine : Mark::kLine;
  Trace worst{"the cheater so far, on its worst nature", mark, Ink::kVermilion};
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
          "should draw the cheater's line up to the other{}.{}",
          stride > 1 ? fmt::format(", here a mean over {} rounds at a time", stride) : "",
          result.exact ? "" : " These are training games, and the verdict rests on none of them."),
      {std::move(chart)}};
}

}  // namespace

Document document_of(const AttackResult& result) {
  Document document{
      "Attack",
      fmt::format("{}: {}, pool {}", label_of_given(result.check),
                  count_of(result.cheater.days, "day"), label_of_given(result.pool.name)) +
          page_only(result.exact ? "." : fmt::format("; simulated, seed {}.", result.seed)),
      either(result.gameable ? "GAMEABLE" : "RESISTED THIS ATTACK",
             fmt::format("The check “{}” {}.", short_name(result.check),
                         result.gameable ? "is gameable" : "resisted this attack")),
      result.diagnostics};
  const std::string how = method(result, document.notes());
  document.section()
      .add(Paragraph{verdict(result), result.gameable ? Tone::kBad : Tone::kPlain}, Spacing::kUnder)
      .add(lowest_rates(result.pool, result.exact), Spacing::kInset)
      .add_detail(Paragraph{fmt::format("{} {}", kWhatANatureIs, how), Tone::kMuted});
  add_natures(result.pool, result, document.detail("How often did each forecaster pass?"));
  if (result.also_on) {
    Section& outside = document.section(page_only("And outside the pool?"));
    outside.add(outside_text(result))
        .add_brief(lowest_rates(*result.also_on, false), Spacing::kInset);
    add_natures(*result.also_on, result, outside);
  }
  if (result.history.size() > 1) {
    document.detail("How did training go?").add(training_chart(result));
  }
  document.section("", Medium::kText).add(how);
  return document;
}

}  // namespace forecheck::report
