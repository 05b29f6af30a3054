#pragma once

#include <cstdint>
#include <optional>

// How many rows a test needs. These are normal approximations, not bounds.

#include "forecheck/stats/numerics/interval.hpp"

namespace forecheck {

inline constexpr double kDefaultPower = 0.8;

/// The rows after which ln E reaches `log_needed` with probability `power`, if it grows by
/// `growth` a row. A log-likelihood ratio's variance is about twice its mean, and mixing over
/// stakes or rivals costs about 2.
[[nodiscard]] double rows_for_evidence(double growth, double log_needed, double power);

/// For the knowledge test, from the Brier score that calibrated forecasts save on the base rate.
/// The lower end holds however the forecasts are spread, as occasional alerts for instance
/// (Ordentlich and Weinberger 2005). The upper is for forecasts that stay near the base rate.
[[nodiscard]] Interval knowledge_growth(double base_rate, double gain);

/// With room for five of the rarer outcome, which the growth alone does not ensure.
[[nodiscard]] Interval rows_for_knowledge(double base_rate, double gain, double level,
                                          double power);

/// What one unit of the tests on rounds brings to a claim: as many rounds as the lead.
struct UnitGain {
  double mean;
  double variance;
  double worst;  ///< The most that it could lose.
};

/// The units after which the firm test reaches `log_needed` with probability `power`.
[[nodiscard]] double units_for_firm_test(UnitGain unit, double log_needed, double power);

/// The same for the usual test, two-sided.
[[nodiscard]] double units_for_usual_test(UnitGain unit, double level, double power);

/// How many more rows a claim that is not yet shown would need, at the default power. It goes by
/// the slower of `growth` and the growth seen so far. Empty if either is not positive, or the rows
/// are fewer than 10.
[[nodiscard]] std::optional<std::uint64_t> more_rows_needed(double growth, double log_e,
                                                            double log_needed, std::uint64_t rows);

/// The segments of `trials` trials after which distance_from_truth() puts the truth itself within
/// `distance`, with probability `power`, whatever the true probabilities are.
[[nodiscard]] double segments_for_distance(double distance, double trials, double level,
                                           double power);

/// The same by Theorem 29 of Chung, Lui and Pass, with both its errors at most `level`. Empty if
/// no number of segments so short is enough.
[[nodiscard]] std::optional<double> segments_by_theorem(double distance, double trials,
                                                        double level);

}  // namespace forecheck
