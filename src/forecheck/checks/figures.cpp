#include "forecheck/checks/figures.hpp"

#include <array>
#include <cmath>

#include "forecheck/checks/kind.hpp"
#include "forecheck/core/parallel.hpp"

namespace forecheck {

void Figures::for_each_event(std::size_t events, const std::function<void(std::size_t)>& job) {
  if (scored().rows() * events < kChunkRows || events == 1) {
    for (std::size_t index = 0; index < events; ++index) job(index);
  } else {
    parallel_for(events, job);
  }
}

void Figures::make_own() { own_ = kind_of(record_.kind).figures_of(*this); }

const Record& Figures::scored() {
  if (is_whole_) return record_;
  if (!scored_) scored_.emplace(record_);
  return scored_->record();
}

const StepWeights& Figures::step_weights() {
  if (!step_weights_) step_weights_.emplace(scored());
  return *step_weights_;
}

const Rounds& Figures::rounds() {
  if (!rounds_) rounds_.emplace(scored(), step_weights());
  return *rounds_;
}

bool Figures::takes_firm_test() {
  return step_weights().cautious() && !record_.frame.timing.strict;
}

const BaseRateEvidence& Figures::against_base_rate() {
  if (!against_base_rate_) against_base_rate_ = own().against_base_rate();
  return *against_base_rate_;
}

const CopyEvidence& Figures::against_copy(bool hastily) {
  if (!copy_ || (copied_hastily_ && !hastily)) {
    const CopyOptions options{against_base_rate().credit == Credit::kBackwards, hastily};
    copy_ = own().against_copy(options);
    // Only someone who seems to add to the crowd is set against each of the others.
    if (placement_.with_entrants && (copy_->log_e > 0 || copy_->p_value < 0.25)) {
      const auto plain = std::exchange(placement_.past, placement_.with_entrants(*placement_.past));
      const CopyEvidence second = own().against_copy(options);
      const double p_value = std::max(copy_->p_value, second.p_value);
      if (second.log_e < copy_->log_e) copy_ = second;
      copy_->p_value = p_value;
      placement_.past = plain;
    }
    copied_hastily_ = hastily;
  }
  return *copy_;
}

double Figures::knowledge_log_e(Rung rung, double floor) {
  if (const std::optional<double> other = own().other_knowledge_log_e()) return *other;
  const BaseRateEvidence& lower = against_base_rate();
  if (rung == Rung::kBaseRate) return lower.log_e;
  // So against independent outcomes at a fixed rate, the level is proved for any cheat.
  if (lower.log_e_in_full < std::max(0.0, floor)) return lower.log_e_in_full;
  const CopyEvidence& copied = against_copy(std::isfinite(floor));
  if (copied.saw_nothing() && !record_.frame.timing.ordered) return lower.log_e_in_full;
  // Where a sample shows nothing to copy, all the rows can speak, which a faint signal needs.
  constexpr double kNothing = 0.005;
  const bool is_all_its_own =
      copied.is_sample && copied.copied < kNothing && !record_.has_baseline();
  return std::min(lower.log_e_in_full,
                  is_all_its_own ? std::max(copied.log_e, lower.log_e) : copied.log_e);
}

double Figures::knowledge_p_value(Rung rung) {
  const BaseRateEvidence& lower = against_base_rate();
  if (rung == Rung::kBaseRate) return std::min(1.0, std::exp(-lower.log_e));
  return std::max(std::min(1.0, std::exp(-lower.log_e_in_full)), against_copy().p_value);
}

const Calibration& Figures::calibration() {
  if (calibration_) return *calibration_;
  calibration_ = own().calibration_bets();
  if (takes_firm_test() && round_faults().firm_log_e > calibration_->bets_log_e) {
    const RoundFaults& firm = round_faults();
    calibration_->evidence = {firm.firm_log_e, fault_of_claim(firm.firmest)};
    calibration_->worst_event = firm.firmest_event;
  }
  return *calibration_;
}

const RoundFaults& Figures::round_faults() {
  if (!round_faults_)
    round_faults_ = rounds().count() < kFewestRounds ? RoundFaults() : own().faults_by_rounds();
  return *round_faults_;
}

const std::optional<EventRatio>& Figures::ratio() {
  if (ratio_) return ratio_;
  ratio_ = own().ratio();
  if (ratio_ && model_ratio) {
    const Interval by_model = model_ratio();
    const Interval usual = ratio_->interval.value_or(Interval{ratio_->value, ratio_->value});
    ratio_->interval = {std::min(usual.lower, by_model.lower),
                        std::max(usual.upper, by_model.upper)};
  }
  return ratio_;
}

const Restarts& Figures::stability() {
  if (stability_) return *stability_;
  const StepWeights& steps = step_weights();
  const Rounds* const by_rounds = takes_firm_test() ? &rounds() : nullptr;
  const std::vector<BinaryRows> watched = own().watched_events();
  std::vector<StabilityEvidence> each(watched.size());
  std::vector<RoundFaults> firm(watched.size());
  for_each_event(watched.size(), [&](std::size_t index) {
    each[index] = stability_evidence(watched[index], steps);
    if (by_rounds != nullptr)
      firm[index] =
          restarted_faults(calibration_claims(watched[index], *by_rounds), by_rounds->layout());
  });
  stability_ = over_events(each, steps.log_penalty());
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

const Scan& Figures::subgroups(double floor) {
  if (scan_ && scan_floor_ <= floor) return *scan_;
  scan_floor_ = floor;
  std::span<const RowIndex> places = placement_.rows;
  auto kept = rows_where(record_, [&](std::size_t row) { return record_.has_forecast(row); });
  if (kept) {
    for (RowIndex& row : *kept) row = places.empty() ? row : places[row];
    places = *kept;
  }
  return scan_.emplace(scan_subgroups(*placement_.subgroups, places, own().scanned_events(),
                                      step_weights(), takes_firm_test() ? &rounds() : nullptr,
                                      floor));
}

double Figures::calibration_reach(double enough) {
  const double reach = takes_firm_test() ? round_faults().firm_reach : kNoEvidence;
  return reach < enough ? std::max(reach, own().reach_of_bets(enough)) : reach;
}

}  // namespace forecheck
