#pragma once

#include <string>
#include <vector>

#include "forecheck/attack/result.hpp"

namespace forecheck::report::attack_words {

/// So that a rate just short of a bar never reads as reaching it.
[[nodiscard]] std::string percent_rounded_down(double rate);

/// A check or a pool may be a whole script or list.
[[nodiscard]] std::string label_of_given(const std::string& given);

/// In words if there are any, and otherwise as the catalog writes it.
template <class Named>
[[nodiscard]] const std::string& nature_text(const Named& nature) {
  return nature.words.empty() ? nature.label : nature.words;
}

/// As JSON has it: "cheater", "first_round", or the catalog's name.
[[nodiscard]] std::string name_of(const Recipe& recipe);
/// As a table has it.
[[nodiscard]] std::string title_of(const Recipe& recipe);
[[nodiscard]] std::string how_it_cheats(const Recipe& recipe);

[[nodiscard]] std::string verdict(const AttackResult& result);
[[nodiscard]] std::string cost_to_truth(const AttackResult& result);
[[nodiscard]] std::string like_text(const AttackResult& result);
[[nodiscard]] std::string outside_text(const AttackResult& result);
[[nodiscard]] std::vector<std::string> remedies(const AttackResult& result);
/// Commands, each on an indented line of its own.
[[nodiscard]] std::string cheapest_text(const AttackResult& result);
[[nodiscard]] std::string how_to_replay(const AttackResult& result);
[[nodiscard]] std::string method(const AttackResult& result);

}  // namespace forecheck::report::attack_words
