#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "forecheck/attack/games/arena.hpp"
#include "forecheck/attack/portfolio/recipe.hpp"
#include "forecheck/attack/strategy.hpp"
#include "forecheck/core/progress.hpp"

namespace forecheck::attacking {

/// A number below `size` for each turn, so spread that any run of turns covers the range.
[[nodiscard]] std::size_t spread(std::size_t turn, std::size_t size);
/// The first `count` of those.
[[nodiscard]] std::vector<std::size_t> spread_over(std::size_t size, std::size_t count);

/// Forecasters that meet the same outcomes, and the same check.
struct Contest {
  const Arena& arena;
  std::vector<Recipe> entrants;
  const Strategy* trained = nullptr;  ///< Needed if an entrant starts from it.
  const Pool& opponents = arena.pool;
  Factory<Check> check = arena.make_check;

  /// How one entrant did in each game.
  struct Results {
    std::vector<std::uint8_t> passed;
    std::vector<std::optional<double>> sizes;  ///< If asked for: AmountGame::relative_size().

    [[nodiscard]] double pass_rate() const;
  };

  /// Game i is trial first + i, against opponent natures[i].
  [[nodiscard]] std::vector<Results> play(std::span<const std::size_t> natures, std::uint64_t first,
                                          const Progress& progress, std::string_view stage,
                                          bool with_sizes = false) const;
};

/// One thread's share of a contest.
class ContestRunner {
 public:
  explicit ContestRunner(const Contest& contest);

  /// Plays one trial against each of the natures, and calls judged(place among them, entrant,
  /// whether it passed).
  void play(std::span<const std::size_t> natures, std::uint64_t trial,
            const std::function<void(std::size_t, std::size_t, bool)>& judged);
  /// Of the quantiles that were just judged.
  [[nodiscard]] std::optional<double> size() const { return batch_.amounts().relative_size(said_); }

 private:
  struct Entrant {
    Seat seat;
    std::vector<std::unique_ptr<Trick>> tricks;  ///< Played on that seat's forecasts,
    std::unique_ptr<Forecaster> own;             ///< unless it has this,
    AmountForecaster of_amounts = {};            ///< or this.
    std::optional<MissSteering> steering = {};
  };

  [[nodiscard]] std::span<const double> forecasts_of(Entrant& entrant, std::size_t game,
                                                     std::uint64_t trial);

  const Contest& contest_;
  Precision precision_;
  Player player_;
  std::vector<Entrant> entrants_;
  std::optional<Prior> first_round_;
  GameBatch batch_;
  std::vector<double> forecasts_;
  std::span<const double> said_;
};

}  // namespace forecheck::attacking
