#pragma once

#include <string_view>

#include "forecheck/api/api.hpp"
#include "forecheck/api/option.hpp"
#include "forecheck/reproduce/reproduce.hpp"

// A row for each member of an options struct, grouped by task. The rows point into the struct.

namespace forecheck {

inline constexpr std::string_view kLevelHelp = "The chance of a false alarm that you accept";
inline constexpr std::string_view kFinalHelp =
    "The record is complete: accept the usual test, for one look";

[[nodiscard]] OptionGroups describe(RecordOptions& o);
/// Less those that no cheater can use: it plays categories, unweighted, and alone.
[[nodiscard]] OptionGroups describe_for_cheater(RecordOptions& o);
/// The same for the record of an attack, where the name trials is taken.
[[nodiscard]] OptionGroups describe_like(RecordOptions& o);
/// Those that suit a file of loans, for a backtest.
[[nodiscard]] OptionGroups describe_loans(RecordOptions& o);
[[nodiscard]] OptionGroups describe(BacktestOptions& o);
[[nodiscard]] OptionGroups describe(AuditOptions& o);
[[nodiscard]] OptionGroups describe(CompareOptions& o);
[[nodiscard]] OptionGroups describe(PlanOptions& o);
[[nodiscard]] OptionGroups describe(SimulateOptions& o);
[[nodiscard]] OptionGroups describe(AttackOptions& o);
[[nodiscard]] OptionGroups describe(ReplayOptions& o);
[[nodiscard]] OptionGroups describe(ChallengeOptions& o);
[[nodiscard]] OptionGroups describe(ReproduceOptions& o);

}  // namespace forecheck
