#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "forecheck/core/factory.hpp"
#include "forecheck/core/nature.hpp"
#include "forecheck/natures/amount_nature.hpp"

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
  /// Set if it draws hidden probabilities afresh for each game. This gives the nature of one game,
  /// which the truth knows, and `make` gives what can be known of it from past outcomes alone.
  std::function<std::unique_ptr<Nature>(std::uint64_t secret)> with_secret = {};
  /// Its probabilities follow one arbitrary list, which anyone who knows the pool can learn.
  bool scripted = false;
  /// Set in place of `make` if its outcomes are amounts.
  std::shared_ptr<const QuantileNature> amounts = {};

  [[nodiscard]] bool has_truth() const noexcept { return make || amounts; }
  /// 0 for amounts.
  [[nodiscard]] std::size_t classes() const { return amounts ? 0 : make()->classes(); }
  /// The quantiles that are forecast. Empty for classes.
  [[nodiscard]] std::vector<double> levels() const {
    return amounts ? amounts->levels : std::vector<double>();
  }
};

/// Natures with the same classes and state bits.
using Pool = std::vector<PoolMember>;

}  // namespace forecheck
