#pragma once

#include "forecheck/core/random.hpp"

namespace forecheck {

/// Noise with mean 0 and variance 1: Student's t with whole degrees of freedom, from 3, or normal
/// if they are 0. Games ask it so often that it has closed forms of its own.
class Noise {
 public:
  struct At {
    double below;
    double density;
  };

  explicit Noise(unsigned degrees = 0);

  [[nodiscard]] unsigned degrees() const noexcept { return degrees_; }
  [[nodiscard]] double density(double z) const noexcept;
  [[nodiscard]] At at(double z) const noexcept;
  [[nodiscard]] double quantile(double level) const noexcept;
  [[nodiscard]] double draw(RandomStream& coins) const noexcept;

 private:
  unsigned degrees_;
  double peak_;  ///< The density at 0.
};

}  // namespace forecheck
