#pragma once

#include <optional>
#include <vector>

#include "forecheck/kinds/probabilities/kind.hpp"
#include "forecheck/stats/calibration/classical.hpp"
#include "forecheck/stats/calibration/segments.hpp"
#include "forecheck/stats/scores/mean_scores.hpp"

namespace forecheck {

class ProbabilityFigures final : public KindFigures {
 public:
  explicit ProbabilityFigures(Figures& all) : all_(&all), events_(all.record().width()) {}

  // These two need a scored row.
  [[nodiscard]] const MeanScores& means();
  /// Of the record's event, or of each class against the rest.
  [[nodiscard]] const std::vector<Corp>& events();
  /// The mean over events. Empty when no row is scored.
  [[nodiscard]] std::optional<double> ece();
  [[nodiscard]] const Segments& segments();

  // For one event: an index below the record's width().
  [[nodiscard]] const BinaryRows& event(std::size_t index);
  [[nodiscard]] const RankedRows& ranked(std::size_t index);
  [[nodiscard]] const ResidualTests& residual_tests(std::size_t index);
  [[nodiscard]] const RankTests& rank_tests(std::size_t index);

  BaseRateEvidence against_base_rate() override;
  CopyEvidence against_copy(CopyOptions options) override;
  std::optional<double> other_knowledge_log_e() override;
  /// With more than two classes, E is the mean over each class against the rest.
  Calibration calibration_bets() override;
  double most_calibration_log_e() override {
    return events_.size() == 1 ? calibration_bound(event(0)) : HUGE_VAL;
  }
  std::vector<double> calibration_path(std::span<const std::size_t> steps) override;
  double reach_of_bets(double enough) override;
  RoundFaults faults_by_rounds() override;
  std::optional<EventRatio> ratio() override {
    return events_.size() == 1 ? event_ratio(event(0), all_->rounds()) : std::nullopt;
  }
  std::vector<BinaryRows> watched_events() override;
  std::vector<BinaryRows> scanned_events() override;
  std::any score_details() override { return ProbabilityScores{means().impossible, events()}; }
  void describe(const AuditOptions& options, Findings& findings) override;

 private:
  struct EventFigures {
    std::optional<Event> event;
    std::optional<RankedRows> ranked;
    std::optional<ResidualTests> residual_tests;
    std::optional<RankTests> rank_tests;
  };

  /// job(index) for each event.
  template <class Job>
  [[nodiscard]] auto of_each(const Job& job) {
    std::vector<decltype(job(0))> each(events_.size());
    all_->for_each_event(each.size(), [&](std::size_t index) { each[index] = job(index); });
    return each;
  }

  Figures* all_;
  std::vector<EventFigures> events_;
  std::optional<MeanScores> means_;
  std::vector<Corp> decompositions_;
  std::optional<double> cohort_log_e_;
  std::optional<Segments> segments_;
  OwnedRecord top_labels_;  ///< Each row's likeliest class, as an event.
};

/// The record must be of probabilities.
[[nodiscard]] inline ProbabilityFigures& of_classes(Figures& figures) {
  return figures.own<ProbabilityFigures>();
}

/// Universal inference (Wasserman, Ramdas and Balakrishnan 2020): the forecaster's likelihood over
/// that of the best constant in hindsight, of the running base rate, or of equal chances among
/// runners. If the outcomes have one of those, E is at most a martingale with mean 1, whatever the
/// forecaster does.
///
/// The likelihood is a mixture of the forecasts shrunk toward the running base rate, which survive
/// a wrong certainty, and of the forecasts recalibrated. The record has no gaps.
[[nodiscard]] BaseRateEvidence base_rate_evidence(const Record& scored,
                                                  const StepWeights& step_weights);

/// ln E against "a cohort's rows are exchangeable", where each step of a record without gaps is a
/// cohort. Given a cohort's k events in n rows, every choice of the k then has chance 1 / C(n, k),
/// whatever shock they share. The forecasts bet on which, by their conditional likelihood.
/// With more than two classes, E is the mean over each against the rest.
[[nodiscard]] double cohort_log_e(const Record& scored);

}  // namespace forecheck
