#include "support/simulated.hpp"

#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "forecheck/core/parallel.hpp"

namespace forecheck {
namespace {

/// Marsaglia and Tsang (2000).
double draw_gamma(RandomStream& coins, double shape) {
  if (shape < 1) {
    const double shrink = std::pow(coins.uniform(), 1 / shape);
    return shrink * draw_gamma(coins, shape + 1);
  }
  const double d = shape - 1.0 / 3;
  while (true) {
    const double x = draw_normal(coins);
    const double root = 1 + x / std::sqrt(9 * d);
    const double v = root * root * root;
    if (v > 0 && std::log(coins.uniform()) < x * x / 2 + d * (1 - v + std::log(v))) return d * v;
  }
}

}  // namespace

double draw_normal(RandomStream& coins) {
  const double radius = std::sqrt(-2 * std::log(1 - coins.uniform()));
  return radius * std::cos(2 * std::numbers::pi * coins.uniform());
}

double draw_beta(RandomStream& coins, double a, double b) {
  const double first = draw_gamma(coins, a);
  return first / (first + draw_gamma(coins, b));
}

double on_logit_scale(double p, double scale, double shift) {
  return 1 / (1 + std::exp(-scale * std::log(p / (1 - p)) - shift));
}

OwnedRecord beta_record(RandomStream& coins, std::size_t rows, double scale, double shift) {
  OwnedRecord record;
  for (std::size_t row = 0; row < rows; ++row) {
    const double p = record.forecasts.emplace_back(draw_beta(coins, 2, 2));
    record.outcomes.push_back(draw_event(coins, on_logit_scale(p, scale, shift)));
  }
  return record;
}

OwnedRecord categorical_record(RandomStream& coins, std::size_t rows, std::size_t classes) {
  OwnedRecord record{.kind = Kind::of_game(classes)};
  std::vector<double> forecast(classes);
  for (std::size_t row = 0; row < rows; ++row) {
    for (double& p : forecast) p = draw_gamma(coins, 1);
    const double total = std::accumulate(forecast.begin(), forecast.end(), 0.0);
    for (double& p : forecast) p /= total;
    record.outcomes.push_back(coins.draw(forecast));
    record.forecasts.insert(record.forecasts.end(), forecast.begin() + (classes == 2 ? 1 : 0),
                            forecast.end());
  }
  return record;
}

void make_steps(OwnedRecord& record, std::size_t rows_a_step) {
  const std::size_t rows = record.view().rows();
  for (std::size_t end = 0; end < rows;) {
    end = std::min(end + rows_a_step, rows);
    record.frame.step_ends.push_back(static_cast<RowIndex>(end));
  }
}

double mean_of(std::size_t trials, const std::function<double(RandomStream&)>& value) {
  std::vector<double> values(trials);
  parallel_for(trials, [&](std::size_t trial) {
    RandomStream coins(kSeed, Purpose::kSource, trial);
    values[trial] = value(coins);
  });
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(trials);
}

}  // namespace forecheck
