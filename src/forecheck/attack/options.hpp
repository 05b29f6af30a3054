#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "forecheck/core/verdict.hpp"

namespace forecheck {

/// Each member is the flag of the same name. Empty text means not given.
struct AttackOptions {
  std::string check = {};  ///< Give this or `rule`.
  std::string rule = {};
  std::string pool = "standard";
  std::string also_on = {};
  std::uint64_t days = 365;

  std::optional<std::uint64_t> rounds = {};  ///< If empty, enough for the slack.
  double slack = 0.1;
  std::string samples = "1";  ///< A number, or "paper".
  std::uint64_t trials = 500;
  double gameable_above = 0.5;
  double level = kDefaultLevel;  ///< For the lower bounds, and for a check that names none.
  std::uint64_t seed = 0;

  std::string out = {};
};

struct ReplayOptions {
  std::string cheater = {};  ///< The saved cheater's file.
  std::uint64_t seed = 0;
};

}  // namespace forecheck
