#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "forecheck/stats/knowledge/contested.hpp"
#include "forecheck/stats/knowledge/recalibration.hpp"

namespace forecheck {

/// The form in which a forecaster did best.
enum class Credit : std::uint8_t { kAsGiven, kTonedDown, kRecalibrated, kBackwards };

/// The knowledge test's numerator: a mixture of the likelihoods of lambda p + (1 - lambda) (base
/// rate), which survive wrong certainties without clipping, and of the forecaster recalibrated.
class Likelihood {
 public:
  /// `forecasts` are laid out as the record that `rows` came from. With `beside_baseline`, the
  /// recalibration has the baseline's help, and so can only be set against the baseline.
  Likelihood(const Contested& rows, std::span<const double> forecasts, bool beside_baseline);
  Likelihood(const Likelihood&) = delete;
  Likelihood& operator=(const Likelihood&) = delete;
  ~Likelihood() = default;

  [[nodiscard]] double log_value() const noexcept { return log_value_; }
  [[nodiscard]] Credit credit() const;
  /// The log-likelihood of saying, on each row, its mean forecast for the series' other rows. That
  /// knows the series' rates as well as it does, however faintly the outcomes show them.
  [[nodiscard]] double series_mean_fit() const;
  /// Adds the largest term's weighted log-likelihood at each of Contested::times().
  void add_by_time(std::span<double> by_time) const;

 private:
  struct Rows;
  struct Sums;

  template <class Visit>
  void for_each_tile(std::size_t chunk, const Visit& visit) const;

  const Contested& contested_;
  std::vector<double> storage_;
  Record record_;
  std::optional<Recalibration> recalibration_;
  double log_value_ = 0;
  std::size_t largest_ = 0;
};

}  // namespace forecheck
