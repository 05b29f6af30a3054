#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "forecheck/compare/result.hpp"
#include "forecheck/core/panel.hpp"
#include "forecheck/options/compare.hpp"

namespace forecheck {

struct RequiredWin {
  std::string better;
  std::string worse;
};

/// What the options ask of a dataset, which must outlive it: the rule, and who is to meet whom.
class Schedule {
 public:
  /// Throws InputError if they cannot be followed.
  Schedule(const Dataset& dataset, const CompareOptions& options);

  /// Empty if none was named.
  [[nodiscard]] std::optional<RankRule> rule() const noexcept { return rule_; }
  /// One for each panel, with its contestants' names and its pairs' sides.
  [[nodiscard]] std::vector<Contest> contests() const;
  /// A sentence for each required win that is not shown, in any group.
  [[nodiscard]] std::vector<std::string> unmet_in(const CompareResult& result) const;

 private:
  void add_pairs(Contest& contest) const;

  const Dataset* dataset_;
  std::optional<RankRule> rule_;
  std::string against_;
  bool has_all_pairs_;
  std::vector<RequiredWin> required_;
};

}  // namespace forecheck
