#pragma once

#include <cstddef>
#include <optional>

#include "forecheck/checks/check.hpp"

namespace forecheck {

/// A nature is biased when its probability is at least `beta` from 1/2 on a share `alpha` of days
/// (Chung, Lui and Pass, Definition 17).
struct Bias {
  double alpha;
  double beta;

  /// Bounds anyone's chance of passing against fair coin flips: exp(-2 alpha^2 beta^4 n), by
  /// Hoeffding's inequality, since each term has range at most 1.
  [[nodiscard]] double soundness_error(std::size_t rows) const;

  /// Bounds the truth's chance of failing on a biased nature: exp(-alpha beta^2 n / 2).
  [[nodiscard]] double completeness_error(std::size_t rows) const;

  /// The fewest rows that bring the soundness error down to `level`.
  [[nodiscard]] double rows_needed(double level) const;
};

/// Theorem 19 of Chung, Lui and Pass: accepts when the sum of (2y - 1)(p - 1/2) is at least
/// alpha beta^2 n. Binary only, and not anytime-valid.
class BiasedCheck final : public Check {
 public:
  /// Without a bias it takes alpha = 1, and the beta whose soundness error is the level.
  explicit BiasedCheck(std::optional<Bias> bias = {}, double level = kDefaultLevel);

  [[nodiscard]] Verdict judge(Figures& figures, RandomStream& coins) override;

 private:
  std::optional<Bias> bias_;
  double level_;
};

}  // namespace forecheck
