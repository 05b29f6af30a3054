#pragma once

#include <cstddef>
#include <ostream>
#include <vector>

#include "forecheck/core/owned_record.hpp"
#include "forecheck/core/random.hpp"
#include "support/amounts.hpp"

// Simulated records whose rows share shocks.
namespace forecheck {

/// Two forecasters' quantiles of the same amounts.
class PairedAmounts {
 public:
  explicit PairedAmounts(const std::vector<double>& levels);

  void add(double amount, const std::vector<double>& first, const std::vector<double>& second);
  void end_step();
  [[nodiscard]] OwnedFrame& frame() { return first_.frame(); }
  /// With the second as the baseline.
  [[nodiscard]] Record view();

 private:
  AmountRecord first_;
  AmountRecord second_;
  RowIndex rows_ = 0;
};

struct ContestShape {
  const char* name;
  /// With an edge of 0, the two have the same expected loss over the rows. With 1, the first is
  /// clearly the better.
  PairedAmounts (*draw)(RandomStream& coins, double edge);
  double usual_size;  ///< As in docs/dependence.md.
};

inline std::ostream& operator<<(std::ostream& out, const ContestShape& shape) {
  return out << shape.name;
}

[[nodiscard]] std::vector<ContestShape> contest_shapes();

/// Yearly cohorts in three grades, whose forecasts are some multiple of the long-run rates.
[[nodiscard]] OwnedRecord loan_cohorts(RandomStream& coins, std::size_t years, double correlation,
                                       double multiple);

[[nodiscard]] OwnedRecord stormy_stations(RandomStream& coins, std::size_t days);

/// Five quantiles of 30 series. They are true for some steps, and then `width` times as wide.
[[nodiscard]] AmountRecord correlated_intervals(RandomStream& coins, std::size_t steps,
                                                std::size_t true_steps, double width);

/// Chances from Beta(a, b), shifted on the logit scale and then rounded.
[[nodiscard]] OwnedRecord rounded_to_tenths(RandomStream& coins, std::size_t rows, double a,
                                            double b, double shift);

}  // namespace forecheck
