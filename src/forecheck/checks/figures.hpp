#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "forecheck/checks/scores.hpp"
#include "forecheck/core/record.hpp"
#include "forecheck/stats/calibration_bets.hpp"
#include "forecheck/stats/classical.hpp"
#include "forecheck/stats/knowledge/knowledge.hpp"
#include "forecheck/stats/mean_scores.hpp"
#include "forecheck/stats/ranked_rows.hpp"
#include "forecheck/stats/round_faults.hpp"
#include "forecheck/stats/scored_rows.hpp"
#include "forecheck/stats/segments.hpp"
#include "forecheck/stats/stability.hpp"
#include "forecheck/stats/subgroups/scan.hpp"

namespace forecheck {

class AmountFigures;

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

/// With more classes than this, a scan bets on the likeliest class of each row, not on each class.
inline constexpr std::size_t kMostClassesScanned = 5;

/// A record's figures, each computed when first asked for, so that checks share the work. The
/// record's storage must outlive it, and an unordered record must have been shuffled.
class Figures {
 public:
  explicit Figures(const Record& record, Placement placement = {})
      : record_(record), placement_(std::move(placement)) {}

  /// The figures of other forecasts with the same gaps, on the outcomes of `sibling`.
  Figures(const Figures& sibling, std::span<const double> forecasts)
      : record_(sibling.record_), placement_(sibling.placement_) {
    record_.forecasts = forecasts;
  }

  [[nodiscard]] const Record& record() const noexcept { return record_; }
  [[nodiscard]] const Placement& placement() const noexcept { return placement_; }
  /// The record without its history-only rows.
  [[nodiscard]] const Record& scored();

  /// For a record of amounts, in place of all that is about events.
  [[nodiscard]] AmountFigures& amounts();

  // These three need a scored row.
  [[nodiscard]] Scores scores();
  [[nodiscard]] const MeanScores& means();
  /// Of the record's event, or of each class against the rest.
  [[nodiscard]] const std::vector<Corp>& events();

  /// Of scored().
  [[nodiscard]] const Bundles& bundles();
  [[nodiscard]] const Rounds& rounds();
  /// Whether the firm test counts beside the bets. Where rows count in full, it would add nothing.
  [[nodiscard]] bool takes_firm_test();
  [[nodiscard]] KnowledgeTest& knowledge_test();
  /// As KnowledgeTest::log_e(). Cohorts have a test of their own, with one rung.
  [[nodiscard]] double knowledge_log_e(Rung rung,
                                       double floor = -std::numeric_limits<double>::infinity());
  /// With more than two classes, E is the mean over each class against the rest.
  [[nodiscard]] const Calibration& calibration();
  /// What the tests on rounds make of calibration.
  [[nodiscard]] const RoundFaults& round_faults();
  /// As calibration(), from any step on.
  [[nodiscard]] const Restarts& stability();
  /// The placement must have subgroups. It lists those whose net ln E reaches `floor`.
  [[nodiscard]] const Scan& subgroups(double floor = std::numeric_limits<double>::infinity());

  /// The ln E that a gross bias would be expected to bring. It may stop at anything above `enough`.
  [[nodiscard]] double calibration_reach(double enough);
  /// The mean over events. Empty when no row is scored.
  [[nodiscard]] std::optional<double> ece();
  [[nodiscard]] const Segments& segments();

  /// What `stable` bets on: the record's events or, for amounts, those of a few wagers.
  [[nodiscard]] std::vector<BinaryRows> watched_events();

  // For one event: an index below record().width().
  [[nodiscard]] const BinaryRows& event(std::size_t index);
  [[nodiscard]] const RankedRows& ranked(std::size_t index);
  [[nodiscard]] const ResidualTests& residual_tests(std::size_t index);
  [[nodiscard]] const RankTests& rank_tests(std::size_t index);

 private:
  struct EventFigures {
    std::optional<Event> event;
    std::optional<RankedRows> ranked;
    std::optional<ResidualTests> residual_tests;
    std::optional<RankTests> rank_tests;
  };

  /// Calls a job on each event's index, on several threads.
  template <class Job>
  void for_each_of(std::size_t events, const Job& job);

  Record record_;
  Placement placement_;
  std::optional<ScoredRows> scored_;
  std::vector<EventFigures> events_ = std::vector<EventFigures>(record_.width());
  std::shared_ptr<AmountFigures> amounts_;
  std::optional<MeanScores> means_;
  std::vector<Corp> decompositions_;
  std::optional<KnowledgeTest> knowledge_test_;
  std::optional<Bundles> bundles_;
  std::optional<Rounds> rounds_;
  std::optional<RoundFaults> round_faults_;
  std::optional<double> cohort_log_e_;
  std::optional<Calibration> calibration_;
  std::optional<Restarts> stability_;
  std::optional<Scan> scan_;
  double scan_floor_ = 0;
  std::optional<Segments> segments_;
};

}  // namespace forecheck
