#include "forecheck/stats/knowledge/nonnegative_step.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>

#include "forecheck/stats/cholesky.hpp"

namespace forecheck {
namespace {

/// Solves H d = pull on the free coordinates; d is indexed like `free`.
std::vector<double> solve_on(std::span<const double> hessian, std::span<const double> pull,
                             const std::vector<std::size_t>& free) {
  const std::size_t n = free.size();
  std::vector<double> lower(n * n);
  std::vector<double> d(n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j <= i; ++j)
      lower[i * n + j] = hessian[free[i] * pull.size() + free[j]];
    d[i] = pull[free[i]];
  }
  solve_by_cholesky(lower, d);
  return d;
}

/// The coordinate held at zero that most wants to rise, if any does.
std::optional<std::size_t> most_pulled(std::span<const double> point,
                                       std::span<const double> pull) {
  std::optional<std::size_t> best;
  double strongest = 1e-13;
  for (std::size_t j = 0; j < point.size(); ++j) {
    if (point[j] == 0 && pull[j] > strongest) {
      strongest = pull[j];
      best = j;
    }
  }
  return best;
}

}  // namespace

std::vector<double> nonnegative_step(std::span<const double> hessian, std::span<const double> slope,
                                     std::span<const double> start) {
  const std::size_t n = start.size();
  std::vector<double> point(start.begin(), start.end());
  std::vector<double> pull(slope.begin(), slope.end());  // Minus the gradient at `point`.
  std::vector<std::size_t> free;
  for (std::size_t j = 0; j < n; ++j) {
    if (point[j] > 0) free.push_back(j);
  }

  // Every move lowers the objective, so the cap on moves costs accuracy only.
  for (std::size_t move = 0; move < 10 * n; ++move) {
    const std::vector<double> d = solve_on(hessian, pull, free);
    double length = 1;
    std::optional<std::size_t> blocked;
    for (std::size_t i = 0; i < free.size(); ++i) {
      if (point[free[i]] + length * d[i] < 0) {
        length = -point[free[i]] / d[i];
        blocked = free[i];
      }
    }
    for (std::size_t i = 0; i < free.size(); ++i) {
      point[free[i]] = std::max(0.0, point[free[i]] + length * d[i]);
      for (std::size_t j = 0; j < n; ++j) pull[j] -= length * d[i] * hessian[free[i] * n + j];
    }
    if (blocked) point[*blocked] = 0;
    std::erase_if(free, [&](std::size_t j) { return point[j] == 0; });
    if (blocked) continue;
    const auto entering = most_pulled(point, pull);
    if (!entering) break;
    free.push_back(*entering);
  }
  return point;
}

}  // namespace forecheck
