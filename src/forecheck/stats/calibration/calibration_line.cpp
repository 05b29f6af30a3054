#include "forecheck/stats/calibration/calibration_line.hpp"

#include <algorithm>
#include <array>

#include "forecheck/stats/numerics/logistic.hpp"

namespace forecheck {

std::optional<CalibrationLine> calibration_line(const BinaryRows& rows) {
  std::array<double, 2> lowest = {1, 1};
  std::array<double, 2> highest = {0, 0};
  const auto overlap = [&] { return lowest[0] < highest[1] && lowest[1] < highest[0]; };
  for (std::size_t row = 0; row < rows.size() && !overlap(); ++row) {
    const double p = std::clamp(rows.forecasts[row], kLeastChance, 1 - kLeastChance);
    lowest[rows.outcomes[row]] = std::min(lowest[rows.outcomes[row]], p);
    highest[rows.outcomes[row]] = std::max(highest[rows.outcomes[row]], p);
  }
  if (!overlap()) return std::nullopt;

  const auto size = static_cast<RowIndex>(rows.size());
  const auto fill = [&](std::size_t begin, std::size_t end, const Tile& tile) {
    std::copy_n(&rows.outcomes[begin], end - begin, tile.events());
    std::copy_n(&rows.forecasts[begin], end - begin, tile.x(1));
    to_log_odds({tile.x(1), end - begin});
  };
  Logistic line(0, {1});
  // The last step squares the error, so a long record can stop when it is within its own noise.
  line.fit({0, size, fill}, std::max(1e-8, 1e-13 * size * size));
  return CalibrationLine{line.constant, line.slopes[0]};
}

}  // namespace forecheck
