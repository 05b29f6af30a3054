#include "forecheck/stats/knowledge/track.hpp"

#include <algorithm>
#include <array>

namespace forecheck {

Track::Track(const Record& steps, bool recent)
    : steps_(steps), recent_(recent), size_(2 + steps.kind.classes * Memory::depth(recent)) {
  constexpr std::size_t kMostNumbers = std::size_t{1} << 20U;
  while ((steps.steps() >> spacing_bits_) * size_ > kMostNumbers) ++spacing_bits_;
  kept_.resize(((steps.steps() >> spacing_bits_) + 1) * size_);
  forget(kept_.data());
  std::size_t step = 0;
  for (std::size_t first = size_; first < kept_.size(); first += size_) {
    std::copy_n(&kept_[first - size_], size_, &kept_[first]);
    for (const std::size_t end = step + (std::size_t{1} << spacing_bits_); step < end; ++step) {
      learn(step, &kept_[first]);
    }
  }
}

void Track::forget(double* numbers) const noexcept {
  numbers[0] = 1;
  numbers[1] = 0;
  std::fill(numbers + 2, numbers + size_, 1 / static_cast<double>(steps_.kind.classes));
}

void Track::learn(std::size_t step, double* numbers) const noexcept {
  const std::size_t begin = steps_.step_begin(step);
  const auto outcomes = steps_.outcomes.subspan(begin, steps_.step_begin(step + 1) - begin);
  if (outcomes.empty()) {
    forget(numbers);
    return;
  }
  const auto rows = static_cast<double>(outcomes.size());
  numbers[0] += rows;
  double* const classes = numbers + 2;
  if (!recent_) {
    for (const Outcome outcome : outcomes) classes[outcome] += 1;
    return;
  }

  constexpr std::size_t kDepth = Memory::depth(true);
  constexpr std::array<double, Memory::kAverages> kRates = {
      0x1p-1, 0x1p-2, 0x1p-3, 0x1p-4, 0x1p-5, 0x1p-6, 0x1p-7, 0x1p-8, 0x1p-9, 0x1p-10};
  // Until it has seen enough steps for its own rate, an average is the plain mean.
  const double plain_rate = 1 / (++numbers[1] + 1);
  for (double* of = classes; of < numbers + size_; of += kDepth) of[1] = 0;
  for (const Outcome outcome : outcomes) classes[outcome * kDepth + 1] += 1;
  for (double* of = classes; of < numbers + size_; of += kDepth) {
    of[0] += of[1];
    if (outcomes.size() > 1) of[1] /= rows;
    // Without the tiny addition, a long absence would sink an average into slow subnormals.
    const double target = of[1] + 1e-30;
    for (std::size_t j = 0; j < kRates.size(); ++j) {
      of[2 + j] += std::max(kRates[j], plain_rate) * (target - of[2 + j]);
    }
  }
}

Memory Track::Reader::after(std::size_t steps) {
  const Track& track = *track_;
  const std::size_t kept_at = steps >> track.spacing_bits_ << track.spacing_bits_;
  const double* numbers = &track.kept_[(steps >> track.spacing_bits_) * track.size_];
  if (steps > kept_at) {
    if (learned_ < kept_at || learned_ > steps) {
      numbers_.assign(numbers, numbers + track.size_);
      learned_ = kept_at;
    }
    for (; learned_ < steps; ++learned_) track.learn(learned_, numbers_.data());
    numbers = numbers_.data();
  }
  return {numbers, track.steps_.kind.classes, track.recent_};
}

}  // namespace forecheck
