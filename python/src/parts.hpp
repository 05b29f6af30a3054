#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "forecheck/api/jobs.hpp"

// Both ends of a job that is spread over processes. Nothing here knows of Python. `inputs` logs the
// scripts and other small files that this process reads, which have to be the same at both ends.

namespace forecheck::python {

/// Games, or trials of a certificate, for a worker to play.
struct Piece {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
  std::string task = {};  ///< Anything else that the worker needs, packed.
};

/// Has run_part() called on parts of the whole, or on each group of an audit, and returns the
/// results in order.
using Spread = std::function<std::vector<std::string>(const Piece& whole)>;

/// They refer to all three arguments.
[[nodiscard]] Workers workers_for(const Spread& spread, const InputLog& inputs);

[[nodiscard]] std::string run_part(std::string_view job, const Request& request, const Piece& piece,
                                   const InputLog& inputs);

}  // namespace forecheck::python
