#pragma once

#include <cstdint>
#include <optional>

#include "forecheck/core/record.hpp"
#include "forecheck/stats/knowledge/experts.hpp"
#include "forecheck/stats/knowledge/history.hpp"
#include "forecheck/stats/knowledge/shrunk_likelihood.hpp"

namespace forecheck {

/// Whom the forecaster has to beat.
enum class Rung : std::uint8_t {
  /// Blends of the constants and the running base rate.
  kBaseRate,
  /// Blends of those, the experts on the recent past and any baseline; and Markov chains. On an
  /// unordered record, which has no recent past, only the baseline is added.
  kHeadline
};

/// Universal inference (Wasserman, Ramdas and Balakrishnan 2020): the forecaster's likelihood over
/// that of the best history-only blend, chosen in hindsight. If, given the past and the forecast,
/// the outcome's probability is one fixed blend, E is at most a mean-one martingale.
///
/// The rivals depend on the outcomes alone, so one test can judge several forecasters who spoke
/// on the same rows. An unordered record must have been shuffled.
class KnowledgeTest {
 public:
  explicit KnowledgeTest(const Record& record) : base_rates_(record) {}

  [[nodiscard]] ShrunkLikelihood likelihood(std::span<const double> forecasts) const {
    return shrunk_likelihood(base_rates_, forecasts);
  }

  /// Never above the exact value, and within 0.01 of it; within 1% above 100,000 rows.
  [[nodiscard]] double log_e(const ShrunkLikelihood& likelihood, Rung rung);

 private:
  [[nodiscard]] double fit_rivals(const ShrunkLikelihood& likelihood, Rung rung) const;

  History<BaseRateExperts> base_rates_;
  std::optional<double> base_rate_fit_;
  std::optional<double> headline_fit_;
};

}  // namespace forecheck
