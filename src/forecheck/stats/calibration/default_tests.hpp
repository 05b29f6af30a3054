#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "forecheck/core/record.hpp"
#include "forecheck/stats/numerics/interval.hpp"

// One-sided tests of a credit grade's probability of default (PD). A small p-value says that the PD
// is too low.

namespace forecheck {

/// Some obligors, and their defaults.
struct DefaultCount {
  std::uint64_t rows = 0;
  std::uint64_t observed = 0;
  double expected = 0;  ///< The sum of their PDs.

  void add(double pd, Outcome defaulted, std::uint64_t obligors = 1) noexcept {
    rows += obligors;
    observed += obligors * defaulted;
    expected += static_cast<double>(obligors) * pd;
  }
  void merge(const DefaultCount& other) noexcept {
    rows += other.rows;
    observed += other.observed;
    expected += other.expected;
  }
  /// The mean. There must be a row.
  [[nodiscard]] double pd() const noexcept;
};

/// The chance of this many defaults or more, if they are independent.
[[nodiscard]] double binomial_p(const DefaultCount& count);

/// The chance that the default rate is below the PD, from Jeffreys' prior (Brown, Cai and DasGupta
/// 2001). It is small even with no default, if hardly any is expected: under 0.05 for 0.002.
[[nodiscard]] double jeffreys_p(const DefaultCount& count);

/// The PD at which that p-value would be `level`.
[[nodiscard]] double jeffreys_least_pd(const DefaultCount& count, double level);

/// The chance of this many defaults or more, if the obligors share one normal factor with this
/// asset correlation, from 0 to below 1 (Vasicek 2002). It is for their number, not for a limit.
[[nodiscard]] double vasicek_p(const DefaultCount& count, double correlation);

/// How bad a year the defaults imply, as a normal score. If the PD is right its mean is 0, and it
/// varies no more than a standard normal, however few the defaults are.
[[nodiscard]] double implied_shock(DefaultCount count, double correlation);

/// The chance of so high a sum of the cohorts' implied shocks, if each has a correlation of
/// `persistence` with the last. A cohort may have no rows.
[[nodiscard]] double lasting_shocks_p(std::span<const DefaultCount> cohorts, double correlation,
                                      double persistence);

/// The factors by which every PD could be multiplied, and the cohorts' defaults be neither too many
/// nor too few for lasting_shocks_p(), at 95%. Some default must be expected.
[[nodiscard]] Interval plausible_factors(std::span<const DefaultCount> cohorts, double correlation,
                                         double persistence);

/// Round numbers about evenly spaced in log odds, which cut PDs that have no grade into bins.
inline constexpr auto kPdEdges =
    std::to_array({0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.35,
                   0.5, 0.65, 0.8, 0.9, 0.95, 0.98, 0.99});

/// How many of those edges are at or below the PD.
[[nodiscard]] std::size_t pd_bin(double pd);

/// The least jeffreys_p() of any grade that has a default, or 1. The grades are the record's
/// segments, or else those bins, and any cohorts are tested apart. The record has no gaps.
[[nodiscard]] double least_jeffreys_p(const Record& scored);

}  // namespace forecheck
