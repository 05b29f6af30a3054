#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "forecheck/core/record.hpp"

namespace forecheck::attacking {

/// The kernel updates weights for up to this many turns between one load and store of them.
inline constexpr std::size_t kBlockTurns = 8;

/// A few games that advance together, so that they share what is in the cache. A nature never sees
/// a forecast, so all of a game's outcomes can be drawn before any forecast is made.
class Batch {
 public:
  static constexpr std::size_t kMaxGames = 32;

  void reshape(std::size_t games, std::size_t turns, std::size_t classes) {
    games_ = games;
    turns_ = turns;
    classes_ = classes;
    outcomes_.resize(games * padded_turns());
    rows_.resize(games * padded_turns());
    forecasts_.resize(games * padded_turns() * width());
  }

  [[nodiscard]] std::size_t games() const noexcept { return games_; }
  [[nodiscard]] std::size_t turns() const noexcept { return turns_; }
  [[nodiscard]] std::size_t width() const noexcept { return forecast_width(classes_); }
  [[nodiscard]] std::size_t padded_turns() const noexcept {
    return (turns_ + kBlockTurns - 1) / kBlockTurns * kBlockTurns;
  }

  // One game's columns, of padded_turns() each.
  [[nodiscard]] Outcome* outcomes(std::size_t game) { return &outcomes_[game * padded_turns()]; }
  /// Where each turn's context starts in a table of natures.
  [[nodiscard]] std::uint32_t* rows(std::size_t game) { return &rows_[game * padded_turns()]; }
  [[nodiscard]] double* forecasts(std::size_t game) {
    return &forecasts_[game * padded_turns() * width()];
  }

  [[nodiscard]] std::span<double> forecast(std::size_t game, std::size_t turn) {
    return {forecasts(game) + turn * width(), width()};
  }
  [[nodiscard]] Record record(std::size_t game) {
    return {Kind::of_game(classes_), {outcomes(game), turns_}, {forecasts(game), turns_ * width()}};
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
