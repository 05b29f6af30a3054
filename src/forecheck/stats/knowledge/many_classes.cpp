#include "forecheck/stats/knowledge/many_classes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace forecheck {
namespace {

double sum_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

BlendSums sums_at(const StoredExperts& rows, std::span<const double> constant,
                  std::span<const double> blend) {
  BlendAccumulator sums(blend);
  for (std::size_t row = 0; row < rows.weights.size(); ++row) {
    double* const x = sums.add_row(rows.weights[row]);
    x[0] = constant[rows.outcomes[row]];
    for (std::size_t j = 0; j < rows.experts; ++j)
      x[(j + 1) * Tile::kStride] = rows.chances[row * rows.experts + j];
  }
  return std::move(sums).finish();
}

/// For each class, the share a >= 0 at which its rows' sum of weight / (a + rest) falls to the
/// total weight. That sum's reciprocal is concave, so Newton's method on it never overshoots.
std::vector<double> best_shares(const StoredExperts& rows, std::span<const double> rest) {
  constexpr int kMostNewtonSteps = 30;
  const double total = sum_of(rows.weights);
  std::vector<double> shares(rows.classes);
  for (std::size_t row = 0; row < rest.size(); ++row) {
    double& share = shares[rows.outcomes[row]];
    share = std::max(share, rows.weights[row] / total - rest[row]);
  }
  for (int pass = 0; pass < kMostNewtonSteps; ++pass) {
    std::vector<double> first(rows.classes);
    std::vector<double> second(rows.classes);
    for (std::size_t row = 0; row < rest.size(); ++row) {
      const Outcome y = rows.outcomes[row];
      const double inverse = 1 / (shares[y] + rest[row]);
      first[y] += rows.weights[row] * inverse;
      second[y] += rows.weights[row] * inverse * inverse;
    }
    if (std::ranges::max(first) <= total * (1 + 1e-10)) break;
    for (std::size_t k = 0; k < rows.classes; ++k) {
      if (first[k] > total) shares[k] += first[k] * (first[k] / total - 1) / second[k];
    }
  }
  return shares;
}

/// Jensen's inequality, as in best_blend(), at weights that need not sum to 1.
Interval bounds_at(const StoredExperts& rows, std::span<const double> shares,
                   std::span<const double> rest, double sum_of_weights) {
  std::vector<double> gradient(rows.experts + rows.classes);
  double log_likelihood = 0;
  for (std::size_t row = 0; row < rest.size(); ++row) {
    const double chance = shares[rows.outcomes[row]] + rest[row];
    const double pull = rows.weights[row] / chance;
    log_likelihood += rows.weights[row] * std::log(chance);
    gradient[rows.experts + rows.outcomes[row]] += pull;
    for (std::size_t j = 0; j < rows.experts; ++j)
      gradient[j] += pull * rows.chances[row * rows.experts + j];
  }
  const double total = sum_of(rows.weights);
  return {log_likelihood - total * std::log(sum_of_weights),
          log_likelihood + total * std::log(std::ranges::max(gradient) / total)};
}

}  // namespace

ManyClassFit best_many_class_blend(const StoredExperts& rows,
                                   const std::function<bool(Interval)>& close_enough) {
  constexpr int kMostRounds = 200;
  std::vector<double> rest(rows.weights.size());
  std::vector<double> constant = best_shares(rows, rest);
  std::vector<double> blend(rows.experts + 1, 1 / static_cast<double>(rows.experts + 1));
  Interval bounds{0, std::numeric_limits<double>::infinity()};
  for (int round = 0; round < kMostRounds && (round == 0 || !close_enough(bounds)); ++round) {
    blend = best_blend([&](std::span<const double> at) { return sums_at(rows, constant, at); },
                       blend, [](Interval fit) { return fit.upper - fit.lower < 1e-3; })
                .blend;
    for (std::size_t row = 0; row < rest.size(); ++row) {
      rest[row] = std::inner_product(blend.begin() + 1, blend.end(),
                                     &rows.chances[row * rows.experts], 0.0);
    }
    const std::vector<double> shares = best_shares(rows, rest);
    blend[0] = sum_of(shares);
    for (std::size_t k = 0; k < rows.classes && blend[0] > 0; ++k)
      constant[k] = shares[k] / blend[0];
    const double total = sum_of(blend);
    for (double& weight : blend) weight /= total;
    const Interval now = bounds_at(rows, shares, rest, total);
    bounds = {now.lower, std::min(bounds.upper, now.upper)};
  }
  return {{std::move(blend), bounds}, std::move(constant)};
}

}  // namespace forecheck
