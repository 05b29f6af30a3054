#include "forecheck/io/cell_grid.hpp"

#include <algorithm>

namespace forecheck::reading {

std::vector<std::uint32_t> CellGrid::runs_up_to(std::size_t column) const {
  if (repeated_cells.empty() || column >= UINT8_MAX) return {};
  constexpr std::size_t kShortestRun = 6;
  std::string begins_run(rows(), 0);
  std::ranges::transform(
      std::span(repeated_cells).first(rows()), begins_run.begin(),
      [last = static_cast<std::uint8_t>(column)](std::uint8_t cells) { return cells <= last; });
  std::vector<std::uint32_t> runs;
  for (std::size_t row = 0; row < rows(); row = begins_run.find(1, row + 1)) {
    if (runs.size() * kShortestRun > rows()) return {};
    runs.push_back(static_cast<std::uint32_t>(row));
  }
  runs.push_back(static_cast<std::uint32_t>(rows()));
  return runs;
}

}  // namespace forecheck::reading
