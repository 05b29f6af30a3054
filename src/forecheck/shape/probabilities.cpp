#include <fmt/format.h>

#include <numeric>

#include "forecheck/shape/collect.hpp"

namespace forecheck::reading {
namespace {

constexpr double kRounding = 1e-9;
// Best prices can imply a little under 1, and a bookmaker's margin on a large field far more.
constexpr double kLeastOddsSum = 0.8;
constexpr double kMostOddsSum = 2;

[[noreturn]] void refuse_probability(const Chunk& chunk, std::size_t row, std::size_t column,
                                     double value, bool percent) {
  if (folded(chunk.text(row, 0)).starts_with("total")) {
    chunk.refuse_cell(row, column, "is not a probability", "Remove the row of totals.");
  }
  if (!percent && 1 < value && value <= 100 && !chunk.text(row, column).ends_with('%')) {
    chunk.refuse_cell(
        row, column, "is not a probability between 0 and 1",
        "If this column holds percentages, pass ⟦--percent⟧; if decimal odds, ⟦--odds⟧.");
  }
  chunk.refuse_cell(
      row, column,
      percent ? "is not a percentage between 0 and 100" : "is not a probability between 0 and 1",
      "Correct the cell or, if it means that there is no forecast, pass " +
          option("na", chunk.text(row, column)) + ".");
}

/// Returns whether all are known to be above 0 and below 1.
bool read_probabilities(const Chunk& chunk, std::size_t column, const RecordOptions& options,
                        std::vector<double>& out) {
  if (!options.odds) {
    chunk.read_numbers(column, options.percent ? Unit::kPercent : Unit::kFraction, out);
    if (!find_rare(out, [](double p) { return !(p * (1 - p) > 0); })) return true;
    if (const auto bad = find_rare(out, [](double p) { return p * (1 - p) < 0; })) {
      refuse_probability(chunk, *bad, column, out[*bad], options.percent);
    }
    return false;
  }
  chunk.read_numbers(column, Unit::kAmount, out);
  for (std::size_t row = 0; row < out.size(); ++row) {
    if (out[row] < 1) {
      chunk.refuse_cell(row, column, "is not decimal odds, which are at least 1",
                        "Leave out ⟦--odds⟧ if the column holds probabilities; convert American or "
                        "fractional odds first.");
    }
    out[row] = 1 / out[row];
  }
  return false;
}

void read_sum(const Chunk& chunk, const Columns& columns, const RecordOptions& options,
              std::vector<double>& out) {
  read_probabilities(chunk, columns.front(), options, out);
  std::vector<double> term;
  for (const std::size_t column : std::span(columns).subspan(1)) {
    read_probabilities(chunk, column, options, term);
    for (std::size_t row = 0; row < out.size(); ++row) {
      out[row] += term[row];
      if (out[row] > 1 + kRounding) {
        chunk.refuse_cell(row, column, fmt::format("brings the sum to {:.6g}, above 1", out[row]),
                          "Add only columns whose events exclude each other, or correct the row.");
      }
      out[row] = std::min(out[row], 1.0);
    }
  }
}

}  // namespace

ForecastsRead read_forecasts(const Chunk& chunk, const std::vector<Columns>& sums,
                             const RecordOptions& options, std::vector<double>& out) {
  const std::size_t classes = sums.size();
  if (classes == 1) {
    if (sums[0].size() == 1) return {0, read_probabilities(chunk, sums[0][0], options, out)};
    read_sum(chunk, sums.front(), options, out);
    return {};
  }
  std::vector<std::vector<double>> columns(classes);
  for (std::size_t k = 0; k < classes; ++k) read_sum(chunk, sums[k], options, columns[k]);
  out.clear();
  std::size_t renormalised = 0;
  std::vector<double> forecast(classes);
  std::size_t row = 0;
  const auto refuse = [&](const char* noun, const std::string& fault, const std::string& remedy) {
    Names names(classes);
    for (std::size_t k = 0; k < classes; ++k) names[k] = chunk.name(sums[k].front());
    chunk.refuse_row(row, fmt::format("the {} of {} {}", noun, quoted_list(names), fault), remedy);
  };
  for (const std::size_t width = Kind::categories(classes).width(); row < chunk.rows(); ++row) {
    for (std::size_t k = 0; k < classes; ++k) forecast[k] = columns[k][row];
    renormalised += normalise(forecast, options, std::cref(refuse)) ? 1 : 0;
    for (const double p : std::span(forecast).last(width)) out.push_back(p);
  }
  return {renormalised};
}

bool normalise(
    std::span<double> probabilities, const RecordOptions& options,
    const std::function<void(const char*, const std::string&, const std::string&)>& refuse) {
  const double sum = std::accumulate(probabilities.begin(), probabilities.end(), 0.0);
  if (std::isnan(sum)) std::ranges::fill(probabilities, kNoForecast);
  if (std::isnan(sum) || std::abs(sum - 1) <= kRounding) return false;
  if (options.odds && (sum < kLeastOddsSum || sum > kMostOddsSum)) {
    refuse(
        "odds", fmt::format("imply probabilities that sum to {:.6g}", sum),
        fmt::format("The sum must be from {} to {}. Check that every category is listed and that "
                    "the odds are decimal.",
                    kLeastOddsSum, kMostOddsSum));
  }
  if (!options.odds && std::abs(sum - 1) > options.sum_tolerance + kRounding) {
    refuse("probabilities", fmt::format("sum to {:.6g}, not 1", sum),
           fmt::format(
               "Check that every category is listed, or allow more than {} with ⟦--sum-tolerance⟧.",
               options.sum_tolerance));
  }
  for (double& probability : probabilities) probability /= sum;
  return true;
}

}  // namespace forecheck::reading
