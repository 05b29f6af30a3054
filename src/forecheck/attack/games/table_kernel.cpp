#include "forecheck/attack/games/table_kernel.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <type_traits>

#include "forecheck/attack/games/posterior.hpp"

// The kernel keeps arrays of vectors, which vectors of no fixed size cannot form.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forecheck/attack/games/table_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/aligned_allocator.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace forecheck::attacking::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Each turn of a block takes two registers, and only AVX-512 has room for a whole block's.
constexpr std::size_t kTurns = HWY_MAX_BYTES >= 64 ? kBlockTurns : kBlockTurns / 2;

/// Writes the sum of each vector's lanes. Adding neighbours across pairs of vectors takes a third
/// of the work of summing each vector alone.
template <class Tag, std::size_t Count, std::size_t Width = hn::MaxLanes(Tag())>
HWY_INLINE void store_sums(Tag tag, const hn::Vec<Tag> (&vectors)[Count], hn::TFromD<Tag>* sums) {
  if constexpr (Width == 1) {
#pragma GCC unroll 16
    for (std::size_t i = 0; i < Count; ++i) hn::StoreU(vectors[i], tag, sums + i * hn::Lanes(tag));
  } else {
#if HWY_TARGET != HWY_SCALAR
    hn::Vec<Tag> halved[Count / 2];
#pragma GCC unroll 16
    for (std::size_t i = 0; i < Count / 2; ++i) {
      halved[i] = hn::Add(hn::ConcatEven(tag, vectors[2 * i + 1], vectors[2 * i]),
                          hn::ConcatOdd(tag, vectors[2 * i + 1], vectors[2 * i]));
    }
    store_sums<Tag, Count / 2, Width / 2>(tag, halved, sums);
#endif
  }
}

/// Divides each of a block's first kTurns sums by its partner among the rest, and rounds.
template <class Real>
HWY_INLINE void store_ratios(const Real* sums, double* ratios) {
  const hn::CappedTag<double, kTurns> wide;
  const hn::Rebind<Real, decltype(wide)> narrow;
  const auto units = hn::Set(wide, kForecastUnits);
  for (std::size_t i = 0; i < kTurns; i += hn::Lanes(wide)) {
    const auto ratio = hn::Div(hn::LoadU(narrow, sums + i), hn::LoadU(narrow, sums + kTurns + i));
    hn::Vec<decltype(wide)> exact;
    if constexpr (std::is_same_v<Real, double>) {
      exact = ratio;
    } else {
      exact = hn::PromoteTo(wide, ratio);
    }
    hn::StoreU(hn::Div(hn::Round(hn::Mul(exact, units)), units), wide, ratios + i);
  }
}

/// One game's posterior. A group is the natures that share a vector.
template <class Real>
struct Belief {
  Real* weights;
  std::uint32_t* groups;  ///< Where each group with a nature left in it starts.
  std::size_t group_count;
  Real total;
  /// For each turn of the last block, the weight on one class; then for each, the whole weight.
  Real sums[2 * kTurns] = {};
};

/// Fills the belief's sums for one class and a block of turns. If `Commit`, the belief moves past
/// the block.
///
/// A forecast is computed from the weights before its turn's outcome is applied. The cheaper ratio
/// of successive totals would let that outcome show in the forecast's rounding.
template <bool Commit, class Real>
HWY_INLINE void sum_block(const KernelInput<Real>& input, const std::uint32_t* rows,
                          const Outcome* outcomes, std::size_t of_class, Belief<Real>& belief) {
  const hn::CappedTag<Real, 2 * kTurns> tag;
  const Real* asked[kTurns];
  const Real* happened[kTurns];
  hn::Vec<decltype(tag)> sums[2 * kTurns];
#pragma GCC unroll 8
  for (std::size_t turn = 0; turn < kTurns; ++turn) {
    asked[turn] = input.table + rows[turn] + of_class * input.row_length;
    happened[turn] = input.table + rows[turn] + outcomes[turn] * input.row_length;
    sums[turn] = sums[kTurns + turn] = hn::Zero(tag);
  }

  const auto scale = hn::Set(tag, static_cast<Real>(kWeightTotal) / belief.total);
  auto total = hn::Zero(tag);
  Real* const stored = belief.weights;
  std::uint32_t* const groups = belief.groups;
  const std::size_t group_count = belief.group_count;
  const Real* const floors = input.floors;
  std::size_t kept = 0;
  const auto advance = [&]<std::size_t Count>(std::size_t first) HWY_ATTR
      __attribute__((always_inline)) {
        std::size_t at[Count];
        hn::Vec<decltype(tag)> weights[Count];
#pragma GCC unroll 4
        for (std::size_t i = 0; i < Count; ++i) {
          at[i] = groups[first + i];
          weights[i] = hn::Mul(hn::Load(tag, stored + at[i]), scale);
          const auto alive = hn::Gt(weights[i], hn::Load(tag, floors + at[i]));
          weights[i] = hn::IfThenElseZero(alive, weights[i]);
          if constexpr (Commit) {
            groups[kept] = static_cast<std::uint32_t>(at[i]);
            kept += hn::AllFalse(tag, alive) ? 0 : 1;
          }
        }
#pragma GCC unroll 8
        for (std::size_t turn = 0; turn < kTurns; ++turn) {
#pragma GCC unroll 4
          for (std::size_t i = 0; i < Count; ++i) {
            sums[turn] = hn::MulAdd(weights[i], hn::Load(tag, asked[turn] + at[i]), sums[turn]);
            sums[kTurns + turn] = hn::Add(weights[i], sums[kTurns + turn]);
            weights[i] = hn::Mul(weights[i], hn::Load(tag, happened[turn] + at[i]));
          }
        }
#pragma GCC unroll 4
        for (std::size_t i = 0; Commit && i < Count; ++i) {
          total = hn::Add(total, weights[i]);
          hn::Store(weights[i], tag, stored + at[i]);
        }
      };
  // A group's updates are one long chain of multiplications, so two groups go side by side.
  std::size_t done = 0;
  for (; done + 2 <= group_count; done += 2) advance.template operator()<2>(done);
  if (done < group_count) advance.template operator()<1>(done);

  if constexpr (Commit) {
    belief.group_count = kept;
    belief.total = hn::GetLane(hn::SumOfLanes(tag, total));
  }
  store_sums(tag, sums, belief.sums);
}

/// With more than two classes, a pass for each.
template <class Real>
HWY_NOINLINE void forecast_classes(const KernelInput<Real>& input, const std::uint32_t* rows,
                                   const Outcome* outcomes, std::size_t classes,
                                   Belief<Real>& belief, double* forecasts) {
  for (std::size_t k = 0; k < classes; ++k) {
    double of_class[kTurns];
    if (k + 1 < classes) {
      sum_block<false>(input, rows, outcomes, k, belief);
    } else {
      sum_block<true>(input, rows, outcomes, k, belief);
    }
    store_ratios(belief.sums, of_class);
    for (std::size_t turn = 0; turn < kTurns; ++turn) {
      forecasts[turn * classes + k] = of_class[turn];
    }
  }
  for (std::size_t turn = 0; turn < kTurns; ++turn) {
    settle_remainder({forecasts + turn * classes, classes});
  }
}

template <class Real>
GameSet forecast_games(const KernelInput<Real>& input, Batch& batch) {
  const std::size_t lanes = hn::Lanes(hn::CappedTag<Real, 2 * kTurns>());
  const std::size_t games = batch.games();
  const std::size_t width = batch.width();
  const std::size_t group_count = input.row_length / lanes;
  const auto weights = hwy::AllocateAligned<Real>(games * input.row_length);
  const auto groups = hwy::AllocateAligned<std::uint32_t>(games * group_count);
  if (!weights || !groups) throw std::bad_alloc();
  std::array<Belief<Real>, Batch::kMaxGames> beliefs;
  for (std::size_t game = 0; game < games; ++game) {
    Belief<Real>& belief = beliefs[game];
    belief = {&weights[game * input.row_length], &groups[game * group_count], group_count,
              static_cast<Real>(kWeightTotal)};
    std::copy_n(input.prior, input.row_length, belief.weights);
    for (std::size_t i = 0; i < group_count; ++i) {
      belief.groups[i] = static_cast<std::uint32_t>(i * lanes);
    }
  }

  GameSet lost;
  const std::size_t stride = batch.padded_turns();
  const std::uint32_t* const rows = batch.rows(0);
  const Outcome* const outcomes = batch.outcomes(0);
  double* const forecasts = batch.forecasts(0);
  for (std::size_t turn = 0; turn < stride; turn += kTurns) {
    for (std::size_t game = 0, at = turn; game < games; ++game, at += stride) {
      Belief<Real>& belief = beliefs[game];
      if (belief.total < 1) continue;
      if (width == 1) {
        sum_block<true>(input, rows + at, outcomes + at, 1, belief);
      } else {
        forecast_classes(input, rows + at, outcomes + at, width, belief, forecasts + at * width);
      }
    }
    // In a loop of their own, the games' divisions overlap.
    for (std::size_t game = 0; width == 1 && game < games; ++game) {
      store_ratios(beliefs[game].sums, forecasts + game * stride + turn);
    }
  }
  for (std::size_t game = 0; game < games; ++game) lost[game] = beliefs[game].total < 1;
  return lost;
}

GameSet in_floats(const KernelInput<float>& input, Batch& batch) {
  return forecast_games(input, batch);
}

GameSet in_doubles(const KernelInput<double>& input, Batch& batch) {
  return forecast_games(input, batch);
}

}  // namespace
}  // namespace forecheck::attacking::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace forecheck::attacking {

HWY_EXPORT(in_floats);
HWY_EXPORT(in_doubles);

GameSet forecast_from_table(const KernelInput<float>& input, Batch& batch) {
  return HWY_DYNAMIC_DISPATCH(in_floats)(input, batch);
}

GameSet forecast_from_table(const KernelInput<double>& input, Batch& batch) {
  return HWY_DYNAMIC_DISPATCH(in_doubles)(input, batch);
}

}  // namespace forecheck::attacking
#endif
