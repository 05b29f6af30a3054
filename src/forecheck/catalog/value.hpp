#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace forecheck::catalog {

inline constexpr std::size_t kMaxSpecDepth = 16;
/// For a catalog string, a script and a pool's file alike.
inline constexpr std::size_t kMaxSpecBytes = std::size_t{1} << 24U;

/// A parsed catalog string, or a part of one. A bare name is text until someone asks for a thing.
struct Value {
  enum class Form : std::uint8_t { kText, kList, kCall };

  Form form = Form::kText;
  std::string text = {};          ///< A word, a number, a quoted string, or the name in a call.
  std::vector<Value> items = {};  ///< A list's entries, or a call's arguments.
  std::string key = {};           ///< Set on an argument.
};

/// Throws InputError, pointing at the character that it could not read.
[[nodiscard]] Value parse_spec(std::string_view spec);

/// What a string would name, where it may not be a catalog string at all.
[[nodiscard]] std::string_view leading_name(std::string_view spec);

/// ASCII that parse_spec() reads back as the same value.
[[nodiscard]] std::string write_spec(const Value& value);

/// For a person: printable, and cut short if it is long.
[[nodiscard]] std::string label_of(const Value& value);

}  // namespace forecheck::catalog
