#pragma once

#include <vector>

#include "forecheck/core/progress.hpp"
#include "forecheck/table/dataset.hpp"
#include "forecheck/table/panels/context.hpp"
#include "forecheck/table/panels/timeline.hpp"
#include "forecheck/table/traps/issue_dates.hpp"

namespace forecheck::table {

/// Makes panels of the table's series, and uses them up. `is_binary` means without categories.
[[nodiscard]] std::vector<Panel> make_panels(const Context& context, const Timeline& timeline,
                                             IssueDates& issue_dates, bool is_binary,
                                             const Progress& progress);

}  // namespace forecheck::table
