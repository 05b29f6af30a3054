#include "forecheck/stats/subgroups/bets.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "forecheck/stats/calibration/odds_bets.hpp"
#include "forecheck/stats/numerics/log_sums.hpp"
#include "forecheck/stats/rounds/round_faults.hpp"

namespace forecheck {
namespace {

struct alignas(64) ByStake : std::array<double, kLargerStakes> {
  void add(const ByStake& __restrict other) noexcept {
#pragma GCC unroll 16
    for (std::size_t j = 0; j < kLargerStakes; ++j) (*this)[j] += other[j];
  }
};

bool is_shared(const Bundle& bundle, const StepWeights& step_weights) {
  return step_weights.cautious() && bundle.end - bundle.begin > 1;
}

bool differ(double power, double other) { return std::abs(power - other) > 1e-14 * power; }

/// Some rows' bets, worked out once for all the grids.
struct Batch {
  static constexpr std::size_t kRows = 2048;

  /// Rows that stand alone, or else some of one shared bundle.
  struct Piece {
    std::size_t end;
    bool shared;
    Bundle bundle;
    bool closes;
  };

  /// The weighted logarithm of each row's payoff or, in a shared bundle, the payoff less 1.
  std::vector<ByStake> values;
  std::vector<RowIndex> events;
  std::vector<Piece> pieces;

  void add(const OddsBet& bet, RowIndex event, const Bundle& bundle, bool shared, bool closes) {
    ByStake& value = values.emplace_back();
    for (std::size_t j = 0; j < kLargerStakes; ++j) {
      const double excess = (*bet.ratios)[j] - 1;
      const double p = bet.forecast + std::copysign(bet.slack, excess);
      value[j] = excess * (bet.outcome - p) / (1 + excess * p);
    }
    for (std::size_t j = 0; j < kLargerStakes && !shared; ++j)
      value[j] = bundle.weight * std::log(1 + value[j]);
    events.push_back(event);
    if (pieces.empty() || pieces.back().closes || pieces.back().shared != shared)
      pieces.push_back({0, shared, bundle, false});
    pieces.back().end = events.size();
    pieces.back().closes = shared && closes;
  }
};

/// Sums, of which few may be in use at a time.
class SparseSums {
 public:
  explicit SparseSums(std::size_t size) : sums_(size), is_used_(size) {}

  void add(std::size_t index, const ByStake& value) {
    if (is_used_[index] == 0) {
      is_used_[index] = 1;
      used_.push_back(index);
      sums_[index] = value;
    } else {
      sums_[index].add(value);
    }
  }

  template <class Visit>
  void drain(const Visit& visit) {
    for (const std::size_t index : used_) {
      visit(index, sums_[index]);
      is_used_[index] = 0;
    }
    used_.clear();
  }

 private:
  std::vector<ByStake> sums_;
  std::vector<int> is_used_;
  std::vector<std::size_t> used_;
};

/// What one subgroup has won on shared bundles.
class SharedWealth {
 public:
  SharedWealth() { product_.fill(1); }

  void pay(const ByStake& gains, const Bundle& bundle) {
    constexpr int kMostFactors = 160;  // Each is within e^4 of 1.
    if (factors_ == kMostFactors || differ(bundle.total_weight(), power_)) {
      static_cast<void>(logs());
      power_ = bundle.total_weight();
    }
    ++factors_;
    const double share = 1 / bundle.rows();
    for (std::size_t j = 0; j < kLargerStakes; ++j) product_[j] *= 1 + share * gains[j];
  }

  [[nodiscard]] const ByStake& logs() {
    for (std::size_t j = 0; j < kLargerStakes && factors_ > 0; ++j)
      logs_[j] += power_ * std::log(std::exchange(product_[j], 1));
    factors_ = 0;
    return logs_;
  }

 private:
  ByStake product_{};
  ByStake logs_{};
  double power_ = 1;
  int factors_ = 0;
};

class GridWealth {
 public:
  GridWealth(const Grid& grid, bool cautious)
      : grid_(&grid),
        logs_by_cell_(grid.cells()),
        gains_by_cell_(cautious ? grid.cells() : 0),
        gains_(cautious ? grid.size() : 0),
        shared_(cautious ? grid.size() : 0) {}

  void take(const Batch& batch) {
    std::array<std::uint16_t, Batch::kRows> cells;
    for (std::size_t i = 0; i < batch.events.size(); ++i)
      cells[i] = static_cast<std::uint16_t>(grid_->cell_of(batch.events[i]));
    std::size_t i = 0;
    for (const Batch::Piece& piece : batch.pieces) {
      if (piece.shared) {
        for (; i < piece.end; ++i) gains_by_cell_.add(cells[i], batch.values[i]);
      } else {
        for (; i < piece.end; ++i) logs_by_cell_[cells[i]].add(batch.values[i]);
      }
      if (piece.closes) close(piece.bundle);
    }
  }

  [[nodiscard]] std::vector<double> log_e(double penalty) {
    std::vector<double> each(grid_->size());
    for (std::size_t subgroup = 0; subgroup < each.size(); ++subgroup) {
      ByStake logs = shared_.empty() ? ByStake{} : shared_[subgroup].logs();
      for (const std::size_t cell : grid_->cells_of_subgroup[subgroup])
        logs.add(logs_by_cell_[cell]);
      each[subgroup] = log_mean_exp(logs) - penalty;
    }
    return each;
  }

 private:
  void close(const Bundle& bundle) {
    gains_by_cell_.drain([&](std::size_t cell, const ByStake& gains) {
      for (const std::size_t subgroup : grid_->subgroups_of_cell[cell]) gains_.add(subgroup, gains);
    });
    gains_.drain(
        [&](std::size_t subgroup, const ByStake& gains) { shared_[subgroup].pay(gains, bundle); });
  }

  const Grid* grid_;
  std::vector<ByStake> logs_by_cell_;
  SparseSums gains_by_cell_;
  SparseSums gains_;
  std::vector<SharedWealth> shared_;
};

}  // namespace

std::vector<std::vector<double>> subgroup_log_e(std::span<const Grid> grids,
                                                std::span<const RowIndex> events,
                                                const BinaryRows& rows,
                                                const StepWeights& step_weights) {
  std::vector<GridWealth> wealth;
  wealth.reserve(grids.size());
  for (const Grid& grid : grids) wealth.emplace_back(grid, step_weights.cautious());
  const OddsBets bets(rows);
  Batch batch;
  for (std::size_t index = 0; index < step_weights.size(); ++index) {
    const Bundle bundle = step_weights[index];
    for (std::size_t row = bundle.begin; row < bundle.end; ++row) {
      batch.add(bets[row], events.empty() ? static_cast<RowIndex>(row) : events[row], bundle,
                is_shared(bundle, step_weights), row + 1 == bundle.end);
      if (batch.events.size() < Batch::kRows && row + 1 < rows.size()) continue;
      parallel_for(wealth.size(), [&](std::size_t i) { wealth[i].take(batch); });
      batch.values.clear();
      batch.events.clear();
      batch.pieces.clear();
    }
  }
  std::vector<std::vector<double>> log_e(grids.size());
  parallel_for(wealth.size(),
               [&](std::size_t i) { log_e[i] = wealth[i].log_e(step_weights.log_penalty()); });
  return log_e;
}

double work_of_a_pair(const StepWeights& step_weights) {
  constexpr double kCellsInAPair = 16;
  double work = 0;
  double power = 1;
  for (std::size_t index = 0; index < step_weights.size(); ++index) {
    const Bundle bundle = step_weights[index];
    work += bundle.rows();
    if (!is_shared(bundle, step_weights)) continue;
    // Each cell is in about six subgroups, and a change of power takes their logarithms.
    work +=
        std::min(bundle.rows(), kCellsInAPair) * (differ(bundle.total_weight(), power) ? 100 : 12);
    power = bundle.total_weight();
  }
  return work;
}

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
