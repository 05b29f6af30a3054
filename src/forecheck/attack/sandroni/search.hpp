#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "forecheck/attack/result.hpp"
#include "forecheck/attack/sandroni/maximin.hpp"
#include "forecheck/attack/strategy.hpp"
#include "forecheck/checks/check.hpp"
#include "forecheck/core/factory.hpp"
#include "forecheck/core/progress.hpp"

namespace forecheck::attacking {

/// Sandroni's forecaster (Fortnow and Vohra, Theorem 1), with its exact results on every sequence.
struct SequenceSearch {
  std::vector<Round> rounds;  ///< Only those that have a chance of being followed.
  std::vector<RoundResult> history;
  std::vector<double> pass_rates;
  Failures honest{0};  ///< Of the forecaster that is sure of the sequence, and right.
  Failures first_round{0};
  /// Of all the mixtures tried, the one on which the check passes the truth least often, and how
  /// often. The worst pass rate is at least that, less the slack.
  Round hardest;
  double hardest_honest = 1;
  std::size_t passing_everywhere = 0;  ///< Rounds that alone pass every sequence.
};

struct SearchOptions {
  std::size_t days = 0;
  double slack = 0;
  /// Of multiplicative weights. If empty, it stops once it is within the slack.
  std::optional<std::size_t> rounds = {};
};

/// Empty if the check turns out to toss coins, since its payoffs are then not exact.
[[nodiscard]] std::optional<SequenceSearch> search_sequences(const Factory<Check>& check,
                                                             const SearchOptions& options,
                                                             const Progress& progress = {});

}  // namespace forecheck::attacking
