#include "forecheck/stats/numerics/logistic.hpp"

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "forecheck/core/parallel.hpp"
#include "forecheck/stats/numerics/cholesky.hpp"

namespace forecheck {
namespace {

/// Small fits are many, and would spend their time allocating.
using Numbers = boost::container::small_vector<double, 9>;

std::span<double> span_of(Numbers& numbers) { return {numbers.data(), numbers.size()}; }

}  // namespace

/// The gradient and the Hessian's lower triangle. What involves a constant is kept by group.
struct Logistic::Sums {
  double log_likelihood = 0;
  Numbers first;
  Numbers second;
  std::size_t first_group = 0;
  Numbers edges;  ///< For each group: its constant's gradient, then Hessian column.

  [[nodiscard]] std::size_t width() const noexcept { return first.size() + 1; }

  /// Moves what has been summed for the constant to a group's edge.
  void credit(std::size_t group) {
    if (edges.empty()) first_group = group;
    edges.resize((group - first_group + 1) * width());
    double* const edge = &edges[edges.size() - width()];
    edge[0] += std::exchange(first[0], 0);
    for (std::size_t j = 0; j < first.size(); ++j) {
      edge[1 + j] += std::exchange(second[j * first.size()], 0);
    }
  }

  void merge(const Sums& other) {
    log_likelihood += other.log_likelihood;
    for (std::size_t j = 0; j < first.size(); ++j) first[j] += other.first[j];
    for (std::size_t j = 0; j < second.size(); ++j) second[j] += other.second[j];
    const std::size_t start = (other.first_group - first_group) * width();
    edges.resize(start + other.edges.size());
    for (std::size_t j = 0; j < other.edges.size(); ++j) edges[start + j] += other.edges[j];
  }
};

struct Logistic::Step {
  Numbers constants;
  Numbers slopes;
  double decrement = 0;
};

template <class Visit>
void Logistic::for_each_tile(const LogisticRows& rows, std::size_t begin, std::size_t end,
                             const Visit& visit) const {
  thread_local Tile tile;  // Small fits are many, and would spend their time making one.
  thread_local std::vector<double> beta;
  tile.reserve(1 + slopes.size());
  beta.assign(1, 0);
  beta.insert(beta.end(), slopes.begin(), slopes.end());
  std::size_t group = std::ranges::upper_bound(rows.group_ends, begin) - rows.group_ends.begin();
  while (begin < end) {
    const std::size_t size = std::min({Tile::kRows, end - begin, rows.group_ends[group] - begin});
    std::fill_n(tile.weights(), size, 1);
    std::fill_n(tile.offsets(), size, 0);
    std::fill_n(tile.x(0), size, 1);
    rows.fill(begin, begin + size, tile);
    beta[0] = constants[group];
    const std::size_t padded = tile.pad(size, beta.size());
    visit(begin, begin + size, group, tile, padded, logistic_terms(tile, padded, beta));
    begin += size;
    group += begin == rows.group_ends[group] ? 1 : 0;
  }
}

Logistic::Sums Logistic::sums_of(const LogisticRows& rows) const {
  const std::size_t n = 1 + slopes.size();
  const auto part = [&](std::size_t begin, std::size_t end) {
    Sums sums{0, Numbers(n), Numbers(n * n), 0, {}};
    for_each_tile(rows, rows.first + begin, rows.first + end,
                  [&](std::size_t, std::size_t, std::size_t group, const Tile& tile,
                      std::size_t padded, double log_likelihood) {
                    sums.log_likelihood += log_likelihood;
                    add_moments(tile, padded, span_of(sums.first), span_of(sums.second));
                    sums.credit(group);
                  });
    return sums;
  };
  Sums sums = reduce_chunks(rows.group_ends.back() - rows.first, kChunkRows, part);
  if (!centre_.empty()) add_prior(sums);
  return sums;
}

void Logistic::add_prior(Sums& sums) const {
  const std::size_t n = centre_.size();
  const auto away = [&](std::size_t j) {
    return (j == 0 ? constants[0] : slopes[j - 1]) - centre_[j];
  };
  for (std::size_t j = 0; j < n; ++j) {
    double pull = 0;
    for (std::size_t k = 0; k < n; ++k) {
      pull += precision_[std::max(j, k) * n + std::min(j, k)] * away(k);
      sums.second[j * n + k] += precision_[j * n + k];
    }
    sums.first[j] -= pull;
    sums.log_likelihood -= pull * away(j) / 2;
  }
  sums.credit(0);
}

/// The constants are eliminated first (Schur's complement), so that each costs next to nothing.
Logistic::Step Logistic::step_from(const Sums& sums) const {
  constexpr double kRidge = 1e-9;  // Features may be collinear, and a group all of one outcome.
  const std::size_t d = slopes.size();
  const auto edge = [&](std::size_t group) { return &sums.edges[group * sums.width()]; };
  Step step{Numbers(constants.size()), Numbers(sums.first.begin() + 1, sums.first.end())};
  Numbers hessian(d * d);
  for (std::size_t j = 0; j < d; ++j) {
    std::copy_n(&sums.second[(j + 1) * (d + 1) + 1], j + 1, &hessian[j * d]);
    hessian[j * d + j] += kRidge * std::max(1.0, hessian[j * d + j]);
  }
  for (std::size_t group = 0; group < constants.size(); ++group) {
    const double* const e = edge(group);
    for (std::size_t j = 0; j < d; ++j) {
      const double share = e[2 + j] / (e[1] + kRidge);
      step.slopes[j] -= share * e[0];
      for (std::size_t k = 0; k <= j; ++k) hessian[j * d + k] -= share * e[2 + k];
    }
  }
  solve_by_cholesky(span_of(hessian), span_of(step.slopes));
  for (std::size_t j = 0; j < d; ++j) step.decrement += step.slopes[j] * sums.first[1 + j];
  for (std::size_t group = 0; group < constants.size(); ++group) {
    const double* const e = edge(group);
    double pull = e[0];
    for (std::size_t j = 0; j < d; ++j) pull -= e[2 + j] * step.slopes[j];
    step.constants[group] = pull / (e[1] + kRidge);
    step.decrement += step.constants[group] * e[0];
  }
  return step;
}

void Logistic::move(const Step& step, double length) {
  for (std::size_t i = 0; i < constants.size(); ++i) constants[i] += length * step.constants[i];
  for (std::size_t j = 0; j < slopes.size(); ++j) slopes[j] += length * step.slopes[j];
}

double Logistic::fit(const LogisticRows& rows, double tolerance, double needed) {
  constexpr int kMostNewtonPasses = 200;
  constexpr double kLongestMove = 5;  // Far from the maximum, Newton's steps can be absurd.
  Sums sums = sums_of(rows);
  for (int passes = 0;;) {
    const Step step = step_from(sums);
    const double upper = sums.log_likelihood + step.decrement;
    double longest = kLongestMove;
    for (const double change : step.constants) longest = std::max(longest, std::abs(change));
    for (const double change : step.slopes) longest = std::max(longest, std::abs(change));
    double length = kLongestMove / longest;
    if (upper + step.decrement < needed) return upper;
    move(step, length);
    if (step.decrement <= tolerance) {
      if (centre_.empty()) return upper;
      posterior_precision_.assign(sums.second.begin(), sums.second.end());
      for (std::size_t j = 0; j < centre_.size(); ++j) {
        posterior_precision_[j * centre_.size()] = sums.edges[1 + j];
      }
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
  centre_ = constants;
  centre_.insert(centre_.end(), slopes.begin(), slopes.end());
}

void Logistic::predict(
    const LogisticRows& rows,
    const std::function<void(std::size_t, std::size_t, const Tile&)>& visit) const {
  for_each_tile(rows, rows.first, rows.group_ends.back(),
                [&](std::size_t begin, std::size_t end, std::size_t, const Tile& tile, std::size_t,
                    double) { visit(begin, end, tile); });
}

}  // namespace forecheck
