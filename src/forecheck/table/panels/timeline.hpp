#pragma once

#include <string>
#include <vector>

#include "forecheck/table/panels/context.hpp"

namespace forecheck::table {

/// The rank of a row whose time is missing.
inline constexpr Code kNoTime = ~Code{0};

/// Ranks the times in a key. Two spellings of one moment share a rank.
class Timeline {
 public:
  /// Replaces the key's codes by ranks in every series. Throws if the order is in doubt.
  Timeline(const Context& context, KeyColumn key, const Names& columns, const Dictionary& texts);

  /// As the file spells it.
  [[nodiscard]] std::string spelling(Code rank) const;

 private:
  const Dictionary& texts_;
  std::vector<Code> code_of_rank_;
};

}  // namespace forecheck::table
