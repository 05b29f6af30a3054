#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "forecheck/api/audit.hpp"
#include "forecheck/hardness/result.hpp"

namespace forecheck {

/// docs/challenges.md gives the defaults. Setting what the named challenge does not use is an
/// error.
struct ChallengeOptions {
  std::string name = {};        ///< diagonal, factoring, pspace, permutation or impostor.
  std::string forecaster = {};  ///< A catalog string.
  std::uint64_t seed = 0;
  std::optional<double> epsilon = {};
  std::optional<std::uint64_t> days = {};
  std::optional<std::uint64_t> bits = {};

  std::optional<std::uint64_t> tapes = {};

  std::string number = {};
  bool padded = false;
  std::optional<double> deadline = {};

  std::string file = {};  ///< QDIMACS; - is standard input.

  std::optional<double> exponent = {};

  std::string check = {};  ///< A catalog string.
  std::optional<double> level = {};
  std::optional<double> alpha = {};
  std::optional<double> beta = {};
  std::optional<std::uint64_t> trials = {};
};

/// Throws InputError on bad input or options, and Cancelled when asked to stop.
[[nodiscard]] ChallengeResult challenge(const ChallengeOptions& options,
                                        const RunOptions& run = {});

}  // namespace forecheck
