#include <array>

#include "forecheck/document/diagnostics.hpp"

namespace forecheck {

std::span<const Wording> amount_wordings() {
  static constexpr auto kWordings = std::to_array<Wording>({
      {"repeated_parts", "Left out {count:row} that repeated a quantile or a member."},
      {"odd_levels",
       "Left out {count:quantile} at levels that the same forecaster mostly did not give."},
      {"quantiles_sorted", "Sorted the quantiles of {count:forecast}, which crossed."},
      {"incomplete_forecasts", "Dropped {count:forecast} that lacked a quantile or a parameter."},
      {"missing_members",
       "{count:member} {count:is|are} missing, from {forecasts:ensemble}. Each ensemble is judged "
       "by the members that it has."},
      {"transformed", "Forecasts and outcomes are judged as {root:square roots|ln(1 + amount)}."},
      {"unlike_levels",
       "{first} and {second} give quantiles at different levels, so their scores cannot be "
       "compared. `forecheck compare` keeps to the levels that all have."},
      {"shared_levels",
       "The forecasters give quantiles at different levels, and are compared on the {count:level} "
       "that all have."},
      {"uneven_amounts",
       "The largest difference that a row could make is over 100 times the usual one, so a few "
       "rows decide. ⟦--transform log1p⟧ or ⟦--transform sqrt⟧ would even them out."},
  });
  return kWordings;
}

}  // namespace forecheck
