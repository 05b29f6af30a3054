#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "forecheck/core/amounts.hpp"
#include "forecheck/core/record.hpp"
#include "forecheck/stats/calibration/classical.hpp"
#include "forecheck/stats/calibration/fault_sizes.hpp"
#include "forecheck/stats/numerics/interval.hpp"
#include "forecheck/stats/rounds/round_faults.hpp"

// Tests of where the outcomes fell among the forecasts' own levels.
namespace forecheck::amount {

/// Forecast::ranks() of each row of a record without gaps.
[[nodiscard]] std::vector<Interval> outcome_ranks(const Record& scored);

/// What counts as a miss: an outcome outside these levels. They are the central interval nearest to
/// 90% or, if there is none, all but the thinnest tail.
[[nodiscard]] Interval watched_levels(const Form& form);

enum class Fault : std::uint8_t { kTooHigh, kTooLow, kTooNarrow, kTooWide, kMissesCluster };

[[nodiscard]] constexpr std::string_view name_of(Fault fault) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"too_high", "too_low", "too_narrow", "too_wide", "misses_cluster"});
  return kNames[static_cast<std::size_t>(fault)];
}

/// That something happens more often than the forecasts allow: an outcome outside `levels` or, for
/// kTooWide, strictly inside them.
struct Wager {
  Fault fault = Fault::kTooHigh;
  Interval levels = {0, 1};
  double allowed = 0;
  double rows = 0;  ///< Those that it bet on.
  double hits = 0;
};

struct MissEvidence {
  double log_e = 0;
  Wager largest;  ///< The one that adds most to E.
  /// The ln E to expect if the odds of some wager's event were four times those allowed.
  double reach = 0;
  /// Those worth a test on rounds. A wager on what nearly always happens could win there only
  /// until a rare round came, so it is left out if its fault has another.
  std::vector<Wager> tested = {};
};

/// A true quantile q at level t has Pr[y < q] <= t <= Pr[y <= q], ties or no ties. So each wager
/// bets one way only: at odds theta > 1 it pays theta^hit / (1 - p + theta p), whose mean is at
/// most 1. E is the mean over the faults, their wagers and nine stakes, and Ville's inequality
/// applies. Under cautious weighting a bundle pays the mean over its rows.
[[nodiscard]] MissEvidence miss_evidence(const Record& scored, std::span<const Interval> ranks);

/// The wagers as claims on rounds, with the prior split evenly among their faults.
[[nodiscard]] std::vector<FaultClaim> miss_claims(const Record& scored,
                                                  std::span<const Interval> ranks,
                                                  std::span<const Wager> wagers,
                                                  const Rounds& rounds);

/// One wager's event, as what `stable` and `subgroups` bet on.
struct WatchedEvent {
  Wager wager;
  std::vector<double> allowed;
  std::vector<Outcome> hits;

  [[nodiscard]] BinaryRows rows() const noexcept { return {allowed, hits, {}, true}; }
};

/// One for each fault that a single row can show: at the median, or at an interval.
[[nodiscard]] std::vector<WatchedEvent> watched_events(const Record& scored,
                                                       std::span<const Interval> ranks);

/// Basel's zones: green while so few misses have a chance under 95%, and red from 99.99%.
/// A record of under 250 days is never green.
enum class Zone : std::uint8_t { kGreen, kTooShort, kYellow, kRed };

[[nodiscard]] constexpr std::string_view name_of(Zone zone) {
  return std::array{"green", "too_short", "yellow", "red"}.at(static_cast<std::size_t>(zone));
}

struct TrafficLight {
  std::size_t rows = 0;
  std::size_t misses = 0;
  std::size_t most_green = 0;
  Zone zone = Zone::kGreen;
  std::string series = {};  ///< Its name, if there are several.
};

/// The classical tests of the misses at watched_levels().
struct MissTests {
  double allowed = 0;
  std::size_t misses = 0;
  std::size_t ties = 0;       ///< Outcomes on an end, which are no miss and so make misses rarer.
  ClassicalTest kupiec = {};  ///< Kupiec (1995): the likelihood ratio of the rate of misses.
  /// Christoffersen (1998): of a Markov chain against independence, and of both ratios at once.
  std::optional<ClassicalTest> independence;
  std::optional<ClassicalTest> conditional_coverage;
  TrafficLight latest;               ///< The worst of `series`.
  std::vector<TrafficLight> series;  ///< On the last 250 rows of each.
  std::vector<TrafficLight> years;   ///< On each 250 of each, from its start.
  bool mixes_series = false;         ///< Rows share times, and nothing tells them apart.
  /// Rows overlap, or outcomes tie with the quantile: the p-values would then fail the truth.
  bool rough = false;
};

[[nodiscard]] MissTests miss_tests(const Record& scored, std::span<const Interval> ranks,
                                   std::span<const std::string> series_names = {});

/// The misses that were seen, over those expected.
[[nodiscard]] std::optional<EventRatio> miss_ratio(const Record& scored,
                                                   std::span<const Interval> ranks,
                                                   const Rounds& rounds);

}  // namespace forecheck::amount
