#pragma once

#include <array>
#include <span>

#include "forecheck/stats/calibration/odds_bets.hpp"

namespace forecheck {

/// What every stake has won, in each bin and, for bundles, over all bins. One vector holds several
/// stakes, and payoffs are multiplied for as long as they can be before a logarithm is taken.
class OddsWealth {
 public:
  struct Account {
    Account() { product.fill(1); }

    OddsRatios product;
    OddsRatios logs{};
    OddsRatios gains{};  ///< Of the bundle that is open, in sum.
    double power = 1;    ///< Of `product`.
    int factors = 0;
    bool has_gains = false;
  };
  using Accounts = std::array<Account, kOddsBins + 1>;

  void multiply_each(std::span<const OddsBet> bets);

  void add_to_bundle(std::span<const OddsBet> bets);
  /// Pays the mean over the bundle's rows, those outside a bin paying 1, raised to a power.
  void close_bundle(double rows, double power);

  void write_logs(std::span<OddsRatios, kOddsBins + 1> logs);

 private:
  Accounts accounts_;
};

}  // namespace forecheck
