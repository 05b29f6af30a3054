#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "forecheck/stats/rounds/spacing.hpp"

// How the claims of audits and comparisons are decided.
namespace forecheck {

/// What speaks for a claim, and what it needs, which grows when several are judged at once.
struct Evidence {
  double log_e = 0;  ///< Of the bets or, if it is larger, of the firm test.
  double log_needed = 0;
  std::optional<double> p_value = {};  ///< Of the usual test, if there were rounds enough.
  double p_needed = 0;
  bool contradicted = false;  ///< The plain mean points the other way, so nothing is claimed.
  bool is_final = false;      ///< The p-value decides, and not E.
  double bets_log_e = log_e;
  bool proved = false;  ///< The bets alone suffice.

  [[nodiscard]] bool passes_usual_test() const noexcept {
    return !contradicted && p_value && *p_value <= p_needed;
  }
  /// The first grade.
  [[nodiscard]] bool suffices() const noexcept {
    return is_final ? passes_usual_test() : !contradicted && log_e >= log_needed;
  }
  /// The first grade or the second.
  [[nodiscard]] bool stands_out() const noexcept { return suffices() || passes_usual_test(); }
};

/// How many rounds a record has.
struct RoundCount {
  std::size_t rounds = 0;
  std::size_t lead = 1;  ///< The most that were open at once.
};

/// More than e-BH is likely to ask, however many are judged at once.
inline constexpr double kAmpleLogE = 15;

/// Sets what each of a family of claims needs: by e-BH, and by Benjamini and Hochberg's method.
void set_thresholds(const std::vector<Evidence*>& family, double level);

/// What more data would settle a claim, were the edge seen real.
struct Shortfall {
  std::uint64_t rows = 0;
  std::uint64_t steps = 0;  ///< 0 unless it is steps that are short, and not rows.
  double step_days = 0;     ///< As DateSpacing::days.
};

/// From `more` rows, where `rows` so far counted as `steps`.
[[nodiscard]] Shortfall shortfall_of(std::uint64_t more, std::size_t rows, std::size_t steps,
                                     DateSpacing spacing);

}  // namespace forecheck
