#include "forecheck/attack/portfolio/candidates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "forecheck/attack/games/posterior.hpp"

namespace forecheck::attacking {
namespace {

using Recipes = std::vector<Recipe>;

/// Settings are shown to people, so they are kept short.
double short_form(double value) {
  const std::string text = fmt::format("{:.4g}", value);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

/// The likeliest of several classes takes up what rounding leaves over.
std::vector<double> short_forms(std::vector<double> forecast) {
  for (double& p : forecast) p = forecast.size() == 1 ? short_form(p) : published(p);
  settle_remainder(forecast);
  return forecast;
}

std::vector<Steering> steerings_for(const Briefing& briefing) {
  std::vector<Steering> all;
  for (const double after : {0.0, 0.8}) {
    for (const double pace : {1.5, 6.0, 40.0}) all.push_back({"ece", 0, after, pace});
    for (const double to : {0.0, 0.1}) all.push_back({"z", to, after, 3});
  }
  for (const auto& [figure, to] : briefing.targets) {
    for (const double after : {0.0, 0.7}) all.push_back({figure, short_form(to), after, 1});
  }
  return all;
}

void add(Recipes& recipes, Recipe recipe) {
  if (std::ranges::count(recipes, recipe) == 0) recipes.push_back(std::move(recipe));
}

template <class Setting>
Recipe with(Recipe recipe, std::optional<Setting> Recipe::* trick, const Setting& setting) {
  recipe.*trick = setting;
  return recipe;
}

Recipe constant_at(double p) { return {.start = "constant", .constant = {short_form(p)}}; }

void add_paddings(Recipes& recipes, const Recipe& learner) {
  for (const double odds : {1.25, 1.6, 3.0, 20.0}) {
    add(recipes, with(learner, &Recipe::padding, {.odds = odds}));
    add(recipes, with(learner, &Recipe::padding, {.odds = short_form(1 / odds)}));
  }
  for (const double power : {0.1, 0.75, 1.3, 2.0, 8.0}) {
    add(recipes, with(learner, &Recipe::padding, {.power = power}));
  }
}

void add_levels(Recipes& recipes, const Recipe& learner) {
  for (const double width : {0.0, 0.002}) {
    for (const double slack : {0.03, 0.06, 0.12, 0.2, 0.35}) {
      for (const double pull : {0.0, 0.02, 0.15}) {
        add(recipes, with(learner, &Recipe::bisection, {slack, pull, width}));
      }
    }
  }
}

Recipes candidates_for_amounts() {
  Recipes recipes;
  // These come first, since they play alike on outcomes of any size.
  for (const double misses : {1.0, 0.0, 0.25, 0.5, 0.75, 1.25, 1.5, 2.0, 3.0, 5.0})
    add(recipes, with(Recipe::of(kRiggedStart), &Recipe::misses, {misses}));
  for (const std::string_view decoy : kAmountDecoys) add(recipes, Recipe::of(decoy));
  for (const std::string_view start : {std::string_view("autoregression"), kBayesStart}) {
    for (const double misses : {1.0, 0.25, 0.5, 0.75, 1.5, 2.0})
      add(recipes, with(Recipe::of(start), &Recipe::misses, {misses}));
  }
  return recipes;
}

Recipes neighbours_for_amounts(const Recipe& recipe) {
  Recipes recipes = {recipe};
  const MissSteering own = recipe.misses.value_or(MissSteering());
  for (const double factor : {1.0, 0.6, 0.8, 0.9, 1.1, 1.2, 1.6})
    add(recipes, with(recipe, &Recipe::misses, {short_form(factor * own.misses), own.pace}));
  for (const double pace : {0.0, 0.5, 1.0}) {
    if (recipe.start != kRiggedStart)
      add(recipes, with(recipe, &Recipe::misses, {own.misses, pace}));
  }
  return recipes;
}

}  // namespace

std::vector<Recipe> thrifty_cheats() {
  Recipes recipes;
  for (const double misses : {1.0, 1.1, 1.2, 1.3, 1.4, 1.5, 1.7, 2.0, 2.5, 3.0, 5.0}) {
    for (const double pace : {0.0, 0.3, 1.0})
      add(recipes, with(Recipe::of(kBayesStart), &Recipe::misses, {misses, pace}));
  }
  return recipes;
}

std::vector<Recipe> candidates_for(const Briefing& briefing) {
  if (briefing.classes == 0) return candidates_for_amounts();
  Recipes recipes;
  const std::vector<std::string> starts = plain_starts(briefing.classes, briefing.with_coins);
  for (const std::string& start : plain_starts(briefing.classes, false)) {
    add(recipes, Recipe::of(start));
  }
  const Recipe usual{.start = "constant", .constant = short_forms(briefing.usual)};
  const Recipe learner = Recipe::of(briefing.with_bayes ? kBayesStart : "base_rate");
  add(recipes, usual);
  if (briefing.classes == 2) {
    for (const double p : {0.5, 0.01, 0.05, 0.1, 0.2, 0.35, 0.65, 0.8, 0.9, 0.95, 0.99}) {
      add(recipes, constant_at(p));
    }
    add(recipes, with(constant_at(0.5), &Recipe::bisection, {}));
  }
  add(recipes, with(usual, &Recipe::bisection, {.width = 0.002}));
  add(recipes, with(Recipe::of("base_rate"), &Recipe::bisection, kDecoyBisection));
  add_paddings(recipes, learner);
  for (const Steering& steering : steerings_for(briefing)) {
    add(recipes, with(learner, &Recipe::steering, steering));
    // A slow learner uses fewer bins, and so has fewer errors to cancel.
    if (steering.figure == "ece" && steering.after == 0) {
      add(recipes, with(Recipe::of("base_rate"), &Recipe::steering, steering));
    }
  }
  add_levels(recipes, learner);
  // Ranks are won early in a game, which leaves its end for mending the calibration.
  for (const double slack : {0.12, 0.35}) {
    const Recipe ranking = with(learner, &Recipe::bisection, {.slack = slack, .width = 0.002});
    for (const char* figure : {"ece", "z"}) {
      add(recipes, with(ranking, &Recipe::steering, {figure, 0, 0.8, 3}));
    }
  }
  for (const std::string& start : starts) add(recipes, Recipe::of(start));
  return recipes;
}

std::vector<Recipe> neighbours_of(const Recipe& recipe, const Briefing& briefing) {
  if (briefing.classes == 0) return neighbours_for_amounts(recipe);
  Recipes recipes = {recipe};
  const auto vary = [&](const auto& setting_of, double most) {
    for (const double factor : {0.5, 0.75, 1.33, 2.0}) {
      Recipe varied = recipe;
      double& setting = setting_of(varied);
      setting = short_form(std::min(most, factor * setting));
      add(recipes, std::move(varied));
    }
  };
  if (recipe.constant.size() == 1) vary([](Recipe& r) -> double& { return r.constant[0]; }, 0.999);
  for (const char* start : {"base_rate", "persistence"}) {
    add(recipes, {start, {}, recipe.padding, recipe.bisection, recipe.steering});
  }
  if (recipe.bisection) {
    vary([](Recipe& r) -> double& { return r.bisection->slack; }, 1);
    vary([](Recipe& r) -> double& { return r.bisection->pull; }, 1);
    for (const double width : {0.02, 0.08}) {
      add(recipes, with(recipe, &Recipe::bisection,
                        {recipe.bisection->slack, recipe.bisection->pull, width}));
    }
    // With fewer digits it ranks less boldly, which a test of calibration may overlook.
    for (const std::uint64_t decimals : {4, 6, 9, 12}) {
      const Bisection& own = *recipe.bisection;
      add(recipes, with(recipe, &Recipe::bisection, {own.slack, own.pull, 0.002, decimals}));
    }
  } else {
    add_levels(recipes, recipe);
  }
  if (recipe.steering) {
    vary([](Recipe& r) -> double& { return r.steering->pace; }, 1000);
    vary([](Recipe& r) -> double& { return r.steering->after; }, 0.93);
  }
  if (recipe.padding) vary([](Recipe& r) -> double& { return r.padding->odds; }, 1000);
  add_paddings(recipes, recipe);
  for (const Steering& steering : steerings_for(briefing)) {
    add(recipes, with(recipe, &Recipe::steering, steering));
  }
  return recipes;
}

std::vector<Recipe> simpler_than(const Recipe& recipe) {
  Recipes recipes(4, recipe);
  recipes[0].bisection.reset();
  if (recipe.bisection) recipes[1].bisection = {recipe.bisection->slack, recipe.bisection->pull, 0};
  recipes[2].padding.reset();
  recipes[3].steering.reset();
  if (recipe.steers_misses()) recipes.push_back(Recipe::of(recipe.start));
  std::erase(recipes, recipe);
  std::erase(recipes, Recipe::of(kBayesStart));
  return recipes;
}

}  // namespace forecheck::attacking
