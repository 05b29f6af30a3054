#include "forecheck/shape/recipe/recipe.hpp"

#include <fmt/format.h>

#include <unordered_set>

#include "forecheck/shape/missing_option.hpp"

namespace forecheck::reading {
namespace {

constexpr Role kForecastRole{
    "forecast", "prob probability proba forecast p pred prediction predicted y_prob y_pred p_hat"};
constexpr Role kOutcomeRole{
    "outcome", "outcome obs observed observation y y_true actual result label resolution happened"};
constexpr Role kForecasterRole{"forecaster", "forecaster model"};
// These are too likely beside another usual name to be set against it.
constexpr Role kLastResortOutcomeRole{"outcome", "won default defaulted"};
constexpr Role kTargetRole{"outcome", "target"};
constexpr Role kLastResortForecastRole{"forecast", "pd"};
constexpr Role kLastResortTimeRole{"time", "ds"};
/// Beside one of these, a plain date is when the forecast was made.
constexpr Role kTargetTimeRole{"time", "target_end_date target_date"};
/// Whom a row is about, when both sides of a contest have one.
constexpr Role kSideRole{"side",
                         "side team team1 player candidate party club competitor contestant "
                         "selection name team_name player_name"};

/// The usual columns for a role that no option has given another meaning.
Names candidates(const Recipe& recipe, const Header& header, const Role& role) {
  Names found = role.columns_in(header);
  const auto exclude = [&](const Names& taken) {
    for (const std::string& name : taken) std::erase(found, name);
  };
  // A file of outcomes may use a name that the forecasts' file uses for something else.
  const bool has_two_files = !recipe.truth.empty();
  if (role.name != kTimeRole.name)
    std::ranges::for_each(std::array{recipe.by, recipe.keys[kEvent], recipe.keys[kTime]}, exclude);
  if (has_two_files && role.name == kOutcomeRole.name) {
    if (found.size() > 1) exclude(recipe.keys[kCategory]);
    return found;
  }
  if (!has_two_files) exclude(recipe.outcome);
  for (const Formula& formula : recipe.formulas) std::ranges::for_each(formula.sums, exclude);
  std::ranges::for_each(recipe.amounts, exclude);
  std::ranges::for_each(std::array{recipe.forecaster, recipe.keys[kCategory], recipe.predicted},
                        exclude);
  return found;
}

/// By the first of these roles that has a candidate. Throws if it has several, or if there is none
/// and one is needed.
Names choose(Recipe& recipe, const Header& header, std::initializer_list<Role> roles,
             bool is_needed) {
  const Role& role = *roles.begin();
  Names found;
  for (const Role& next : roles) {
    if (found.empty()) found = candidates(recipe, header, next);
  }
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

void add_named_columns(Recipe& recipe, const Header& header, const Header& of_outcomes) {
  const NamedColumns& named = recipe.named;
  const auto one = [&](const std::string& name) {
    return name.empty() ? Names() : Names{header.spelling(name)};
  };
  if (header.has(named.forecaster)) recipe.records = Records::kEachFile;
  if (recipe.records == Records::kEachFile) recipe.forecaster = one(named.forecaster);
  for (const Key key : {kTime, kIssued, kCloses, kEvent, kCategory, kSegment, kSeries, kPart}) {
    const std::string& list = named.keys[key];
    const bool is_one = key == kCategory || key == kPart || (key == kIssued && recipe.has_leads);
    const bool is_none = (key == kIssued || key == kSeries) && list == "@none" && !header.has(list);
    if (is_one || !is_none) recipe.keys[key] = is_one ? one(list) : header.columns(list);
  }
  recipe.amounts[kWeight] = one(named.weight);
  if (const auto* counts = recipe.outcome_rule.as<Counts>()) {
    recipe.amounts[kSuccesses] = header.columns(counts->successes, '+');
    recipe.amounts[kTrials] = header.columns(counts->trials, '+');
  }
  recipe.outcome_is_sum = named.outcome.find('+') != std::string::npos &&
                          recipe.outcome_rule.as<Thresholds>() && !of_outcomes.has(named.outcome);
  recipe.outcome = of_outcomes.columns(named.outcome, recipe.outcome_is_sum ? '+' : ',');
  if (const auto* predicted = recipe.outcome_rule.as<Predicted>()) {
    recipe.predicted = header.columns(predicted->column);
    if (recipe.classes_are_series()) recipe.keys[kSeries].push_back(recipe.predicted.front());
  }
}

/// Groups, attributes and conditions.
void add_columns_of_either_file(Recipe& recipe, const Header& header, const Header& of_outcomes) {
  const auto is_column = [&](std::string_view name) {
    return header.has(name) || of_outcomes.has(name);
  };
  const auto add_from_either_file = [&](const std::string& list, Names& all, Names& in_truth) {
    for (const std::string& name : split_list(list, ',', is_column)) {
      if (&all == &recipe.by && name == "lead" && recipe.is_amount() && !is_column(name)) {
        recipe.is_by_lead = true;
        continue;
      }
      const Header& owner = header.has(name) || !is_column(name) ? header : of_outcomes;
      all.push_back(owner.spelling(name));
      if (&owner != &header) in_truth.push_back(all.back());
    }
  };
  add_from_either_file(recipe.named.by, recipe.by, recipe.by_in_truth);
  for (const std::string& list : recipe.kept_columns)
    add_from_either_file(list, recipe.attributes, recipe.attributes_elsewhere);
  for (const std::string& where : recipe.named.where)
    recipe.conditions.emplace_back(where, is_column, recipe.date_format);
}

void settle_time(Recipe& recipe, const Header& header) {
  Names& time = recipe.keys[kTime];
  const bool matches_rows = recipe.has(kEvent) || recipe.has(kPart) ||
                            recipe.baseline.as<Rival>() || recipe.baseline.as<Crowd>();
  if (!recipe.for_verdicts() && !matches_rows && !recipe.wants_history() &&
      (recipe.has_leads || !recipe.is_named(kIssued))) {
    time.clear();
  } else if (time.empty() && recipe.order == Order::kTime) {
    time = choose(recipe, header, {kTargetTimeRole, kTimeRole, kLastResortTimeRole}, false);
    recipe.time_was_chosen = !time.empty();
    if (time.empty()) {
      recipe.long_periods = candidates(recipe, header, kPeriodRole);
    } else if (loose_name(time.front()) == "day") {
      recipe.long_periods = kPeriodRole.columns_in(header);
    }
  }
  if (time.empty() && recipe.has(kIssued) && !recipe.has_leads &&
      (!recipe.has(kEvent) || (recipe.drops_late && !recipe.has(kCloses)))) {
    throw InputError("⟦--issued⟧ needs ⟦--time⟧",
                     "Name the column that tells when each outcome became known: ⟦--time COL⟧.");
  }
  if (recipe.has(kPart) && !recipe.has(kEvent)) {
    if (time.empty()) {
      throw InputError("nothing tells which rows make up one forecast", kNameTheEvent);
    }
    if (!recipe.is_named(kSeries)) {
      recipe.keys[kSeries] = candidates(recipe, header, kSeriesRole);
      recipe.note_chosen(recipe.keys[kSeries], kSeriesRole);
    }
    recipe.keys[kEvent] = time;
    for (const std::string& name : recipe.keys[kSeries]) recipe.keys[kEvent].push_back(name);
  }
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

void match_predicted(const Recipe& recipe) {
  if (recipe.predicted.size() > 1 && !recipe.marks_wrong_classes()) {
    throw InputError("⟦--predicted⟧ names several classifiers, and each is right on other rows",
                     "Name one at a time, or set them side by side with `forecheck compare`.");
  }
  if (!recipe.marks_wrong_classes() || recipe.predicted.size() == recipe.formulas.size()) return;
  throw InputError(
      fmt::format("⟦--predicted⟧ names {}, for {}", count_of(recipe.predicted.size(), "column"),
                  count_of(recipe.formulas.size(), "forecast")),
      "Give each classifier's class, and its confidence in the same order: ⟦--predicted a,b⟧ "
      "⟦--forecast p_a,p_b⟧.");
}

void add_usual_forecast(Recipe& recipe, const Header& header) {
  const std::string baseline = recipe.baseline.as<Rival>() ? recipe.baseline.as<Rival>()->name : "";
  if (recipe.is_binary() && recipe.named.forecasts.empty() && !recipe.formulas.empty()) {
    recipe.passed_over = candidates(recipe, header, kForecastRole);
    std::erase_if(recipe.passed_over, [&](const std::string& name) {
      return loose_name(name) == loose_name(baseline);
    });
  }
  // A comparison needs someone to set a lone constant against.
  const bool lacks_a_rival = recipe.purpose == ReadFor::kComparison &&
                             recipe.formulas.size() == 1 && !recipe.passed_over.empty() &&
                             !header.has(baseline);
  if (!recipe.formulas.empty() && !lacks_a_rival) return;
  recipe.passed_over.clear();
  const Names column = choose(recipe, header, {kForecastRole, kLastResortForecastRole}, true);
  recipe.formulas.insert(recipe.formulas.begin(), {column.front(), {column}});
}

}  // namespace

std::function<bool(std::string_view)> expected_names(const Settings& settings) {
  std::unordered_set<std::string> expected;
  for (const Role& role :
       {kForecastRole, kOutcomeRole, kTimeRole, kForecasterRole, kLastResortForecastRole,
        kLastResortOutcomeRole, kLastResortTimeRole, kTargetTimeRole}) {
    for (const std::string_view name : split_at(role.usual_names, ' ')) expected.emplace(name);
  }
  const NamedColumns& named = settings.named;
  Names lists = {
      join(named.forecasts, ","),      named.forecaster, named.outcome, named.by, named.weight,
      join(settings.kept_columns, ",")};
  lists.insert(lists.end(), named.keys.begin(), named.keys.end());
  lists.insert(lists.end(), named.mentioned.begin(), named.mentioned.end());
  for (const std::string& list : lists) {
    expected.insert(loose_name(list));
    for (const std::string_view item : split_at(list, ',')) {
      const std::string_view sum = split_at(item, '=').back();
      expected.insert(loose_name(sum.substr(sum.find(':') + 1)));
      expected.insert(loose_name(sum));
      for (const std::string_view name : split_at(sum, '+')) expected.insert(loose_name(name));
    }
  }
  for (const std::string& where : named.where) {
    expected.insert(loose_name(where.substr(0, where.find_first_of("=!<>"))));
  }
  expected.erase("");
  return [expected](std::string_view name) { return expected.contains(loose_name(name)); };
}

bool has_usual_forecast(const Header& header) {
  return !kForecastRole.columns_in(header).empty() ||
         !kLastResortForecastRole.columns_in(header).empty();
}

Recipe make_recipe(Settings settings, const Header& header, const Header* truth) {
  const Header& of_outcomes = truth != nullptr ? *truth : header;
  Recipe recipe{std::move(settings)};
  add_formulas(recipe, header);
  add_named_columns(recipe, header, of_outcomes);
  add_columns_of_either_file(recipe, header, of_outcomes);
  add_usual_forecast(recipe, header);
  add_baseline(recipe, header);
  if (recipe.outcome.empty() && !recipe.has_counts() && !recipe.outcome_rule.as<Always>())
    recipe.outcome =
        choose(recipe, of_outcomes,
               {kOutcomeRole, recipe.is_backtest ? kTargetRole : kLastResortOutcomeRole}, true);
  recipe.has_own_outcomes =
      truth != nullptr && recipe.is_backtest && !recipe.hub && header.has(recipe.outcome.front());
  if (recipe.forecaster.empty() && recipe.records == Records::kEachFile)
    recipe.forecaster = choose(recipe, header, {kForecasterRole}, false);
  settle_time(recipe, header);
  match_classes(recipe);
  match_predicted(recipe);
  if (recipe.has(kEvent) && recipe.may_have_sides())
    recipe.keys[kSide] = candidates(recipe, header, kSideRole);
  if (truth == nullptr) refuse_outcome_as_forecast(recipe);
  return recipe;
}

}  // namespace forecheck::reading
