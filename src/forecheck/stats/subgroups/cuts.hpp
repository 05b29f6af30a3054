#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "forecheck/core/panel.hpp"

// How a column's values are divided into cells, without a look at the outcomes.
namespace forecheck {

/// A label's rarer values share a cell, which is not tested.
inline constexpr std::size_t kMostLabelsScanned = 1000;

/// Neighbouring cells, which make a subgroup.
struct CellRange {
  std::size_t first;
  std::size_t end;
  std::string words;  ///< Such as "rate >= 12.5".
};

struct Cut {
  std::vector<std::uint16_t> cell_of_leaf;
  std::size_t cells = 0;
  std::vector<CellRange> ranges;
};

struct ColumnCuts {
  std::string name;
  /// Each event's label, or which of up to 32 quantile ranges its number is in.
  std::vector<std::uint16_t> leaves;
  /// Each label. Or runs of 1, 2, 4, 8 and 16 leaves, each half over the last.
  Cut alone;
  /// The eight commonest labels. Or quarters and halves.
  Cut in_pairs;
  std::size_t labels_left_out = 0;
};

[[nodiscard]] ColumnCuts cuts_of(const Attribute& attribute);

}  // namespace forecheck
