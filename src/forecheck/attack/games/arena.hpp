#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "forecheck/attack/games/batch.hpp"
#include "forecheck/attack/games/nature_table.hpp"
#include "forecheck/attack/games/posterior.hpp"
#include "forecheck/checks/check.hpp"
#include "forecheck/core/factory.hpp"
#include "forecheck/natures/pool.hpp"

namespace forecheck::attacking {

/// Trials are numbered apart, so that no game serves two purposes. The certificate's start at 0.
inline constexpr std::uint64_t kFirstMixtureTrial = std::uint64_t{1} << 61U;
inline constexpr std::uint64_t kFirstTrainingTrial = std::uint64_t{1} << 62U;

enum class Path : std::uint8_t { kFastest, kGeneral };

/// One round's weights, ready to be played.
struct Prior {
  std::vector<double> weights;
  Precision precision;
  TablePrior arranged;
};

/// What all the games of an attack share. It never changes, so threads may share it too.
struct Arena {
  Arena(Factory<Check> check, Pool natures, std::size_t days, std::uint64_t coins_seed,
        Path path = Path::kFastest);

  [[nodiscard]] Prior prior(std::vector<double> weights, Precision precision) const;

  /// The nature in a column. A Player takes natures by column.
  [[nodiscard]] std::size_t nature_in(std::size_t column) const {
    return table ? table->order()[column] : column;
  }

  /// With public state, this is the reduced check of Chung, Lui and Pass, appendix F.1.
  Factory<Check> make_check;
  Pool pool;
  std::size_t classes;
  std::size_t turns;
  std::uint64_t seed;
  std::unique_ptr<NatureTable> table;  ///< Null on the general path.
};

/// Plays an arena's games on one thread at a time. They are the games that play() gives for the
/// same seed and trial, so every nature of one trial draws with the same coins.
class Player {
 public:
  explicit Player(const Arena& arena) : arena_(arena), check_(arena.make_check()) {}

  /// Plays one game against each nature in a run of columns, and adds 1 for each that is passed.
  void play_columns(std::size_t first, const Prior& prior, std::uint64_t trial,
                    std::span<std::uint32_t> passes);

  /// Draws one game's outcomes from any nature, and leaves the truth's forecasts beside them.
  void draw(Nature& nature, std::uint64_t trial, Batch& batch, std::size_t game) const;

  /// Replaces the forecasts of games that draw() filled by those of a mixture.
  void forecast(const Prior& prior, Batch& batch);

  [[nodiscard]] bool passes(const Record& record, std::uint64_t trial);

 private:
  void forecast_located(const Prior& prior, Batch& batch);
  [[nodiscard]] Nature& source(std::size_t nature);

  const Arena& arena_;
  std::unique_ptr<Check> check_;
  // Made when first needed, which on the fast path is seldom.
  std::unique_ptr<Posterior> posterior_;
  std::vector<std::unique_ptr<Nature>> sources_;
};

}  // namespace forecheck::attacking
