#pragma once

#include <cstddef>
#include <string>

#include "forecheck/checks/evidence.hpp"

// Words for the grades of a verdict, and for the rounds that it rests on.
namespace forecheck::report {

/// For example: "evidence 368 to 1; 20 needed".
[[nodiscard]] std::string evidence_words(const Evidence& evidence);
/// The same, and whether a claim that suffices is proved.
[[nodiscard]] std::string graded_words(const Evidence& evidence);

/// What to call one of a record's rounds: "week" or the like, "row", or else "round".
[[nodiscard]] std::string round_word(RoundCount count, std::size_t steps, std::size_t rows,
                                     DateSpacing spacing);

/// Why a verdict of the second grade is not of the first.
[[nodiscard]] std::string not_firm_sentence(const std::string& round);

/// Why the tests on rounds could not be run.
[[nodiscard]] std::string few_rounds_sentence(RoundCount count, std::size_t rows,
                                              const std::string& round);

[[nodiscard]] std::string shortfall_sentence(const Shortfall& shortfall);

/// What a verdict that is shown without being proved assumes.
inline constexpr const char* kFirmTestAssumes =
    "A verdict that is not marked proved rests on the firm test. That assumes that rounds far "
    "apart "
    "are nearly independent, and its rate of error is measured, not proved.";

}  // namespace forecheck::report
