#include "forecheck/attack/games/table_draw.hpp"

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <vector>

#include "forecheck/attack/games/table_kernel.hpp"

// The loops step by a vector's size, which has to be fixed.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forecheck/attack/games/table_draw.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace forecheck::attacking::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Wide = hn::CappedTag<double, kGroupNatures>;
using Vector = hn::Vec<Wide>;
constexpr std::size_t kLanes = hn::MaxLanes(Wide());

/// A turn's outcome in every game is one bit of a mask, and so is each turn before it.
void draw_games(const BinaryTable table, std::span<const std::size_t> columns, RandomStream coins,
                GameBatch& batch) {
  const Wide tag;
  const std::size_t games = batch.games();
  const std::size_t stride = batch.padded_turns();
  HWY_ALIGN std::int64_t places[GameBatch::kMaxGames] = {};
  std::copy_n(columns.begin(), games, places);
  const bool in_a_row =
      std::ranges::equal(columns.first(games), std::views::iota(columns[0], columns[0] + games));
  const std::size_t remembered = table.contexts - 1;
  std::vector<std::uint32_t> masks(2 + stride);
  for (std::size_t turn = 0; turn < batch.turns(); ++turn) {
    const Vector uniform = hn::Set(tag, coins.uniform());
    const double* const chances = table.entries + turn * table.turn_length + table.row_length;
    std::uint32_t if_after[kWords / 2] = {};
    for (std::size_t game = 0; game < games; game += kLanes) {
      const auto own = hn::Load(hn::RebindToSigned<Wide>(), places + game);
#pragma GCC unroll 4
      for (std::size_t context = 0; context < kWords / 2; ++context) {
        const double* const row = chances + 2 * (context & remembered) * table.row_length;
        const Vector chance =
            in_a_row ? hn::LoadU(tag, row + places[0] + game) : hn::GatherIndex(tag, row, own);
        std::uint8_t bits[8];
        hn::StoreMaskBits(tag, hn::Lt(uniform, chance), bits);
        if_after[context] |= std::uint32_t{bits[0]} << game;
      }
    }
    const std::uint32_t before = masks[turn];
    const std::uint32_t last = masks[turn + 1];
    masks[turn + 2] = (last & ((before & if_after[3]) | (~before & if_after[1]))) |
                      (~last & ((before & if_after[2]) | (~before & if_after[0])));
  }

  const hn::CappedTag<std::int32_t, kStretchTurns> whole;
  const hn::Rebind<Outcome, decltype(whole)> narrow;
  const auto number = [&](std::size_t value)
                          HWY_ATTR { return hn::Set(whole, static_cast<std::int32_t>(value)); };
  for (std::size_t turn = 0; turn < stride; turn += hn::Lanes(whole)) {
    const auto starts =
        hn::Mul(hn::Iota(whole, static_cast<std::int32_t>(turn)), number(table.turn_length));
    const auto* const recent = reinterpret_cast<const std::int32_t*>(&masks[turn]);
    for (std::size_t game = 0; game < games; ++game) {
      auto word = hn::Zero(whole);
      for (std::size_t lag = 0; lag < 3; ++lag) {
        const auto bit = hn::ShiftRightSame(hn::LoadU(whole, recent + lag), static_cast<int>(game));
        word = hn::Add(hn::Add(word, word), hn::And(bit, number(1)));
      }
      hn::StoreU(hn::DemoteTo(narrow, hn::And(word, number(1))), narrow,
                 batch.outcomes(game) + turn);
      word = hn::And(word, number(2 * table.contexts - 1));
      hn::StoreU(hn::Add(starts, hn::Mul(word, number(table.row_length))), whole,
                 reinterpret_cast<std::int32_t*>(batch.rows(game)) + turn);
    }
  }
}

}  // namespace
}  // namespace forecheck::attacking::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace forecheck::attacking {

HWY_EXPORT(draw_games);

void draw_from_table(const BinaryTable& table, std::span<const std::size_t> columns,
                     RandomStream coins, GameBatch& batch) {
  HWY_DYNAMIC_DISPATCH(draw_games)(table, columns, coins, batch);
}

}  // namespace forecheck::attacking
#endif
