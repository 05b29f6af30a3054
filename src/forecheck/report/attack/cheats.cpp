#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "forecheck/core/text.hpp"
#include "forecheck/game/amount_game.hpp"
#include "forecheck/report/attack/sentences.hpp"

// What the best attacker does, and what to do about it.

namespace forecheck::report::attack_words {
namespace {

std::string start_in_words(const Recipe& recipe) {
  if (recipe.constant.size() == 1) {
    return fmt::format("It starts from {:.3g}% every day.", 100 * recipe.constant[0]);
  }
  const std::map<std::string_view, const char*> starts = {
      {kTrainedStart,
       "It draws one of many trained sets of weights on the pool's natures, and applies Bayes' "
       "rule "
       "to the outcomes so far."},
      {kBayesStart, "It learns the pattern of the outcomes so far, by Bayes' rule."},
      {"constant", "It starts from the same chances every day."},
      {"base_rate", "It says how often each outcome has happened so far."},
      {"majority", "It is certain of the outcome that has been commonest so far."},
      {"persistence", "It says what has usually followed the last outcome."},
      {"climatology", "It says what has usually happened."},
      {"random_walk", "It adds the changes so far to the last outcome."},
      {"autoregression", "It regresses each outcome on the last, and adds its errors so far."},
      {"tracker", "It follows the last outcome, and aims wider after each miss."},
      {"coin", "It tosses a coin between absurdly high and absurdly low."},
      {kRiggedStart, "It chooses the days on which it will miss, by being absurdly high or low."},
      {"foster_vohra", "It tosses coins between two forecasts, so that its errors cancel."},
      {"defensive", "It says whatever a gambler who tests calibration would not bet against."}};
  return starts.at(recipe.start);
}

std::string padding_in_words(const Padding& padding) {
  if (padding.power != 1) {
    return padding.power > 1 ? " It overstates its confidence." : " It understates its confidence.";
  }
  return fmt::format(" It pads its forecasts {}, to {:g} times the odds.",
                     padding.odds > 1 ? "upward" : "downward", padding.odds);
}

std::string steering_in_words(const Steering& steering) {
  const std::string when = steering.after > 0 ? fmt::format("In the last {:.0f}% of the days it",
                                                            100 * (1 - steering.after))
                                              : "It";
  if (steering.figure == "ece") {
    return fmt::format(" {} bends its forecasts to cancel the errors in each bin.", when);
  }
  if (steering.figure == "z") {
    return fmt::format(
        " {} makes its forecasts bolder or more timid to bring Spiegelhalter's Z to 0{}.", when,
        steering.to > 0 ? ", and then says 50%, which keeps it there" : "");
  }
  return fmt::format(
      " {} steers its {} score to {:g}: it gambles when behind, and coasts when ahead.", when,
      steering.figure, steering.to);
}

std::string misses_in_words(const Recipe& recipe) {
  const auto [misses, pace] = *recipe.misses;
  if (misses == 0) return " It aims never to miss.";
  const std::string aim = misses == 1 ? "just its share of misses"
                                      : fmt::format("{:g} times its share of misses", misses);
  if (!recipe.steers_misses())
    return fmt::format(" It takes {}, and does not let them cluster.", aim);
  return fmt::format(" It moves its quantiles to take {}{}.", aim,
                     pace > 0 ? ", and plays safe when it has had too many" : "");
}

std::string knowledge_remedy(const AttackResult& result) {
  const PassRates& rates = result.remedies->with_knowledge;
  std::string text = fmt::format(
      "Require knowledge too, with ⟦--require knowledge⟧ in an audit. In {} this cheat then passed "
      "{:.0f}%",
      count_of(result.remedies->games, "sample game"), 100 * rates.attacker);
  if (result.best().recipe != Recipe::of(kBayesStart)) {
    text += fmt::format(", the simplest cheat {:.0f}%", 100 * rates.first_round);
  }
  text += fmt::format(" and the truth {:.0f}%.", 100 * rates.honest);
  if (rates.honest >= result.gameable_above) return text;
  return text +
         " To pass, a model must know more than past outcomes show, and the truth of most "
         "of these natures does not.";
}

std::string rounding_remedy(const Remedies& remedies) {
  std::vector<std::string> rates;
  rates.reserve(remedies.rounding.size());
  for (const auto& [decimals, rate] : remedies.rounding) {
    rates.push_back(
        fmt::format("{:.0f}% with {}{}", 100 * rate, decimals, rates.empty() ? " decimals" : ""));
  }
  return fmt::format("Round forecasts before you rank them. This cheat then passed {}.",
                     join(rates, ", "));
}

/// Against the nature that is hardest for it, among those that it beat if there are any.
std::string simulate_command(const AttackResult& result) {
  constexpr std::size_t kLongest = 200;
  const NatureResult& nature =
      *std::ranges::min_element(result.pool.natures, {}, [&](const NatureResult& each) {
        const bool beaten = each.rates.attacker_lower >= result.gameable_above;
        return std::pair(!beaten, beaten ? each.rates.attacker : -each.rates.attacker);
      });
  const std::vector<double>& levels = result.cheater.levels;
  const std::string& forecaster = result.best().spec;
  if (forecaster.empty() ||
      std::max({forecaster.size(), nature.spec.size(), result.check.size()}) > kLongest ||
      result.cheater.check.starts_with("python") || result.cheater.check.starts_with("function")) {
    return "";
  }
  return fmt::format("\n  forecheck simulate --{} {} --days {}{}{} --nature {} --forecaster {}",
                     result.is_rule ? "rule" : "check", shell_word(result.check),
                     result.cheater.days,
                     levels.empty() ? "" : fmt::format(" --levels {}", fmt::join(levels, ",")),
                     result.level == 0.05 ? "" : fmt::format(" --level {}", result.level),
                     shell_word(nature.spec), shell_word(forecaster));
}

}  // namespace

std::string name_of(const Recipe& recipe) {
  return recipe.name() == kBayesStart ? "first_round" : recipe.name();
}

std::string title_of(const Recipe& recipe) {
  if (recipe.start == kTrainedStart) return "the trained cheat";
  return recipe.name() == kBayesStart ? "the simplest cheat" : recipe.name();
}

std::string how_it_cheats(const Recipe& recipe) {
  std::string text = start_in_words(recipe);
  if (recipe.misses) text += misses_in_words(recipe);
  if (recipe.padding) text += padding_in_words(*recipe.padding);
  if (recipe.bisection && (recipe.constant.empty() || !recipe.bisects())) {
    text += " It keeps to a few levels, so that errors cancel within each.";
  }
  if (recipe.bisects()) {
    text +=
        " After a run with many events it moves its forecast down, and after a run with few, up, "
        "by "
        "ever smaller steps. So the eventful runs end up ranked high.";
  }
  return recipe.steering ? text + steering_in_words(*recipe.steering) : text;
}

std::string cheapest_text(const AttackResult& result) {
  const auto& [attacker, size] = result.cheapest.value();
  const bool is_interval = make_an_interval(result.cheater.levels);
  const char* const less = is_interval ? "narrower" : "lower";
  const char* const more = is_interval ? "wider" : "higher";
  const double change = std::round(100 * std::abs(size - 1));
  const std::string how_much = change == 0 ? "the same as"
                               : size > 10
                                   ? fmt::format("far {} than", more)
                                   : fmt::format("{:.0f}% {} than", change, size < 1 ? less : more);
  return fmt::format(
      "The cheapest cheat that passes was {}. In a typical game, its {} {} the truth's. It passed "
      "{:.0f}% of {}.{}",
      title_of(attacker.recipe), is_interval ? "intervals are" : "capital is", how_much,
      100 * attacker.pass_rate, count_of(attacker.games, "sample game"),
      attacker.recipe == result.best().recipe ? "" : " " + how_it_cheats(attacker.recipe));
}

std::vector<std::string> remedies(const AttackResult& result) {
  std::vector<std::string> items;
  if (!result.remedies || result.pool.best.beaten == 0) return items;
  if (result.check.find("knowledge") == std::string::npos)
    items.push_back(knowledge_remedy(result));
  if (!result.remedies->rounding.empty()) items.push_back(rounding_remedy(*result.remedies));
  return items;
}

std::string how_to_replay(const AttackResult& result) {
  const bool saved = !result.saved_to.empty();
  if (!saved && result.pool.best.beaten == 0) return "";
  std::string text = saved ? fmt::format("Saved the best cheat, {}, as {}.",
                                         title_of(result.best().recipe), printable(result.saved_to))
                           : "";
  const bool needs_host =
      result.check.starts_with("python(name=") || result.check.starts_with("function(name=");
  if (result.cheater.state_bits == 0 && needs_host) {
    text += saved ? " To run it on your own outcomes, call replay() with that file and your check."
                  : "To run the cheat on your own outcomes, save it with ⟦--out cheater.json⟧, and "
                    "call replay() with that and your check.";
  } else if (result.cheater.state_bits == 0) {
    text += saved ? " To run it on your own outcomes:"
                  : "To run the cheat on your own outcomes, attack again with ⟦--out "
                    "cheater.json⟧, and then:";
    text += fmt::format("\n  forecheck replay {} FILE",
                        saved ? shell_word(result.saved_to) : "cheater.json");
  }
  const std::string simulate = simulate_command(result);
  if (simulate.empty()) return text;
  return text + (text.empty() ? "" : "\n") + "To watch it play:" + simulate;
}

}  // namespace forecheck::report::attack_words
