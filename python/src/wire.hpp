#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "forecheck/core/checksum.hpp"

// How the parts of a job travel between processes. It is no stored format: only the version that
// wrote the bytes reads them. Defined for Strategy and for a Part of each job's result.

namespace forecheck::python {

template <class Result>
struct Part {
  Result result;
  std::vector<Checksum> inputs;  ///< The scripts and other small files that the worker read.
};

template <class T>
[[nodiscard]] std::string pack(const T& value);

/// Throws InputError on bytes from another version.
template <class T>
[[nodiscard]] T unpack(std::string_view bytes);

}  // namespace forecheck::python
