#pragma once

#include <cstddef>
#include <memory>

#include "forecheck/checks/check.hpp"

namespace forecheck {

/// The reduced test of Chung, Lui and Pass, appendix F.1, for games against a flattened nature. It
/// runs the original on the turns that are outcomes, so that it never sees a state. It accepts a
/// record that is not a whole number of days.
class ReducedCheck final : public Check {
 public:
  ReducedCheck(std::unique_ptr<Check> original, std::size_t state_bits);

  [[nodiscard]] Verdict judge(Figures& figures, RandomStream& coins) override;

 private:
  std::unique_ptr<Check> original_;
  std::size_t turns_per_day_;
};

}  // namespace forecheck
