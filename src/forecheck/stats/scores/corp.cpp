#include "forecheck/stats/scores/corp.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "forecheck/core/parallel.hpp"
#include "forecheck/core/random.hpp"
#include "forecheck/stats/numerics/distributions.hpp"

namespace forecheck {
namespace {

/// The rising function of the forecast nearest to the outcomes, by pooling adjacent violators
/// (Ayer et al. 1955).
class IsotonicFit {
 public:
  /// Ties must come in rising order of forecast.
  void add(const Tie& tie) { pool({tie.forecast, tie.forecast, tie.events, tie.rows}); }
  void pool(IsotonicBlock block) {
    while (!blocks_.empty() &&
           blocks_.back().events * block.rows >= block.events * blocks_.back().rows) {
      block.lowest = blocks_.back().lowest;
      block.events += blocks_.back().events;
      block.rows += blocks_.back().rows;
      blocks_.pop_back();
    }
    blocks_.push_back(block);
  }

  [[nodiscard]] const std::vector<IsotonicBlock>& blocks() const noexcept { return blocks_; }

 private:
  std::vector<IsotonicBlock> blocks_;
};

/// Over a stretch of the ranks.
struct RankSums {
  IsotonicFit fit;
  double events = 0;
  double others = 0;
  double concordant = 0;
  double forecast_sum = 0;
  double loss = 0;

  void add(const Tie& tie) {
    const double p = tie.forecast;
    const double misses = tie.rows - tie.events;
    concordant += tie.events * (others + misses / 2);
    events += tie.events;
    others += misses;
    forecast_sum += tie.rows * p;
    loss += tie.events * (1 - p) * (1 - p) + misses * p * p;
    fit.add(tie);
  }
  void merge(const RankSums& above) {
    concordant += above.concordant + above.events * others;
    events += above.events;
    others += above.others;
    forecast_sum += above.forecast_sum;
    loss += above.loss;
    for (const IsotonicBlock& block : above.fit.blocks()) fit.pool(block);
  }
};

constexpr std::size_t kDraws = 200;
constexpr std::size_t kCells = 1000;

std::vector<BandPoint> cells_of(const RankedRows& ranked) {
  std::size_t ties = 0;
  ranked.for_each_tie([&](const Tie& /*tie*/) { ++ties; });
  std::vector<BandPoint> cells;
  double below = 0;
  double last_cell = -1;
  ranked.for_each_tie([&](const Tie& tie) {
    const double cell = std::floor(below * kCells / static_cast<double>(ranked.size()));
    if (ties <= kCells || cell != last_cell) cells.push_back({tie.forecast, 0, 0, 0});
    BandPoint& point = cells.back();
    point.rows += tie.rows;
    point.events += tie.events;
    point.forecast += (tie.forecast - point.forecast) * tie.rows / point.rows;
    below += tie.rows;
    last_cell = cell;
  });
  return cells;
}

}  // namespace

Corp corp(const RankedRows& ranked) {
  const auto [fit, events, others, concordant, forecast_sum, loss] =
      reduce_chunks(ranked.size(), 8 * kChunkRows, [&](std::size_t from, std::size_t to) {
        RankSums sums;
        ranked.for_each_tie([&](const Tie& tie) { sums.add(tie); }, from, to);
        return sums;
      });

  const double rows = events + others;
  double fitted_loss = 0;
  for (const IsotonicBlock& block : fit.blocks())
    fitted_loss += block.events * (1 - block.frequency());

  Corp result;
  result.base_rate = events / rows;
  result.mean_forecast = forecast_sum / rows;
  result.unc = result.base_rate * (1 - result.base_rate);
  // Neither can be negative, but rounding could make it so.
  result.mcb = std::max(0.0, (loss - fitted_loss) / rows);
  result.dsc = fit.blocks().size() == 1 ? 0 : std::max(0.0, result.unc - fitted_loss / rows);
  if (events > 0 && others > 0) result.auc = concordant / (events * others);
  result.curve = fit.blocks();
  return result;
}

std::vector<BandPoint> consistency_band(const RankedRows& ranked, std::uint64_t seed) {
  std::vector<BandPoint> band = cells_of(ranked);
  std::vector<std::array<double, kDraws>> fitted(band.size());
  for (std::size_t draw = 0; draw < kDraws; ++draw) {
    RandomStream coins(seed, Purpose::kBand, draw);
    IsotonicFit fit;
    for (const BandPoint& cell : band) {
      const auto events = draw_binomial(coins, static_cast<std::int64_t>(cell.rows), cell.forecast);
      fit.add({cell.forecast, static_cast<double>(events), cell.rows});
    }
    auto block = fit.blocks().begin();
    for (std::size_t i = 0; i < band.size(); ++i) {
      while (block->highest < band[i].forecast) ++block;
      fitted[i][draw] = block->frequency();
    }
  }
  constexpr std::size_t kTail = kDraws / 20;
  for (std::size_t i = 0; i < band.size(); ++i) {
    std::ranges::sort(fitted[i]);
    band[i].lower = fitted[i][kTail - 1];
    band[i].upper = fitted[i][kDraws - kTail];
  }
  return band;
}

std::vector<RocPoint> roc_curve(std::span<const IsotonicBlock> fit) {
  std::vector<RocPoint> curve = {{std::numeric_limits<double>::infinity(), 0, 0}};
  for (std::size_t i = fit.size(); i-- > 0;) {
    const RocPoint last = curve.back();
    curve.push_back({fit[i].lowest, last.false_alarm_rate + fit[i].rows - fit[i].events,
                     last.hit_rate + fit[i].events});
  }
  const RocPoint all = curve.back();
  if (all.false_alarm_rate == 0 || all.hit_rate == 0) return {};
  for (RocPoint& point : curve) {
    point.false_alarm_rate /= all.false_alarm_rate;
    point.hit_rate /= all.hit_rate;
  }
  return curve;
}

double elementary_score(std::span<const BandPoint> cells, double threshold) {
  double cost = 0;
  double rows = 0;
  for (const BandPoint& cell : cells) {
    rows += cell.rows;
    if (cell.forecast > threshold) {
      cost += threshold * (cell.rows - cell.events);
    } else if (cell.forecast < threshold) {
      cost += (1 - threshold) * cell.events;
    } else {
      cost += threshold * (1 - threshold) * cell.rows;
    }
  }
  return 2 * cost / rows;
}

}  // namespace forecheck
