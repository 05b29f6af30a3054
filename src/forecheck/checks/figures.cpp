#include "forecheck/checks/figures.hpp"

#include <algorithm>
#include <limits>

#include "forecheck/checks/amount_figures.hpp"
#include "forecheck/stats/calibration_reach.hpp"
#include "forecheck/stats/knowledge/cohorts.hpp"
#include "forecheck/stats/log_sums.hpp"

namespace forecheck {

Figures::Figures(Figures& sibling, std::span<const double> forecasts)
    : record_(sibling.record_), placement_(sibling.placement_), sibling_(&sibling) {
  record_.forecasts = forecasts;
}

const Record& Figures::scored() {
  if (!scored_) scored_.emplace(record_);
  return scored_->record();
}

AmountFigures& Figures::amounts() {
  if (!amounts_) amounts_ = std::make_shared<AmountFigures>(record_, scored(), placement_);
  return *amounts_;
}

Scores Figures::scores() {
  Scores scores = record_.kind.is_amount()
                      ? Scores{{}, 0, {}, {{amounts().form(), amounts().means().ranks}}}
                      : Scores{{}, means().impossible, events()};
  for (const FigureInfo& score : score_table()) scores.values.push_back(score.of(*this));
  return scores;
}

const MeanScores& Figures::means() {
  if (!means_) means_ = mean_scores(scored());
  return means_.value();
}

const std::vector<Corp>& Figures::events() {
  while (decompositions_.size() < events_.size())
    decompositions_.push_back(corp(ranked(decompositions_.size())));
  return decompositions_;
}

const Bundles& Figures::bundles() {
  if (!bundles_) bundles_.emplace(scored());
  return *bundles_;
}

KnowledgeTest& Figures::knowledge_test() {
  if (sibling_ != nullptr) return sibling_->knowledge_test();
  if (!knowledge_test_) knowledge_test_ = std::make_shared<KnowledgeTest>(record_, placement_);
  return *knowledge_test_;
}

const Likelihood& Figures::likelihood(Rung rung) {
  const bool beside_baseline = rung == Rung::kHeadline && !record_.baseline.empty();
  std::optional<Likelihood>& likelihood = likelihoods_[beside_baseline ? 1 : 0];
  if (!likelihood) likelihood.emplace(knowledge_test().rows(), record_.forecasts, beside_baseline);
  return *likelihood;
}

double Figures::knowledge_log_e(Rung rung, double floor) {
  if (record_.kind.is_amount()) return amounts().knowledge(rung, floor).log_e;
  if (!record_.frame.timing.cohorts) return knowledge_test().log_e(likelihood(rung), rung, floor);
  if (!cohort_log_e_) cohort_log_e_ = cohort_log_e(scored());
  return *cohort_log_e_;
}

const Calibration& Figures::calibration() {
  if (calibration_) return *calibration_;

  if (record_.kind.is_amount())
    return calibration_.emplace(Calibration{{amounts().calibration().log_e}});
  Calibration& worst = calibration_.emplace();
  std::vector<double> log_e;
  for (std::size_t index = 0; index < events_.size(); ++index) {
    const CalibrationEvidence evidence = calibration_evidence(event(index), bundles());
    if (index == 0 || evidence.log_e > worst.evidence.log_e) worst = {evidence, index};
    log_e.push_back(evidence.log_e);
  }
  worst.evidence.log_e = log_mean_exp(log_e) - bundles().log_penalty();
  return worst;
}

double Figures::calibration_reach(double enough) {
  if (record_.kind.is_amount()) return amounts().calibration().reach;
  const double cost = bundles().log_penalty() + std::log(static_cast<double>(events_.size()));
  double reach = -std::numeric_limits<double>::infinity();
  for (std::size_t index = 0; index < events_.size() && reach < enough; ++index) {
    reach = std::max(reach,
                     forecheck::calibration_reach(event(index), bundles(), enough + cost) - cost);
  }
  return reach;
}

std::optional<double> Figures::ece() {
  if (scored().rows() == 0) return std::nullopt;
  double sum = 0;
  for (std::size_t index = 0; index < events_.size(); ++index) {
    sum += *calibration_error(event(index));
  }
  return sum / static_cast<double>(events_.size());
}

const Segments& Figures::segments() {
  if (!segments_) segments_ = gather_segments(scored());
  return *segments_;
}

const BinaryRows& Figures::event(std::size_t index) {
  auto& event = events_[index].event;
  if (!event) event.emplace(scored(), index);
  return event->rows();
}

const RankedRows& Figures::ranked(std::size_t index) {
  auto& ranked = events_[index].ranked;
  if (!ranked) ranked.emplace(event(index));
  return *ranked;
}

const ResidualTests& Figures::residual_tests(std::size_t index) {
  auto& tests = events_[index].residual_tests;
  if (!tests) tests = forecheck::residual_tests(event(index));
  return *tests;
}

const RankTests& Figures::rank_tests(std::size_t index) {
  auto& tests = events_[index].rank_tests;
  if (!tests) tests = forecheck::rank_tests(ranked(index));
  return *tests;
}

}  // namespace forecheck
