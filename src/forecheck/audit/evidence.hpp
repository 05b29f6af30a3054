#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "forecheck/stats/spacing.hpp"

// How the claims of audits and comparisons are decided.
namespace forecheck {

/// An e-value and what it needs, which e-BH sets when several claims are judged at once.
struct Evidence {
  double log_e = 0;
  double log_needed = 0;
  /// For a final look this decides instead, and Holm's method sets what it needs.
  std::optional<double> p_value = {};
  double p_needed = 0;
  bool contradicted = false;  ///< The plain mean points the other way, so nothing is claimed.

  [[nodiscard]] bool suffices() const noexcept {
    return !contradicted && (p_value ? *p_value <= p_needed : log_e >= log_needed);
  }
};

/// More than e-BH is likely to ask, however many are judged at once.
inline constexpr double kAmpleLogE = 15;

/// Sets what each of a family of claims needs.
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

/// Throws InputError, for a record that is too short for a final look.
[[noreturn]] void refuse_one_look(std::size_t steps, std::size_t lead);

}  // namespace forecheck
