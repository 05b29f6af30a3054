#include "forecheck/checks/against_nature.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>
#include <vector>

#include "forecheck/core/arguments.hpp"
#include "forecheck/core/error.hpp"

namespace forecheck {
namespace {

/// The logarithm of a product of probabilities, taking logarithms only before it would underflow.
class LogProduct {
 public:
  void multiply(double factor) noexcept {
    constexpr double kTiny = 1e-150;
    if (factor < kTiny || pending_ < kTiny) {
      log_ += std::log(pending_) + std::log(factor);
      pending_ = 1;
    } else {
      pending_ *= factor;
    }
  }
  [[nodiscard]] double log() const noexcept { return log_ + std::log(pending_); }

 private:
  double log_ = 0;
  double pending_ = 1;
};

/// Calls visit(nature's distribution, forecast, outcome) on each row that has a forecast.
template <class Visit>
void follow(Nature& nature, const Record& record, const Visit& visit) {
  if (nature.classes() != record.kind.classes) {
    throw InputError(fmt::format("the check's nature has {} outcomes, and the record has {}",
                                 nature.classes(), record.kind.classes),
                     "Give the check a nature with as many outcomes as the one it judges.");
  }
  std::vector<double> next(record.width());
  nature.start(record.rows());
  for (std::size_t row = 0; row < record.rows(); ++row) {
    nature.distribution(next);
    if (record.has_forecast(row)) visit(next, record.forecast(row), record.outcomes[row]);
    nature.observe(record.outcomes[row]);
  }
}

}  // namespace

LikelihoodRatioCheck::LikelihoodRatioCheck(std::unique_ptr<Nature> rival, double level)
    : rival_(std::move(rival)), threshold_(-std::log(require_level(level))) {}

Verdict LikelihoodRatioCheck::judge(Figures& figures, RandomStream& /*coins*/) {
  LogProduct rivals;
  LogProduct own;
  follow(*rival_, figures.record(),
         [&](std::span<const double> next, std::span<const double> forecast, Outcome outcome) {
           rivals.multiply(probability_of(next, outcome));
           own.multiply(probability_of(forecast, outcome));
         });
  const double log_ratio = rivals.log() - own.log();
  if (std::isnan(log_ratio)) {
    return {.threshold = threshold_,
            .meaning = "Both the forecaster and the rival called the outcomes impossible."};
  }
  return {.passed = log_ratio < threshold_,
          .statistic = log_ratio,
          .threshold = threshold_,
          .meaning = "Was not far outdone by this one rival."};
}

EntropyCheck::EntropyCheck(std::unique_ptr<Nature> nature, double margin)
    : nature_(std::move(nature)), margin_(require_between("margin", margin, 0, 100)) {}

Verdict EntropyCheck::judge(Figures& figures, RandomStream& /*coins*/) {
  LogProduct own;
  double entropy = 0;
  double rows = 0;
  const std::size_t classes = figures.record().kind.classes;
  follow(*nature_, figures.record(),
         [&](std::span<const double> next, std::span<const double> forecast, Outcome outcome) {
           for (std::size_t k = 0; k < classes; ++k) {
             const double q = probability_of(next, k);
             if (q > 0) entropy -= q * std::log(q);
           }
           own.multiply(probability_of(forecast, outcome));
           rows += 1;
         });
  if (rows == 0) return {.threshold = margin_, .meaning = "No row has a forecast."};
  const double gap = std::abs(-own.log() - entropy) / rows;
  return {
      .passed = gap <= margin_,
      .statistic = gap,
      .threshold = margin_,
      .meaning = "Scored about as well as the truth would, if the named nature is the real one."};
}

}  // namespace forecheck
