#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "forecheck/options/record.hpp"

// Installed. Each member is
// the flag of the same name, and empty means not given. `forecheck list` shows what can be named.

namespace forecheck {

/// Give a check or a rule, and a nature or a pool.
struct SimulateOptions {
  std::string check = {};
  std::string rule = {};
  std::string nature = {};
  std::string pool = {};
  std::string forecaster = "truth";
  std::uint64_t days = 365;
  std::optional<std::uint64_t> trials = {};  ///< For each nature: 1,000, or 100 in a pool.
  std::uint64_t seed = 0;
  double level = 0.05;  ///< Of the check, and of the intervals.
  std::optional<double> distance = {};
  std::optional<std::uint64_t> segment_size = {};
  std::optional<double> epsilon = {};         ///< 0.05.
  std::optional<std::uint64_t> replays = {};  ///< 40.
  std::string levels = {};                    ///< For games on amounts, as in "0.05,0.5,0.95".
};

struct AttackOptions {
  std::string check = {};  ///< Give this or `rule`.
  std::string rule = {};
  std::string pool = "standard";
  std::string also_on = {};
  std::optional<std::uint64_t> days = {};  ///< 365, or the rows of `like`.

  std::optional<std::uint64_t> rounds = {};  ///< If empty, enough for the slack.
  double slack = 0.1;
  std::string samples = "1";  ///< A number, or "paper".
  std::uint64_t trials = 500;
  double gameable_above = 0.5;
  double level = 0.05;  ///< For the lower bounds, and for a check that names none.
  std::uint64_t seed = 0;

  std::string out = {};

  std::string like = {};      ///< A record whose outcomes the pool should resemble.
  RecordOptions record = {};  ///< How to read it.

  std::string levels = {};  ///< For games on amounts, as in "0.05,0.5,0.95".
};

struct ReplayOptions {
  std::string cheater = {};  ///< The saved cheater's file.
  std::uint64_t seed = 0;
};

}  // namespace forecheck
