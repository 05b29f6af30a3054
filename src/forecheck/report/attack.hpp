#pragma once

#include <string>

#include "forecheck/attack/replay.hpp"
#include "forecheck/attack/result.hpp"

namespace forecheck {

[[nodiscard]] std::string to_text(const AttackResult& result);
[[nodiscard]] std::string to_json(const AttackResult& result);

/// The cheater's forecasts and the outcomes. With two outcomes, audit reads it with no flags.
[[nodiscard]] std::string to_csv(const ReplayResult& result);
/// What goes beside that: how many blocks passed, in sentences.
[[nodiscard]] std::string summary_of(const ReplayResult& result);
[[nodiscard]] std::string to_json(const ReplayResult& result);

}  // namespace forecheck
