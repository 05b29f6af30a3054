#pragma once

#include <unordered_map>

#include "forecheck/io/dictionary.hpp"
#include "forecheck/io/spelling.hpp"

namespace forecheck::reading {

struct Table;

/// Who ran in each contest. A runner's class is its place there by name, which can depend neither
/// on who won nor on the order of the file.
class Runners {
 public:
  static constexpr Code kNone = ~Code{0};

  Runners() = default;
  /// From a row a category. Unless `by_group`, an event is the same contest in every group.
  Runners(const Table& table, bool by_group);

  [[nodiscard]] bool empty() const noexcept { return entries_.empty(); }
  [[nodiscard]] std::size_t most_in_a_contest() const;
  /// The mean share of all the names that a contest has.
  [[nodiscard]] double share_in_a_contest() const;

  /// The number of each cell's name, or kNone.
  [[nodiscard]] std::vector<Code> names_of(const Dictionary& cells) const;
  /// kNone if the name did not run there.
  [[nodiscard]] Code place(Code group, Code event, Code name) const;

 private:
  Names names_;                         ///< Folded and sorted.
  std::vector<std::uint64_t> entries_;  ///< A contest above a name, rising.
  std::vector<std::size_t> starts_;     ///< Of each contest's entries, and then their end.
  std::unordered_map<std::uint64_t, Code> contests_;  ///< By group and event, if groups matter.
};

}  // namespace forecheck::reading
