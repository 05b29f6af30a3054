#pragma once

#include <string>
#include <vector>

#include "forecheck/core/checksum.hpp"

namespace forecheck {

/// What a reader needs to make a report again. The report adds the version, and the checksums that
/// its result holds.
struct Provenance {
  std::string command = {};  ///< The command line or the call, as typed.
  std::vector<Checksum> inputs = {};
};

}  // namespace forecheck
