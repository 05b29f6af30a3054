#include "forecheck/stats/subgroups/subgroups.hpp"

#include "forecheck/core/parallel.hpp"

namespace forecheck {
namespace {

/// With a subgroup for each range of the one cut and each of the other.
Grid crossed(Grid grid, const Cut& down, const Cut& across) {
  grid.subgroups_of_cell.resize(down.cells * across.cells);
  for (const CellRange& rows : down.ranges) {
    for (const CellRange& columns : across.ranges) {
      const auto subgroup = static_cast<std::uint16_t>(grid.size());
      std::vector<std::uint16_t>& cells = grid.cells_of_subgroup.emplace_back();
      for (std::size_t i = rows.first; i < rows.end; ++i) {
        for (std::size_t j = columns.first; j < columns.end; ++j)
          cells.push_back(static_cast<std::uint16_t>(i * across.cells + j));
      }
      for (const std::size_t cell : cells) grid.subgroups_of_cell[cell].push_back(subgroup);
    }
  }
  return grid;
}

}  // namespace

std::string Grid::columns() const {
  return second == nullptr ? first->name : first->name + "," + second->name;
}

std::string Grid::words(std::size_t subgroup) const {
  if (second == nullptr) return first->alone.ranges[subgroup].words;
  const std::vector<CellRange>& across = second->in_pairs.ranges;
  return first->in_pairs.ranges[subgroup / across.size()].words + " and " +
         across[subgroup % across.size()].words;
}

Subgroups::Subgroups(std::span<const Attribute> attributes) : columns_(attributes.size()) {
  parallel_for(columns_.size(), [&](std::size_t i) { columns_[i] = cuts_of(attributes[i]); });
  const Cut whole{{}, 1, {{0, 1, ""}}};
  for (const ColumnCuts& column : columns_)
    grids_.push_back(crossed({&column}, column.alone, whole));
  for (std::size_t i = 0; i < columns_.size() && columns_.size() <= kMostColumnsPaired; ++i) {
    for (std::size_t j = i + 1; j < columns_.size(); ++j) {
      const Cut& down = columns_[i].in_pairs;
      const Cut& across = columns_[j].in_pairs;
      if (down.ranges.size() > 1 && across.ranges.size() > 1)
        grids_.push_back(crossed({&columns_[i], &columns_[j]}, down, across));
    }
  }
}

}  // namespace forecheck
