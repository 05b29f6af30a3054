#include "forecheck/stats/knowledge/blend_sums.hpp"

#include "forecheck/stats/log_sums.hpp"

namespace forecheck {

void BlendSums::merge(const BlendSums& other) {
  weight += other.weight;
  log_likelihood += other.log_likelihood;
  for (std::size_t j = 0; j < first.size(); ++j) first[j] += other.first[j];
  for (std::size_t j = 0; j < second.size(); ++j) second[j] += other.second[j];
}

BlendAccumulator::BlendAccumulator(std::span<const double> blend)
    : blend_(blend), tile_(blend.size()), sums_(blend.size()) {}

void BlendAccumulator::sum_tile() {
  const std::size_t padded = tile_.pad(rows_, blend_.size());
  sums_.weight += blend_terms(tile_, padded, blend_);
  add_moments(tile_, padded, sums_.first, sums_.second);
  sums_.log_likelihood += log_sum({tile_.combined(), rows_}, {tile_.weights(), rows_});
  rows_ = 0;
}

BlendSums BlendAccumulator::finish() && {
  if (rows_ > 0) sum_tile();
  return std::move(sums_);
}

}  // namespace forecheck
