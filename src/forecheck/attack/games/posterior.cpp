#include "forecheck/attack/games/posterior.hpp"

#include <algorithm>

namespace forecheck::attacking {

double published(double probability) {
  return std::rint(probability * kForecastUnits) / kForecastUnits;
}

void settle_remainder(std::span<double> forecast) {
  if (forecast.size() == 1) return;
  double remainder = 1;
  for (const double probability : forecast) remainder -= probability;
  double& likeliest = *std::ranges::max_element(forecast);
  likeliest = published(likeliest + remainder);
}

std::vector<double> floors_of(std::span<const double> weights, Precision precision) {
  constexpr double kNearUnderflow = 1e-280;
  constexpr double kOwnPoolShare = 1e-9;
  std::vector<double> floors(weights.size(), precision == Precision::kExact
                                                 ? kNearUnderflow
                                                 : kOwnPoolShare * std::ranges::min(weights));
  for (std::size_t j = 0; precision == Precision::kTraining && j < floors.size(); ++j) {
    floors[j] = kTrainingShare * weights[j];
  }
  return floors;
}

Posterior::Posterior(const Pool& pool) {
  natures_.reserve(pool.size());
  for (const PoolMember& member : pool) natures_.push_back(member.make());
  classes_ = natures_.front()->classes();
  opinions_.resize(pool.size() * forecast_width(classes_));
}

void Posterior::set_weights(std::span<const double> weights, Precision precision) {
  prior_.assign(weights.begin(), weights.end());
  floors_ = floors_of(weights, precision);
}

void Posterior::start(std::size_t horizon) {
  turns_left_ = horizon;
  counts_ = ClassCounts(classes_);
  candidates_.clear();
  for (std::size_t j = 0; j < natures_.size(); ++j) {
    natures_[j]->start(horizon);
    candidates_.push_back({natures_[j].get(), prior_[j], floors_[j]});
  }
  consult();
}

void Posterior::distribution(std::span<double> next) const {
  if (candidates_.empty()) counts_.write_frequencies(next);
  for (std::size_t k = 0; k < next.size(); ++k) {
    double mean = candidates_.empty() ? next[k] : 0;
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
      mean += candidates_[i].weight * opinion(i)[k];
    }
    next[k] = published(mean);
  }
  settle_remainder(next);
}

void Posterior::observe(Outcome outcome) {
  counts_.add({&outcome, 1});
  if (--turns_left_ == 0) return;
  double total = 0;
  for (std::size_t i = 0; i < candidates_.size(); ++i) {
    total += candidates_[i].weight *= probability_of(opinion(i), outcome);
  }
  std::erase_if(candidates_, [&](const Candidate& c) { return c.weight <= c.floor * total; });
  for (Candidate& candidate : candidates_) {
    candidate.weight /= total;
    candidate.nature->observe(outcome);
  }
  consult();
}

void Posterior::consult() {
  const std::size_t width = forecast_width(classes_);
  for (std::size_t i = 0; i < candidates_.size(); ++i) {
    candidates_[i].nature->distribution({&opinions_[i * width], width});
  }
}

std::span<const double> Posterior::opinion(std::size_t candidate) const {
  const std::size_t width = forecast_width(classes_);
  return {&opinions_[candidate * width], width};
}

}  // namespace forecheck::attacking
