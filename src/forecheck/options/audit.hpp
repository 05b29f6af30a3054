#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

// Installed.

namespace forecheck {

class Check;

struct AuditOptions {
  double level = 0.05;  ///< The chance of a false alarm that you accept.
  std::uint64_t seed = 0;
  std::vector<std::string> require = {};  ///< Checks that every forecaster has to pass.
  bool curves = false;                    ///< Also work out what the charts need.
  std::string rule = {};                  ///< A condition on the figures, as one more check.
  bool final = false;                     ///< Decide knowledge by one approximate look.

  /// Not an option, and no promise: forecheck sets it when a function takes the rule's place.
  std::function<std::unique_ptr<Check>()> own_check = {};

  std::string scan = {};                 ///< Columns in which to look for failing subgroups.
  std::optional<std::size_t> last = {};  ///< Judge only this many steps, with the rest as history.
  std::string given = {};                ///< Columns that were public, which the copy may see.

  /// Not an option, and no promise: only text is wanted, which has no details of many forecasters.
  bool is_for_table = false;
};

}  // namespace forecheck
