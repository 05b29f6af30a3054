#pragma once

#include <cstdint>
#include <string>
#include <vector>

// Installed.

namespace forecheck {

struct CompareOptions {
  double level = 0.05;
  bool curves = false;  ///< Also work out what the charts need.
  bool final = false;   ///< Decide by one approximate look.

  std::string rank = {};                  ///< The rule that ranks. Empty: whichever suits.
  std::string against = {};               ///< Compare everyone with this forecaster alone.
  std::vector<std::string> require = {};  ///< Each is "A>B": A has to be shown to beat B.
  bool decoys = false;                    ///< Say where bots would rank.
  std::uint64_t seed = 0;
  std::string score = {};  ///< For amounts. Empty: whichever suits.
};

}  // namespace forecheck
