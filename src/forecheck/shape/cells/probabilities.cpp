#include <fmt/format.h>

#include <numeric>

#include "forecheck/shape/cells/collect.hpp"

namespace forecheck::reading {
namespace {

constexpr double kRounding = 1e-9;
// Best prices can imply a little under 1, and a bookmaker's margin on a large field far more.
constexpr double kLeastOddsSum = 0.8;
constexpr double kMostOddsSum = 2;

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

/// By the first cell of these columns that tells.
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

/// The probabilities that a column's odds imply. Refuses a cell in another notation.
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

/// Judges by the whole column what it holds, and so what is likely to mend it.
std::string advice_on(const Chunk& chunk, std::size_t row, std::size_t column,
                      std::span<const double> values, bool percent) {
  const std::string cell = chunk.text(row, column);
  if (folded(chunk.text(row, 0)).starts_with("total")) return "Remove the row of totals.";
  const double scale = percent ? 100 : 1;
  const auto all_are = [&](const auto& test) {
    return std::ranges::all_of(values, [&](double x) { return std::isnan(x) || test(x * scale); });
  };
  const bool is_alone = all_are([&](double x) { return x == values[row] * scale; });
  const bool is_only_fault =
      all_are([&](double x) { return x == values[row] * scale || (0 <= x && x <= scale); });
  // Such as -1 or 999, among probabilities.
  if (is_only_fault && !is_alone &&
      (values[row] < 0 || cell.find_first_not_of("9.0") == std::string::npos)) {
    return "If it means that there is no forecast, pass " + option("na", cell) + ".";
  }
  const std::string points = " If it holds point forecasts of an amount, name it with ⟦--point⟧.";
  if (!percent && !cell.ends_with('%') && all_are([](double x) { return 0 <= x && x <= 100; })) {
    return all_are([](double x) { return x >= 1; })
               ? "If this column holds percentages, pass ⟦--percent⟧; if decimal odds, ⟦--odds⟧." +
                     points
               : "If this column holds percentages, pass ⟦--percent⟧." + points;
  }
  if (!percent && all_are([](double x) { return x >= 1 || x <= -100; }))
    return "If this column holds odds, pass ⟦--odds⟧." + points;
  if (!is_only_fault && std::ranges::count_if(values, [](double x) { return x < 0; }) > 1)
    return all_are([](double x) { return x <= 0; })
               ? "If this column holds natural logarithms of probabilities, pass ⟦--logprob⟧."
               : "If this column holds logarithms or log odds, turn them into probabilities "
                 "first." +
                     points;
  return "Correct the cell, or name another column." + points +
         " If the rows hold quantiles of an amount, pass "
         "⟦--quantile-level COL⟧, or leave them out with ⟦--where⟧.";
}

void read_logarithms(const Chunk& chunk, std::size_t column, std::vector<double>& out) {
  Dictionary words;
  chunk.read_mixed(column, out, words);
  for (std::size_t row = 0; row < out.size(); ++row) {
    const std::optional<Code> word = word_in(out[row]);
    if (word) {
      const std::string cell = folded(words[*word]);
      out[row] = cell == "-inf" || cell == "-infinity" ? -HUGE_VAL : parse_number(cell).value_or(1);
    }
    if (out[row] > kRounding) {
      chunk.refuse_cell(row, column, "is not the logarithm of a probability, which is 0 or less",
                        "Correct the cell, or leave out ⟦--logprob⟧. Turn log odds into "
                        "probabilities first.");
    }
    out[row] = std::exp(std::min(out[row], 0.0));
  }
}

/// Returns whether all are known to be above 0 and below 1.
bool read_probabilities(const Chunk& chunk, std::size_t column, Scale scale, Notation notation,
                        std::vector<double>& out) {
  if (scale == Scale::kOdds) {
    read_odds(chunk, column, notation, out);
    return false;
  }
  if (scale == Scale::kLogarithm) {
    read_logarithms(chunk, column, out);
    return false;
  }
  const bool percent = scale == Scale::kPercent;
  chunk.read_numbers(column, percent ? Unit::kPercent : Unit::kFraction, out);
  if (!find_rare(out, [](double p) { return !(p * (1 - p) > 0); })) return true;
  if (const auto bad = find_rare(out, [](double p) { return p * (1 - p) < 0; })) {
    chunk.refuse_cell(
        *bad, column,
        percent ? "is not a percentage between 0 and 100" : "is not a probability between 0 and 1",
        advice_on(chunk, *bad, column, out, percent));
  }
  return false;
}

/// Likewise.
bool read_sum(const Chunk& chunk, const Columns& columns, Scale scale, Notation notation,
              std::vector<double>& out) {
  const bool all_uncertain = read_probabilities(chunk, columns.front(), scale, notation, out);
  std::vector<double> term;
  for (const std::size_t column : std::span(columns).subspan(1)) {
    read_probabilities(chunk, column, scale, notation, term);
    for (std::size_t row = 0; row < out.size(); ++row) {
      out[row] += term[row];
      if (out[row] > 1 + kRounding) {
        chunk.refuse_cell(row, column, fmt::format("brings the sum to {:.6g}, above 1", out[row]),
                          "Add only columns whose events exclude each other, or correct the row.");
      }
      out[row] = std::min(out[row], 1.0);
    }
  }
  return all_uncertain && columns.size() == 1;
}

}  // namespace

ForecastsRead read_forecasts(const Chunk& chunk, const std::vector<Columns>& sums,
                             const Recipe& recipe, Scale scale, Notation known,
                             std::vector<double>& out, std::vector<double>* books) {
  if (scale == Scale::kOdds && known == Notation::kNone) known = notation_of(chunk, sums);
  const std::size_t classes = sums.size();
  if (classes == 1) return {0, read_sum(chunk, sums.front(), scale, known, out), known};
  std::vector<std::vector<double>> columns(classes);
  for (std::size_t k = 0; k < classes; ++k) read_sum(chunk, sums[k], scale, known, columns[k]);
  out.clear();
  if (books != nullptr) books->clear();
  std::size_t renormalised = 0;
  std::vector<double> forecast(classes);
  std::size_t row = 0;
  const auto refuse = [&](const char* noun, const std::string& fault, const std::string& remedy) {
    const Names names = mapped(sums, [&](const Columns& sum) { return chunk.name(sum.front()); });
    chunk.refuse_row(row, fmt::format("the {} of {} {}", noun, quoted_list(names), fault), remedy);
  };
  for (const std::size_t width = Kind::categories(classes).width(); row < chunk.rows(); ++row) {
    for (std::size_t k = 0; k < classes; ++k) forecast[k] = columns[k][row];
    if (books != nullptr) books->push_back(std::accumulate(forecast.begin(), forecast.end(), 0.0));
    renormalised += normalise(forecast, scale, recipe.sum_tolerance, std::cref(refuse)) ? 1 : 0;
    for (const double p : std::span(forecast).last(width)) out.push_back(p);
  }
  return {renormalised, false, known};
}

bool normalise(
    std::span<double> probabilities, Scale scale, double tolerance,
    const std::function<void(const char*, const std::string&, const std::string&)>& refuse) {
  const double sum = std::accumulate(probabilities.begin(), probabilities.end(), 0.0);
  if (std::isnan(sum)) std::ranges::fill(probabilities, kNoForecast);
  if (std::isnan(sum) || std::abs(sum - 1) <= kRounding) return false;
  if (scale == Scale::kOdds && (sum < kLeastOddsSum || sum > kMostOddsSum)) {
    refuse("odds", fmt::format("imply probabilities that sum to {:.6g}", sum),
           fmt::format("The sum must be from {} to {}. Check that every category is listed.",
                       kLeastOddsSum, kMostOddsSum));
  }
  if (scale != Scale::kOdds && std::abs(sum - 1) > tolerance + kRounding) {
    refuse("probabilities", fmt::format("sum to {:.6g}, not 1", sum),
           fmt::format(
               "Check that every category is listed, or allow more than {} with ⟦--sum-tolerance⟧.",
               tolerance));
  }
  for (double& probability : probabilities) probability /= sum;
  return true;
}

}  // namespace forecheck::reading
