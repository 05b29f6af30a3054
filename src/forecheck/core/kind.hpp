#pragma once

#include <cstddef>
#include <cstdint>

namespace forecheck {

inline constexpr std::size_t kMaxClasses = 255;            ///< In a game.
inline constexpr std::size_t kMaxClassesInRecord = 32767;  ///< In a record that is read.

/// Numbers in one forecast: Pr[1] alone for two classes, otherwise one for each class.
[[nodiscard]] constexpr std::size_t forecast_width(std::size_t classes) noexcept {
  return classes == 2 ? 1 : classes;
}

/// What is forecast. Jobs and reports hand it to kind_of(), and ask that.
struct Kind {
  enum class Family : std::uint8_t {
    kBinary,
    kTopLabel,     ///< The event is that a classifier's predicted class was right.
    kOwnOutcomes,  ///< Each forecast is the chance given to an outcome of its own, which happened.
    kCategorical,
    kOrdinal,
    kAmount
  };

  Family family = Family::kBinary;
  std::size_t classes = 2;  ///< 0 if the outcome is a number.

  [[nodiscard]] static constexpr Kind binary() noexcept { return {}; }
  [[nodiscard]] static constexpr Kind categories(std::size_t count) noexcept {
    return {Family::kCategorical, count};
  }
  [[nodiscard]] static constexpr Kind ordered(std::size_t count) noexcept {
    return {Family::kOrdinal, count};
  }
  /// Each forecaster has a Form of its own: quantiles, an ensemble or a distribution.
  [[nodiscard]] static constexpr Kind amounts() noexcept { return {Family::kAmount, 0}; }
  /// A game's outcomes are numbers, so they have an order.
  [[nodiscard]] static constexpr Kind of_game(std::size_t count) noexcept {
    return count == 2 ? binary() : ordered(count);
  }

  [[nodiscard]] constexpr bool is_binary() const noexcept { return family < Family::kCategorical; }
  [[nodiscard]] constexpr bool is_top_label() const noexcept { return family == Family::kTopLabel; }
  [[nodiscard]] constexpr bool has_own_outcomes() const noexcept {
    return family == Family::kOwnOutcomes;
  }
  [[nodiscard]] constexpr bool is_ordinal() const noexcept { return family == Family::kOrdinal; }
  [[nodiscard]] constexpr bool has_classes() const noexcept { return classes > 0; }
  /// Two categories are stored and tested as one event, the second, just as a binary record is.
  [[nodiscard]] constexpr bool is_one_event() const noexcept { return classes == 2; }
  [[nodiscard]] constexpr std::size_t width() const noexcept { return forecast_width(classes); }
  /// The Brier score sums over categories, so the one event stored for two of them counts twice.
  [[nodiscard]] constexpr double brier_per_event() const noexcept {
    return is_one_event() && !is_binary() ? 2 : 1;
  }

  bool operator==(const Kind&) const = default;
};

}  // namespace forecheck
