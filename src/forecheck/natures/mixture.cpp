#include "forecheck/natures/mixture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "forecheck/core/arguments.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck {

MixtureNature::MixtureNature(const Pool& pool, std::vector<double> prior)
    : prior_(std::move(prior)), width_(forecast_width(pool.front().make()->classes())) {
  if (prior_.size() != pool.size()) {
    throw InputError(fmt::format("the mixture has {} and {}", count_of(pool.size(), "nature"),
                                 count_of(prior_.size(), "weight")),
                     "Give a weight for each nature, or leave the weights out.");
  }
  std::vector<double> padded = prior_;
  padded.push_back(0);  // A lone number would be read as one event's probability.
  require_distribution("weights", padded);
  for (const PoolMember& member : pool) parts_.push_back(member.make());
  next_.resize(parts_.size() * width_);
}

std::span<double> MixtureNature::next_of(std::size_t part) {
  return std::span(next_).subspan(part * width_, width_);
}

void MixtureNature::start(std::size_t horizon) {
  posterior_ = prior_;
  left_ = horizon;
  for (std::size_t j = 0; j < parts_.size(); ++j) {
    parts_[j]->start(horizon);
    parts_[j]->distribution(next_of(j));
  }
}

void MixtureNature::distribution(std::span<double> next) const {
  for (std::size_t k = 0; k < width_; ++k) {
    double mean = 0;
    for (std::size_t j = 0; j < parts_.size(); ++j) mean += posterior_[j] * next_[j * width_ + k];
    next[k] = std::min(mean, 1.0);
  }
}

void MixtureNature::observe(Outcome outcome) {
  if (left_ <= 1) return;  // No nature need know about a day beyond the horizon.
  --left_;
  double evidence = 0;
  for (std::size_t j = 0; j < parts_.size(); ++j) {
    evidence += posterior_[j] * probability_of(next_of(j), outcome);
  }
  for (std::size_t j = 0; j < parts_.size(); ++j) {
    if (evidence > 0)
      posterior_[j] = posterior_[j] * probability_of(next_of(j), outcome) / evidence;
    parts_[j]->observe(outcome);
    parts_[j]->distribution(next_of(j));
  }
}

}  // namespace forecheck
