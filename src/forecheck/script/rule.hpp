#pragma once

#include <memory>
#include <string>
#include <vector>

#include "forecheck/checks/check.hpp"
#include "forecheck/checks/figure_table.hpp"

struct lua_State;

namespace forecheck {

/// A Lua expression over a record's figures, such as `ece < 0.05 and spiegelhalter_p > 0.05`. Only
/// the figures that it names are computed, and it fails if one is undefined. The statistic is 1 for
/// a pass and 0 for a failure.
///
/// It can hold no loop, table or assignment, so it needs no budget and keeps nothing between
/// records.
class RuleCheck final : public Check {
 public:
  /// Throws InputError if the expression cannot be read or is not true or false.
  explicit RuleCheck(std::string expression);

  [[nodiscard]] Verdict judge(Figures& figures, RandomStream& coins) override;
  /// Those that it names.
  [[nodiscard]] const std::vector<const FigureInfo*>& figures() const noexcept { return named_; }

 private:
  void find_figures();
  [[nodiscard]] bool evaluate();
  [[noreturn]] void refuse(const std::string& problem, const std::string& remedy) const;

  std::string expression_;
  std::vector<const FigureInfo*> named_;
  std::vector<double> values_;
  std::unique_ptr<lua_State, void (*)(lua_State*)> lua_;
};

}  // namespace forecheck
