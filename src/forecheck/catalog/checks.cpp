#include <fmt/format.h>
#include <fmt/ranges.h>

#include <limits>
#include <optional>

#include "forecheck/catalog/tables.hpp"
#include "forecheck/checks/against_nature.hpp"
#include "forecheck/checks/check_table.hpp"
#include "forecheck/checks/kind.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/game/amount_game.hpp"
#include "forecheck/kinds/probabilities/biased.hpp"
#include "forecheck/kinds/probabilities/ece.hpp"
#include "forecheck/kinds/probabilities/fixed_segments.hpp"
#include "forecheck/script/players.hpp"
#include "forecheck/script/rule.hpp"

namespace forecheck::catalog {
namespace {

constexpr CatalogParameter kLevel = {"level", kOptional,
                                     "the chance of a false alarm; --level if left out"};

Factory<Check> audit_check(Arguments& a) {
  return [make = find_check(a.name())->make, level = a.level()] { return make(level); };
}

/// The rows of the checks that audits run, and that take nothing but a level.
Table<Factory<Check>> audit_checks(Kind kind, const Table<Factory<Check>>& but) {
  Table<Factory<Check>> rows;
  for (const CheckInfo& check : check_table()) {
    if (!check.in_games || find_row(but, check.name) != nullptr ||
        (check.kind != nullptr && !check.kind->holds(kind)))
      continue;
    rows.push_back({{check.name, check.meaning, {kLevel}}, audit_check});
  }
  return rows;
}

Factory<Check> biased(Arguments& a) {
  std::optional<Bias> bias;
  if (a.has("alpha") || a.has("beta")) bias = Bias{a.number("alpha"), a.number("beta")};
  return copies_of<Check>(BiasedCheck(bias, a.level()));
}

template <class Thing>
Factory<Check> against(const PoolMember& nature, double parameter) {
  if (nature.state_bits > 0) {
    throw InputError(fmt::format("{} needs its public state, which no check sees", nature.label),
                     "Name a nature without state.");
  }
  return tried<Check>(
      [make = nature.make, parameter] { return std::make_unique<Thing>(make(), parameter); });
}

Factory<Check> rule(Arguments& a) {
  return tried<Check>([text = a.text("expression")] { return std::make_unique<RuleCheck>(text); });
}

}  // namespace

const Table<Factory<Check>>& check_rows() {
  static const Table<Factory<Check>> table = {
      {{"ece",
        "The expected calibration error, on ten bins, is small",
        {{"max", "0.05", "the most that passes"}}},
       [](Arguments& a) { return copies_of<Check>(EceCheck(a.number("max"))); }},
      {{"biased",
        find_check("biased")->meaning,
        {{"alpha", kOptional, "the share of days on which nature is biased"},
         {"beta", kOptional, "how far from 1/2 it is then; leave both out to go by the level"},
         kLevel},
        "biased(alpha=1, beta=0.3)"},
       biased},
      {{"segment",
        find_check("segment")->meaning,
        {{"k", kRequired, "the days in a segment"}},
        "segment(k=10)"},
       [](Arguments& a) {
         return copies_of<Check>(
             FixedSegmentsCheck(a.integer("k", 2, std::numeric_limits<RowIndex>::max())));
       }},
      {{"likelihood_ratio",
        "A rival nature did not make the outcomes 1/level times as likely",
        {{"rival", kRequired, "a nature"}, kLevel},
        "likelihood_ratio(rival=iid(p=0.3))"},
       [](Arguments& a) { return against<LikelihoodRatioCheck>(a.nature("rival"), a.level()); }},
      {{"entropy",
        "The log score is near a known nature's entropy (Fortnow and Vohra, section 1)",
        {{"nature", kRequired, "the nature taken to be real"},
         {"margin", "0.05", "the largest gap that passes, in nats a day"}},
        "entropy(nature=iid(p=0.3))"},
       [](Arguments& a) { return against<EntropyCheck>(a.nature("nature"), a.number("margin")); }},
      {{"rule",
        find_check("rule")->meaning,
        {{"expression", kRequired, "the condition, in Lua"}},
        "rule(expression=\"ece < 0.1 and ks_p > 0.05\")"},
       rule},
      {{"lua",
        "Your own: a Lua script that defines check(record)",
        {kScriptFile, kScriptSource},
        "lua(file=examples/halves_check.lua)"},
       [](Arguments& a) { return lua_check(a.script()); }},
  };
  static const auto whole = joined({audit_checks(Kind::binary(), table), table, hardness_checks(),
                                    host_rows<Factory<Check>, &HostFunctions::check>()});
  return whole;
}

const Table<Factory<Check>>& amount_checks() {
  static const Table<Factory<Check>> own = {*find_row(check_rows(), "rule"),
                                            *find_row(check_rows(), "lua")};
  static const auto whole = joined({audit_checks(Kind::amounts(), own), own,
                                    host_rows<Factory<Check>, &HostFunctions::check>()});
  return whole;
}

}  // namespace forecheck::catalog

void forecheck::require_playable(Check& check, const std::vector<double>& levels,
                                 std::size_t days) {
  constexpr std::size_t kMostDays = 1000;
  AmountGame game;
  game.deal({{.secret = AmountNature::Secret::kMean}, levels},
            std::clamp<std::size_t>(days, 1, kMostDays), {});
  Figures figures(game.record(game.truth()));
  RandomStream coins;
  const Verdict verdict = check.judge(figures, coins);
  if (verdict.passed || verdict.statistic) return;
  std::string what = "the check";
  std::string_view why = verdict.meaning;
  if (const auto* const rule = dynamic_cast<const RuleCheck*>(&check)) {
    const auto lacking = std::ranges::find_if_not(
        rule->figures(), [&](const FigureInfo* figure) { return figure->of(figures).has_value(); });
    if (lacking != rule->figures().end()) what = (*lacking)->name;
    if (why == FigureInfo().when_undefined) why = "It is a figure of probabilities.";
  }
  throw InputError(fmt::format("{} cannot be worked out from {} of forecasts at ⟦--levels {}⟧",
                               what, count_of(days, "day"), fmt::join(levels, ",")),
                   fmt::format("{} Change the check, the levels or ⟦--days⟧.", why));
}
