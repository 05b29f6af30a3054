#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "forecheck/core/record.hpp"

namespace forecheck::attacking {

/// The kernel plays this many turns at a time.
inline constexpr std::size_t kStretchTurns = 16;

/// Whose forecasts a batch holds beside its outcomes.
enum class Seat : std::uint8_t { kCheater, kFirstRound, kTruth };

/// A few games that advance together, so that they share what is in the cache. A nature never sees
/// a forecast, so all of a game's outcomes can be drawn before any forecast is made.
class GameBatch {
 public:
  static constexpr std::size_t kMaxGames = 32;

  /// Takes as many of the games as fit. Training seats the cheater alone.
  void reshape(std::size_t games, std::size_t turns, std::size_t classes,
               Seat last = Seat::kTruth) {
    constexpr std::size_t kMostNumbers = std::size_t{1} << 19U;
    turns_ = turns;
    classes_ = classes;
    const std::size_t numbers = padded_turns() * width();
    games_ = std::min(games, std::clamp<std::size_t>(kMostNumbers / numbers, 1, kMaxGames));
    outcomes_.resize(games_ * padded_turns());
    rows_.resize(games_ * padded_turns());
    forecasts_.resize((static_cast<std::size_t>(last) + 1) * games_ * numbers);
  }

  [[nodiscard]] std::size_t games() const noexcept { return games_; }
  [[nodiscard]] std::size_t turns() const noexcept { return turns_; }
  [[nodiscard]] std::size_t width() const noexcept { return forecast_width(classes_); }
  [[nodiscard]] std::size_t padded_turns() const noexcept {
    return (turns_ + kStretchTurns - 1) / kStretchTurns * kStretchTurns;
  }

  // One game's columns, of padded_turns() each.
  [[nodiscard]] Outcome* outcomes(std::size_t game) { return &outcomes_[game * padded_turns()]; }
  /// Where a table of natures holds the probabilities of each turn's outcome.
  [[nodiscard]] std::uint32_t* rows(std::size_t game) { return &rows_[game * padded_turns()]; }
  [[nodiscard]] double* forecasts(std::size_t game, Seat seat) {
    return &forecasts_[(static_cast<std::size_t>(seat) * games_ + game) * padded_turns() * width()];
  }

  [[nodiscard]] std::span<double> forecast(std::size_t game, Seat seat, std::size_t turn) {
    return {forecasts(game, seat) + turn * width(), width()};
  }
  [[nodiscard]] Record record(std::size_t game, Seat seat) {
    return {Kind::of_game(classes_),
            {outcomes(game), turns_},
            {forecasts(game, seat), turns_ * width()}};
  }

 private:
  std::size_t games_ = 0;
  std::size_t turns_ = 0;
  std::size_t classes_ = 2;
  std::vector<Outcome> outcomes_;
  std::vector<std::uint32_t> rows_;
  std::vector<double> forecasts_;
};

}  // namespace forecheck::attacking
