#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "forecheck/checks/check.hpp"
#include "forecheck/checks/figure_table.hpp"

namespace forecheck {

class ForecastKind;

/// How far a check's level can be trusted.
enum class Guarantee : std::uint8_t {
  kAnytime,      ///< The statistic is ln E, which is valid however often it is looked at.
  kOneLook,      ///< A theorem's bound, for one look. What its pass proves needs saying.
  kApproximate,  ///< A classical test, for one look at independent rows.
  kNone,         ///< A user's own condition.
};

/// The claims that an audit decides across all forecasters at once.
enum class Claim : std::uint8_t {
  kNone,
  kKnowledge,
  kBeatsBaseRate,
  kMiscalibration,
  kInstability,
  kFailingSubgroup
};

/// Whether it is that the calibration bets won, in any of their forms.
[[nodiscard]] constexpr bool is_fault(Claim claim) noexcept {
  return claim >= Claim::kMiscalibration;
}

/// The one description of a check that audits run. The catalog and the reports read it.
struct CheckInfo {
  std::string_view name;
  std::string_view meaning;
  std::string_view source = {};
  Guarantee guarantee;
  Better better = Better::kHigher;           ///< Which side of the threshold passes.
  Claim claim = Claim::kNone;                ///< The one whose evidence is its statistic.
  bool (*accepts)(const Record&) = nullptr;  ///< Null: every record.
  std::unique_ptr<Check> (*make)(double level) = nullptr;
  bool in_games = true;   ///< False if it needs columns, which games do not have.
  bool is_quiet = false;  ///< A terminal shows it only if someone fails it, or it is required.
  std::string_view label = {};         ///< For reports, where "NAME: pass" would mislead.
  const ForecastKind* kind = nullptr;  ///< The one that has it. check_table() sets this.

  [[nodiscard]] bool suits(const Record& record) const;
};

template <class Made, auto... Before>
[[nodiscard]] std::unique_ptr<Check> at_level(double level) {
  return std::make_unique<Made>(Before..., level);
}

/// In the order of an audit's report. The last is the user's rule, which has no `make`.
[[nodiscard]] std::span<const CheckInfo> check_table();

/// Null if there is none of that name.
[[nodiscard]] const CheckInfo* find_check(std::string_view name);

}  // namespace forecheck
