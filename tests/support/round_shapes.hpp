#pragma once

#include <array>
#include <cstddef>
#include <ostream>
#include <span>
#include <vector>

#include "forecheck/core/random.hpp"
#include "forecheck/stats/rounds/round_test.hpp"

namespace forecheck {

/// A way in which the gains of rounds could vary about a mean of 0.
struct RoundShape {
  const char* name;
  double (*draw)(RandomStream& coins, std::size_t round, double last);
  double worst;
  double most_false;  ///< The rate of false verdicts that the firm test is held to.
  double clear_edge;  ///< A mean gain that 1,000 rounds should show.
  /// As in docs/dependence.md: on 30 rounds and on 300, each at leads of 1 and 4.
  std::array<double, 4> usual_sizes;
};

inline std::ostream& operator<<(std::ostream& out, const RoundShape& shape) {
  return out << shape.name;
}

[[nodiscard]] std::vector<RoundShape> round_shapes();

/// Each gain is the edge plus the mean of the shocks of its whole lead.
[[nodiscard]] std::vector<RoundSum> draw_rounds(const RoundShape& shape, RandomStream& coins,
                                                std::size_t rounds, std::size_t lead, double edge);

/// Whether E reaches 20 after any of the rounds.
[[nodiscard]] bool firm_test_ever_rejects(std::span<const RoundSum> sums, std::size_t lead);

/// A year's chance of default, where the long-run one is `chance` (Vasicek 2002).
[[nodiscard]] double chance_in_cohort(RandomStream& coins, double chance, double correlation);

/// A day's chance of a storm at each station. It is 3% in the long run, mostly on 1 day in 20.
[[nodiscard]] double chance_of_storms(RandomStream& coins);

}  // namespace forecheck
