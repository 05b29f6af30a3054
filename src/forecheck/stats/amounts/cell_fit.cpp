#include "forecheck/stats/amounts/cell_fit.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <span>

#include "forecheck/core/parallel.hpp"
#include "forecheck/stats/amounts/law.hpp"
#include "forecheck/stats/cholesky.hpp"
#include "forecheck/stats/tile.hpp"

namespace forecheck::amount {
namespace {

constexpr std::size_t kFitRowsATask = 4096;

struct NoiseAt {
  double cdf = 0;
  double density = 0;
  double score = 0;  ///< The slope of the density's logarithm.
};

NoiseAt noise_at(Noise noise, double z) {
  if (std::isinf(z)) return {z > 0 ? 1.0 : 0.0};
  if (noise == Noise::kNormal)
    return {normal_cdf(z), std::exp(-z * z / 2) * (std::numbers::inv_sqrtpi / std::numbers::sqrt2),
            -z};
  if (noise == Noise::kLogistic) {
    const double cdf = 1 / (1 + std::exp(-z));
    return {cdf, cdf * (1 - cdf), 1 - 2 * cdf};
  }
  const double root = std::sqrt(2 + z * z);
  return {z < 0 ? 1 / (root * (root - z)) : 0.5 + z / (2 * root), 1 / (root * root * root),
          -3 * z / (root * root)};
}

/// A cell's log chance, its slopes in the two cuts, and minus its second derivatives.
struct CellTerms {
  double log;
  double lower = 0;
  double upper = 0;
  double lower_curve = 0;
  double upper_curve = 0;
};

/// The cell must lie mostly below 0, where F keeps its digits.
CellTerms lower_tail_terms(Noise noise, double lower, double upper) {
  constexpr double kFarOut = -30;
  if (upper < kFarOut && noise == Noise::kLogistic) return {upper, 0, 1};
  if (upper < kFarOut && noise == Noise::kNormal)
    return {-upper * upper / 2 - std::log(-upper), 0, -upper, 0, 1};
  const NoiseAt from = noise_at(noise, lower);
  const NoiseAt to = noise_at(noise, upper);
  const double chance = to.cdf - from.cdf;
  if (!(chance > 0)) return {-std::numeric_limits<double>::infinity()};
  const double by_lower = -from.density / chance;
  const double by_upper = to.density / chance;
  return {std::log(chance), by_lower, by_upper, by_lower * (by_lower - from.score),
          by_upper * (by_upper - to.score)};
}

CellTerms terms_of(Noise noise, double lower, double upper) {
  if (!(lower + upper > 0)) return lower_tail_terms(noise, lower, upper);
  const CellTerms mirror = lower_tail_terms(noise, -upper, -lower);
  return {mirror.log, -mirror.upper, -mirror.lower, mirror.upper_curve, mirror.lower_curve};
}

CellTerms terms_of(const CellFit& fit, double lower, double upper) {
  if (!fit.shape) return terms_of(fit.noise, lower, upper);
  const auto [from, from_slope] = fit.shape->with_slope(lower);
  const auto [to, to_slope] = fit.shape->with_slope(upper);
  const CellTerms terms = terms_of(fit.noise, from, to);
  return {terms.log, terms.lower * from_slope, terms.upper * to_slope,
          terms.lower_curve * from_slope * from_slope, terms.upper_curve * to_slope * to_slope};
}

struct FitMoments {
  double total = 0;
  std::vector<double> first;
  std::vector<double> second;

  explicit FitMoments(std::size_t size = 0) : first(size), second(size * size) {}
  void merge(const FitMoments& other) {
    total += other.total;
    std::ranges::transform(first, other.first, first.begin(), std::plus());
    std::ranges::transform(second, other.second, second.begin(), std::plus());
  }
  /// Features may be collinear, or never vary.
  [[nodiscard]] std::vector<double> solved() const {
    std::vector<double> matrix = second;
    std::vector<double> step = first;
    for (std::size_t i = 0; i < step.size(); ++i)
      matrix[i * (step.size() + 1)] = matrix[i * (step.size() + 1)] * (1 + 1e-10) + 1e-100;
    solve_by_cholesky(matrix, step);
    return step;
  }
};

/// A row's centre, and one over its scale.
std::pair<double, double> placing(const CellDesign& design, const CellFit& fit, std::size_t row) {
  double centre = 0;
  double log_scale = 0;
  for (std::size_t j = 0; j < fit.location.size(); ++j)
    centre += fit.location[j] * design.x[j][row];
  for (std::size_t j = 0; j < fit.spread.size(); ++j) log_scale += fit.spread[j] * design.w[j][row];
  return {centre, (fit.spread.empty() ? 1 : std::exp(-log_scale)) / design.unit[row]};
}

double standing(double cut, double precision, std::pair<double, double> place) {
  return std::isinf(cut) ? cut : (precision * cut - place.first) * place.second;
}

/// Writes a row's terms as two rows of a tile. The first is a mean of its cuts that its curvature
/// weighs, and the second is their difference. The two are uncorrelated, so the row adds just their
/// squares to the Gauss-Newton matrix.
double write_row(const CellDesign& design, const CellFit& fit, std::size_t row, const Tile& tile,
                 std::size_t at) {
  const auto place = placing(design, fit, row);
  double lower = design.lower[row];
  double upper = design.upper[row];
  const CellTerms terms =
      terms_of(fit, standing(lower, fit.precision, place), standing(upper, fit.precision, place));
  if (std::isinf(lower)) lower = std::isinf(upper) ? 0 : upper;
  if (std::isinf(upper)) upper = lower;
  const double slope = terms.lower + terms.upper;
  const double across = terms.lower * terms.upper;
  const double curve = terms.lower_curve + terms.upper_curve + 2 * across;
  // Student's law is not log-concave, and a narrow cell's curvature is lost in rounding.
  const bool is_concave = curve > 1e-3 * slope * slope && curve > 1e-9;
  const double share =
      is_concave ? std::clamp((terms.upper_curve + across) / curve, -4.0, 5.0) : 0.5;
  const double middle = lower + share * (upper - lower);
  const double weight = design.weights[row];
  tile.once()[at] = weight * slope;
  tile.twice()[at] = weight * (is_concave ? curve : slope * slope);
  tile.once()[at + 1] = weight * (terms.upper - share * slope);
  tile.twice()[at + 1] =
      weight * std::max(0.0, is_concave ? terms.upper_curve - share * share * curve : -across);

  std::size_t column = 0;
  const auto write = [&](double of_middle, double of_width) {
    tile.x(column)[at] = of_middle;
    tile.x(column++)[at + 1] = of_width;
  };
  const double width = (upper - lower) * place.second;
  const double z = standing(middle, fit.precision, place);
  write(middle * place.second, width);
  for (const Column<double>& x : design.x) write(-x[row] * place.second, 0);
  for (const Column<double>& w : design.w) write(-z * w[row], -fit.precision * width * w[row]);
  return weight * terms.log;
}

/// `write(row, tile, at)` fills `height` rows of a tile, and returns what to add to the total.
template <class Write>
FitMoments moments_of(std::size_t rows, std::size_t columns, std::size_t height,
                      const Write& write) {
  return reduce_chunks(rows, kFitRowsATask, [&](std::size_t row, std::size_t end) {
    FitMoments part(columns);
    const Tile tile(columns);
    while (row < end) {
      std::size_t at = 0;
      for (; at < Tile::kRows && row < end; at += height) part.total += write(row++, tile, at);
      const std::size_t padded = tile.pad(at, columns);
      std::fill(tile.once() + at, tile.once() + padded, 0);
      std::fill(tile.twice() + at, tile.twice() + padded, 0);
      add_moments(tile, padded, part.first, part.second);
    }
    return part;
  });
}

FitMoments moments_at(const CellDesign& design, const CellFit& fit) {
  return moments_of(design.rows(), 1 + design.x.size() + design.w.size(), 2,
                    [&](std::size_t row, const Tile& tile, std::size_t at) {
                      return write_row(design, fit, row, tile, at);
                    });
}

CellFit moved(CellFit fit, std::span<const double> step, double length) {
  auto next = step.begin();
  fit.precision += length * *next++;
  for (double& coefficient : fit.location) coefficient += length * *next++;
  for (double& coefficient : fit.spread) coefficient += length * *next++;
  return fit;
}

}  // namespace

double CellFit::standardised(const CellDesign& design, std::size_t row, double cut) const {
  return standing(cut, precision, placing(design, *this, row));
}

double CellFit::log_chance(const CellDesign& design, std::size_t row) const {
  const auto place = placing(design, *this, row);
  return terms_of(*this, standing(design.lower[row], precision, place),
                  standing(design.upper[row], precision, place))
      .log;
}

double log_chance(Noise noise, double lower, double upper) {
  return terms_of(noise, lower, upper).log;
}

CellFit first_fit(const CellDesign& design) {
  CellFit fit;
  fit.location = moments_of(design.rows(), design.x.size(), 1,
                            [&](std::size_t row, const Tile& tile, std::size_t at) {
                              for (std::size_t j = 0; j < design.x.size(); ++j)
                                tile.x(j)[at] = design.x[j][row] / design.unit[row];
                              tile.twice()[at] = design.weights[row];
                              tile.once()[at] =
                                  design.weights[row] * design.values[row] / design.unit[row];
                              return 0.0;
                            })
                     .solved();
  if (!std::ranges::all_of(fit.location, [](double b) { return std::isfinite(b); }))
    std::ranges::fill(fit.location, 0);
  double squares = 0;
  double size = 0;
  for (std::size_t row = 0; row < design.rows(); ++row) {
    squares += std::pow(fit.standardised(design, row, design.values[row]), 2);
    size += std::pow(design.values[row] / design.unit[row], 2);
  }
  squares += 1e-18 * size;
  if (squares > 0) fit.precision = std::sqrt(static_cast<double>(design.rows()) / squares);
  for (double& coefficient : fit.location) coefficient *= fit.precision;
  return fit;
}

CellFit best_fit(const CellDesign& design, CellFit start) {
  // A shape has kinks, on which Newton's method never settles.
  const int most_trials = start.shape ? 6 : 60;
  const double enough = 0.01 * design.weights[0] * (1 + static_cast<double>(design.rows()) / 2e4);
  CellFit fit = std::move(start);
  fit.location.resize(design.x.size());
  fit.spread.resize(design.w.size());
  FitMoments here = moments_at(design, fit);
  double hope = 0;
  for (int trials = 0; trials < most_trials && std::isfinite(here.total);) {
    const std::vector<double> step = here.solved();
    hope = 0;
    for (std::size_t j = 0; j < step.size(); ++j) hope += step[j] * here.first[j];
    if (!(hope > enough)) break;
    for (double length = 1; trials++ < most_trials; length /= 3) {
      CellFit trial = moved(fit, step, length);
      FitMoments there = moments_at(design, trial);
      if (!(there.total > here.total)) continue;
      fit = std::move(trial);
      here = std::move(there);
      break;
    }
  }
  fit.log_likelihood = std::isnan(here.total)
                           ? -std::numeric_limits<double>::infinity()
                           : std::min(0.0, here.total + (hope > 0 ? std::min(hope, 1.0) : 0));
  return fit;
}

}  // namespace forecheck::amount
