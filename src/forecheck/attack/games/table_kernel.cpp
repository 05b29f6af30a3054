#include "forecheck/attack/games/table_kernel.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <new>
#include <utility>
#include <vector>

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
using Wide = hn::CappedTag<double, kGroupNatures>;
using Vector = hn::Vec<Wide>;
constexpr std::size_t kLanes = hn::MaxLanes(Wide());

/// The turns between one load and store of a weight. Each takes a register and a pointer.
constexpr std::size_t kTurns = kWordTurns;

/// Writes the sum of each vector's lanes, with a third of the work of summing each alone.
template <class Tag>
HWY_INLINE void store_sums(Tag tag, const hn::Vec<Tag> (&vectors)[kTurns], double* sums) {
  constexpr std::size_t kWidth = hn::MaxLanes(Tag());
  if constexpr (kWidth == 1) {
    for (std::size_t i = 0; i < kTurns; ++i) hn::StoreU(vectors[i], tag, sums + i);
#if HWY_TARGET != HWY_SCALAR
  } else if constexpr (kWidth > 4) {
    const hn::Half<Tag> half;
    hn::Vec<decltype(half)> folded[kTurns];
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kTurns; ++i) {
      folded[i] = hn::Add(hn::LowerHalf(half, vectors[i]), hn::UpperHalf(half, vectors[i]));
    }
    store_sums(half, folded, sums);
  } else {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < kTurns; i += kWidth) {
      auto first = hn::Add(hn::InterleaveLower(tag, vectors[i], vectors[i + 1]),
                           hn::InterleaveUpper(tag, vectors[i], vectors[i + 1]));
      if constexpr (kWidth == 4) {
        const auto second = hn::Add(hn::InterleaveLower(tag, vectors[i + 2], vectors[i + 3]),
                                    hn::InterleaveUpper(tag, vectors[i + 2], vectors[i + 3]));
        first = hn::Add(hn::ConcatUpperLower(tag, second, first),
                        hn::ConcatLowerUpper(tag, second, first));
      }
      hn::StoreU(first, tag, sums + i);
    }
#endif
  }
}

/// One game's posterior. A group is the natures that share a vector.
struct Belief {
  double* weights;
  std::uint32_t* groups;  ///< Where each group with a nature left in it starts.
  std::size_t group_count;
  /// The whole weight before each turn of the stretch, and after its last.
  double totals[kStretchTurns + 1];
};

/// Moves the belief past kTurns turns, and writes the whole weight after each. This loop is most of
/// an attack's time: a load, a multiplication and an addition for each nature and turn.
HWY_NOINLINE void advance(const double* table, const std::uint32_t* rows, const Belief& belief,
                          double* totals) {
  const Wide tag;
  const double* happened[kTurns];
  Vector sums[kTurns];
#pragma GCC unroll 8
  for (std::size_t turn = 0; turn < kTurns; ++turn) {
    happened[turn] = table + rows[turn];
    sums[turn] = hn::Zero(tag);
  }
  double* const stored = belief.weights;
  const std::uint32_t* group = belief.groups;
  const std::uint32_t* const end = group + belief.group_count;
  // A group's updates are one long chain of multiplications, so two groups go side by side.
  for (; group + 1 < end; group += 2) {
    const std::size_t left = group[0];
    const std::size_t right = group[1];
    Vector first = hn::Load(tag, stored + left);
    Vector second = hn::Load(tag, stored + right);
#pragma GCC unroll 8
    for (std::size_t turn = 0; turn < kTurns; ++turn) {
      first = hn::Mul(first, hn::Load(tag, happened[turn] + left));
      second = hn::Mul(second, hn::Load(tag, happened[turn] + right));
      sums[turn] = hn::Add(sums[turn], hn::Add(first, second));
    }
    hn::Store(first, tag, stored + left);
    hn::Store(second, tag, stored + right);
  }
  if (group < end) {
    Vector last = hn::Load(tag, stored + *group);
#pragma GCC unroll 8
    for (std::size_t turn = 0; turn < kTurns; ++turn) {
      last = hn::Mul(last, hn::Load(tag, happened[turn] + *group));
      sums[turn] = hn::Add(sums[turn], last);
    }
    hn::Store(last, tag, stored + *group);
  }
  store_sums(tag, sums, totals);
}

/// Scales the weights back to kWeightTotal, and drops the negligible.
HWY_INLINE void prune(const double* floors, Belief& belief) {
  const Wide tag;
  const Vector scale = hn::Set(tag, kWeightTotal / belief.totals[kStretchTurns]);
  double* const stored = belief.weights;
  std::uint32_t* const groups = belief.groups;
  Vector total = hn::Zero(tag);
  std::size_t kept = 0;
  // A store whose address waits on a comparison would hold up the loads, so those come after.
  constexpr std::size_t kBits = 64;
  for (std::size_t first = 0; first < belief.group_count; first += kBits) {
    std::uint64_t living = 0;
    for (std::size_t i = std::min(kBits, belief.group_count - first); i-- > 0;) {
      const std::size_t at = groups[first + i];
      const Vector scaled = hn::Mul(hn::Load(tag, stored + at), scale);
      const auto alive = hn::Gt(scaled, hn::Load(tag, floors + at));
      const Vector weights = hn::IfThenElseZero(alive, scaled);
      hn::Store(weights, tag, stored + at);
      total = hn::Add(total, weights);
      living = 2 * living + (hn::AllFalse(tag, alive) ? 0 : 1);
    }
    for (; living != 0; living &= living - 1)
      groups[kept++] = groups[first + std::countr_zero(living)];
  }
  belief.group_count = kept;
  belief.totals[0] = hn::GetLane(hn::SumOfLanes(tag, total));
}

/// Natures fall out quickly at first, and later too slowly to look for after every stretch.
HWY_INLINE bool is_time_to_prune(std::size_t turn) {
  const std::size_t stretch = turn / kStretchTurns;
  return stretch < 6 || stretch % 3 == 2;
}

/// False if the stretch that began on that turn left almost no weight.
HWY_INLINE bool next_stretch(const double* floors, std::size_t turn, Belief& belief) {
  belief.totals[0] = belief.totals[kStretchTurns];
  if (belief.totals[0] < 1) {
    belief.group_count = 0;
    return false;
  }
  if (is_time_to_prune(turn)) prune(floors, belief);
  return true;
}

/// With two outcomes, the ratio of successive totals is the probability given to what happened.
/// Its last bits depend on which that was, and rounding must not show them. So the point between
/// two forecasts is moved off the half, where round numbers fall, by far more than those bits.
HWY_INLINE void store_binary_forecasts(const double* totals, const Outcome* outcomes,
                                       double* forecasts) {
  constexpr double kOffTheHalf = 1.4142135e-6;
  const Wide tag;
  const Vector units = hn::Set(tag, kForecastUnits);
  const Vector one = hn::Set(tag, 1);
#pragma GCC unroll 4
  for (std::size_t i = 0; i < kStretchTurns; i += kLanes) {
    const auto narrow = hn::LoadU(hn::Rebind<Outcome, Wide>(), outcomes + i);
    const Vector y = hn::PromoteTo(tag, hn::PromoteTo(hn::Rebind<std::int32_t, Wide>(), narrow));
    const Vector given = hn::Div(hn::LoadU(tag, totals + i + 1), hn::LoadU(tag, totals + i));
    const Vector p = hn::Abs(hn::Sub(hn::Sub(one, y), given));
    const Vector count = hn::Round(hn::MulAdd(p, units, hn::Set(tag, kOffTheHalf)));
#if HWY_NATIVE_FMA
    // The same as dividing, to the last bit (Markstein 1990).
    const Vector unit = hn::Set(tag, 1 / kForecastUnits);
    const Vector rough = hn::Mul(count, unit);
    hn::StoreU(hn::MulAdd(hn::NegMulAdd(rough, units, count), unit, rough), tag, forecasts + i);
#else
    hn::StoreU(hn::Div(count, units), tag, forecasts + i);
#endif
  }
}

/// With more, each class takes a pass of its own. Writes the weight on each, and moves nothing.
HWY_NOINLINE void weigh_classes(const KernelInput& input, const std::uint32_t* rows,
                                const Outcome* outcomes, const Belief& belief,
                                std::span<double> weights_by_turn) {
  const Wide tag;
  const std::size_t classes = weights_by_turn.size() / kTurns;
  for (std::size_t k = 0; k < classes; ++k) {
    Vector sums[kTurns];
    for (Vector& sum : sums) sum = hn::Zero(tag);
    for (const std::size_t at : std::span(belief.groups, belief.group_count)) {
      Vector weights = hn::Load(tag, belief.weights + at);
#pragma GCC unroll 8
      for (std::size_t turn = 0; turn < kTurns; ++turn) {
        const double* const happened = input.table + rows[turn] + at;
        const double* const asked =
            happened - outcomes[turn] * input.row_length + k * input.row_length;
        sums[turn] = hn::MulAdd(weights, hn::Load(tag, asked), sums[turn]);
        weights = hn::Mul(weights, hn::Load(tag, happened));
      }
    }
    double of_class[kTurns];
    store_sums(tag, sums, of_class);
    for (std::size_t turn = 0; turn < kTurns; ++turn) {
      weights_by_turn[turn * classes + k] = of_class[turn];
    }
  }
}

HWY_INLINE void play_stretch(const KernelInput& input, const std::uint32_t* rows,
                             const Outcome* outcomes, std::size_t width, Belief& belief,
                             double* forecasts) {
  for (std::size_t turn = 0; turn < kStretchTurns; turn += kTurns) {
    if (width > 1) {
      weigh_classes(input, rows + turn, outcomes + turn, belief,
                    {forecasts + turn * width, kTurns * width});
    }
    advance(input.table, rows + turn, belief, belief.totals + turn + 1);
  }
  for (std::size_t turn = 0; width > 1 && turn < kStretchTurns; ++turn) {
    const std::span forecast(forecasts + turn * width, width);
    for (double& weight : forecast) weight = published(weight / belief.totals[turn]);
    settle_remainder(forecast);
  }
}

// Where a vector holds every word, it pays to give each lane a game in place of a nature. No lanes
// are then summed, and like games drop the same natures. A lane's result is its own game's alone.

/// The posteriors of kLanes games.
struct Beliefs {
  double* weights;         ///< A vector for each nature.
  std::uint32_t* natures;  ///< Those that some game has left.
  std::size_t count;
  HWY_ALIGN std::uint64_t recent[kLanes];  ///< Each game's last outcomes, as bits.
  HWY_ALIGN double totals[kStretchTurns + 1][kLanes];
};

template <bool Stationary>
HWY_NOINLINE void advance_games(const double* table, const WordTable::Place* places,
                                std::size_t first, Beliefs& beliefs) {
  const Wide tag;
  const hn::Rebind<std::uint64_t, Wide> whole;
  decltype(hn::IndicesFromVec(tag, hn::Zero(whole))) words[kTurns];
  Vector sums[kTurns];
  auto recent = hn::ShiftRightSame(hn::Load(whole, beliefs.recent), static_cast<int>(first));
#pragma GCC unroll 8
  for (std::size_t turn = 0; turn < kTurns; ++turn) {
    words[turn] = hn::IndicesFromVec(tag, hn::And(recent, hn::Set(whole, kWords - 1)));
    recent = hn::ShiftRight<1>(recent);
    sums[turn] = hn::Zero(tag);
  }
  double* const stored = beliefs.weights;
  const std::uint32_t* next = beliefs.natures;
  const std::uint32_t* const end = next + beliefs.count;
  // A nature's updates are one long chain of multiplications, so several go side by side.
  const auto advance_by = [&]<std::size_t Count>(std::index_sequence<Count>) HWY_ATTR {
    for (; next + Count <= end; next += Count) {
      Vector weights[Count];
#pragma GCC unroll 4
      for (std::size_t i = 0; i < Count; ++i) weights[i] = hn::Load(tag, stored + next[i] * kLanes);
#pragma GCC unroll 8
      for (std::size_t turn = 0; turn < kTurns; ++turn) {
#pragma GCC unroll 4
        for (std::size_t i = 0; i < Count; ++i) {
          const std::size_t at =
              Stationary ? next[i] * kWords : places[next[i]].first + turn * places[next[i]].stride;
          weights[i] =
              hn::Mul(weights[i], hn::TableLookupLanes(hn::Load(tag, table + at), words[turn]));
          sums[turn] = hn::Add(sums[turn], weights[i]);
        }
      }
#pragma GCC unroll 4
      for (std::size_t i = 0; i < Count; ++i) hn::Store(weights[i], tag, stored + next[i] * kLanes);
    }
  };
  advance_by(std::index_sequence<4>());
  advance_by(std::index_sequence<1>());
#pragma GCC unroll 8
  for (std::size_t turn = 0; turn < kTurns; ++turn)
    hn::Store(sums[turn], tag, beliefs.totals[first + turn + 1]);
}

/// As prune(). A game that has no weight left keeps none.
HWY_NOINLINE void prune_games(const double* floors, Beliefs& beliefs) {
  const Wide tag;
  const Vector left = hn::Load(tag, beliefs.totals[kStretchTurns]);
  const Vector scale =
      hn::IfThenElseZero(hn::Ge(left, hn::Set(tag, 1)), hn::Div(hn::Set(tag, kWeightTotal), left));
  double* const stored = beliefs.weights;
  std::uint32_t* const natures = beliefs.natures;
  Vector total = hn::Zero(tag);
  std::size_t kept = 0;
  for (const std::uint32_t nature : std::span(natures, beliefs.count)) {
    const Vector scaled = hn::Mul(hn::Load(tag, stored + nature * kLanes), scale);
    const auto alive = hn::Gt(scaled, hn::Set(tag, floors[nature]));
    hn::Store(hn::IfThenElseZero(alive, scaled), tag, stored + nature * kLanes);
    total = hn::Add(total, hn::IfThenElseZero(alive, scaled));
    natures[kept] = nature;
    kept += hn::AllFalse(tag, alive) ? 0 : 1;
  }
  beliefs.count = kept;
  hn::Store(total, tag, beliefs.totals[0]);
}

/// Plays one stretch of the games from `first` on.
HWY_INLINE void play_games(const KernelInput& input, GameBatch& batch, Seat seat, std::size_t first,
                           std::size_t start, Beliefs& beliefs, KernelOutput& output) {
  const std::size_t games = std::min(kLanes, batch.games() - first);
  for (std::size_t i = 0; i < kLanes; ++i) {
    const Outcome* const outcomes = batch.outcomes(first + std::min(i, games - 1)) + start;
    beliefs.recent[i] >>= kStretchTurns;
    for (std::size_t turn = 0; turn < kStretchTurns; turn += 4) {
      std::uint64_t four = 0;
      std::memcpy(&four, outcomes + turn, sizeof(four));
      beliefs.recent[i] |= (four * 0x0001'0002'0004'0008 >> 48U) << (turn + 2);
    }
  }
  for (std::size_t turn = 0; turn < kStretchTurns; turn += kTurns) {
    const std::size_t block = input.stationary ? 0 : (start + turn) / kTurns;
    (input.stationary ? advance_games<true>
                      : advance_games<false>)(input.by_word->chances.get(),
                                              &input.by_word->places[block * input.row_length],
                                              turn, beliefs);
  }
  output.updates += beliefs.count * games * kStretchTurns;
  const std::size_t last = std::min(kStretchTurns, batch.turns() - start);
  double totals[kLanes][kStretchTurns + 1];
  for (std::size_t i = 0; i < kLanes; ++i) {
#pragma GCC unroll 17
    for (std::size_t turn = 0; turn <= kStretchTurns; ++turn)
      totals[i][turn] = beliefs.totals[turn][i];
  }
  if (is_time_to_prune(start)) {
    prune_games(input.floors, beliefs);
  } else {
    std::ranges::copy(beliefs.totals[kStretchTurns], beliefs.totals[0]);
  }
  for (std::size_t i = 0; i < games; ++i) {
    if (totals[i][last] < 1) output.lost[first + i] = true;
    store_binary_forecasts(totals[i], batch.outcomes(first + i) + start,
                           batch.forecasts(first + i, seat) + start);
  }
}

KernelOutput forecast_by_word(const KernelInput& input, GameBatch& batch, Seat seat) {
  constexpr std::size_t kMostSets = GameBatch::kMaxGames / kWords;
  // Several sets at once share the rows of a large table, but would crowd a small one out.
  const std::size_t together = input.stationary ? kLanes : batch.games();
  const auto weights = hwy::AllocateAligned<double>(kMostSets * input.row_length * kLanes);
  const auto natures = hwy::AllocateAligned<std::uint32_t>(kMostSets * input.row_length);
  if (!weights || !natures) throw std::bad_alloc();
  std::array<Beliefs, kMostSets> sets;
  KernelOutput output;
  for (std::size_t first = 0; first < batch.games(); first += together) {
    const std::size_t count = (together + kLanes - 1) / kLanes;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t at = i * input.row_length;
      sets[i] = {&weights[at * kLanes], &natures[at], input.row_length, {}, {}};
      std::ranges::fill(sets[i].totals[0], kWeightTotal);
      for (std::uint32_t j = 0; j < input.row_length; ++j) {
        hn::Store(hn::Set(Wide(), input.prior[j]), Wide(), sets[i].weights + j * kLanes);
        sets[i].natures[j] = j;
      }
    }
    for (std::size_t start = 0; start < batch.turns(); start += kStretchTurns) {
      for (std::size_t i = 0; i < count; ++i)
        play_games(input, batch, seat, first + i * kLanes, start, sets[i], output);
    }
  }
  return output;
}

KernelOutput forecast_by_group(const KernelInput& input, GameBatch& batch, Seat seat) {
  const std::size_t games = batch.games();
  const std::size_t width = batch.width();
  const std::size_t group_count = input.row_length / kLanes;
  const auto weights = hwy::AllocateAligned<double>(games * input.row_length);
  const auto groups = hwy::AllocateAligned<std::uint32_t>(games * group_count);
  if (!weights || !groups) throw std::bad_alloc();

  // Games side by side hide each other's waits. Many at once share the rows of a large table, but
  // would crowd a small one out of the nearest cache.
  const std::size_t together = input.stationary ? 4 : games;
  const std::size_t stride = batch.padded_turns();
  const std::uint32_t* const rows = batch.rows(0);
  const Outcome* const outcomes = batch.outcomes(0);
  double* const forecasts = batch.forecasts(0, seat);
  std::array<Belief, GameBatch::kMaxGames> beliefs;
  KernelOutput output;
  for (std::size_t first = 0; first < games; first += together) {
    const std::size_t count = std::min(together, games - first);
    for (std::size_t i = 0; i < count; ++i) {
      beliefs[i] = {
          &weights[i * input.row_length], &groups[i * group_count], group_count, {kWeightTotal}};
      std::copy_n(input.prior, input.row_length, beliefs[i].weights);
      for (std::uint32_t g = 0; g < group_count; ++g) beliefs[i].groups[g] = g * kLanes;
    }
    for (std::size_t start = first * stride; start < (first + 1) * stride; start += kStretchTurns) {
      for (std::size_t i = 0, at = start; i < count; ++i, at += stride) {
        output.updates += beliefs[i].group_count * kLanes * kStretchTurns;
        play_stretch(input, rows + at, outcomes + at, width, beliefs[i], forecasts + at * width);
      }
      for (std::size_t i = 0, at = start; i < count; ++i, at += stride) {
        if (width == 1) store_binary_forecasts(beliefs[i].totals, outcomes + at, forecasts + at);
        if (!next_stretch(input.floors, start - first * stride, beliefs[i]))
          output.lost[first + i] = true;
      }
    }
  }
  return output;
}

KernelOutput forecast_games(const KernelInput& input, GameBatch& batch, Seat seat) {
  const bool fills_lanes =
      kLanes == kWords && input.by_word != nullptr && batch.games() > kLanes / 2;
  return fills_lanes ? forecast_by_word(input, batch, seat) : forecast_by_group(input, batch, seat);
}

}  // namespace
}  // namespace forecheck::attacking::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace forecheck::attacking {

HWY_EXPORT(forecast_games);

KernelOutput forecast_from_table(const KernelInput& input, GameBatch& batch, Seat seat) {
  return HWY_DYNAMIC_DISPATCH(forecast_games)(input, batch, seat);
}

}  // namespace forecheck::attacking
#endif
