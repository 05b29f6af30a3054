#include "forecheck/kinds/probabilities/figures.hpp"

#include <algorithm>
#include <cmath>

#include "forecheck/stats/calibration/calibration_reach.hpp"

namespace forecheck {

std::unique_ptr<KindFigures> ProbabilityKind::figures_of(Figures& figures) const {
  return std::make_unique<ProbabilityFigures>(figures);
}

const MeanScores& ProbabilityFigures::means() {
  if (!means_) means_ = mean_scores(all_->scored());
  return means_.value();
}

const std::vector<Corp>& ProbabilityFigures::events() {
  if (decompositions_.empty())
    decompositions_ = of_each([&](std::size_t index) { return corp(ranked(index)); });
  return decompositions_;
}

std::optional<double> ProbabilityFigures::ece() {
  if (all_->scored().rows() == 0) return std::nullopt;
  double sum = 0;
  for (std::size_t index = 0; index < events_.size(); ++index) {
    sum += *calibration_error(event(index));
  }
  return sum / static_cast<double>(events_.size());
}

const Segments& ProbabilityFigures::segments() {
  if (!segments_) segments_ = gather_segments(all_->scored());
  return *segments_;
}

const BinaryRows& ProbabilityFigures::event(std::size_t index) {
  auto& event = events_[index].event;
  if (!event) event.emplace(all_->scored(), index);
  return event->rows();
}

const RankedRows& ProbabilityFigures::ranked(std::size_t index) {
  auto& ranked = events_[index].ranked;
  if (!ranked) ranked.emplace(event(index));
  return *ranked;
}

const ResidualTests& ProbabilityFigures::residual_tests(std::size_t index) {
  auto& tests = events_[index].residual_tests;
  if (!tests) tests = forecheck::residual_tests(event(index));
  return *tests;
}

const RankTests& ProbabilityFigures::rank_tests(std::size_t index) {
  auto& tests = events_[index].rank_tests;
  if (!tests) tests = forecheck::rank_tests(ranked(index));
  return *tests;
}

std::optional<double> ProbabilityFigures::other_knowledge_log_e() {
  if (!cohort_log_e_ && all_->record().frame.timing.cohorts)
    cohort_log_e_ = cohort_log_e(all_->scored());
  return cohort_log_e_;
}

Calibration ProbabilityFigures::calibration_bets() {
  const StepWeights& weights = all_->step_weights();
  return over_events(
      of_each([&](std::size_t index) { return calibration_evidence(event(index), weights); }),
      weights.log_penalty());
}

std::vector<double> ProbabilityFigures::calibration_path(std::span<const std::size_t> steps) {
  const StepWeights& weights = all_->step_weights();
  const auto paths = of_each(
      [&](std::size_t index) { return forecheck::calibration_path(event(index), weights, steps); });
  std::vector<double> path(steps.size());
  std::vector<double> each(paths.size());
  for (std::size_t i = 0; i < path.size(); ++i) {
    for (std::size_t index = 0; index < each.size(); ++index) each[index] = paths[index][i];
    path[i] = log_mean_exp(each) - weights.log_penalty();
  }
  return path;
}

double ProbabilityFigures::reach_of_bets(double enough) {
  const StepWeights& weights = all_->step_weights();
  const double cost = weights.log_penalty() + std::log(static_cast<double>(events_.size()));
  double reach = kNoEvidence;
  for (std::size_t index = 0; index < events_.size() && reach < enough; ++index)
    reach = std::max(reach, calibration_reach(event(index), weights, enough + cost) - cost);
  return reach;
}

RoundFaults ProbabilityFigures::faults_by_rounds() {
  const Rounds& rounds = all_->rounds();
  return mean_over_events(of_each([&](std::size_t index) {
    return weigh_faults(calibration_claims(event(index), rounds), rounds.layout());
  }));
}

std::vector<BinaryRows> ProbabilityFigures::watched_events() {
  return of_each([&](std::size_t index) { return event(index); });
}

std::vector<BinaryRows> ProbabilityFigures::scanned_events() {
  const Record& scored = all_->scored();
  if (scored.kind.classes <= kMostClassesScanned) return watched_events();
  for (std::size_t row = top_labels_.outcomes.size(); row < scored.rows(); ++row) {
    const auto forecast = scored.forecast(row);
    const auto likeliest = std::ranges::max_element(forecast);
    top_labels_.forecasts.push_back(*likeliest);
    top_labels_.outcomes.push_back(likeliest - forecast.begin() == scored.outcomes[row] ? 1 : 0);
  }
  return {{top_labels_.forecasts, top_labels_.outcomes}};
}

}  // namespace forecheck
