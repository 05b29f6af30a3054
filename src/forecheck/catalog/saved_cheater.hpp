#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "forecheck/attack/strategy.hpp"
#include "forecheck/checks/check.hpp"
#include "forecheck/core/factory.hpp"
#include "forecheck/game/players.hpp"

namespace forecheck {

/// A cheater's file, with its catalog strings resolved.
struct SavedCheater {
  std::shared_ptr<const Strategy> strategy;
  ForecasterChoice forecaster;
  Factory<Check> check;
};

/// Cheaters are passed around as data. This throws InputError if a catalog string would run a
/// program or read a file.
void require_self_contained(std::string_view spec);

[[nodiscard]] ForecasterChoice forecaster_of(const std::shared_ptr<const Strategy>& strategy);

/// Throws InputError if the file is damaged, or of a later version.
[[nodiscard]] SavedCheater load_cheater(const std::string& path);

}  // namespace forecheck
