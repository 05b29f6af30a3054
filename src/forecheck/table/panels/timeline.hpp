#pragma once

#include <optional>
#include <string>
#include <utility>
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

  /// Of the starts and ends. Empty if they are not known, and always without --issued.
  [[nodiscard]] std::optional<Moment::Kind> kind() const noexcept { return kind_; }
  /// A rank's number, or its first second.
  [[nodiscard]] double start(Code rank) const { return starts_[rank]; }
  /// Its last second: a date with no time of day may mean any moment of that day.
  [[nodiscard]] double end(Code rank) const;
  /// The first start and the last.
  [[nodiscard]] std::pair<double, double> range() const {
    return {starts_.front(), starts_.back()};
  }

 private:
  const Dictionary& texts_;
  std::vector<Code> code_of_rank_;
  std::optional<Moment::Kind> kind_;
  std::vector<double> starts_;
  double days_ = 1;
};

}  // namespace forecheck::table
