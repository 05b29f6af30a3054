#include <algorithm>
#include <cmath>
#include <cstdint>

#include "forecheck/core/arguments.hpp"
#include "forecheck/hardness/impostor/impostor.hpp"
#include "forecheck/stats/numerics/distributions.hpp"

namespace forecheck::hardness {
namespace {

constexpr std::size_t kBlocks = 8;

/// A sum of terms whose mean is 0 if the forecasts are true.
struct Total {
  double sum = 0;
  double variance = 0;

  void add(const Total& term) noexcept {
    sum += term.sum;
    variance += term.variance;
  }
  /// Forecasts that were certain and right leave nothing to explain.
  [[nodiscard]] double z() const noexcept { return sum == 0 ? 0 : sum / std::sqrt(variance); }
  [[nodiscard]] double p_value() const { return 2 * normal_tail(std::abs(z())); }
};

Total error_on(const Record& record, std::size_t day) {
  const double p = record.forecasts[day];
  return {record.outcomes[day] - p, p * (1 - p)};
}

double spot_p_value(const Record& record, RandomStream& coins) {
  Total total;
  std::uint64_t chosen = 0;
  for (std::size_t day = 0; day < record.rows(); ++day, chosen /= 2) {
    if (day % 64 == 0) chosen = coins.bits();
    if (chosen % 2 == 1) total.add(error_on(record, day));
  }
  return total.p_value();
}

}  // namespace

IndependenceCheck::IndependenceCheck(double each, bool spot_check)
    : each_(require_level(each)), spot_check_(spot_check) {}

Verdict IndependenceCheck::judge(Figures& figures, RandomStream& coins) {
  const Record& record = figures.scored();
  if (!record.kind.is_one_event()) return {.meaning = "The test is for two outcomes."};
  if (record.rows() < kBlocks) return {.meaning = "There are too few rows."};
  Total whole;
  Total lagged;
  Total yesterday;
  double chi_squared = 0;
  for (std::size_t block = 0, day = 0; block < kBlocks; ++block) {
    Total part;
    for (; day < (block + 1) * record.rows() / kBlocks; ++day) {
      const Total today = error_on(record, day);
      part.add(today);
      lagged.add({today.sum * yesterday.sum, today.variance * yesterday.variance});
      yesterday = today;
    }
    whole.add(part);
    chi_squared += part.z() * part.z();
  }
  double p = std::min({whole.p_value(), lagged.p_value(),
                       std::isinf(chi_squared) ? 0 : chi_squared_tail(chi_squared, kBlocks)});
  if (spot_check_ && p > each_) p = std::min(p, spot_p_value(record, coins));
  return {.passed = p > each_,
          .statistic = p,
          .threshold = each_,
          .p_value = p,
          .meaning = "No dependence was found. No test can show that there is none."};
}

}  // namespace forecheck::hardness
