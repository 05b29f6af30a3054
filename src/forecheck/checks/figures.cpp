#include "forecheck/checks/figures.hpp"

#include <algorithm>
#include <array>

#include "forecheck/checks/amount_figures.hpp"
#include "forecheck/stats/calibration_reach.hpp"
#include "forecheck/stats/knowledge/cohorts.hpp"
#include "forecheck/stats/log_sums.hpp"

namespace forecheck {
namespace {

/// Each row's likeliest class, as an event.
OwnedRecord top_labels(const Record& scored) {
  OwnedRecord top;
  for (std::size_t row = 0; row < scored.rows(); ++row) {
    const auto forecast = scored.forecast(row);
    const auto likeliest = std::ranges::max_element(forecast);
    top.forecasts.push_back(*likeliest);
    top.outcomes.push_back(likeliest - forecast.begin() == scored.outcomes[row] ? 1 : 0);
  }
  return top;
}

/// The mean E, with the rest of the evidence of the event that has most.
template <class Found, class Evidence>
Found over_events(const std::vector<Evidence>& each, double penalty) {
  const auto worst = std::ranges::max_element(each, {}, &Evidence::log_e);
  std::vector<double> log_e(each.size());
  std::ranges::transform(each, log_e.begin(), &Evidence::log_e);
  Found found{*worst, static_cast<std::size_t>(worst - each.begin())};
  found.bets_log_e = found.evidence.log_e = log_mean_exp(log_e) - penalty;
  return found;
}

}  // namespace

template <class Job>
void Figures::for_each_of(std::size_t events, const Job& job) {
  if (scored().rows() * events < kChunkRows || events == 1) {
    for (std::size_t index = 0; index < events; ++index) job(index);
  } else {
    parallel_for(events, job);
  }
}

const Record& Figures::scored() {
  if (!scored_) scored_.emplace(record_);
  return scored_->record();
}

AmountFigures& Figures::amounts() {
  if (!amounts_) amounts_ = std::make_shared<AmountFigures>(scored());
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
  if (!decompositions_.empty()) return decompositions_;
  decompositions_.resize(events_.size());
  for_each_of(events_.size(),
              [&](std::size_t index) { decompositions_[index] = corp(ranked(index)); });
  return decompositions_;
}

const Bundles& Figures::bundles() {
  if (!bundles_) bundles_.emplace(scored());
  return *bundles_;
}

const Rounds& Figures::rounds() {
  if (!rounds_) rounds_.emplace(scored(), bundles());
  return *rounds_;
}

bool Figures::takes_firm_test() { return bundles().cautious() && !record_.frame.timing.strict; }

KnowledgeTest& Figures::knowledge_test() {
  if (!knowledge_test_) knowledge_test_.emplace(record_, scored(), placement_);
  return *knowledge_test_;
}

double Figures::knowledge_log_e(Rung rung, double floor) {
  if (record_.kind.is_amount() || !record_.frame.timing.cohorts)
    return knowledge_test().log_e(rung, floor);
  if (!cohort_log_e_) cohort_log_e_ = cohort_log_e(scored());
  return *cohort_log_e_;
}

const Calibration& Figures::calibration() {
  if (calibration_) return *calibration_;
  if (record_.kind.is_amount()) {
    calibration_ = Calibration{.evidence = {.log_e = amounts().calibration().log_e}};
  } else {
    const Bundles& steps = bundles();
    std::vector<CalibrationEvidence> each(events_.size());
    for_each_of(events_.size(), [&](std::size_t index) {
      each[index] = calibration_evidence(event(index), steps);
    });
    calibration_ = over_events<Calibration>(each, steps.log_penalty());
  }
  if (takes_firm_test() && round_faults().firm_log_e > calibration_->bets_log_e) {
    const RoundFaults& firm = round_faults();
    calibration_->evidence = {firm.firm_log_e, fault_of_claim(firm.firmest)};
    calibration_->worst_event = firm.firmest_event;
  }
  return *calibration_;
}

const RoundFaults& Figures::round_faults() {
  if (round_faults_) return *round_faults_;
  const Rounds& own = rounds();
  if (own.count() < kFewestRounds) return round_faults_.emplace();
  if (record_.kind.is_amount()) {
    return round_faults_.emplace(weigh_faults(
        amount::miss_claims(scored(), amounts().ranks(), amounts().calibration().tested, own),
        own.layout()));
  }
  std::vector<RoundFaults> each(events_.size());
  for_each_of(events_.size(), [&](std::size_t index) {
    each[index] = weigh_faults(calibration_claims(event(index), own), own.layout());
  });
  return round_faults_.emplace(mean_over_events(each));
}

const Restarts& Figures::stability() {
  if (stability_) return *stability_;
  const Bundles& steps = bundles();
  const Rounds* const own = takes_firm_test() ? &rounds() : nullptr;
  const std::vector<BinaryRows> watched = watched_events();
  std::vector<StabilityEvidence> each(watched.size());
  std::vector<RoundFaults> firm(watched.size());
  const auto weigh = [&](std::size_t index) {
    each[index] = stability_evidence(watched[index], steps);
    if (own != nullptr)
      firm[index] = restarted_faults(calibration_claims(watched[index], *own), own->layout());
  };
  for_each_of(watched.size(), weigh);
  stability_ = over_events<Restarts>(each, steps.log_penalty());
  if (const RoundFaults all = mean_over_events(firm); all.firm_log_e > stability_->bets_log_e) {
    constexpr std::array kOverall = {Lean::kBias, Lean::kConfidence};
    const std::size_t pair = all.firmest / 2;
    const Lean lean{pair < kOverall.size() ? kOverall[pair] : pair - kOverall.size(),
                    all.firmest % 2 == 0};
    stability_->evidence = {all.firm_log_e, watched.front().at_most ? Lean() : lean};
    stability_->worst_event = all.firmest_event;
  }
  return *stability_;
}

std::vector<BinaryRows> Figures::watched_events() {
  std::vector<BinaryRows> watched;
  if (record_.kind.is_amount()) {
    for (const amount::WatchedEvent& one : amounts().watched()) watched.push_back(one.rows());
    return watched;
  }
  watched.resize(events_.size());
  for_each_of(events_.size(), [&](std::size_t index) { watched[index] = event(index); });
  return watched;
}

const Scan& Figures::subgroups(double floor) {
  if (scan_ && scan_floor_ <= floor) return *scan_;
  scan_floor_ = floor;
  std::span<const RowIndex> places = placement_.rows;
  auto kept = rows_where(record_, [&](std::size_t row) { return record_.has_forecast(row); });
  if (kept) {
    for (RowIndex& row : *kept) row = places.empty() ? row : places[row];
    places = *kept;
  }
  OwnedRecord top;
  std::vector<BinaryRows> scanned;
  if (record_.kind.classes > kMostClassesScanned) {
    top = top_labels(scored());
    scanned.push_back({top.forecasts, top.outcomes});
  } else {
    scanned = watched_events();
  }
  return scan_.emplace(scan_subgroups(*placement_.subgroups, places, scanned, bundles(),
                                      takes_firm_test() ? &rounds() : nullptr, floor));
}

double Figures::calibration_reach(double enough) {
  double reach = takes_firm_test() ? round_faults().firm_reach : kNoEvidence;
  if (record_.kind.is_amount()) return std::max(reach, amounts().calibration().reach);
  const double cost = bundles().log_penalty() + std::log(static_cast<double>(events_.size()));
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
