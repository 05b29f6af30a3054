#pragma once

#include <cstddef>

#include "forecheck/core/nature.hpp"

namespace forecheck {

/// The event happens exactly when the expected forecast is below 1/2 (Oakes 1985). It reads the
/// forecaster, so it is a source for stress and not a nature.
class Contrarian final : public Source {
 public:
  void start(std::size_t /*horizon*/) override {}

  Outcome draw(RandomStream& /*coins*/, const Forecaster& forecaster) override {
    double expected = 0;
    forecaster.expected_forecast({&expected, 1});
    return expected < 0.5 ? 1 : 0;
  }
};

}  // namespace forecheck
