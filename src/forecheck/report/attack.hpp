#pragma once

#include <string>

#include "forecheck/attack/replay.hpp"
#include "forecheck/attack/result.hpp"
#include "forecheck/report/layout.hpp"

namespace forecheck {

[[nodiscard]] std::string to_text(const AttackResult& result);
[[nodiscard]] std::string to_json(const AttackResult& result);

/// What that text says, without layout.
struct AttackWords {
  std::string subject;
  std::string verdict;
  std::string outside;  ///< Of the natures that it was not trained for, if any were tried.
  std::string method;
};

[[nodiscard]] AttackWords words_of(const AttackResult& result);
[[nodiscard]] TextTable lowest_rates(const PoolResult& pool, bool exact);

/// So that a rate just short of a bar never reads as reaching it.
[[nodiscard]] std::string percent_rounded_down(double rate);

/// The cheater's forecasts and the outcomes. With two outcomes, audit reads it with no flags.
[[nodiscard]] std::string to_csv(const ReplayResult& result);
/// What goes beside that: how many blocks passed, in sentences.
[[nodiscard]] std::string summary_of(const ReplayResult& result);
[[nodiscard]] std::string to_json(const ReplayResult& result);

}  // namespace forecheck
