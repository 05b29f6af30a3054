#pragma once

#include <functional>
#include <optional>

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

/// Calls visit(fields, line) for each whole object, up to `most`. Numbers are kept as written.
/// Throws ChunkError unless they are valid.
void for_each_object(std::string_view text,
                     const std::function<void(const std::vector<JsonField>&, std::size_t)>& visit,
                     std::size_t most = SIZE_MAX);

[[noreturn]] void refuse_short_json(std::size_t line);

}  // namespace forecheck::reading
