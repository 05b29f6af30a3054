#include "forecheck/stats/numerics/logistic.hpp"

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <cmath>

#include "forecheck/core/parallel.hpp"

namespace forecheck {
namespace {

/// Small fits are many, and would spend their time allocating.
using Numbers = boost::container::small_vector<double, 9>;

std::span<double> span_of(Numbers& numbers) { return {numbers.data(), numbers.size()}; }

/// Replaces b by the x for which A x = b. A is positive definite; only its lower triangle is read,
/// and it is overwritten.
void solve_by_cholesky(std::span<double> a, std::span<double> b) {
  const std::size_t n = b.size();
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      double rest = a[i * n + j];
      for (std::size_t k = 0; k < j; ++k) rest -= a[i * n + k] * a[j * n + k];
      a[i * n + j] = i == j ? std::sqrt(rest) : rest / a[j * n + j];
    }
    for (std::size_t k = 0; k < i; ++k) b[i] -= a[i * n + k] * b[k];
    b[i] /= a[i * n + i];
  }
  for (std::size_t i = n; i-- > 0;) {
    for (std::size_t k = i + 1; k < n; ++k) b[i] -= a[k * n + i] * b[k];
    b[i] /= a[i * n + i];
  }
}

}  // namespace

/// The gradient and the Hessian's lower triangle, with the constant first.
struct Logistic::Sums {
  double log_likelihood = 0;
  Numbers first;
  Numbers second;

  void merge(const Sums& other) {
    log_likelihood += other.log_likelihood;
    for (std::size_t j = 0; j < first.size(); ++j) first[j] += other.first[j];
    for (std::size_t j = 0; j < second.size(); ++j) second[j] += other.second[j];
  }
};

struct Logistic::Step {
  double constant = 0;
  Numbers slopes;
  double decrement = 0;
};

template <class Visit>
void Logistic::for_each_tile(const LogisticRows& rows, std::size_t begin, std::size_t end,
                             const Visit& visit) const {
  thread_local Tile tile;  // Small fits are many, and would spend their time making one.
  thread_local std::vector<double> beta;
  tile.reserve(1 + slopes.size());
  beta = {constant};
  beta.insert(beta.end(), slopes.begin(), slopes.end());
  for (; begin < end; begin += Tile::kRows) {
    const std::size_t size = std::min(Tile::kRows, end - begin);
    std::fill_n(tile.weights(), size, 1);
    std::fill_n(tile.offsets(), size, 0);
    std::fill_n(tile.x(0), size, 1);
    rows.fill(begin, begin + size, tile);
    const std::size_t padded = tile.pad(size, beta.size());
    visit(begin, begin + size, tile, padded, logistic_terms(tile, padded, beta));
  }
}

Logistic::Sums Logistic::sums_of(const LogisticRows& rows) const {
  const std::size_t n = 1 + slopes.size();
  const auto part = [&](std::size_t begin, std::size_t end) {
    Sums sums{0, Numbers(n), Numbers(n * n)};
    for_each_tile(
        rows, rows.first + begin, rows.first + end,
        [&](std::size_t, std::size_t, const Tile& tile, std::size_t padded, double log_likelihood) {
          sums.log_likelihood += log_likelihood;
          add_moments(tile, padded, span_of(sums.first), span_of(sums.second));
        });
    return sums;
  };
  Sums sums = reduce_chunks(rows.end - rows.first, kChunkRows, part);
  if (!centre_.empty()) add_prior(sums);
  return sums;
}

void Logistic::add_prior(Sums& sums) const {
  const std::size_t n = centre_.size();
  const auto away = [&](std::size_t j) { return (j == 0 ? constant : slopes[j - 1]) - centre_[j]; };
  for (std::size_t j = 0; j < n; ++j) {
    double pull = 0;
    for (std::size_t k = 0; k < n; ++k) {
      pull += precision_[std::max(j, k) * n + std::min(j, k)] * away(k);
      sums.second[j * n + k] += precision_[j * n + k];
    }
    sums.first[j] -= pull;
    sums.log_likelihood -= pull * away(j) / 2;
  }
}

/// The constant is eliminated first (Schur's complement).
Logistic::Step Logistic::step_from(const Sums& sums) const {
  constexpr double kRidge = 1e-9;  // Features may be collinear, and the rows all of one outcome.
  const std::size_t d = slopes.size();
  const auto with_constant = [&](std::size_t slope) { return sums.second[(slope + 1) * (d + 1)]; };
  const double curvature = sums.second[0] + kRidge;
  Step step{0, Numbers(sums.first.begin() + 1, sums.first.end())};
  Numbers hessian(d * d);
  for (std::size_t j = 0; j < d; ++j) {
    std::copy_n(&sums.second[(j + 1) * (d + 1) + 1], j + 1, &hessian[j * d]);
    hessian[j * d + j] += kRidge * std::max(1.0, hessian[j * d + j]);
    const double share = with_constant(j) / curvature;
    step.slopes[j] -= share * sums.first[0];
    for (std::size_t k = 0; k <= j; ++k) hessian[j * d + k] -= share * with_constant(k);
  }
  solve_by_cholesky(span_of(hessian), span_of(step.slopes));
  double pull = sums.first[0];
  for (std::size_t j = 0; j < d; ++j) {
    step.decrement += step.slopes[j] * sums.first[1 + j];
    pull -= with_constant(j) * step.slopes[j];
  }
  step.constant = pull / curvature;
  step.decrement += step.constant * sums.first[0];
  return step;
}

void Logistic::move(const Step& step, double length) {
  constant += length * step.constant;
  for (std::size_t j = 0; j < slopes.size(); ++j) slopes[j] += length * step.slopes[j];
}

double Logistic::fit(const LogisticRows& rows, double tolerance) {
  constexpr int kMostNewtonPasses = 200;
  constexpr double kLongestMove = 5;  // Far from the maximum, Newton's steps can be absurd.
  Sums sums = sums_of(rows);
  for (int passes = 0;;) {
    const Step step = step_from(sums);
    const double upper = sums.log_likelihood + step.decrement;
    double longest = std::max(kLongestMove, std::abs(step.constant));
    for (const double change : step.slopes) longest = std::max(longest, std::abs(change));
    double length = kLongestMove / longest;
    move(step, length);
    if (step.decrement <= tolerance) {
      if (!centre_.empty()) posterior_precision_.assign(sums.second.begin(), sums.second.end());
      return upper;
    }
    const double before = sums.log_likelihood;
    for (sums = sums_of(rows); ++passes < kMostNewtonPasses && !(sums.log_likelihood >= before);
         sums = sums_of(rows)) {
      length /= 2;
      move(step, -length);
    }
    if (passes >= kMostNewtonPasses) return upper;
  }
}

void Logistic::set_prior(double constant_precision, double slope_precision) {
  const std::size_t n = 1 + slopes.size();
  posterior_precision_.assign(n * n, 0);
  for (std::size_t j = 0; j < n; ++j) {
    posterior_precision_[j * n + j] = j == 0 ? constant_precision : slope_precision;
  }
  absorb();
}

void Logistic::absorb() {
  precision_ = posterior_precision_;
  centre_ = {constant};
  centre_.insert(centre_.end(), slopes.begin(), slopes.end());
}

void Logistic::predict(
    const LogisticRows& rows,
    const std::function<void(std::size_t, std::size_t, const Tile&)>& visit) const {
  for_each_tile(rows, rows.first, rows.end,
                [&](std::size_t begin, std::size_t end, const Tile& tile, std::size_t, double) {
                  visit(begin, end, tile);
                });
}

}  // namespace forecheck
