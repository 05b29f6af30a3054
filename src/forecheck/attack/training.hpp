#pragma once

#include <cstddef>
#include <vector>

#include "forecheck/attack/games/arena.hpp"
#include "forecheck/attack/result.hpp"
#include "forecheck/attack/strategy.hpp"
#include "forecheck/core/progress.hpp"

namespace forecheck::attacking {

/// sqrt(2 ln M / L) + ln M / L: by Lemma 12 of Chung, Lui and Pass, the most that any nature's mean
/// training pass rate can fall short of the rounds' mean pass rate on their own mixtures.
[[nodiscard]] double slack_after(std::size_t rounds, std::size_t natures);

/// The fewest rounds that bring slack_after() down to `slack`. A double, since it may be vast.
[[nodiscard]] double rounds_for(double slack, std::size_t natures);

/// The paper's games for each estimate of a pass rate: p^2 ln(L p), where p is 1 / slack.
[[nodiscard]] double paper_samples(double slack, double rounds);

struct Training {
  std::vector<Round> rounds;
  std::vector<RoundResult> history;
  std::uint64_t updates = 0;  ///< Of one nature's weight by one outcome, for the benchmark.
};

/// The multiplicative weights of Theorem 10. Each round plays `samples` games against each nature.
/// One is enough: Lemma 12 holds for any estimates, and unbiased ones average out over the rounds.
///
/// The theorem promises nothing once the check fails the truth of the rounds' own mixtures, and the
/// natures that cannot be won would then take all the weight. So if those rounds keep falling short
/// of `bar`, it gives up the natures to blame, and it stops early if none is left.
///
/// Lemma 12 is for the worst case. Given a `slack`, it stops once no nature is more than half of
/// that below the rounds' mean on their own mixtures.
[[nodiscard]] Training train(const Arena& arena, std::size_t rounds, std::size_t samples,
                             double bar = 0, const Progress& progress = {}, double slack = 0);

}  // namespace forecheck::attacking
