#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace forecheck::table {

/// What the user must be told of how the files were read. The counts are of rows.
struct Findings {
  std::vector<std::string> notes;
  std::vector<std::string> warnings;

  std::size_t titles = 0;
  std::size_t comments = 0;
  std::size_t filtered = 0;
  std::size_t renormalised = 0;
  std::size_t repeats = 0;
  std::size_t second_sides = 0;
  std::size_t without_outcome = 0;
  std::size_t retimed = 0;
};

}  // namespace forecheck::table
