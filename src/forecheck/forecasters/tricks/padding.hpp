#pragma once

#include <cmath>

#include "forecheck/core/arguments.hpp"
#include "forecheck/forecasters/tricks/trick.hpp"

namespace forecheck {

struct Padding {
  double odds = 1;   ///< The odds are multiplied by this,
  double power = 1;  ///< after being raised to this. Above 1 is bolder.

  bool operator==(const Padding&) const = default;
};

/// Says too much, or too little, on purpose: a rule that looks one way only lets it through.
class Padder final : public TrickOf<Padder> {
 public:
  explicit Padder(const Padding& padding) : padding_(padding) {
    require_between("odds", padding.odds, 1e-6, 1e6);
    require_between("power", padding.power, 0, 100);
  }

  void start(std::size_t /*horizon*/) override {}
  [[nodiscard]] double peek(double honest) const override {
    const auto raised = [&](double p) {
      return padding_.power == 1 ? p : std::pow(p, padding_.power);
    };
    const double on = padding_.odds * raised(honest);
    return on / (on + raised(1 - honest));
  }
  void learn(double /*said*/, double /*events*/, double /*rows*/) override {}

 private:
  Padding padding_;
};

}  // namespace forecheck
