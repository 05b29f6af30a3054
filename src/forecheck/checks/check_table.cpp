#include "forecheck/checks/check_table.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "forecheck/checks/calibration.hpp"
#include "forecheck/checks/kind.hpp"
#include "forecheck/checks/knowledge.hpp"

namespace forecheck {
namespace {

template <Claim Fault>
std::unique_ptr<Check> bets_on(double level) {
  return std::make_unique<CalibrationCheck>(level, Fault);
}

/// Each kind's own checks go between these and the next.
constexpr auto kFirstChecks = std::to_array<CheckInfo>({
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
});

constexpr auto kLastChecks = std::to_array<CheckInfo>({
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

std::vector<CheckInfo> all_checks() {
  std::vector<CheckInfo> all(kFirstChecks.begin(), kFirstChecks.end());
  for (const ForecastKind* kind : all_kinds()) {
    for (const CheckInfo& check : kind->info().checks) all.emplace_back(check).kind = kind;
  }
  all.insert(all.end(), kLastChecks.begin(), kLastChecks.end());
  return all;
}

}  // namespace

bool CheckInfo::suits(const Record& record) const {
  return (kind == nullptr || kind->holds(record.kind)) && (accepts == nullptr || accepts(record));
}

std::span<const CheckInfo> check_table() {
  static const std::vector<CheckInfo> all = all_checks();
  return all;
}

const CheckInfo* find_check(std::string_view name) {
  const auto found = std::ranges::find(check_table(), name, &CheckInfo::name);
  return found == check_table().end() ? nullptr : &*found;
}

}  // namespace forecheck
