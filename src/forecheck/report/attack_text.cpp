#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "forecheck/core/text.hpp"
#include "forecheck/report/attack.hpp"
#include "forecheck/report/diagnostics.hpp"
#include "forecheck/report/layout.hpp"

namespace forecheck {
namespace {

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
          "Raise --trials.",
          percent_rounded_down(result.pool.worst.cheater),
          percent_rounded_down(result.pool.worst.cheater_lower));
    case Obstacle::Kind::kTooFewRounds:
      break;
  }
  return fmt::format(
      "Why: perhaps only for want of training. The truth passed at least {} of the time where "
      "the cheater fell short, and a cheater may come close to that. Lower --slack or raise "
      "--rounds.",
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

std::string method(const AttackResult& result) {
  std::string text = fmt::format(
      "The truth knows which nature it faces. Round one is Bayes' rule with equal weights on the "
      "pool. The cheater is Bayes' rule with trained weights, drawn before each game from {}. ",
      count_of(result.cheater.rounds.size(), "round"));
  text += result.exact ? "What holds on every sequence holds on every nature."
                       : fmt::format(
                             "Each rate is from {} that took no part in training. Nothing is "
                             "promised outside the pool.",
                             count_of(result.trials, "simulated game"));
  for (const std::string& note : notes_in(result.diagnostics)) text += "\n" + note;
  if (!result.saved_to.empty()) {
    text += fmt::format("\nSaved the cheater as {}.", printable(result.saved_to));
  }
  if (!result.saved_to.empty() && result.cheater.state_bits == 0) {
    text += fmt::format(" To run it on your own outcomes:\n  forecheck replay {} FILE",
                        shell_word(result.saved_to));
  }
  return text;
}

}  // namespace

std::string percent_rounded_down(double rate) {
  constexpr double kRounding = 1e-9;
  return fmt::format("{:.1f}%", std::floor(1000 * rate + kRounding) / 10);
}

TextTable lowest_rates(const PoolResult& pool, bool exact) {
  std::vector<std::string> rates;
  std::vector<std::string> places;
  for (const auto rate : {&PassRates::honest, &PassRates::first_round, &PassRates::cheater}) {
    rates.push_back(percent_rounded_down(pool.worst.*rate));
    const auto rate_of = [rate](const NatureResult& nature) { return nature.rates.*rate; };
    places.push_back(std::ranges::min_element(pool.natures, {}, rate_of)->label);
  }
  TextTable table;
  table.add_column("forecaster", {"the truth", "round one", "the cheater"});
  table.add_column("lowest pass rate", rates, Align::kRight);
  // Only the cheater's hardest sequences are listed, and many tie.
  if (!exact) table.add_column("on", places);
  return table;
}

AttackWords words_of(const AttackResult& result) {
  return {fmt::format("{}: {}, pool {}", label_of_given(result.check),
                      count_of(result.cheater.days, "day"), label_of_given(result.pool.name)),
          verdict(result), result.also_on ? outside_text(result) : "", method(result)};
}

std::string to_text(const AttackResult& result) {
  const AttackWords words = words_of(result);
  std::string text = wrapped(words.subject) +
                     (result.gameable ? "\nGAMEABLE\n" : "\nRESISTED THIS ATTACK\n") +
                     wrapped(words.verdict, "  ") + "\n" +
                     lowest_rates(result.pool, result.exact).render("  ") + "\n";
  if (result.also_on) {
    text +=
        wrapped(words.outside) + "\n" + lowest_rates(*result.also_on, false).render("  ") + "\n";
  }
  return text + wrapped(words.method);
}

std::string to_csv(const ReplayResult& result) {
  const Record record = result.record.view();
  std::string csv = record.kind.is_one_event() ? "day,forecast" : "day";
  for (std::size_t k = 0; record.kind.classes > 2 && k < record.kind.classes; ++k) {
    csv += fmt::format(",p{}", k);
  }
  csv += ",outcome\n";
  for (std::size_t row = 0; row < record.rows(); ++row) {
    fmt::format_to(std::back_inserter(csv), "{},{},{}\n", row + 1,
                   fmt::join(record.forecast(row), ","), record.outcomes[row]);
  }
  return csv;
}

std::string summary_of(const ReplayResult& result) {
  const std::size_t rows = result.record.outcomes.size();
  std::string text =
      result.blocks.empty()
          ? fmt::format(
                "The cheater forecast {}, but was not judged: its check is for blocks of {}.",
                count_of(rows, "row"), with_commas(result.days))
          : fmt::format("The cheater passed {} in {} of {} of {}.", result.check,
                        with_commas(std::ranges::count(result.blocks, true)),
                        count_of(result.blocks.size(), "block"), count_of(result.days, "row"));
  if (!result.blocks.empty() && rows % result.days != 0) {
    text += fmt::format(" It also forecast the {} left over.", count_of(rows % result.days, "row"));
  }
  for (const std::string& note : notes_in(result.diagnostics)) text += "\n" + note;
  if (result.record.kind.is_one_event()) return text;
  std::vector<std::string> meanings;
  std::vector<std::string> columns;
  for (std::size_t k = 0; k < result.record.kind.classes; ++k) {
    meanings.push_back(fmt::format("{} is {}", k, in_quotes(result.labels[k])));
    columns.push_back(fmt::format("{0}=p{0}", k));
  }
  return fmt::format("{}\nOutcome {}. To audit the forecasts, pass:\n  --categories {}", text,
                     join(meanings, ", "), join(columns, ","));
}

}  // namespace forecheck
