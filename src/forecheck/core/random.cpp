#include "forecheck/core/random.hpp"

#include <Random123/philox.h>

#include <algorithm>

namespace forecheck {

void RandomStream::refill() noexcept {
  const auto block = r123::Philox4x64()({{counter_++, trial_, 0, 0}},
                                        {{seed_, static_cast<std::uint64_t>(purpose_)}});
  std::ranges::copy(block, block_.begin());
  used_ = 0;
}

Outcome RandomStream::draw(std::span<const double> distribution) noexcept {
  double left = uniform();
  if (distribution.size() == 1) return left < distribution[0] ? 1 : 0;
  std::size_t drawn = 0;
  for (std::size_t k = 0; k < distribution.size() && left >= 0; ++k) {
    if (distribution[k] > 0) drawn = k;  // Rounding must never pick an impossible class.
    left -= distribution[k];
  }
  return static_cast<Outcome>(drawn);
}

}  // namespace forecheck
