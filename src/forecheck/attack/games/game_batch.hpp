#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "forecheck/core/record.hpp"
#include "forecheck/game/amount_game.hpp"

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
    width_ = forecast_width(classes);
    const std::size_t numbers = padded_turns() * width();
    games_ = std::min(games, std::clamp<std::size_t>(kMostNumbers / numbers, 1, kMaxGames));
    outcomes_.resize(games_ * padded_turns());
    rows_.resize(games_ * padded_turns());
    forecasts_.resize((static_cast<std::size_t>(last) + 1) * games_ * numbers);
  }

  /// Makes it one game on amounts, with room for each seat's quantiles.
  AmountGame& reshape_for_amounts(std::size_t days, std::size_t levels) {
    games_ = 1;
    turns_ = days;
    width_ = levels;
    forecasts_.resize((static_cast<std::size_t>(Seat::kTruth) + 1) * padded_turns() * width_);
    classes_ = 0;
    return amounts_;
  }
  [[nodiscard]] const AmountGame& amounts() const noexcept { return amounts_; }

  [[nodiscard]] std::size_t games() const noexcept { return games_; }
  [[nodiscard]] std::size_t turns() const noexcept { return turns_; }
  [[nodiscard]] std::size_t width() const noexcept { return width_; }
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
  [[nodiscard]] std::span<double> seated(std::size_t game, Seat seat) {
    return {forecasts(game, seat), turns_ * width()};
  }
  /// It lasts until the next is asked for.
  [[nodiscard]] Record record(std::size_t game, std::span<const double> said) {
    if (classes_ == 0) return amounts_.record(said);
    return {Kind::of_game(classes_), {outcomes(game), turns_}, said};
  }
  [[nodiscard]] Record record(std::size_t game, Seat seat) {
    return record(game, seated(game, seat));
  }

 private:
  std::size_t games_ = 0;
  std::size_t turns_ = 0;
  std::size_t classes_ = 2;
  std::size_t width_ = 1;
  AmountGame amounts_;
  std::vector<Outcome> outcomes_;
  std::vector<std::uint32_t> rows_;
  std::vector<double> forecasts_;
};

}  // namespace forecheck::attacking
