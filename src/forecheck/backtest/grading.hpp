#pragma once

#include <span>
#include <string>
#include <vector>

#include "forecheck/core/panel.hpp"

namespace forecheck {

/// A division of a record's rows into named parts, none of them empty.
struct Partition {
  std::vector<std::string> names;
  std::vector<RowIndex> part_of_row;
};

/// By a column's values, in their order, and last any rows without one. `events` has each row's
/// place in the column, or is empty if they are the same.
[[nodiscard]] Partition partition_by(const Attribute& column, std::span<const RowIndex> events);

/// By pd_bin().
[[nodiscard]] Partition partition_by_pd(std::span<const double> pds);

/// The same parts, by any year in their names, so that Q4 2020 comes before Q1 2021.
[[nodiscard]] Partition in_order_of_year(Partition cohorts);

/// The same parts, by rising mean PD.
[[nodiscard]] Partition in_order_of_risk(Partition grades, const Record& record);

/// By the years in their names, as in 2020-Q4. It is 1 if they have none.
[[nodiscard]] double cohorts_a_year(const Partition& cohorts);

}  // namespace forecheck
