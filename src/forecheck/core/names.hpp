#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace forecheck {

/// In characters, wherever a person reads a name. JSON has it whole.
inline constexpr std::size_t kLongestName = 80;

/// A text of at most `most` characters, which must be 16 or more. A longer one keeps both its ends,
/// and a 40-bit hash of the whole stands for its middle, so that texts that differ anywhere stay
/// apart.
[[nodiscard]] std::string shortened(std::string_view text, std::size_t most);

/// A user's name for a report: printable, and shortened.
[[nodiscard]] std::string short_name(std::string_view name, std::size_t most = kLongestName);

/// The same, in double quotes.
[[nodiscard]] std::string name_in_quotes(std::string_view name);

/// The first few of them, each like that.
[[nodiscard]] std::string names_in_quotes(std::vector<std::string> names, std::size_t most = 5);

}  // namespace forecheck
