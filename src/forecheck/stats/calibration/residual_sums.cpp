#include "forecheck/stats/calibration/residual_sums.hpp"

#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forecheck/stats/calibration/residual_sums.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace forecheck::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Adds as many whole vectors as fit from row `i` on, and returns the first row left over.
template <class Tag>
std::size_t add_residuals(Tag tag, const BinaryRows& rows, std::size_t i, ResidualSums& sums) {
  const auto one = hn::Set(tag, 1);
  auto variance = hn::Zero(tag);
  auto tilted = variance;
  auto tilted_variance = variance;
  for (; i + hn::Lanes(tag) <= rows.size(); i += hn::Lanes(tag)) {
    const auto narrow = hn::LoadU(hn::Rebind<Outcome, Tag>(), &rows.outcomes[i]);
    const auto y = hn::PromoteTo(tag, hn::PromoteTo(hn::Rebind<std::int32_t, Tag>(), narrow));
    const auto p = hn::LoadU(tag, &rows.forecasts[i]);
    const auto v = hn::Mul(p, hn::Sub(one, p));
    const auto tilt = hn::Sub(one, hn::Add(p, p));
    variance = hn::Add(variance, v);
    tilted = hn::MulAdd(hn::Sub(y, p), tilt, tilted);
    tilted_variance = hn::MulAdd(hn::Mul(tilt, tilt), v, tilted_variance);
  }
  sums.merge({hn::GetLane(hn::SumOfLanes(tag, variance)), hn::GetLane(hn::SumOfLanes(tag, tilted)),
              hn::GetLane(hn::SumOfLanes(tag, tilted_variance))});
  return i;
}

ResidualSums sum_residuals(const BinaryRows& rows) {
  ResidualSums sums;
  const std::size_t rest = add_residuals(hn::ScalableTag<double>(), rows, 0, sums);
  add_residuals(hn::CappedTag<double, 1>(), rows, rest, sums);
  return sums;
}

}  // namespace
}  // namespace forecheck::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace forecheck {

HWY_EXPORT(sum_residuals);

ResidualSums residual_sums(const BinaryRows& rows) {
  return HWY_DYNAMIC_DISPATCH(sum_residuals)(rows);
}

}  // namespace forecheck
#endif
