#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace forecheck::table {

inline constexpr const char* kNotUtf8 = "the text is not valid UTF-8";
inline constexpr const char* kNameTheEncoding =
    "Name the file's encoding, for example --encoding windows-1252.";

/// Throws InputError if the encoding is unknown or the bytes are not in it.
[[nodiscard]] std::string to_utf8(std::string_view bytes, const std::string& encoding,
                                  const std::string& file);

/// The length of the longest start of `bytes` that is valid UTF-8.
[[nodiscard]] std::size_t valid_utf8_bytes(std::string_view bytes);

}  // namespace forecheck::table
