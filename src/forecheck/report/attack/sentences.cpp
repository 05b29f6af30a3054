#include "forecheck/report/attack/sentences.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "forecheck/core/text.hpp"

namespace forecheck::report::attack_words {
namespace {

/// A share that the user chose.
std::string chosen_percent(double share) { return fmt::format("{:.10g}%", 100 * share); }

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
  if (obstacle.natures.size() == 1) return nature_text(obstacle.natures.front());
  std::vector<std::string> parts;
  double named = 0;
  for (const Share& share : obstacle.natures) {
    if (share.weight < kWorthNaming) break;
    parts.push_back(fmt::format("{} ({:.0f}%)", nature_text(share), 100 * share.weight));
    named += share.weight;
  }
  if (parts.empty()) {
    return fmt::format("a broad mixture of the natures, none of which has {} of the weight",
                       chosen_percent(kWorthNaming));
  }
  return "a mixture of " + join(parts, "; ") + (named < 1 - kWorthNaming ? " and others" : "");
}

std::string why_not_everywhere(const AttackResult& result) {
  const Obstacle& obstacle = result.obstacle.value();
  const std::string honest = percent_rounded_down(obstacle.honest);
  switch (obstacle.reason) {
    case Obstacle::Reason::kNature:
      return fmt::format(
          "the check fails the truth itself. On {}, a forecaster who knows the true chances "
          "passes {} of the time.",
          nature_text(obstacle.natures.front()), honest);
    case Obstacle::Reason::kMixture:
      return fmt::format(
          "past outcomes are not enough. On {}, even the true probabilities given those alone pass "
          "{} of the time.",
          mixture_text(obstacle), honest);
    case Obstacle::Reason::kTooFewGames:
      return "too few games to tell. The measured rates would earn a worse verdict, but their "
             "lower bounds do not. Raise ⟦--trials⟧.";
    case Obstacle::Reason::kTooFewRounds:
      break;
  }
  return fmt::format(
      "perhaps only for want of training. The truth passed at least {} of the time where the "
      "best cheat fell short, and a trained one may come close to that. Lower ⟦--slack⟧ or raise "
      "⟦--rounds⟧.",
      honest);
}

/// For example: 222 of the 223 natures on which the truth does, and 230 of all 316.
std::string where_it_passes(const AttackResult& result) {
  const PoolResult& pool = result.pool;
  const char* const noun = result.exact ? "sequence" : "nature";
  if (pool.truth_passes == 0 || pool.truth_passes == pool.size) {
    return fmt::format("{} of {}", with_commas(pool.best.beaten), count_of(pool.size, noun));
  }
  return fmt::format("{} of the {} on which the truth does ({}%), and on {} of all {}",
                     with_commas(pool.best.beaten_where_truth_passes),
                     count_of(pool.truth_passes, noun),
                     100 * pool.best.beaten_where_truth_passes / pool.truth_passes,
                     with_commas(pool.best.beaten), with_commas(pool.size));
}

std::string lack_of_comfort(const PoolResult& pool) {
  constexpr double kAboutAsOften = 0.9;
  if (pool.mean.honest > 0.05 && pool.mean.attacker >= kAboutAsOften * pool.mean.honest) {
    return " That is no comfort: over all games, ignorance passes about as often as the truth, or "
           "more.";
  }
  return "";
}

/// Where the check does its job best, if it does anywhere.
std::string where_it_holds(const AttackResult& result) {
  const auto lead = [](const NatureResult& one) { return one.rates.honest - one.rates.attacker; };
  const NatureResult& nature = *std::ranges::max_element(result.pool.natures, {}, lead);
  if (result.exact || !nature.truth_passes || nature.rates.attacker >= result.gameable_above) {
    return "";
  }
  return fmt::format(
      " The check holds best on {}: the truth passes {} of the time, and ignorance {}.",
      nature_text(nature), percent_rounded_down(nature.rates.honest),
      percent_rounded_down(nature.rates.attacker));
}

std::string likeness_text(const Likeness& likeness) {
  std::string text = count_of(likeness.rows, "row");
  if (!likeness.words.empty()) return text + " of " + likeness.words;
  if (likeness.rates.size() == 1)
    text += fmt::format(", a rate of {:.3g}%", 100 * likeness.rates[0]);
  text += likeness.persistence == 0
              ? ", no persistence shown"
              : fmt::format(", a persistence of {:.2f}", likeness.persistence);
  const double swing = 100 * std::hypot(likeness.sine, likeness.cosine);
  return text + (swing == 0 ? " and no season shown"
                            : fmt::format(" and a season of {:.2g} points either way", swing));
}

}  // namespace

std::string percent_rounded_down(double rate) {
  constexpr double kRounding = 1e-9;
  return fmt::format("{:.1f}%", std::floor(1000 * rate + kRounding) / 10);
}

std::string label_of_given(const std::string& given) {
  constexpr std::size_t kLongest = 200;
  return given.size() <= kLongest ? printable(given) : in_quotes(given);
}

std::string verdict(const AttackResult& result) {
  const PoolResult& pool = result.pool;
  if (result.gameable()) {
    return fmt::format(
        "A forecaster with no knowledge passes at least {} of the time on {} ({}). It sees only "
        "past outcomes.",
        percent_rounded_down(pool.worst.attacker_lower), every_nature(result), confidence(result));
  }
  const std::string passes =
      fmt::format("at least {} of the time on {} ({}).", chosen_percent(result.gameable_above),
                  where_it_passes(result), confidence(result));
  if (result.headline == Headline::kWhereTruthPasses) {
    return fmt::format(
        "A forecaster with no knowledge passes {} It sees only past outcomes.\n"
        "Why not on all: {}",
        passes, why_not_everywhere(result));
  }
  const bool resisted = result.headline == Headline::kResisted;
  return fmt::format(
      "The best forecaster with no knowledge was shown to pass {}{}{}\n{}: {}\nThis proves nothing "
      "about other attacks.",
      passes, lack_of_comfort(pool), where_it_holds(result), resisted ? "Why" : "Why not on all",
      why_not_everywhere(result));
}

std::string cost_to_truth(const AttackResult& result) {
  const PoolResult& pool = result.pool;
  if (result.exact) {
    if (pool.worst.attacker >= pool.worst.honest - 0.01) return "";
    return fmt::format(
        "Falling short of the truth does not contradict Sandroni's theorem. The truth above knows "
        "the "
        "very sequence. The theorem promises only the truth's lowest rate on any nature, a mixture "
        "of "
        "sequences included, and on one of those the truth passes {} of the time. The search may "
        "stop "
        "⟦--slack⟧ below that.",
        percent_rounded_down(std::min(result.hardest_truth, pool.worst.honest)));
  }
  std::string text =
      fmt::format("The check fails the truth in {:.1f}% of games.", 100 * (1 - pool.mean.honest));
  if (pool.truth_passes == pool.size) return text;
  text += fmt::format(" The truth was shown to pass {} of the time on {} of {}.",
                      chosen_percent(result.gameable_above), with_commas(pool.truth_passes),
                      count_of(pool.size, "nature"));
  return result.like ? text + " Here it knows only what was fitted to your outcomes." : text;
}

std::string like_text(const AttackResult& result) {
  const LikeResult& like = result.like.value();
  std::string text = fmt::format(
      "The pool resembles your outcomes: {}. Its natures differ by as much as those rows leave "
      "unsure.",
      likeness_text(like.likeness));
  for (const OwnModel& model : like.models) {
    text += fmt::format(
        "\nIf {} were right, it would pass {} of the time. On the same simulated outcomes, "
        "ignorance passes {}.",
        in_quotes(model.name), percent_rounded_down(model.pass_rate),
        percent_rounded_down(model.attacker));
  }
  if (like.blocks == 0) return text;
  return text + fmt::format("\nOn your real outcomes, ignorance passed in {} of {} of {}.",
                            with_commas(like.blocks_passed), count_of(like.blocks, "block"),
                            count_of(result.cheater.days, "row"));
}

std::string outside_text(const AttackResult& result) {
  const PoolResult& others = result.also_on.value();
  const auto seen =
      static_cast<std::size_t>(std::ranges::count_if(others.natures, &NatureResult::in_training));
  const std::string name = label_of_given(others.name);
  if (seen == others.size) {
    return fmt::format("Every nature of {} was in the training pool, so it tries nothing new.",
                       name);
  }
  const auto beaten = std::ranges::count_if(others.natures, [&](const NatureResult& nature) {
    return !nature.in_training && nature.rates.attacker_lower >= result.gameable_above;
  });
  return fmt::format(
      "Also on {}, the best cheat passes at least {} of the time on {} of the {} that it was "
      "not trained for ({}).{}",
      name, chosen_percent(result.gameable_above), with_commas(beaten),
      count_of(others.size - seen, "nature"), confidence(result),
      seen == 0
          ? ""
          : fmt::format(" That leaves out {} that the training pool held too.", with_commas(seen)));
}

std::string method(const AttackResult& result) {
  const std::string players = fmt::format(
      "The truth knows which nature it faces. The simplest cheat is Bayes' rule with equal weights "
      "on the "
      "pool, and the trained cheat has weights from {} of training. ",
      count_of(result.history.size(), "round"));
  if (result.exact) return players + "What holds on every sequence holds on every nature.";
  return players +
         fmt::format(
             "A pass rate is the share passed of up to {} on a nature, none of them used in "
             "training. "
             "\"At least\" is its lower bound, which allows for luck, and for the choice among "
             "natures and cheats. Nothing is promised outside the pool.",
             count_of(result.trials, "simulated game"));
}

}  // namespace forecheck::report::attack_words
