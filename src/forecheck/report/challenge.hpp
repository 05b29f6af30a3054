#pragma once

#include <string>

#include "forecheck/hardness/reproduction.hpp"
#include "forecheck/hardness/result.hpp"

namespace forecheck {

[[nodiscard]] std::string to_text(const ChallengeResult& result);
[[nodiscard]] std::string to_json(const ChallengeResult& result);

[[nodiscard]] std::string to_text(const Reproduction& result);
[[nodiscard]] std::string to_json(const Reproduction& result);

}  // namespace forecheck
