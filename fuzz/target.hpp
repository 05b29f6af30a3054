#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <source_location>
#include <string>
#include <string_view>

namespace forecheck::fuzz {

/// Each target defines this. It may throw InputError, and anything else is a finding.
void try_input(std::string_view input);

inline void require(bool holds, std::source_location where = std::source_location::current()) {
  if (holds) return;
  std::fprintf(stderr, "%s:%u does not hold\n", where.file_name(), where.line());
  std::abort();
}

/// These catalog entries factor numbers or search for primes as they are built.
inline bool is_slow_by_design(std::string_view text) {
  return std::ranges::any_of(
      std::array{"factoriz", "semiprime", "permutation", "preimage", "inverter", "impostor"},
      [&](const char* name) { return text.find(name) != std::string_view::npos; });
}

/// The path of a file in memory with these contents, until the next call.
inline std::string as_file(std::string_view contents) {
  static const int descriptor = memfd_create("input", 0);
  require(ftruncate(descriptor, 0) == 0);
  require(pwrite(descriptor, contents.data(), contents.size(), 0) == std::ssize(contents));
  return "/proc/self/fd/" + std::to_string(descriptor);
}

}  // namespace forecheck::fuzz
