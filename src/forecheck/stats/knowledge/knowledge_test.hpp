#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "forecheck/stats/knowledge/contested.hpp"
#include "forecheck/stats/knowledge/likelihood.hpp"
#include "forecheck/stats/knowledge/patterns.hpp"

namespace forecheck {

/// Whom the forecaster has to beat.
enum class Rung : std::uint8_t {
  /// Blends of the constants, the running base rate and any equal chances among runners.
  kBaseRate,
  /// Every rival that the record allows. Rows without an order have no recent past or calendar.
  kHeadline
};

/// Universal inference (Wasserman, Ramdas and Balakrishnan 2020): the forecaster's likelihood over
/// that of the best rival, chosen in hindsight. If, given the past and the forecast, the outcome's
/// probability is that of a rival who always counts, E is at most a mean-one martingale.
///
/// The rivals do not depend on the forecasts, so one test can judge several forecasters who spoke
/// on the same rows. An unordered record must have been shuffled.
class KnowledgeTest {
 public:
  KnowledgeTest(const Record& record, const Placement& placement) : rows_(record, placement) {}

  [[nodiscard]] const Contested& rows() const noexcept { return rows_; }

  /// Errs low, by about 0.01; by up to 1% above 100,000 rows or 40 classes. Once it is known to be
  /// below `floor`, no more rivals are fitted, and what is returned is only some value below that.
  [[nodiscard]] double log_e(const Likelihood& likelihood, Rung rung,
                             double floor = -std::numeric_limits<double>::infinity());

  // These need a contested row.
  /// The headline's strongest rival; or a simpler one, if that keeps ln E under `needed`.
  [[nodiscard]] Rival hardest(const Likelihood& likelihood, double needed);
  /// Those that were fitted for the headline, each once.
  [[nodiscard]] std::vector<Rival> tried(const Likelihood& likelihood);
  /// At each time with a contested row, the weighted gain in log score on the strongest rival.
  [[nodiscard]] std::vector<double> gains(const Likelihood& likelihood, Rung rung);

 private:
  [[nodiscard]] const RivalFit& blends(const Likelihood& likelihood, Rung rung);
  [[nodiscard]] const RivalFit& strongest(const Likelihood& likelihood, Rung rung);
  [[nodiscard]] bool has_one_rung() const;

  Contested rows_;
  std::optional<RivalFit> base_rates_;
  std::optional<RivalFit> blends_;
  std::optional<RivalFit> headline_;
  Search search_;
};

}  // namespace forecheck
