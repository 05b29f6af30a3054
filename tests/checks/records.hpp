#pragma once

#include <cstddef>
#include <functional>

#include "forecheck/checks/figures.hpp"
#include "support/simulated.hpp"

// Simulated records that are shaped like real ones, and how often they are said to know something.
namespace forecheck {

using Maker = std::function<OwnedRecord(RandomStream&)>;

/// A row a day from 1970, whose event has chance(day, the last outcome) and is forecast as that.
[[nodiscard]] OwnedRecord daily(RandomStream& coins, std::size_t days,
                                const std::function<double(double, Outcome)>& chance);

/// Records of equal length as the series of one panel.
[[nodiscard]] OwnedRecord side_by_side(const std::vector<OwnedRecord>& series);

/// From -1 to 1, over a year.
[[nodiscard]] double yearly(double day, double phase = 0);

[[nodiscard]] double chance_of(double log_odds);

/// Judged as a file is: without dates, it has no season.
[[nodiscard]] Figures figures_of(const OwnedRecord& record);

[[nodiscard]] double share_of(const Maker& make, std::size_t trials,
                              const std::function<bool(Figures&)>& holds);
[[nodiscard]] bool is_shown(Figures& figures);

}  // namespace forecheck
