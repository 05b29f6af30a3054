#include "forecheck/stats/knowledge/best_blend.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "forecheck/stats/knowledge/nonnegative_step.hpp"

namespace forecheck {
namespace {

constexpr int kMostPasses = 300;

std::vector<double> newton_target(const BlendSums& sums, std::span<const double> blend) {
  // The experts are collinear (the constants sum to 1, and so do others), hence the ridge.
  constexpr double kRidge = 1e-8;
  const std::size_t n = blend.size();
  std::vector<double> hessian(n * n);
  std::vector<double> slope(n);
  for (std::size_t j = 0; j < n; ++j) {
    slope[j] = sums.first[j] / sums.weight - 1;
    for (std::size_t k = 0; k <= j; ++k) {
      hessian[j * n + k] = hessian[k * n + j] = sums.second[j * n + k] / sums.weight;
    }
    hessian[j * n + j] += kRidge * std::max(1.0, hessian[j * n + j]);
  }
  return nonnegative_step(hessian, slope, blend);
}

std::vector<double> part_way(std::span<const double> from, std::span<const double> to,
                             double share) {
  std::vector<double> blend(from.size());
  for (std::size_t j = 0; j < blend.size(); ++j) blend[j] = (1 - share) * from[j] + share * to[j];
  const double total = std::accumulate(blend.begin(), blend.end(), 0.0);
  for (double& weight : blend) weight /= total;
  return blend;
}

/// A step that nearly starves some row can raise the likelihood, yet Newton's method then only
/// doubles that row's probability in each pass. The gradient gives such a point away.
bool is_usable(const BlendSums& sums) {
  constexpr double kSteepest = 1e3;
  return std::isfinite(sums.log_likelihood) &&
         std::ranges::all_of(sums.first, [&](double g) { return g <= kSteepest * sums.weight; });
}

}  // namespace

BlendFit best_blend(const std::function<BlendSums(std::span<const double>)>& sums_at,
                    std::vector<double> start, const std::function<bool(Interval)>& close_enough) {
  BlendFit fit{std::move(start), {0, std::numeric_limits<double>::infinity()}};
  BlendSums sums = sums_at(fit.blend);
  if (sums.weight == 0) return {fit.blend, {0, 0}};
  if (!is_usable(sums)) {  // A warm start has not seen every row.
    const auto experts = static_cast<double>(fit.blend.size());
    fit.blend = part_way(fit.blend, std::vector(fit.blend.size(), 1 / experts), 0.5);
    sums = sums_at(fit.blend);
  }

  for (int passes = 0;;) {
    const double gap = sums.weight * std::log(std::ranges::max(sums.first) / sums.weight);
    fit.log_likelihood = {sums.log_likelihood, std::min(fit.log_likelihood.upper,
                                                        sums.log_likelihood + std::max(gap, 0.0))};
    if (close_enough(fit.log_likelihood)) return fit;

    const std::vector<double> target = newton_target(sums, fit.blend);
    // Near the optimum the gradient still improves after the likelihood is lost in rounding.
    const double acceptable = sums.log_likelihood - 1e-12 * (sums.weight - sums.log_likelihood);
    for (int halvings = 0;; ++halvings) {
      if (++passes > kMostPasses) return fit;
      std::vector<double> trial = part_way(fit.blend, target, std::ldexp(1.0, -halvings));
      BlendSums trial_sums = sums_at(trial);
      if (is_usable(trial_sums) && trial_sums.log_likelihood >= acceptable) {
        fit.blend = std::move(trial);
        sums = std::move(trial_sums);
        break;
      }
    }
  }
}

}  // namespace forecheck
