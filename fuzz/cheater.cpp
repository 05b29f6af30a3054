#include <algorithm>
#include <cmath>
#include <vector>

#include "forecheck/catalog/saved_cheater.hpp"
#include "forecheck/game/play.hpp"
#include "forecheck/natures/periodic.hpp"
#include "target.hpp"

namespace forecheck::fuzz {

void try_input(std::string_view input) {
  if (is_slow_by_design(input)) return;
  const SavedCheater cheater = load_cheater(as_file(input));
  if (cheater.forecaster.of_amounts) {
    std::vector<double> quantiles(5 * cheater.strategy->levels.size());
    cheater.forecaster.of_amounts(std::vector{0.5, 3.0, -2.0, 0.0, 1e9}, {}, quantiles);
    require(std::ranges::all_of(quantiles, [](double q) { return std::isfinite(q); }));
    return;
  }
  const std::vector<Outcome> outcomes = {0, 1, 1, 0, 1};
  PeriodicNature nature = PeriodicNature::of_sequence(outcomes, cheater.strategy->classes);
  const OwnedRecord record = play(nature, *cheater.forecaster.make(), 12, 0, 0);
  require(std::ranges::all_of(record.forecasts, [](double p) { return 0 <= p && p <= 1; }));
}

}  // namespace forecheck::fuzz
