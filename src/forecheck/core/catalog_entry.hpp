#pragma once

#include <string_view>
#include <vector>

// How the catalog describes itself. Every view points to a literal.

namespace forecheck {

/// In place of a default: the parameter has to be given.
inline constexpr std::string_view kRequired = "<required>";
/// In place of a default: the parameter's help says what leaving it out means.
inline constexpr std::string_view kOptional = "<optional>";

struct CatalogParameter {
  std::string_view name;
  std::string_view fallback;  ///< As it would be typed, or kRequired or kOptional.
  std::string_view help;
};

struct CatalogEntry {
  std::string_view name;
  std::string_view help;
  std::vector<CatalogParameter> parameters = {};
  /// A string that works from the project's folder. Empty if the bare name does.
  std::string_view example = {};
};

struct CatalogSection {
  std::string_view kind;  ///< In the plural, such as "natures".
  std::string_view help;
  std::vector<CatalogEntry> entries;
};

}  // namespace forecheck
