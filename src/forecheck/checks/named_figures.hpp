#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "forecheck/checks/figures.hpp"

namespace forecheck {

/// A figure that a user's rule or script may ask for.
struct NamedFigure {
  std::string_view name;
  /// Empty when it is undefined on this record.
  std::optional<double> (*of)(Figures& figures);
  std::string_view when_undefined = "No row has a forecast.";
};

[[nodiscard]] std::span<const NamedFigure> named_figures();

/// Null if there is none of that name.
[[nodiscard]] const NamedFigure* find_figure(std::string_view name);

}  // namespace forecheck
