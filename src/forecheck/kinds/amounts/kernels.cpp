#include "forecheck/kinds/amounts/kernels.hpp"

#include <algorithm>
#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forecheck/kinds/amounts/kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace forecheck::amount::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<double, 8> kTag;

/// Rows that go through a sorting network together.
constexpr std::size_t kAbreast = 8;

/// The levels go a vector at a time, so that their sums stay in registers over all the rows. The
/// last vector may overlap the one before.
template <class Tag>
HWY_INLINE bool add_levels(Tag tag, const Record& scored, std::size_t first, LevelSums& sums,
                           std::span<Standing> standings) {
  const std::size_t levels = sums.too_high.size();
  const AmountColumn column = scored.amounts.forecasts;
  const double* const numbers = column.all->numbers.data();
  const RowIndex* const places = column.places.empty() ? nullptr : &column.places[first];
  const double* const outcomes = &scored.amounts.outcomes[first];
  const double* const weights =
      scored.frame.weights.empty() ? nullptr : &scored.frame.weights[first];
  const auto zero = hn::Zero(tag);
  std::ranges::fill(standings, Standing{0, 0});
  auto rise = hn::Eq(zero, zero);
  auto largest = zero;
  for (std::size_t next = 0; next < levels; next += hn::Lanes(tag)) {
    const std::size_t j = std::min(next, levels - hn::Lanes(tag));
    const auto is_new = hn::Not(hn::FirstN(tag, next - j));
    // Each quantile is set against the next, or at the end against the one before.
    const std::size_t step = levels > 1 ? 1 : 0;
    const std::size_t back = j + hn::Lanes(tag) == levels ? step : 0;
    auto too_high = zero;
    auto too_low = zero;
    for (std::size_t i = 0; i < standings.size(); ++i) {
      const double* const own = numbers + (places == nullptr ? first + i : places[i]) * levels + j;
      hwy::Prefetch(own + standings.size() * levels);
      const auto excess = hn::Sub(hn::LoadU(tag, own), hn::Set(tag, outcomes[i]));
      rise = hn::And(rise, hn::Le(hn::LoadU(tag, own - back), hn::LoadU(tag, own - back + step)));
      largest = hn::Max(largest, hn::Abs(hn::LoadU(tag, own)));
      const auto weight = hn::Set(tag, weights == nullptr ? 1 : weights[i]);
      too_high = hn::MulAdd(weight, hn::Max(excess, zero), too_high);
      too_low = hn::NegMulAdd(weight, hn::Min(excess, zero), too_low);
      standings[i].below +=
          static_cast<std::uint32_t>(hn::CountTrue(tag, hn::And(is_new, hn::Lt(excess, zero))));
      standings[i].at_most +=
          static_cast<std::uint32_t>(hn::CountTrue(tag, hn::And(is_new, hn::Le(excess, zero))));
    }
    double* const highs = &sums.too_high[j];
    double* const lows = &sums.too_low[j];
    hn::StoreU(hn::Add(hn::LoadU(tag, highs), hn::IfThenElseZero(is_new, too_high)), tag, highs);
    hn::StoreU(hn::Add(hn::LoadU(tag, lows), hn::IfThenElseZero(is_new, too_low)), tag, lows);
  }
  return hn::AllTrue(tag, hn::And(rise, hn::Le(largest, hn::Set(tag, kLargestAmount))));
}

bool quantile_kernel(const Record& scored, std::size_t first, LevelSums& sums,
                     std::span<Standing> standings) {
  return sums.too_high.size() > hn::Lanes(kTag)
             ? add_levels(kTag, scored, first, sums, standings)
             : add_levels(hn::CappedTag<double, 1>(), scored, first, sums, standings);
}

template <class Tag>
HWY_INLINE PairedRow pair_levels(Tag tag, const double* own, const double* rival,
                                 std::span<const double> levels, double y) {
  auto own_loss = hn::Zero(tag);
  auto rival_loss = own_loss;
  auto far_below = own_loss;
  for (std::size_t next = 0; next < levels.size(); next += hn::Lanes(tag)) {
    const std::size_t j = std::min(next, levels.size() - hn::Lanes(tag));
    const auto is_old = hn::FirstN(tag, next - j);
    const auto level = hn::LoadU(tag, &levels[j]);
    const auto if_low = hn::IfThenZeroElse(is_old, hn::Neg(level));
    const auto if_high = hn::IfThenZeroElse(is_old, hn::Sub(hn::Set(tag, 1), level));
    const auto loss = [&](const double* quantiles) HWY_ATTR {
      const auto excess = hn::Sub(hn::LoadU(tag, quantiles + j), hn::Set(tag, y));
      return hn::Max(hn::Mul(if_high, excess), hn::Mul(if_low, excess));
    };
    own_loss = hn::Add(own_loss, loss(own));
    rival_loss = hn::Add(rival_loss, loss(rival));
    far_below =
        hn::MulAdd(if_high, hn::Sub(hn::LoadU(tag, rival + j), hn::LoadU(tag, own + j)), far_below);
  }
  // As the outcome rises, the difference turns only where it has passed as many of each one's
  // quantiles, and has then grown by a partial sum of their gaps.
  Interval grown;
  double passed = 0;
  for (std::size_t j = 0; j < levels.size(); ++j) {
    passed += own[j] - rival[j];
    grown.cover({passed, passed});
  }
  const auto sum = [&](auto lanes) HWY_ATTR { return hn::GetLane(hn::SumOfLanes(tag, lanes)); };
  const double unit = 2 / static_cast<double>(levels.size());
  const double start = sum(far_below);
  return {unit * sum(own_loss),
          unit * sum(rival_loss),
          {unit * (start + grown.lower), unit * (start + grown.upper)}};
}

PairedRow pair_kernel(const double* own, const double* rival, std::span<const double> levels,
                      double y) {
  return levels.size() >= hn::Lanes(kTag)
             ? pair_levels(kTag, own, rival, levels, y)
             : pair_levels(hn::CappedTag<double, 1>(), own, rival, levels, y);
}

HWY_INLINE void order(hn::Vec<decltype(kTag)>& low, hn::Vec<decltype(kTag)>& high) {
  const auto least = hn::Min(low, high);
  high = hn::Max(low, high);
  low = least;
}

/// Sorts four members, in registers.
HWY_INLINE void sort_run(double* run) {
  auto a = hn::Load(kTag, run);
  auto b = hn::Load(kTag, run + kAbreast);
  auto c = hn::Load(kTag, run + 2 * kAbreast);
  auto d = hn::Load(kTag, run + 3 * kAbreast);
  order(a, b), order(c, d);
  order(a, c), order(b, d);
  order(b, c);
  hn::Store(a, kTag, run);
  hn::Store(b, kTag, run + kAbreast);
  hn::Store(c, kTag, run + 2 * kAbreast);
  hn::Store(d, kTag, run + 3 * kAbreast);
}

/// Leaves the lower four of two sorted runs in the first, by Batcher's odd-even merge.
HWY_INLINE void merge_runs(double* HWY_RESTRICT lows, double* HWY_RESTRICT highs) {
  auto a = hn::Load(kTag, lows);
  auto b = hn::Load(kTag, lows + kAbreast);
  auto c = hn::Load(kTag, lows + 2 * kAbreast);
  auto d = hn::Load(kTag, lows + 3 * kAbreast);
  auto e = hn::Load(kTag, highs);
  auto f = hn::Load(kTag, highs + kAbreast);
  auto g = hn::Load(kTag, highs + 2 * kAbreast);
  auto h = hn::Load(kTag, highs + 3 * kAbreast);
  order(a, e), order(b, f), order(c, g), order(d, h);
  order(c, e), order(d, f);
  order(b, c), order(d, e), order(f, g);
  hn::Store(a, kTag, lows);
  hn::Store(b, kTag, lows + kAbreast);
  hn::Store(c, kTag, lows + 2 * kAbreast);
  hn::Store(d, kTag, lows + 3 * kAbreast);
  hn::Store(e, kTag, highs);
  hn::Store(f, kTag, highs + kAbreast);
  hn::Store(g, kTag, highs + 2 * kAbreast);
  hn::Store(h, kTag, highs + 3 * kAbreast);
}

/// A network sorts runs too, if each comparison is a merge (Knuth, exercise 5.3.4-38). That takes
/// half the stores.
HWY_INLINE void sort_lanes(const SortingNetwork& network, std::size_t runs, double* tile) {
  constexpr std::size_t kStride = kRunMembers * kAbreast;
  for (std::size_t lane = 0; lane < kAbreast; lane += hn::Lanes(kTag)) {
    for (std::size_t run = 0; run < runs; ++run) sort_run(tile + run * kStride + lane);
    for (const auto& [low, high] : network)
      merge_runs(tile + low * kStride + lane, tile + high * kStride + lane);
  }
}

struct alignas(64) Lanes : std::array<double, kAbreast> {};

/// Before sorting, which does not keep a NaN.
HWY_INLINE void measure_lanes(const double* tile, std::size_t members, const Lanes& y,
                              std::span<EnsembleRow> rows) {
  Lanes distances;
  Lanes belows;
  Lanes at_mosts;
  const auto one = hn::Set(kTag, 1);
  for (std::size_t lane = 0; lane < kAbreast; lane += hn::Lanes(kTag)) {
    const auto outcome = hn::Load(kTag, &y[lane]);
    auto distance = hn::Zero(kTag);
    auto below = distance;
    auto at_most = distance;
    for (std::size_t j = 0; j < members; ++j) {
      const auto member = hn::Load(kTag, tile + j * kAbreast + lane);
      distance = hn::Add(distance, hn::Abs(hn::Sub(member, outcome)));
      below = hn::IfThenElse(hn::Lt(member, outcome), hn::Add(below, one), below);
      at_most = hn::IfThenElse(hn::Le(member, outcome), hn::Add(at_most, one), at_most);
    }
    hn::Store(distance, kTag, &distances[lane]);
    hn::Store(below, kTag, &belows[lane]);
    hn::Store(at_most, kTag, &at_mosts[lane]);
  }
  for (std::size_t lane = 0; lane < rows.size(); ++lane) {
    rows[lane] = {
        static_cast<double>(members),
        distances[lane],
        0,
        0,
        {static_cast<std::uint32_t>(belows[lane]), static_cast<std::uint32_t>(at_mosts[lane])}};
  }
}

HWY_INLINE void spread_lanes(const double* sorted, std::size_t members,
                             std::span<EnsembleRow> rows) {
  Lanes spreads;
  for (std::size_t lane = 0; lane < kAbreast; lane += hn::Lanes(kTag)) {
    auto spread = hn::Zero(kTag);
    auto pairs = hn::Set(kTag, static_cast<double>(members - 1));
    for (std::size_t j = 0; j < members / 2; ++j) {
      const auto range = hn::Sub(hn::Load(kTag, sorted + (members - 1 - j) * kAbreast + lane),
                                 hn::Load(kTag, sorted + j * kAbreast + lane));
      spread = hn::MulAdd(range, pairs, spread);
      pairs = hn::Sub(pairs, hn::Set(kTag, 2));
    }
    hn::Store(spread, kTag, &spreads[lane]);
  }
  for (std::size_t lane = 0; lane < rows.size(); ++lane) {
    rows[lane].spread = spreads[lane];
    rows[lane].median =
        (sorted[members / 2 * kAbreast + lane] + sorted[(members - 1) / 2 * kAbreast + lane]) / 2;
  }
}

void ensemble_kernel(const Record& scored, std::size_t first, const SortingNetwork& network,
                     std::span<EnsembleRow> rows) {
  const std::size_t members = scored.amounts.forecasts.form().width;
  const std::size_t runs = runs_in(members);
  alignas(64) std::array<double, kMostNetworkMembers * kAbreast> storage;
  double* const tile = storage.data();
  for (std::size_t done = 0; done < rows.size(); done += kAbreast) {
    const std::span<EnsembleRow> some = rows.subspan(done, std::min(kAbreast, rows.size() - done));
    Lanes y;
    for (std::size_t lane = 0; lane < kAbreast; ++lane) {
      const std::size_t row = first + done + std::min(lane, some.size() - 1);
      scored.amounts.forecasts.prefetch(std::min(row + kAbreast, scored.rows() - 1));
      const double* const given = scored.amounts.forecasts.at(row).data();
#pragma GCC unroll 4
      for (std::size_t j = 0; j < members; ++j) tile[j * kAbreast + lane] = given[j];
      y[lane] = scored.amounts.outcomes[row];
    }
    std::fill(tile + members * kAbreast, tile + runs * kRunMembers * kAbreast, HUGE_VAL);
    measure_lanes(tile, members, y, some);
    sort_lanes(network, runs, tile);
    spread_lanes(tile, members, some);
  }
}

}  // namespace
}  // namespace forecheck::amount::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace forecheck::amount {

HWY_EXPORT(quantile_kernel);
HWY_EXPORT(pair_kernel);
HWY_EXPORT(ensemble_kernel);

bool add_quantile_rows(const Record& scored, std::size_t first, LevelSums& sums,
                       std::span<Standing> standings) {
  return HWY_DYNAMIC_DISPATCH(quantile_kernel)(scored, first, sums, standings);
}

PairedRow paired_quantiles(std::span<const double> own, std::span<const double> rival,
                           std::span<const double> levels, double y) {
  return HWY_DYNAMIC_DISPATCH(pair_kernel)(own.data(), rival.data(), levels, y);
}

SortingNetwork sorting_network(std::size_t members) {
  const std::size_t size = runs_in(members);
  SortingNetwork network;
  const auto half = static_cast<std::uint32_t>(std::bit_ceil(size) / 2);
  for (std::uint32_t p = half; p > 0; p /= 2) {
    for (std::uint32_t q = half, r = 0, d = p; d > 0; d = q - p, q /= 2, r = p) {
      for (std::uint32_t i = 0; i + d < size; ++i) {
        if ((i & p) == r) network.emplace_back(i, i + d);
      }
    }
  }
  return network;
}

void summarise_ensembles(const Record& scored, std::size_t first, const SortingNetwork& network,
                         std::span<EnsembleRow> rows) {
  HWY_DYNAMIC_DISPATCH(ensemble_kernel)(scored, first, network, rows);
}

}  // namespace forecheck::amount
#endif
