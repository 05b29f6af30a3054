#include "forecheck/report/grades.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "forecheck/core/text.hpp"
#include "forecheck/document/numbers.hpp"
#include "forecheck/stats/rounds/rounds.hpp"

namespace forecheck::report {
namespace {

/// Null if the span is no usual unit.
const char* unit_of_days(double span) {
  constexpr std::array<std::pair<double, const char*>, 6> kUnits = {{{1.0 / 24, "hour"},
                                                                     {1, "day"},
                                                                     {7, "week"},
                                                                     {30.5, "month"},
                                                                     {91.3, "quarter"},
                                                                     {365, "year"}}};
  for (const auto& [days, name] : kUnits) {
    if (std::abs(span - days) < days / 10) return name;
  }
  return nullptr;
}

}  // namespace

std::string evidence_words(const Evidence& evidence) {
  if (evidence.is_final)
    return fmt::format("one look, approximate: {}; {:.2g} needed", p_value_words(*evidence.p_value),
                       evidence.p_needed);
  if (!is_some_evidence(evidence.log_e)) return "no evidence";
  return fmt::format("evidence {}; {} needed", odds_words(evidence.log_e),
                     needed_text(evidence.log_needed));
}

std::string graded_words(const Evidence& evidence) {
  return (evidence.proved ? "proved: " : "") + evidence_words(evidence);
}

std::string round_word(RoundCount count, std::size_t steps, std::size_t rows, DateSpacing spacing) {
  if (count.rounds == rows) return "row";
  const char* const unit =
      unit_of_days(spacing.days * static_cast<double>(steps) /
                   static_cast<double>(std::min(steps, count.rounds + count.lead - 1)));
  return unit == nullptr ? "round" : unit;
}

std::string not_firm_sentence(const std::string& round) {
  return fmt::format("That is not firm: a rare bad {} could undo it, and it holds for one look.",
                     round);
}

std::string few_rounds_sentence(RoundCount count, std::size_t rows, const std::string& round) {
  const std::size_t needed = kFewestRounds * count.lead;
  if (count.rounds >= needed)
    return fmt::format(
        "A few of its {}s hold most of what is at stake, so the usual test was not run.", round);
  std::string sentence =
      fmt::format("The usual test needs {}{}, and there {} {}.", count_of(needed, round),
                  count.lead > 1 ? fmt::format(", since {} are open at once", count.lead) : "",
                  count.rounds == 1 ? "is" : "are", with_commas(count.rounds));
  if (count.rounds == rows) return sentence;
  return sentence + " Only rows that are known to be independent (⟦--independent⟧) need fewer.";
}

std::string shortfall_sentence(const Shortfall& shortfall) {
  constexpr double kLifetimeDays = 50 * 365;
  const double days = static_cast<double>(shortfall.steps) * shortfall.step_days;
  if (days > kLifetimeDays) return "At this rate, settling it would take over 50 years.";
  std::uint64_t count = shortfall.steps == 0 ? shortfall.rows : shortfall.steps;
  const char* unit = unit_of_days(shortfall.step_days);
  const bool takes_years = days > 3 * 365;
  if (takes_years || (unit == nullptr && days >= 1)) {
    unit = takes_years ? "year" : "day";
    count = static_cast<std::uint64_t>(std::ceil(days / (takes_years ? 365.25 : 1)));
  }
  if (unit == nullptr) unit = shortfall.steps == 0 ? "row" : "step";
  return fmt::format("About {} more {}{} would settle it, if the edge seen is real.",
                     rough_count(count), unit, count == 1 ? "" : "s");
}

}  // namespace forecheck::report
