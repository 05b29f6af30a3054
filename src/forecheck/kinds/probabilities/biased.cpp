#include "forecheck/kinds/probabilities/biased.hpp"

#include <cmath>

#include "forecheck/core/arguments.hpp"

namespace forecheck {
namespace {

double threshold_per_row(const Bias& bias) { return bias.alpha * bias.beta * bias.beta; }

}  // namespace

double Bias::soundness_error(std::size_t rows) const {
  return std::exp(-2 * std::pow(threshold_per_row(*this), 2) * static_cast<double>(rows));
}

double Bias::completeness_error(std::size_t rows) const {
  return std::exp(-threshold_per_row(*this) * static_cast<double>(rows) / 2);
}

double Bias::rows_needed(double level) const {
  return std::ceil(-std::log(level) / (2 * std::pow(threshold_per_row(*this), 2)));
}

BiasedCheck::BiasedCheck(std::optional<Bias> bias, double level)
    : bias_(bias), level_(require_level(level)) {
  if (!bias) return;
  constexpr double kSmallest = 1e-9;
  require_between("alpha", bias->alpha, kSmallest, 1);
  require_between("beta", bias->beta, kSmallest, 0.5);
}

Verdict BiasedCheck::judge(Figures& figures, RandomStream& /*coins*/) {
  const Record& scored = figures.scored();
  if (!scored.kind.is_one_event()) return {.meaning = "The test is for two outcomes."};
  const auto rows = static_cast<double>(scored.rows());
  const Bias bias = bias_.value_or(Bias{1, std::pow(-std::log(level_) / (2 * rows), 0.25)});
  if (rows == 0 || bias.beta > 0.5) return {.meaning = "There are too few rows."};

  double sum = 0;
  for (std::size_t row = 0; row < scored.rows(); ++row) {
    sum += probability_of(scored.forecast(row), scored.outcomes[row]) - 0.5;
  }
  const double threshold = threshold_per_row(bias) * rows;
  return {.passed = sum >= threshold,
          .statistic = sum,
          .threshold = threshold,
          .vacuous = bias_ && bias.soundness_error(scored.rows()) > 0.5,
          .meaning = "Knowing the commoner outcome can be enough to pass it."};
}

}  // namespace forecheck
