#include "forecheck/table/plan/usual_names.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "forecheck/core/text.hpp"
#include "forecheck/table/cells/spelling.hpp"

namespace forecheck::table {
namespace {

/// By Role. docs/input.md lists them too.
constexpr std::array<std::string_view, 6> kUsualNames = {
    "prob probability proba forecast p pred prediction predicted y_prob y_pred p_hat",
    "outcome obs observed observation y y_true actual result label resolution happened",
    "date time timestamp datetime day",
    "forecaster model",
    "year yyyy season month mm week",
    "side team team1 player candidate party club competitor contestant selection name team_name "
    "player_name",
};

std::vector<std::string_view> usual_names(Role role) {
  return split_at(kUsualNames.at(static_cast<std::size_t>(role)), ' ');
}

}  // namespace

Names usual_columns(const Header& header, Role role) {
  const std::vector<std::string_view> usual = usual_names(role);
  Names found;
  for (const std::string& name : header.names()) {
    if (std::ranges::find(usual, loose_name(name)) != usual.end()) found.push_back(name);
  }
  return found;
}

IsExpectedName expected_names(const RecordOptions& options) {
  std::unordered_set<std::string> expected;
  for (const Role role : {Role::kForecast, Role::kOutcome, Role::kTime, Role::kForecaster}) {
    for (const std::string_view name : usual_names(role)) expected.emplace(name);
  }
  for (const std::string& list :
       {join(options.forecast, ","), join(options.categories, ","), options.forecaster,
        options.category, options.outcome, options.time, options.event, options.issued,
        options.segment, options.successes, options.trials, options.by, options.weight}) {
    expected.insert(loose_name(list));
    for (const std::string_view item : split_at(list, ',')) {
      const std::string_view sum = split_at(item, '=').back();
      expected.insert(loose_name(sum));
      for (const std::string_view name : split_at(sum, '+')) expected.insert(loose_name(name));
    }
  }
  expected.erase("");
  return [names = std::move(expected)](std::string_view name) {
    return names.contains(loose_name(name));
  };
}

}  // namespace forecheck::table
