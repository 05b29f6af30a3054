#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "forecheck/attack/games/game_batch.hpp"
#include "forecheck/attack/games/nature_table.hpp"
#include "forecheck/attack/games/posterior.hpp"
#include "forecheck/checks/check.hpp"
#include "forecheck/core/factory.hpp"
#include "forecheck/natures/pool.hpp"

namespace forecheck::attacking {

/// Trials are numbered apart, so that no game serves two purposes. The certificate's start at 0.
inline constexpr std::uint64_t kFirstSampleTrial = std::uint64_t{1} << 59U;
inline constexpr std::uint64_t kFirstTuningTrial = std::uint64_t{1} << 60U;
inline constexpr std::uint64_t kFirstMixtureTrial = std::uint64_t{1} << 61U;
inline constexpr std::uint64_t kFirstTrainingTrial = std::uint64_t{1} << 62U;

enum class Path : std::uint8_t { kFastest, kGeneral };

/// One round's weights, ready to be played.
struct Prior {
  std::vector<double> weights;
  Precision precision;
  AlignedDoubles arranged;
};

/// What all the games of an attack share. It never changes, so threads may share it too.
struct Arena {
  Arena(Factory<Check> check, Pool natures, std::size_t days, std::uint64_t coins_seed,
        Path path = Path::kFastest);

  [[nodiscard]] Prior prior(std::vector<double> weights, Precision precision) const;
  [[nodiscard]] std::size_t state_bits() const { return pool.front().state_bits; }
  [[nodiscard]] std::size_t days() const { return turns / (1 + state_bits()); }

  Factory<Check> make_check;
  Pool pool;
  std::size_t classes;         ///< 0 for amounts,
  std::vector<double> levels;  ///< of which these quantiles are forecast.
  std::size_t turns;
  std::uint64_t seed;
  std::unique_ptr<NatureTable> table;  ///< Null on the general path.
  /// Every nature of the pool, in the order in which they are quickest to play.
  std::vector<std::size_t> order;
  std::vector<std::size_t> column_of;  ///< Each nature's place in that order.
};

/// Plays an arena's games on one thread at a time. They are the games that play() gives for the
/// same seed and trial, so every nature of one trial draws with the same coins.
class Player {
 public:
  explicit Player(const Arena& arena) : Player(arena, arena.pool, arena.make_check) {}
  /// The opponents need the arena's classes and state bits.
  Player(const Arena& arena, const Pool& opponents, const Factory<Check>& check);

  /// Draws a game against each of as many of these opponents as the batch takes, and seats the
  /// truth if `last` is its seat.
  void deal(std::span<const std::size_t> opponents, std::uint64_t trial, GameBatch& batch,
            Seat last = Seat::kTruth);

  /// Seats a mixture in games that were dealt.
  void forecast(const Prior& prior, GameBatch& batch, Seat seat);

  /// With public state, it is the reduced check of Chung, Lui and Pass, appendix F.1, that judges.
  [[nodiscard]] Verdict judge(Figures& figures, std::uint64_t trial);
  [[nodiscard]] bool passes(Figures& figures, std::uint64_t trial);

  /// Of one nature's weight by one outcome, on the fast path.
  [[nodiscard]] std::uint64_t updates() const noexcept { return updates_; }

 private:
  void draw(Nature& nature, std::uint64_t trial, GameBatch& batch, std::size_t game) const;

  const Arena& arena_;
  const Pool& opponents_;
  std::unique_ptr<Check> check_;
  std::uint64_t updates_ = 0;
  // Made when first needed, which on the fast path is seldom.
  std::unique_ptr<Posterior> posterior_;
  std::vector<std::unique_ptr<Nature>> sources_;
};

}  // namespace forecheck::attacking
