#pragma once

#include <algorithm>
#include <any>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "forecheck/core/record.hpp"
#include "forecheck/options/audit.hpp"
#include "forecheck/stats/calibration/calibration_bets.hpp"
#include "forecheck/stats/calibration/fault_sizes.hpp"
#include "forecheck/stats/calibration/stability.hpp"
#include "forecheck/stats/knowledge/copy_test.hpp"
#include "forecheck/stats/knowledge/skill.hpp"
#include "forecheck/stats/numerics/log_sums.hpp"
#include "forecheck/stats/rounds/round_faults.hpp"
#include "forecheck/stats/scores/scored_rows.hpp"
#include "forecheck/stats/subgroups/scan.hpp"

namespace forecheck {

struct Findings;

enum class Rung : std::uint8_t {
  kBaseRate,  ///< It beats the base rate or climatology, whatever its bias or spread.
  kHeadline   ///< It tells more than its copy.
};

/// The evidence of a fault: of the bets or, if it is larger, of the firm test.
template <class Evidence>
struct FaultEvidence {
  Evidence evidence;
  std::size_t worst_event = 0;  ///< Of several events, the one with the most evidence.
  double bets_log_e = evidence.log_e;
};
using Calibration = FaultEvidence<CalibrationEvidence>;
using Restarts = FaultEvidence<StabilityEvidence>;

/// The fault that one of calibration_claims() is about.
[[nodiscard]] inline Miscalibration fault_of_claim(std::size_t claim) noexcept {
  return std::min(static_cast<Miscalibration>(claim), Miscalibration::kLocal);
}

/// The mean E, with the rest of the evidence of the event that has most.
template <class Evidence>
[[nodiscard]] FaultEvidence<Evidence> over_events(const std::vector<Evidence>& each,
                                                  double penalty) {
  const auto worst = std::ranges::max_element(each, {}, &Evidence::log_e);
  std::vector<double> log_e(each.size());
  std::ranges::transform(each, log_e.begin(), &Evidence::log_e);
  FaultEvidence<Evidence> found{*worst, static_cast<std::size_t>(worst - each.begin())};
  found.bets_log_e = found.evidence.log_e = log_mean_exp(log_e) - penalty;
  return found;
}

/// What a kind of forecast works out for one record. Figures calls it, and keeps the results.
class KindFigures {
 public:
  virtual ~KindFigures() = default;

  [[nodiscard]] virtual BaseRateEvidence against_base_rate() = 0;
  [[nodiscard]] virtual CopyEvidence against_copy(CopyOptions options) = 0;
  /// Set where a test of its own, with one rung, stands in for those two.
  [[nodiscard]] virtual std::optional<double> other_knowledge_log_e() { return {}; }

  [[nodiscard]] virtual Calibration calibration_bets() = 0;
  /// A quick bound on their ln E, where every row counts in full.
  [[nodiscard]] virtual double most_calibration_log_e() { return HUGE_VAL; }
  /// The bets' ln E after each of some counts of steps. Empty if only a refit would tell.
  [[nodiscard]] virtual std::vector<double> calibration_path(
      std::span<const std::size_t> /*steps*/) {
    return {};
  }
  /// As Figures::calibration_reach(), for the bets alone.
  [[nodiscard]] virtual double reach_of_bets(double enough) = 0;
  /// The record has rounds enough.
  [[nodiscard]] virtual RoundFaults faults_by_rounds() = 0;
  /// Of the event or, for an amount, of its misses. Empty if there are several events.
  [[nodiscard]] virtual std::optional<EventRatio> ratio() = 0;
  /// What `stable` bets on, and what `subgroups` does.
  [[nodiscard]] virtual std::vector<BinaryRows> watched_events() = 0;
  [[nodiscard]] virtual std::vector<BinaryRows> scanned_events() { return watched_events(); }

  /// For Scores::details.
  [[nodiscard]] virtual std::any score_details() = 0;
  /// Completes the findings, which have all that is the same for every kind.
  virtual void describe(const AuditOptions& options, Findings& findings) = 0;
};

/// A record's figures, each computed when first asked for, so that checks share the work. The
/// record's storage must outlive it, and an unordered record must have been shuffled.
class Figures {
 public:
  explicit Figures(const Record& record, Placement placement = {})
      : record_(record), placement_(std::move(placement)) {}
  /// The figures of other probabilities with the same gaps, on the outcomes of `sibling`.
  Figures(const Figures& sibling, std::span<const double> forecasts)
      : record_(sibling.record_), placement_(sibling.placement_) {
    record_.forecasts = forecasts;
  }

  /// For a game, which has neither gaps nor weights, and so need not be searched for them.
  [[nodiscard]] Figures& of_game() noexcept {
    is_whole_ = true;
    return *this;
  }

  [[nodiscard]] const Record& record() const noexcept { return record_; }
  [[nodiscard]] const Placement& placement() const noexcept { return placement_; }
  /// The record without its history-only rows.
  [[nodiscard]] const Record& scored();
  /// The part that depends on the kind, which must be that of `Own`.
  template <class Own = KindFigures>
  [[nodiscard]] Own& own() {
    if (!own_) make_own();
    return static_cast<Own&>(*own_);
  }
  /// Whether the dearest scores are left out, as they are for everyone in a large job.
  [[nodiscard]] bool skips_dear_scores() const noexcept { return skips_dear_scores_; }
  void skip_dear_scores() noexcept { skips_dear_scores_ = true; }

  /// Of scored().
  [[nodiscard]] const StepWeights& step_weights();
  [[nodiscard]] const Rounds& rounds();
  /// Whether the firm test counts beside the bets. Where rows count in full, it would add nothing.
  [[nodiscard]] bool takes_firm_test();

  /// Once it is plain that ln E is below `floor`, what is returned is only some value below that.
  [[nodiscard]] double knowledge_log_e(Rung rung,
                                       double floor = -std::numeric_limits<double>::infinity());
  /// For one look.
  [[nodiscard]] double knowledge_p_value(Rung rung);
  [[nodiscard]] const BaseRateEvidence& against_base_rate();
  [[nodiscard]] const CopyEvidence& against_copy(bool hastily = false);

  [[nodiscard]] const Calibration& calibration();
  /// What the tests on rounds make of calibration.
  [[nodiscard]] const RoundFaults& round_faults();
  /// As calibration(), from any step on.
  [[nodiscard]] const Restarts& stability();
  /// The placement must have subgroups. It lists those whose net ln E reaches `floor`.
  [[nodiscard]] const Scan& subgroups(double floor = std::numeric_limits<double>::infinity());
  /// The ln E that a gross bias would be expected to bring. It may stop at anything above `enough`.
  [[nodiscard]] double calibration_reach(double enough);

  /// Of the event or, for an amount, of its misses. Empty if there are several events.
  [[nodiscard]] const std::optional<EventRatio>& ratio();
  /// If set, the ratio's interval under a model of dependence, which the usual one is widened to
  /// hold.
  std::function<Interval()> model_ratio;

  /// Calls job(index) for each of some events, on several threads if that pays.
  void for_each_event(std::size_t events, const std::function<void(std::size_t)>& job);

 private:
  void make_own();

  Record record_;
  Placement placement_;
  std::optional<ScoredRows> scored_;
  std::unique_ptr<KindFigures> own_;
  bool skips_dear_scores_ = false;
  bool is_whole_ = false;
  std::optional<StepWeights> step_weights_;
  std::optional<Rounds> rounds_;
  std::optional<BaseRateEvidence> against_base_rate_;
  std::optional<CopyEvidence> copy_;
  bool copied_hastily_ = false;
  std::optional<RoundFaults> round_faults_;
  std::optional<Calibration> calibration_;
  std::optional<Restarts> stability_;
  std::optional<EventRatio> ratio_;
  std::optional<Scan> scan_;
  double scan_floor_ = 0;
};

}  // namespace forecheck
