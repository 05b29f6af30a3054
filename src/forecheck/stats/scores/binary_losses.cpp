#include "forecheck/stats/scores/mean_scores.hpp"

#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forecheck/stats/scores/binary_losses.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace forecheck::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Adds as many whole vectors as fit from row `i` on, and returns the first row left over.
template <class Tag>
std::size_t add_vectors(Tag tag, const BinaryRows& rows, std::size_t i, std::span<double> given,
                        BinaryLosses& losses) {
  const std::size_t lanes = hn::Lanes(tag);
  const auto one = hn::Set(tag, 1);
  auto weights = hn::Zero(tag);
  auto brier = hn::Zero(tag);
  auto spherical = hn::Zero(tag);
  for (; i + lanes <= rows.size(); i += lanes) {
    const auto narrow = hn::LoadU(hn::Rebind<Outcome, Tag>(), &rows.outcomes[i]);
    const auto y = hn::PromoteTo(tag, hn::PromoteTo(hn::Rebind<std::int32_t, Tag>(), narrow));
    const auto p = hn::LoadU(tag, &rows.forecasts[i]);
    const auto weight = rows.weights.empty() ? one : hn::LoadU(tag, &rows.weights[i]);
    const auto right = hn::IfThenElse(hn::Eq(y, one), p, hn::Sub(one, p));
    const auto squared_error = hn::Mul(hn::Sub(y, p), hn::Sub(y, p));
    const auto norm = hn::Sqrt(hn::MulAdd(right, right, squared_error));
    hn::StoreU(right, tag, &given[i]);
    weights = hn::Add(weights, weight);
    brier = hn::MulAdd(weight, squared_error, brier);
    spherical = hn::MulAdd(weight, hn::Sub(one, hn::Div(right, norm)), spherical);
    losses.impossible += hn::CountTrue(tag, hn::Eq(right, hn::Zero(tag)));
  }
  losses.weight += hn::GetLane(hn::SumOfLanes(tag, weights));
  losses.brier += hn::GetLane(hn::SumOfLanes(tag, brier));
  losses.spherical += hn::GetLane(hn::SumOfLanes(tag, spherical));
  return i;
}

BinaryLosses sum_losses(const BinaryRows& rows, std::span<double> given) {
  BinaryLosses losses;
  const std::size_t rest = add_vectors(hn::ScalableTag<double>(), rows, 0, given, losses);
  add_vectors(hn::CappedTag<double, 1>(), rows, rest, given, losses);
  return losses;
}

}  // namespace
}  // namespace forecheck::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace forecheck {

HWY_EXPORT(sum_losses);

BinaryLosses binary_losses(const BinaryRows& rows, std::span<double> given) {
  return HWY_DYNAMIC_DISPATCH(sum_losses)(rows, given);
}

}  // namespace forecheck
#endif
