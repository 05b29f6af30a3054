#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "forecheck/forecasters/tricks/trick.hpp"

namespace forecheck {

inline constexpr std::string_view kSteeredFigures = "brier, log, spherical, skill, ece or z";

struct Steering {
  std::string figure = "ece";  ///< One of kSteeredFigures; z is Spiegelhalter's.
  /// A score is steered to this from either side. The ECE and z are left alone once within it.
  double to = 0;
  double after = 0;  ///< The share of the game in which it does not yet steer.
  double pace = 1;   ///< At 1, it spreads the correction over the rows that are left.

  bool operator==(const Steering&) const = default;
};

/// Keeps a running total of a figure, and bends each forecast so that the total ends where it is
/// wanted. Throws InputError on a setting that is out of range.
[[nodiscard]] std::unique_ptr<Trick> make_steerer(const Steering& settings);

}  // namespace forecheck
