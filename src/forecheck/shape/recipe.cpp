#include "forecheck/shape/recipe.hpp"

#include <fmt/format.h>

#include <unordered_set>

#include "forecheck/shape/amounts.hpp"
#include "forecheck/shape/missing_option.hpp"

namespace forecheck::reading {
namespace {

constexpr Role kForecastRole{
    "forecast", "prob probability proba forecast p pred prediction predicted y_prob y_pred p_hat"};
constexpr Role kOutcomeRole{
    "outcome", "outcome obs observed observation y y_true actual result label resolution happened"};
constexpr Role kTimeRole{"time", "date time timestamp datetime day"};
constexpr Role kForecasterRole{"forecaster", "forecaster model"};
// These are too likely beside another usual name to be set against it.
constexpr Role kLastResortOutcomeRole{"outcome", "won default defaulted"};
constexpr Role kLastResortForecastRole{"forecast", "pd"};
constexpr Role kLastResortTimeRole{"time", "ds"};
/// Beside one of these, a plain date is when the forecast was made.
constexpr Role kTargetTimeRole{"time", "target_end_date target_date"};
/// Whom a row is about, when both sides of a contest have one.
constexpr Role kSideRole{"side",
                         "side team team1 player candidate party club competitor contestant "
                         "selection name team_name player_name"};

Names usual_columns(const Header& header, const Role& role) {
  Names found;
  for (const std::string& name : header.names()) {
    if (role.is_usual(name)) found.push_back(name);
  }
  return found;
}

/// The usual columns for a role that no option has given another meaning.
Names candidates(const Recipe& recipe, const Header& header, const Role& role) {
  Names found = usual_columns(header, role);
  const auto exclude = [&](const Names& taken) {
    for (const std::string& name : taken) std::erase(found, name);
  };
  // A file of outcomes may use a name that the forecasts' file uses for something else.
  const bool has_two_files = !recipe.options.truth.empty();
  if (has_two_files && role.name == kOutcomeRole.name) {
    std::ranges::for_each(std::array{recipe.by, recipe.keys[kEvent], recipe.keys[kTime]}, exclude);
    if (found.size() > 1) exclude(recipe.keys[kCategory]);
    return found;
  }
  if (!has_two_files) exclude(recipe.outcome);
  for (const Formula& formula : recipe.formulas) std::ranges::for_each(formula.sums, exclude);
  std::ranges::for_each(recipe.amounts, exclude);
  std::ranges::for_each(std::array{recipe.forecaster, recipe.keys[kCategory], recipe.predicted},
                        exclude);
  if (role.name != kTimeRole.name) {
    std::ranges::for_each(std::array{recipe.by, recipe.keys[kEvent], recipe.keys[kTime]}, exclude);
  }
  return found;
}

/// Throws if there are several candidates, or none for a role that has to be filled.
Names choose(Recipe& recipe, const Header& header, const Role& role, bool is_needed) {
  const Names found = candidates(recipe, header, role);
  const std::string what(role.name);
  if (found.size() > 1) {
    const bool is_time = role.name == kTimeRole.name;
    throw MissingOption(
        Location{header.file()},
        fmt::format("several columns could be the {}: {}", what, quoted_list(found)),
        is_time ? "Choose, or pass ⟦--file-order⟧ or ⟦--unordered⟧." : "Choose one.", what,
        is_time ? join(found, ",") : found.front());
  }
  if (found.empty() && is_needed) {
    throw MissingOption(Location{header.file()}, "no column has a usual name for the " + what,
                        header.listing() + " Name one.", what, "COLUMN");
  }
  recipe.note_chosen(found, role);
  return found;
}

Names unless_none(const Header& header, const std::string& list) {
  return list == "@none" && !header.has(list) ? Names() : header.columns(list);
}

Recipe with_named_columns(Recipe recipe, const Header& header, const Header* truth) {
  const RecordOptions& options = recipe.options;
  const auto one = [&](const std::string& name) {
    return name.empty() ? Names() : Names{header.names()[header.index(name)]};
  };
  const bool joins_files = options.forecaster == "@none" || options.forecaster == "@folder";
  if (!joins_files || header.has(options.forecaster)) recipe.forecaster = one(options.forecaster);
  recipe.keys = {header.columns(options.time), unless_none(header, options.issued),
                 header.columns(options.event), one(options.category),
                 header.columns(options.segment)};
  if (!options.cohort.empty()) recipe.keys[kTime] = header.columns(options.cohort);
  if (recipe.has_leads()) recipe.keys[kIssued] = one(options.lead_column);
  recipe.keys[kSeries] = unless_none(header, options.series);
  recipe.keys[kPart] = one(options.quantile_level + options.member);
  recipe.amounts = {one(options.weight), one(options.successes), one(options.trials)};
  const Header& of_outcomes = truth != nullptr ? *truth : header;
  recipe.outcome_is_sum = options.outcome.find('+') != std::string::npos &&
                          !options.thresholds.empty() && !of_outcomes.has(options.outcome);
  recipe.outcome = of_outcomes.columns(options.outcome, recipe.outcome_is_sum ? '+' : ',');
  const auto is_column = [&](std::string_view name) {
    return header.has(name) || of_outcomes.has(name);
  };
  const auto add_from_either_file = [&](const std::string& list, Names& all, Names& in_truth) {
    for (const std::string& name : split_list(list, ',', is_column)) {
      const Header& owner = header.has(name) || !is_column(name) ? header : of_outcomes;
      all.push_back(owner.names()[owner.index(name)]);
      if (&owner != &header) in_truth.push_back(all.back());
    }
  };
  add_from_either_file(options.by, recipe.by, recipe.by_in_truth);
  for (const std::string& list : options.attributes)
    add_from_either_file(list, recipe.attributes, recipe.attributes_elsewhere);
  recipe.predicted = one(options.predicted);
  // Each class is hit at its own rate, and knowing that is not knowledge.
  if (!recipe.predicted.empty() && recipe.purpose == ReadFor::kVerdicts && options.cohort.empty())
    recipe.keys[kSeries].push_back(recipe.predicted.front());
  for (const std::string& where : options.where) {
    recipe.conditions.emplace_back(where, is_column, options.date_format);
  }
  return recipe;
}

Recipe with_time(Recipe recipe, const Header& header) {
  const RecordOptions& options = recipe.options;
  Names& time = recipe.keys[kTime];
  if (!recipe.for_verdicts() && !recipe.has(kEvent) && !recipe.has(kPart) &&
      options.baseline.empty() && options.issued.empty() && !options.crowd) {
    time.clear();
  } else if (time.empty() && !options.file_order && !options.unordered) {
    time = choose(recipe, header, kTargetTimeRole, false);
    if (time.empty()) time = choose(recipe, header, kTimeRole, false);
    if (time.empty()) time = choose(recipe, header, kLastResortTimeRole, false);
    recipe.time_was_chosen = !time.empty();
    if (time.empty()) {
      recipe.long_periods = candidates(recipe, header, kPeriodRole);
    } else if (loose_name(time.front()) == "day") {
      recipe.long_periods = usual_columns(header, kPeriodRole);
    }
  }
  if (time.empty() && recipe.has(kIssued) && !recipe.has_leads() &&
      (!recipe.has(kEvent) || options.drop_late)) {
    throw InputError("⟦--issued⟧ needs ⟦--time⟧",
                     "Name the column that tells when each outcome became known: ⟦--time COL⟧.");
  }
  if (recipe.has(kPart) && !recipe.has(kEvent)) {
    if (time.empty()) {
      throw InputError("nothing tells which rows make up one forecast",
                       "Name the columns that identify one event: ⟦--event COL,COL⟧.");
    }
    if (options.series.empty()) {
      recipe.keys[kSeries] = candidates(recipe, header, kSeriesRole);
      recipe.note_chosen(recipe.keys[kSeries], kSeriesRole);
    }
    recipe.keys[kEvent] = time;
    for (const std::string& name : recipe.keys[kSeries]) recipe.keys[kEvent].push_back(name);
  }
  return recipe;
}

void refuse_outcome_as_forecast(const Recipe& recipe) {
  for (const Formula& formula : recipe.formulas) {
    for (const Names& sum : formula.sums) {
      if (std::ranges::find_first_of(sum, recipe.outcome) == sum.end()) continue;
      throw InputError(fmt::format("the forecast {} is also the outcome", in_quotes(formula.name)),
                       "Name different columns for the two.");
    }
  }
}

Recipe with_usual_forecast(Recipe recipe, const Header& header) {
  const RecordOptions& options = recipe.options;
  const bool has_only_constants = options.forecast.empty() && !options.constant.empty();
  if (has_only_constants) {
    recipe.passed_over = candidates(recipe, header, kForecastRole);
    std::erase_if(recipe.passed_over, [&](const std::string& name) {
      return loose_name(name) == loose_name(options.baseline);
    });
  }
  // A comparison needs someone to set a lone constant against.
  const bool lacks_a_rival = recipe.purpose == ReadFor::kComparison &&
                             recipe.formulas.size() == 1 && !recipe.passed_over.empty() &&
                             !header.has(options.baseline);
  if (!recipe.formulas.empty() && !lacks_a_rival) return recipe;
  recipe.passed_over.clear();
  Names column = choose(recipe, header, kForecastRole, false);
  if (column.empty()) column = choose(recipe, header, kLastResortForecastRole, true);
  recipe.formulas.insert(recipe.formulas.begin(), {column.front(), {column}});
  return recipe;
}

}  // namespace

bool Role::is_usual(std::string_view column) const {
  return std::ranges::count(split_at(usual_names, ' '), loose_name(column)) > 0;
}

std::function<bool(std::string_view)> expected_names(const RecordOptions& options) {
  std::unordered_set<std::string> expected;
  for (const Role& role :
       {kForecastRole, kOutcomeRole, kTimeRole, kForecasterRole, kLastResortForecastRole,
        kLastResortOutcomeRole, kLastResortTimeRole, kTargetTimeRole}) {
    for (const std::string_view name : split_at(role.usual_names, ' ')) expected.emplace(name);
  }
  for (const std::string& list : {join(options.forecast, ","),
                                  join(options.categories, ","),
                                  options.forecaster,
                                  options.category,
                                  options.outcome,
                                  options.time,
                                  options.event,
                                  options.issued,
                                  options.segment,
                                  options.successes,
                                  options.trials,
                                  options.by,
                                  options.weight,
                                  options.baseline,
                                  options.series,
                                  options.cohort,
                                  options.lead_column,
                                  options.baseline_odds,
                                  options.predicted,
                                  join(options.attributes, ","),
                                  amount_columns(options)}) {
    expected.insert(loose_name(list));
    for (const std::string_view item : split_at(list, ',')) {
      const std::string_view sum = split_at(item, '=').back();
      expected.insert(loose_name(sum.substr(sum.find(':') + 1)));
      expected.insert(loose_name(sum));
      for (const std::string_view name : split_at(sum, '+')) expected.insert(loose_name(name));
    }
  }
  for (const std::string& where : options.where) {
    expected.insert(loose_name(where.substr(0, where.find_first_of("=!<>"))));
  }
  expected.erase("");
  return [expected](std::string_view name) { return expected.contains(loose_name(name)); };
}

Names usual_times(const Header& header) { return usual_columns(header, kTimeRole); }

Recipe make_recipe(const RecordOptions& options, ReadFor purpose, const Header& header,
                   const Header* truth) {
  Recipe named = with_named_columns(with_formulas({options, purpose}, header), header, truth);
  Recipe chosen = with_baseline(with_usual_forecast(std::move(named), header), header);
  if (chosen.outcome.empty() && !chosen.has_counts() && options.always.empty()) {
    const Header& owner = truth != nullptr ? *truth : header;
    chosen.outcome = choose(chosen, owner, kOutcomeRole, false);
    if (chosen.outcome.empty())
      chosen.outcome = choose(chosen, owner, kLastResortOutcomeRole, true);
  }
  if (options.forecaster.empty())
    chosen.forecaster = choose(chosen, header, kForecasterRole, false);
  Recipe recipe = with_classes(with_time(std::move(chosen), header));
  if (recipe.has(kEvent) && recipe.is_binary() && !recipe.has_counts() &&
      recipe.predicted.empty()) {
    recipe.keys[kSide] = candidates(recipe, header, kSideRole);
  }
  if (truth == nullptr) refuse_outcome_as_forecast(recipe);
  return recipe;
}

}  // namespace forecheck::reading
