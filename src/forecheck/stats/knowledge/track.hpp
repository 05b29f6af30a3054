#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "forecheck/core/record.hpp"

namespace forecheck {

/// What the experts, who see nothing but earlier outcomes, remember at one moment: the running base
/// rate and, if they follow the recent past, the last step and ten moving averages, with rates
/// 1/2, ..., 1/1024.
class Memory {
 public:
  static constexpr std::size_t kAverages = 10;

  /// Its numbers are the rows and the steps seen, then for each class its count, its share of the
  /// last step and its averages.
  Memory(const double* numbers, std::size_t classes, bool recent) noexcept
      : numbers_(numbers), classes_(classes), recent_(recent) {}

  [[nodiscard]] static constexpr std::size_t depth(bool recent) noexcept {
    return recent ? 2 + kAverages : 1;
  }
  [[nodiscard]] static constexpr std::size_t experts(bool recent) noexcept {
    return recent ? 3 + kAverages : 1;
  }

  [[nodiscard]] double base_rate(std::size_t k) const noexcept { return of(k)[0] / numbers_[0]; }
  [[nodiscard]] double last(std::size_t k) const noexcept { return of(k)[1]; }
  [[nodiscard]] double average(std::size_t j, std::size_t k) const noexcept { return of(k)[2 + j]; }

  /// Each expert's probability for a class, `stride` apart: the base rate, then repeating the last
  /// step, switching from it, and the averages.
  void write(std::size_t k, double* out, std::size_t stride) const noexcept {
    out[0] = base_rate(k);
    if (!recent_) return;
    out[stride] = last(k);
    out[2 * stride] =
        classes_ == 2 ? 1 - last(k) : (1 - last(k)) / static_cast<double>(classes_ - 1);
    for (std::size_t j = 0; j < kAverages; ++j) out[(3 + j) * stride] = average(j, k);
  }

 private:
  [[nodiscard]] const double* of(std::size_t k) const noexcept {
    return numbers_ + 2 + k * depth(recent_);
  }

  const double* numbers_;
  std::size_t classes_;
  bool recent_;
};

/// The experts' memory after any number of a record's steps. A step with no rows wipes it, so that
/// one track can hold many series. On a long record only some memories are kept, and the others
/// are learned again from them.
class Track {
 public:
  Track(const Record& steps, bool recent);

  /// Reads a track on one thread. It is quickest when it moves forward.
  class Reader {
   public:
    explicit Reader(const Track& track) : track_(&track) {}
    /// Valid until the next call.
    [[nodiscard]] Memory after(std::size_t steps);

   private:
    const Track* track_;
    std::vector<double> numbers_;
    std::size_t learned_ = SIZE_MAX;
  };

 private:
  void forget(double* numbers) const noexcept;
  void learn(std::size_t step, double* numbers) const noexcept;

  Record steps_;
  bool recent_;
  std::size_t size_;  ///< Of one memory.
  unsigned spacing_bits_ = 0;
  std::vector<double> kept_;
};

}  // namespace forecheck
