#pragma once

#include <optional>

#include "forecheck/io/cell_grid.hpp"

namespace forecheck::reading {

inline constexpr const char* kExpectedJson =
    "Give one object a line, or one array of objects, with null for a missing value.";

/// Past the bracket that closes the object or array at `start`, unless the text stops short. One
/// that is too deep ends there, for the parser to refuse.
[[nodiscard]] std::optional<std::size_t> end_of_nest(std::string_view text, std::size_t start);

/// A value at any depth of an object.
struct JsonField {
  std::string path;         ///< The keys and the places in arrays that lead to it, joined by dots.
  std::string text;         ///< For an object or an array, it starts with kNestedMark.
  bool is_nested = false;   ///< It is an object or an array.
  bool is_in_top = false;   ///< It is a member of the outermost object.
  bool is_in_list = false;  ///< An array is on the way to it.
};

/// Numbers are kept as written. Throws ChunkError, for this line, unless the object is valid.
void read_json_fields(std::string_view object, std::size_t line, std::vector<JsonField>& fields);

}  // namespace forecheck::reading
