#include "forecheck/audit/inversion.hpp"
#include "forecheck/core/names.hpp"
#include "forecheck/core/text.hpp"

#include <cmath>

namespace forecheck {

// Against fair coins, `agreement` has mean 0 and variance `spread`.
double inversion_of(const Record& scored, double brier) {
  brier /= scored.kind.brier_per_event();
  if (!scored.kind.is_one_event() || brier <= 0.25) return 0;
  double agreement = 0;
  double spread = 0;
  for (std::size_t row = 0; row < scored.rows(); ++row) {
    const double lean = 2 * probability_of(scored.forecast(row), scored.outcomes[row]) - 1;
    agreement += static_cast<double>(scored.trials(row)) * lean;
    spread += static_cast<double>(scored.trials(row)) * lean * lean;
  }
  const bool halves_brier = -agreement / static_cast<double>(scored.trials()) > brier / 2;
  return agreement < 0 ? agreement * agreement / spread - (halves_brier ? 2.25 : 9) : 0;
}

bool looks_inverted(double inversion, std::size_t forecasters) {
  return inversion > 2 * std::log(static_cast<double>(forecasters));
}

Diagnostic inversion_warning(const std::string& names, const Overview& overview) {
  return {
      Severity::kWarning, "inverted",
      fmt::format("The forecasts of {} look inverted: 1 - p would score clearly better. They are "
                  "read as the probability that {} is {}; if they are for the other outcome, {}.",
                  printable(names), name_in_quotes(overview.outcome_name),
                  name_in_quotes(overview.labels.back()),
                  overview.kind.is_binary() ? "name it with ⟦--happened⟧"
                                            : "swap the two categories' columns")};
}

}  // namespace forecheck
