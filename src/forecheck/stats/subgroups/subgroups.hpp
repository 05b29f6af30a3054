#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "forecheck/stats/subgroups/cuts.hpp"

namespace forecheck {

inline constexpr std::size_t kMostColumnsPaired = 50;

/// The subgroups of one column, or of two. Its cells divide the events, and each subgroup is a
/// set of cells.
struct Grid {
  const ColumnCuts* first;
  const ColumnCuts* second = nullptr;
  std::vector<std::vector<std::uint16_t>> subgroups_of_cell = {};
  std::vector<std::vector<std::uint16_t>> cells_of_subgroup = {};

  [[nodiscard]] std::size_t cells() const noexcept { return subgroups_of_cell.size(); }
  [[nodiscard]] std::size_t size() const noexcept { return cells_of_subgroup.size(); }
  [[nodiscard]] std::size_t cell_of(std::size_t event) const noexcept {
    if (second == nullptr) return first->leaves[event];
    return first->in_pairs.cell_of_leaf[first->leaves[event]] * second->in_pairs.cells +
           second->in_pairs.cell_of_leaf[second->leaves[event]];
  }
  /// Such as "region,rate".
  [[nodiscard]] std::string columns() const;
  /// Such as "region = North and rate >= 12.5".
  [[nodiscard]] std::string words(std::size_t subgroup) const;
};

/// Every subgroup of a panel's events that a scan may bet on. All its forecasters share one.
class Subgroups {
 public:
  explicit Subgroups(std::span<const Attribute> attributes);
  Subgroups(const Subgroups&) = delete;
  Subgroups& operator=(const Subgroups&) = delete;
  ~Subgroups() = default;

  [[nodiscard]] std::span<const ColumnCuts> columns() const noexcept { return columns_; }
  /// One for each column, and then, unless the columns are too many, one for each pair.
  [[nodiscard]] std::span<const Grid> grids() const noexcept { return grids_; }

 private:
  std::vector<ColumnCuts> columns_;
  std::vector<Grid> grids_;
};

}  // namespace forecheck
