#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "forecheck/stats/calibration/odds_bets.hpp"
#include "forecheck/stats/numerics/interval.hpp"
#include "forecheck/stats/rounds/round_test.hpp"

// The faults that the calibration bets look for, as claims on the sums of rounds.
namespace forecheck {

/// How often an event happened in some rows, and how often their forecasts allow.
struct EventCount {
  double rows = 0;
  double observed = 0;
  Interval allowed;
  double variance = 0;  ///< If the rows were independent.

  void add(const OddsBet& bet) noexcept {
    rows += 1;
    observed += bet.outcome;
    // A bet that only goes one way has a stake that pays 1 whatever happens.
    allowed.lower += (*bet.ratios)[1] < 1 ? bet.forecast - bet.slack : 0;
    allowed.upper += (*bet.ratios)[0] > 1 ? bet.forecast + bet.slack : 1;
    variance += bet.forecast * (1 - bet.forecast);
  }

  void merge(const EventCount& other) noexcept {
    rows += other.rows;
    observed += other.observed;
    allowed = {allowed.lower + other.allowed.lower, allowed.upper + other.allowed.upper};
    variance += other.variance;
  }

  /// Adds a stake on more events than are allowed or, if it is negative, on fewer.
  void stake(double on_more, RoundSum& sum) const noexcept {
    const double expected = on_more > 0 ? allowed.upper : allowed.lower;
    sum.rows += rows;
    sum.gain += on_more * (observed - expected);
    sum.worst += on_more * (on_more > 0 ? expected : expected - rows);
    sum.least_variance += on_more * on_more * variance;
  }
};

/// One way in which forecasts could be off.
struct FaultClaim {
  double prior;  ///< Over all the claims, these sum to 1.
  std::vector<RoundSum> sums;
  /// Whether the gains are of the whole record, so that a gross bias would show in them.
  bool is_overall = false;
};

struct RoundFaults {
  // Means over the claims.
  double firm_log_e = kNoEvidence;
  double usual_log_e = kNoEvidence;
  /// Of the usual test, by Bonferroni's bound. Empty if no claim has rounds enough.
  std::optional<double> p_value = {};
  // The claim that has most evidence by each test, and the event that it is about.
  std::size_t firmest = 0;
  std::size_t likeliest = 0;
  std::size_t firmest_event = 0;
  std::size_t likeliest_event = 0;
  // What odds that were 4 times off would be expected to bring.
  double firm_reach = kNoEvidence;
  double usual_reach = kNoEvidence;
};

[[nodiscard]] RoundFaults weigh_faults(std::span<const FaultClaim> claims,
                                       const RoundLayout& layout);

/// The claims on an event: more and fewer than forecast, forecasts that are too timid and too bold,
/// and then more and fewer in each bin.
[[nodiscard]] std::vector<FaultClaim> calibration_claims(const BinaryRows& rows,
                                                         const Rounds& rounds);

/// The firm test alone, of each claim from some later round on. It is mixed over that round, with
/// the prior of the restarted bets.
[[nodiscard]] RoundFaults restarted_faults(std::span<const FaultClaim> claims,
                                           const RoundLayout& layout);

[[nodiscard]] RoundFaults mean_over_events(std::span<const RoundFaults> each);

}  // namespace forecheck
