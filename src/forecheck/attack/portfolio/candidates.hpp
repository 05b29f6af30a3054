#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "forecheck/attack/portfolio/recipe.hpp"

namespace forecheck::attacking {

/// What a cheat may know before any game. It does not include which nature it will face.
struct Briefing {
  std::size_t classes = 2;                                   ///< 0 for amounts.
  std::vector<double> usual = {0.5};                         ///< The pool's mean forecast.
  std::vector<std::pair<std::string, double>> targets = {};  ///< Scores, and values that pass.
  bool with_bayes = true;
  bool with_coins = true;
};

/// Every cheat worth trying, simplest first.
[[nodiscard]] std::vector<Recipe> candidates_for(const Briefing& briefing);

/// Those that narrow their quantiles, by more or less, and are otherwise honest.
[[nodiscard]] std::vector<Recipe> thrifty_cheats();

/// The cheats that differ from one by a single setting or trick, itself first.
[[nodiscard]] std::vector<Recipe> neighbours_of(const Recipe& recipe, const Briefing& briefing);

/// The same cheat with one trick fewer, but never plain round one.
[[nodiscard]] std::vector<Recipe> simpler_than(const Recipe& recipe);

}  // namespace forecheck::attacking
