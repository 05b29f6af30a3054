#include "forecheck/checks/check_table.hpp"

#include <algorithm>
#include <array>

#include "forecheck/checks/backtest.hpp"
#include "forecheck/checks/biased.hpp"
#include "forecheck/checks/calibration.hpp"
#include "forecheck/checks/classical.hpp"
#include "forecheck/checks/knowledge.hpp"
#include "forecheck/checks/segment.hpp"
#include "forecheck/core/stated.hpp"

namespace forecheck {
namespace {

template <class Made, auto... Before>
std::unique_ptr<Check> at_level(double level) {
  return std::make_unique<Made>(Before..., level);
}

template <Claim Fault>
std::unique_ptr<Check> bets_on(double level) {
  return std::make_unique<CalibrationCheck>(level, Fault);
}

template <Classical Test>
constexpr CheckInfo classical_check(std::string_view name, std::string_view meaning,
                                    std::string_view source) {
  return {.name = name,
          .meaning = meaning,
          .source = source,
          .guarantee = Guarantee::kApproximate,
          .accepts = [](const Record& record) { return !record.kind.is_amount(); },
          .make = at_level<ClassicalCheck, Test>};
}

template <Backtest Test>
constexpr CheckInfo backtest_check(std::string_view name, std::string_view meaning,
                                   std::string_view source) {
  return {.name = name,
          .meaning = meaning,
          .source = source,
          .guarantee = Guarantee::kApproximate,
          .better = Better::kLower,
          .accepts =
              [](const Record& record) {
                return record.kind.is_amount() &&
                       (Test != Backtest::kTrafficLight || record.stated->form.is_value_at_risk());
              },
          .make = at_level<BacktestCheck, Test>,
          .in_games = false};
}

constexpr auto kChecks = std::to_array<CheckInfo>({
    {.name = "knowledge",
     .meaning = "Tells more than a copy that sees only the past and the calendar",
     .guarantee = Guarantee::kAnytime,
     .claim = Claim::kKnowledge,
     .make = at_level<KnowledgeCheck, Rung::kHeadline>},
    {.name = "beats_base_rate",
     .meaning = "Beats the base rate, even the best constant in hindsight",
     .source = "Wasserman, Ramdas and Balakrishnan 2020",
     .guarantee = Guarantee::kAnytime,
     .claim = Claim::kBeatsBaseRate,
     .make = at_level<KnowledgeCheck, Rung::kBaseRate>},
    {.name = "calibration",
     .meaning = "A gambler who bets against the forecasts does not get rich",
     .source = "Ville 1939",
     .guarantee = Guarantee::kAnytime,
     .better = Better::kLower,
     .claim = Claim::kMiscalibration,
     .make = bets_on<Claim::kMiscalibration>},
    {.name = "biased",
     .meaning =
         "Does better than anyone could against a fair coin (Chung, Lui and Pass, Theorem 19)",

     .guarantee = Guarantee::kOneLook,
     .accepts = [](const Record& record) { return record.kind.is_one_event(); },
     .make = [](double level) -> std::unique_ptr<Check> {
       return std::make_unique<BiasedCheck>(std::nullopt, level);
     },
     .label = "beats a coin"},
    {.name = "segment",
     .meaning =
         "Each segment's first forecast is near its frequency (Chung, Lui and Pass, Theorem 29)",

     .guarantee = Guarantee::kOneLook,
     .better = Better::kLower,
     .accepts =
         [](const Record& record) {
           return record.kind.is_one_event() && !record.frame.segments.empty();
         },
     .make = [](double) -> std::unique_ptr<Check> { return std::make_unique<SegmentCheck>(); }},
    classical_check<Classical::kHosmerLemeshow>("hosmer_lemeshow",
                                                "Chi-squared test of calibration in ten groups",
                                                "Hosmer and Lemeshow 1980"),
    classical_check<Classical::kSpiegelhalter>(
        "spiegelhalter", "Z test that the Brier score is what the forecasts imply",
        "Spiegelhalter 1986"),
    classical_check<Classical::kKuiper>("kuiper",
                                        "Range of the errors cumulated in order of forecast",
                                        "Arrieta-Ibarra et al. 2022"),
    classical_check<Classical::kKs>(
        "ks", "Largest magnitude of the errors cumulated in order of forecast",
        "Arrieta-Ibarra et al. 2022"),
    backtest_check<Backtest::kKupiec>("kupiec", "An amount misses as often as it should",
                                      "Kupiec 1995"),
    backtest_check<Backtest::kChristoffersen>("christoffersen",
                                              "It does so, and one miss does not foretell another",
                                              "Christoffersen 1998"),
    backtest_check<Backtest::kTrafficLight>(
        "traffic_light", "A value at risk is in the green zone over its last 250 rows",
        "Basel Committee 1996"),
    {.name = "stable",
     .meaning = "A gambler who may start betting at any step, however late, does not get rich",
     .source = "Shiryaev 1963; Roberts 1966",
     .guarantee = Guarantee::kAnytime,
     .better = Better::kLower,
     .claim = Claim::kInstability,
     .accepts = [](const Record& record) { return record.frame.timing.ordered; },
     .make = bets_on<Claim::kInstability>,
     .is_quiet = true},
    {.name = "subgroups",
     .meaning = "A gambler who bets within one subgroup of the scanned columns does not get rich",
     .source = "Wang and Ramdas 2022",
     .guarantee = Guarantee::kAnytime,
     .better = Better::kLower,
     .claim = Claim::kFailingSubgroup,
     .make = bets_on<Claim::kFailingSubgroup>,
     .in_games = false},
    {.name = "rule",
     .meaning = "A condition on the record's figures; --rule is short for this",
     .guarantee = Guarantee::kNone},
});

}  // namespace

std::span<const CheckInfo> check_table() { return kChecks; }

const CheckInfo* find_check(std::string_view name) {
  const auto* found = std::ranges::find(kChecks, name, &CheckInfo::name);
  return found == kChecks.end() ? nullptr : found;
}

}  // namespace forecheck
