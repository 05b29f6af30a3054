#include "forecheck/stats/knowledge/residual_test.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "forecheck/stats/knowledge/learner.hpp"
#include "forecheck/stats/numerics/logistic.hpp"
#include "forecheck/stats/rounds/round_test.hpp"

namespace forecheck::copy {
namespace {

/// A logistic regression that grows a column at a time. Each is first made orthogonal to the rest.
class EventModel {
 public:
  EventModel(std::span<const double> happened, std::span<const double> weights)
      : happened_(happened), basis_(happened, weights), model_(0, {}) {
    refit();
  }

  /// Returns the gain in log-likelihood, with the sign of the new slope.
  double add(std::span<const double> column) {
    if (!basis_.add(times(column, basis_.weights()))) return 0;
    for (double& value : columns_.emplace_back(basis_.direction()))
      value *= std::sqrt(basis_.rows());
    model_.slopes.push_back(0);
    const double before = log_likelihood_;
    refit();
    return std::copysign(std::max(0.0, log_likelihood_ - before), model_.slopes.back());
  }

  [[nodiscard]] Values errors() const {
    Values errors(happened_.size());
    for (std::size_t i = 0; i < errors.size(); ++i) {
      double odds = model_.constant;
      for (std::size_t j = 0; j < columns_.size(); ++j) odds += model_.slopes[j] * columns_[j][i];
      errors[i] = basis_.weights()[i] * (happened_[i] - 1 / (1 + std::exp(-odds)));
    }
    return errors;
  }
  [[nodiscard]] const Values& last_column() const noexcept { return columns_.back(); }

 private:
  void refit() {
    constexpr double kTolerance = 0.005;
    const auto fill = [&](std::size_t first, std::size_t stop, const Tile& tile) {
      std::copy(&happened_[first], &happened_[stop - 1] + 1, tile.events());
      std::copy_n(&basis_.weights()[first], stop - first, tile.weights());
      for (std::size_t j = 0; j < columns_.size(); ++j)
        std::copy_n(&columns_[j][first], stop - first, tile.x(j + 1));
    };
    log_likelihood_ = model_.fit({0, happened_.size(), fill}, kTolerance);
  }

  std::span<const double> happened_;
  Fit basis_;
  std::vector<Values> columns_;
  Logistic model_;
  double log_likelihood_ = 0;
};

constexpr double kRestMultiple = 6;

/// Centred, and clipped at some multiple of their usual size. Rows of weight 0 stay 0.
Values tamed(Values values, std::span<const double> weights, double multiple) {
  const auto rows = static_cast<double>(weights.size() - std::ranges::count(weights, 0.0));
  double size = 0;
  for (const double value : values) size += std::abs(value);
  const double limit = multiple * 1.25 * size / rows;
  for (double& value : values) value = std::clamp(value, -limit, limit);
  const double mean = std::reduce(values.begin(), values.end()) / rows;
  for (std::size_t i = 0; i < values.size(); ++i) values[i] -= weights[i] > 0 ? mean : 0;
  return values;
}

}  // namespace

Association with_event(const Fit& copy, const PublicView& view, const Signal& signal,
                       Values happened) {
  Values weights = copy.weights();
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (std::isnan(happened[i])) weights[i] = happened[i] = 0;
  }
  if (std::ranges::max(weights) == 0) return {};
  EventModel rival(happened, weights);
  if (!signal.baseline.empty()) rival.add(signal.baseline);
  Association found{.public_gain = std::abs(rival.add(copy.fitted()))};
  Fit extra(rival.errors(), weights);
  fit_plainly(extra, view);
  if (extra.size() > 1) found.public_gain += std::abs(rival.add(extra.fitted()));
  const Values errors = rival.errors();
  const double gain = rival.add(tamed(copy.left_robustly(), copy.weights(), kRestMultiple));
  if (gain == 0) return found;
  found.z = std::copysign(std::sqrt(2 * std::abs(gain)), gain);
  const Values after = rival.errors();
  found.explains = std::max(0.0, 1 - dot(after, after) / dot(errors, errors));
  found.products = times(rival.last_column(), errors);
  return found;
}

Association with_amount(const Fit& copy, const PublicView& view, const Signal& signal,
                        std::span<const double> amounts) {
  constexpr double kErrorMultiple = 4;
  Fit rival(amounts, copy.weights());
  const double whole = rival.error();
  for (const Values& column : view.obvious()) rival.add_weighted(column);
  if (!signal.baseline.empty()) rival.add_weighted(signal.baseline);
  const double at_first = rival.error();
  rival.add_weighted(copy.fitted());
  fit_plainly(rival, view);
  constexpr double kRounding = 1e-18;
  Association found{.errors = rival.left()};
  if (!(rival.error() > kRounding * whole)) return found;
  // Where no term was kept, rounding can leave the error a hair larger than it was.
  found.public_gain = std::max(0.0, rival.rows() / 2 * (at_first / rival.error() - 1));
  Values rest = tamed(copy.left_robustly(), copy.weights(), kRestMultiple);
  rival.project(rest);
  const Values errors = tamed(rival.left(), copy.weights(), kErrorMultiple);
  found.products = times(rest, errors);
  const double total = std::reduce(found.products.begin(), found.products.end());
  const double spread = dot(found.products, found.products) - total * total / rival.rows();
  if (!(spread > 0)) return found;
  found.z = total / std::sqrt(spread);
  found.explains = total * total / (dot(rest, rest) * dot(errors, errors));
  return found;
}

std::optional<Strength> strength_of(double z, std::span<const double> products,
                                    const Record& record) {
  const auto rows = static_cast<double>(products.size() - std::ranges::count(products, 0.0));
  const StepWeights step_weights(record);
  RoundTest test{
      .total = z, .variance = 1, .degrees = std::max(1.0, rows - 1), .units = std::max(1.0, rows)};
  if (rows > 0 && step_weights.cautious()) {
    const Rounds rounds(record, step_weights);
    std::vector<RoundSum> sums(rounds.sums());
    rounds.for_each_run([&](std::size_t sum, std::size_t row, std::size_t end) {
      for (; row < end; ++row) {
        sums[sum].rows += products[row] == 0 ? 0 : 1;
        sums[sum].gain += products[row];
      }
    });
    const std::optional<RoundTest> by_rounds = test_rounds(sums, rounds.layout());
    if (!by_rounds) return std::nullopt;
    const double total = std::reduce(products.begin(), products.end());
    test.variance =
        std::max(1.0, by_rounds->variance / (dot(products, products) - total * total / rows));
    test.degrees = by_rounds->degrees;
    test.units = rows / test.variance;
  }
  // With no evidence, E is about one over the root of the rows.
  return Strength{std::max(test.usual_log_e(), -std::log(test.units + 1) / 2),
                  std::min(1.0, 2 * test.p_value())};
}

}  // namespace forecheck::copy
