#include <cmath>

#include "forecheck/shape/cells/collect.hpp"

namespace forecheck::reading {
namespace {

constexpr double kStake = 100;  ///< Of American odds.

/// What is won for a stake of 1, at odds such as 5/2, 5-2, 5:2 or 5 to 2.
std::optional<double> parse_fraction(std::string_view cell) {
  for (const std::string_view mark : {"/", "-", ":", "to"}) {
    const std::size_t at = cell.find(mark);
    if (at == std::string_view::npos) continue;
    const std::optional<double> won = parse_number(cell.substr(0, at));
    const std::optional<double> staked = parse_number(cell.substr(at + mark.size()));
    if (won > 0.0 && staked > 0.0) return *won / *staked;
  }
  return std::nullopt;
}

/// kNone if it is no odds, or says nothing of the others' notation.
Notation notation_shown(std::string_view cell) {
  const std::optional<double> number = parse_number(cell);
  if (!number) return parse_fraction(cell) ? Notation::kFractional : Notation::kNone;
  if (*number <= -kStake || (*number >= kStake && cell.starts_with('+')))
    return Notation::kAmerican;
  if (*number >= kStake) return Notation::kUnsigned;
  return *number >= 1 && !cell.starts_with('+') ? Notation::kDecimal : Notation::kNone;
}

std::optional<double> implied_by(std::string_view cell, Notation notation) {
  const Notation shown = notation_shown(cell);
  if (shown == Notation::kNone)
    return is_among(folded(cell), "ev even evens evs") ? std::optional(0.5) : std::nullopt;
  if (shown == Notation::kUnsigned ? notation == Notation::kFractional : shown != notation)
    return std::nullopt;
  if (notation == Notation::kFractional) return 1 / (1 + parse_fraction(cell).value_or(0));
  const double number = parse_number(cell).value_or(0);
  if (notation == Notation::kDecimal) return 1 / number;
  return (number > 0 ? kStake : -number) / (kStake + std::abs(number));
}

[[noreturn]] void refuse_odds(const Chunk& chunk, std::size_t row, std::size_t column) {
  const std::string cell = chunk.text(row, column);
  const double number = parse_number(cell).value_or(0);
  const bool may_mark_a_gap =
      number < 0 || cell == "0" || cell == "0.0" || std::ranges::none_of(cell, is_digit);
  std::string remedy = "Correct the cell, or drop such rows with ⟦--where⟧.";
  if (0 < number && number < 1)
    remedy =
        "If the column holds probabilities, leave out ⟦--odds⟧, or pass ⟦--baseline⟧ in place of "
        "⟦--baseline-odds⟧.";
  if (may_mark_a_gap)
    remedy = "If it means that there are no odds, pass " + option("na", cell) + ".";
  if (notation_shown(cell) != Notation::kNone) {
    chunk.refuse_cell(
        row, column, "is not in the notation of the other odds",
        "Write all as 2.5, as +150 or as 3/2." + (may_mark_a_gap ? " " + remedy : ""));
  }
  chunk.refuse_cell(row, column, "is not odds, such as 2.5, +150, -200 or 3/2", remedy);
}

}  // namespace

Notation notation_of(const Chunk& chunk, const std::vector<Columns>& sums) {
  Notation found = Notation::kNone;
  for (std::size_t row = 0; row < chunk.rows(); ++row) {
    for (const Columns& sum : sums) {
      const std::string cell = chunk.text(row, sum.front());
      const Notation shown = chunk.missing().has(cell) ? Notation::kNone : notation_shown(cell);
      if (shown > Notation::kUnsigned) return shown;
      found = std::max(found, shown);
    }
  }
  // As decimal odds, all of an event's categories could not be such long shots.
  return found == Notation::kUnsigned && sums.size() > 1 ? Notation::kAmerican : found;
}

void read_odds(const Chunk& chunk, std::size_t column, Notation notation,
               std::vector<double>& out) {
  CodedColumn coded;
  chunk.read_texts({&column, 1}, coded);
  std::vector<double> probabilities(coded.cells.size(), kNoForecast);
  for (Code code = 0; code < probabilities.size(); ++code) {
    const std::string_view cell = coded.cells[code];
    if (chunk.missing().has(cell)) continue;
    if (chunk.may_be_thousands(cell))
      chunk.refuse_thousands(coded.first_row(code), column, parse_number(cell).value_or(0));
    const std::optional<double> implied = implied_by(cell, notation);
    if (!implied) refuse_odds(chunk, coded.first_row(code), column);
    probabilities[code] = *implied;
  }
  coded.translate(probabilities, out);
}

}  // namespace forecheck::reading
