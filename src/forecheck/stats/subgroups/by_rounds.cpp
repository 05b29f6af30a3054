#include "forecheck/stats/subgroups/by_rounds.hpp"

#include <numbers>

#include "forecheck/stats/rounds/round_faults.hpp"

namespace forecheck {

std::vector<double> firm_subgroup_log_e(const Grid& grid, std::span<const RowIndex> places,
                                        const BinaryRows& rows, const Rounds& rounds) {
  const OddsBets bets(rows);
  std::vector<EventCount> counts(rounds.sums() * grid.cells());
  rounds.for_each_run([&](std::size_t sum, std::size_t row, std::size_t end) {
    for (; row < end; ++row)
      counts[sum * grid.cells() + grid.cell_of(places.empty() ? row : places[row])].add(bets[row]);
  });
  std::vector<double> log_e(grid.size(), kNoEvidence);
  for (std::size_t subgroup = 0; subgroup < log_e.size(); ++subgroup) {
    std::vector<RoundSum> more(rounds.sums());
    std::vector<RoundSum> fewer(rounds.sums());
    double lean = 0;
    for (std::size_t sum = 0; sum < more.size(); ++sum) {
      EventCount count;
      for (const std::size_t cell : grid.cells_of_subgroup[subgroup])
        count.merge(counts[sum * grid.cells() + cell]);
      count.stake(1, more[sum]);
      count.stake(-1, fewer[sum]);
      lean += more[sum].gain - fewer[sum].gain;
    }
    log_e[subgroup] =
        firm_log_e_if_large(lean > 0 || rows.at_most ? more : fewer, rounds.layout()) -
        std::numbers::ln2;
  }
  return log_e;
}

}  // namespace forecheck
