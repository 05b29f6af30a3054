#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "forecheck/core/factory.hpp"
#include "forecheck/core/nature.hpp"

namespace forecheck {

struct PoolMember {
  /// The nature as a catalog string with every parameter written out, a script's text included,
  /// so that it means the same whatever happens to defaults, named pools and files.
  std::string spec;
  /// A short name to show a person.
  std::string label;
  Factory<Nature> make;
  /// Bits of public state after each outcome. If there are any, `make` gives the flattened nature
  /// (Chung, Lui and Pass, appendix F.1), which takes 1 + state_bits turns a day.
  std::size_t state_bits = 0;
};

/// Natures with the same classes and state bits.
using Pool = std::vector<PoolMember>;

}  // namespace forecheck
