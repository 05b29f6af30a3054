#include "forecheck/stats/subgroups/scan.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "forecheck/stats/calibration/odds_bets.hpp"
#include "forecheck/stats/subgroups/bets.hpp"

namespace forecheck {
namespace {

struct Tally {
  double rows = 0;
  double expected = 0;
  double observed = 0;
  double variance = 0;

  void add(const Tally& other, double sign = 1) {
    rows += sign * other.rows;
    expected += sign * other.expected;
    observed += sign * other.observed;
    variance += sign * other.variance;
  }
  [[nodiscard]] double z() const {
    return rows > 0 && variance > 0 ? (observed - expected) / std::sqrt(variance) : 0;
  }
};

struct Candidate {
  const Grid* grid;
  std::size_t subgroup;
  double log_e;
  double log_prior;
  Tally whole = {};

  [[nodiscard]] std::span<const std::uint16_t> cells() const {
    return grid->cells_of_subgroup[subgroup];
  }
};

/// Names the strongest candidate, sets its rows aside, and so on. One fault shows in every subgroup
/// that shares rows with it, and this names it once. It only ever lowers an e-value.
class Namer {
 public:
  Namer(std::vector<Candidate> candidates, std::span<const RowIndex> places, const BinaryRows& rows)
      : candidates_(std::move(candidates)),
        places_(places),
        rows_(rows),
        least_(OddsBets(rows).rounded_zero()),
        left_(rows.size()) {
    for (std::size_t row = 0; row < left_.size(); ++row) left_[row] = static_cast<RowIndex>(row);
    for (const Candidate& one : candidates_) tallies_[one.grid].resize(one.grid->cells());
    count(left_, 1);
    for (Candidate& one : candidates_) one.whole = rest_of(one);
  }

  void name_all(std::size_t event, double floor, std::vector<Subgroup>& named) {
    for (std::size_t round = 0; round < kMostSubgroupsNamed && !candidates_.empty(); ++round) {
      const Candidate best = *std::ranges::max_element(
          candidates_, {}, [&](const Candidate& one) { return net(one); });
      if (net(best) < floor) return;
      named.push_back({best.grid->columns(), best.grid->words(best.subgroup), event,
                       static_cast<std::size_t>(best.whole.rows), best.whole.expected,
                       static_cast<std::size_t>(best.whole.observed), best.log_e, net(best)});
      set_aside(best);
    }
  }

 private:
  [[nodiscard]] std::size_t place(std::size_t row) const {
    return places_.empty() ? row : places_[row];
  }

  void count(std::span<const RowIndex> rows, double sign) {
    std::vector<std::pair<const Grid*, Tally*>> grids;
    grids.reserve(tallies_.size());
    for (auto& [grid, tallies] : tallies_) grids.emplace_back(grid, tallies.data());
    parallel_for(grids.size(), [&](std::size_t i) {
      const auto [grid, tallies] = grids[i];
      for (const RowIndex row : rows) {
        const double p = std::clamp(rows_.forecasts[row], least_, 1 - least_);
        tallies[grid->cell_of(place(row))].add(
            {1, rows_.forecasts[row], static_cast<double>(rows_.outcomes[row]), p * (1 - p)}, sign);
      }
    });
  }

  [[nodiscard]] Tally rest_of(const Candidate& one) const {
    const std::vector<Tally>& tallies = tallies_.at(one.grid);
    Tally rest;
    for (const std::size_t cell : one.cells()) rest.add(tallies[cell]);
    return rest;
  }

  [[nodiscard]] double net(const Candidate& one) const {
    const Tally rest = rest_of(one);
    if (rest.rows == one.whole.rows || one.log_e <= 0) return one.log_e + one.log_prior;
    const double kept = one.whole.z() == 0 ? 0 : std::clamp(rest.z() / one.whole.z(), 0.0, 1.0);
    return kept * kept * one.log_e + one.log_prior;
  }

  void set_aside(const Candidate& named) {
    std::vector<bool> is_inside(named.grid->cells());
    for (const std::size_t cell : named.cells()) is_inside[cell] = true;
    std::erase_if(candidates_, [&](const Candidate& one) {
      return one.grid == named.grid &&
             std::ranges::any_of(one.cells(), [&](std::size_t cell) { return is_inside[cell]; });
    });
    std::vector<RowIndex> inside;
    std::erase_if(left_, [&](RowIndex row) {
      if (!is_inside[named.grid->cell_of(place(row))]) return false;
      inside.push_back(row);
      return true;
    });
    count(inside, -1);
  }

  std::vector<Candidate> candidates_;
  std::span<const RowIndex> places_;
  BinaryRows rows_;
  double least_;
  std::vector<RowIndex> left_;
  std::map<const Grid*, std::vector<Tally>> tallies_;  ///< Of the rows that are left, by cell.
};

/// A fault in one category shows in the others too.
void keep_each_once(std::vector<Subgroup>& named) {
  std::ranges::sort(named, {}, [](const Subgroup& one) {
    return std::tuple(-one.net_log_e, one.event, std::string_view(one.description));
  });
  std::vector<Subgroup> kept;
  for (Subgroup& one : named) {
    if (kept.size() < kMostSubgroupsNamed &&
        std::ranges::count(kept, one.description, &Subgroup::description) == 0)
      kept.push_back(std::move(one));
  }
  named = std::move(kept);
}

/// Of each subgroup of a grid. The first grids are single columns, and the rest are pairs.
double log_prior_of(std::span<const Grid> grids, std::size_t grid, std::size_t columns,
                    std::size_t events) {
  const std::size_t halves = grids.size() > columns ? 2 : 1;
  const std::size_t alike = grid < columns ? columns : grids.size() - columns;
  return -std::log(static_cast<double>(events * halves * alike * grids[grid].size()));
}

}  // namespace

Scan scan_subgroups(const Subgroups& subgroups, std::span<const RowIndex> places,
                    std::span<const BinaryRows> events, const StepWeights& step_weights,
                    const Rounds* rounds, double floor) {
  constexpr double kMostWork = 2e9;
  constexpr std::size_t kSurelyPaired = 3;
  const std::size_t columns = subgroups.columns().size();
  std::span<const Grid> grids = subgroups.grids();
  Scan scan;
  const double work =
      static_cast<double>((grids.size() - columns) * events.size()) * work_of_a_pair(step_weights);
  scan.skipped_pairs =
      columns > kMostColumnsPaired || (columns > kSurelyPaired && work > kMostWork);
  if (scan.skipped_pairs) grids = grids.first(columns);
  for (const ColumnCuts& column : subgroups.columns()) {
    if (column.labels_left_out > 0) scan.crowded_columns.push_back(column.name);
  }
  for (const Grid& grid : grids) scan.tested += grid.size();

  for (std::size_t event = 0; event < events.size(); ++event) {
    const auto log_e = subgroup_log_e(grids, places, events[event], step_weights);
    std::vector<std::vector<double>> firm(rounds == nullptr ? 0 : grids.size());
    parallel_for(firm.size(), [&](std::size_t i) {
      firm[i] = firm_subgroup_log_e(grids[i], places, events[event], *rounds);
    });
    std::vector<Candidate> candidates;
    for (std::size_t i = 0; i < grids.size(); ++i) {
      const double log_prior = log_prior_of(grids, i, columns, events.size());
      for (std::size_t subgroup = 0; subgroup < grids[i].size(); ++subgroup) {
        double own = log_e[i][subgroup];
        scan.bets_log_e = std::max(scan.bets_log_e, own + log_prior);
        if (!firm.empty()) own = std::max(own, firm[i][subgroup]);
        scan.log_e = std::max(scan.log_e, own + log_prior);
        if (own + log_prior >= floor) candidates.push_back({&grids[i], subgroup, own, log_prior});
      }
    }
    if (!candidates.empty())
      Namer(std::move(candidates), places, events[event]).name_all(event, floor, scan.strongest);
  }
  keep_each_once(scan.strongest);
  return scan;
}

}  // namespace forecheck
