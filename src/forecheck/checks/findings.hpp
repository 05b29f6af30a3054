#pragma once

#include <any>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "forecheck/checks/check_table.hpp"
#include "forecheck/checks/evidence.hpp"
#include "forecheck/checks/figures.hpp"
#include "forecheck/core/boxed.hpp"
#include "forecheck/core/checksum.hpp"
#include "forecheck/core/diagnostic.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/panel.hpp"
#include "forecheck/core/verdict.hpp"
#include "forecheck/stats/rounds/spacing.hpp"

namespace forecheck {

/// A record's scores, kept after its figures are gone.
struct Scores {
  Kind kind;
  std::vector<std::optional<double>> values;  ///< One for each of its kind's scores.
  std::any details;                           ///< Of a type that only its kind knows.

  /// The record must have a row to score.
  [[nodiscard]] static Scores of(Figures& figures);
  /// Empty if it is undefined, or the kind has none of that name.
  [[nodiscard]] std::optional<double> operator[](std::string_view name) const;
};

struct Claims {
  Evidence knowledge;
  Evidence beats_base_rate;
  Evidence miscalibration;

  [[nodiscard]] const Evidence& operator[](Claim claim) const noexcept {
    if (claim == Claim::kKnowledge) return knowledge;
    return claim == Claim::kBeatsBaseRate ? beats_base_rate : miscalibration;
  }
};

struct CheckResult {
  const CheckInfo* info = check_table().data();
  Verdict verdict;
  std::vector<std::string> passed_without_knowledge = {};
  bool decoys_were_judged = true;
  bool in_doubt = false;  ///< It has not failed, and yet it does not pass.

  /// Empty when the statistic is undefined, or its p-value too rough to go by.
  [[nodiscard]] std::optional<bool> passed() const {
    if (!verdict.statistic || verdict.rough) return std::nullopt;
    return verdict.passed;
  }
};

/// The evidence as it stood after some rows.
struct Checkpoint {
  std::size_t rows;
  double knowledge_log_e;
  double calibration_log_e;
  std::size_t step = 0;            ///< Of the panel, from 1.
  std::optional<double> day = {};  ///< Since 1970.
  std::string time = {};           ///< For display; empty if the steps have no times.
  bool estimated = false;          ///< Knowledge was not fitted afresh here.
};

inline constexpr std::size_t kMostClassesCharted = 40;

/// The first checkpoint that has what a claim now needs.
struct Crossing {
  std::size_t checkpoint;
  bool is_exact = false;  ///< Every earlier step was tried, and not only the checkpoints.
};

struct Curves {
  std::vector<Checkpoint> evidence;
  std::optional<Crossing> knowledge_crossed;
  std::optional<Crossing> calibration_crossed;
};

/// When a fault began, and the rows from then on.
struct Change {
  std::size_t rows_before = 0;
  std::size_t step = 0;  ///< These three are as in Checkpoint.
  std::optional<double> day = {};
  std::string time = {};
  std::size_t event = 0;
  double expected = 0;
  std::size_t observed = 0;
};

struct Stability {
  Evidence evidence;
  Boxed<Change> change = {};  ///< Only if it suffices, and the earlier rows pass.
};

struct ScanFindings {
  Evidence evidence;
  Scan scan;  ///< Once the audit is concluded, it lists only the subgroups that fail.
  double reach = 0;
};

/// How a forecaster stands against odds.
struct Market {
  Evidence market_better;  ///< By the Brier score.
  std::size_t bets = 0;    ///< On each outcome that it thought likelier than its odds imply.
  double flat_profit = 0;  ///< From staking 1 on each.
  double kelly_log_growth = 0;
};

/// Why no forecaster, however good, could have been shown to know something.
enum class Hindrance : std::uint8_t {
  kNone,
  kIsBaseline,
  kOneTime,
  kOneOutcome,
  kFewRows,
  kHiddenHistory,
  kFewTested,
  kFewRounds
};

/// What more rows might show of a forecaster that has no skill shown.
enum class Outlook : std::uint8_t { kNotJudged, kOpen, kNoEdge };

/// What the audit found of one forecaster.
struct Findings {
  Claims claims;
  std::optional<double> design_effect;

  Timing timing;
  std::size_t steps = 0;
  std::size_t longest_lead = 1;
  RoundCount rounds;
  DateSpacing spacing;
  bool cautious = false;
  bool pools_unknown_series = false;  ///< Rows share times, and nothing says what recurs.

  bool has_baseline = false;
  std::size_t contested_rows = 0;  ///< Those that the knowledge test scored.
  std::size_t without_baseline = 0;
  std::optional<CopyEvidence> copy;  ///< Cohorts have none.
  Credit credit = Credit::kAsGiven;
  Hindrance hindrance = Hindrance::kNone;
  Outlook outlook = Outlook::kNotJudged;
  std::optional<Shortfall> shortfall;

  Calibration calibration;
  std::string_view largest_fault;  ///< Its name in the JSON.
  // Of the event with most evidence against the forecasts.
  double expected = 0;
  std::size_t observed = 0;
  std::optional<EventRatio> ratio;
  bool may_be_censored = false;  ///< The outcomes that are missing could explain the fault.
  Evidence doubt;                ///< The usual test's own E, which is enough to withhold assurance.
  double calibration_reach = 0;
  double doubt_reach = 0;
  bool is_rounded = false;  ///< Its forecasts are on a grid, which the tests allow for.
  bool calibration_is_vacuous = false;
  std::optional<Stability> stability;
  Boxed<ScanFindings> scan;
  Boxed<Market> market;

  std::any details;  ///< Of a type that only its kind knows.

  std::vector<CheckResult> checks;
  std::vector<std::string> decoys;
  std::vector<double> decoy_figures;  ///< KindInfo::decoy_figure, where it is defined.
  std::size_t decoy_rows = 0;
  Boxed<Curves> curves;

  [[nodiscard]] bool calibration_is_in_doubt() const noexcept {
    return (doubt.suffices() || may_be_censored) && !claims.miscalibration.suffices();
  }
  /// Whether the verdict on calibration is of a fault, of either grade.
  [[nodiscard]] bool seems_off() const noexcept {
    return claims.miscalibration.stands_out() || doubt.suffices() || may_be_censored;
  }
  /// Whether only the usual test could find a fault in calibration, so that it names the largest.
  [[nodiscard]] bool goes_by_usual_test(double level) const;
  /// Null if the claim was not tested.
  [[nodiscard]] const Evidence* evidence_of(Claim claim) const noexcept {
    if (claim == Claim::kInstability) return stability ? &stability->evidence : nullptr;
    if (claim == Claim::kFailingSubgroup) return scan ? &scan->evidence : nullptr;
    return claim == Claim::kNone ? nullptr : &claims[claim];
  }
};

struct ForecasterResult {
  std::string name;
  std::optional<std::string> group;
  std::size_t rows = 0;
  std::size_t dropped = 0;
  std::size_t overdue = 0;       ///< As in ForecastColumn.
  std::optional<Scores> scores;  ///< Empty when it has no row.
  Boxed<Location> first_impossible;
  bool is_baseline = false;
  /// It looks inverted if this is above 2 ln(the number of forecasters).
  double inversion = 0;
  Boxed<Findings> findings;  ///< Empty for `score`, and when verdicts are withheld.

  /// Empty if it has no row, or as Scores::operator[].
  [[nodiscard]] std::optional<double> score(std::string_view of_name) const {
    return scores ? (*scores)[of_name] : std::nullopt;
  }
  [[nodiscard]] bool knows() const noexcept {
    return findings && findings->claims.knowledge.suffices();
  }
};

using Forecasters = std::vector<const ForecasterResult*>;

/// What was read.
struct Overview {
  std::vector<std::string> files;
  std::vector<Checksum> checksums;
  std::string outcome_name;
  std::vector<std::string> labels;
  std::vector<std::size_t> label_counts;
  Kind kind;
  std::size_t rows = 0;
  std::string first_time;
  std::string last_time;
  std::optional<std::string> baseline;
  BaselineKind baseline_is = BaselineKind::kGiven;
  std::string first_time_judged;  ///< Where the earlier steps are only history.
};

struct ScoreResult {
  Overview overview;
  std::vector<ForecasterResult> forecasters;
  Diagnostics diagnostics;
};

struct AuditResult : ScoreResult {
  double level = kDefaultLevel;
  std::uint64_t seed = 0;

  std::vector<std::string> unmet;  ///< A sentence for each required check that was not passed.
  std::vector<std::string> required = {};
  std::optional<std::size_t> last = {};  ///< As in AuditOptions.
  bool shows_curves = true;              ///< In its JSON. Charts need them either way.
  bool is_for_table = false;  ///< It lacks the details that only the JSON and the page show.
};

}  // namespace forecheck
