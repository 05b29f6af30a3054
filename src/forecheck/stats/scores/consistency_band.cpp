#include "forecheck/stats/scores/consistency_band.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "forecheck/core/random.hpp"
#include "forecheck/stats/numerics/distributions.hpp"
#include "forecheck/stats/scores/isotonic.hpp"

namespace forecheck {
namespace {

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

}  // namespace forecheck
