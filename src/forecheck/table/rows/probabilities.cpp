#include "forecheck/table/rows/probabilities.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "forecheck/core/record.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck::table {
namespace {

constexpr double kRounding = 1e-9;
// Best prices can imply a little under 1, and a bookmaker's margin on a large field far more.
constexpr double kLeastOddsSum = 0.8;
constexpr double kMostOddsSum = 2;

[[noreturn]] void refuse_probability(const Batch& batch, std::size_t row, std::size_t column,
                                     double value, bool percent) {
  if (folded(batch.cell(row, 0)).starts_with("total")) {
    batch.refuse_cell(row, column, "is not a probability", "Remove the row of totals.");
  }
  if (!percent && 1 < value && value <= 100 && !batch.cell(row, column).ends_with('%')) {
    batch.refuse_cell(row, column, "is not a probability between 0 and 1",
                      "If this column holds percentages, pass --percent; if decimal odds, --odds.");
  }
  batch.refuse_cell(
      row, column,
      percent ? "is not a percentage between 0 and 100" : "is not a probability between 0 and 1",
      fmt::format("Correct the cell or, if it means that there is no forecast, pass --na={}.",
                  shell_word(batch.cell(row, column))));
}

void read_probabilities(const Batch& batch, std::size_t column, const RecordOptions& options,
                        std::vector<double>& out) {
  if (!options.odds) {
    batch.read_numbers(column, options.percent ? Unit::kPercent : Unit::kFraction, out);
    const auto bad = std::ranges::find_if(out, [](double p) { return p < 0 || p > 1; });
    if (bad != out.end())
      refuse_probability(batch, bad - out.begin(), column, *bad, options.percent);
    return;
  }
  batch.read_numbers(column, Unit::kAmount, out);
  for (std::size_t row = 0; row < out.size(); ++row) {
    if (out[row] < 1) {
      batch.refuse_cell(row, column, "is not decimal odds, which are at least 1",
                        "Leave out --odds if the column holds probabilities; convert American or "
                        "fractional odds first.");
    }
    out[row] = 1 / out[row];
  }
}

void read_sum(const Batch& batch, const Columns& columns, const RecordOptions& options,
              std::vector<double>& out) {
  read_probabilities(batch, columns.front(), options, out);
  std::vector<double> term;
  for (const std::size_t column : std::span(columns).subspan(1)) {
    read_probabilities(batch, column, options, term);
    for (std::size_t row = 0; row < out.size(); ++row) {
      out[row] += term[row];
      if (out[row] > 1 + kRounding) {
        batch.refuse_cell(row, column, fmt::format("brings the sum to {:.6g}, above 1", out[row]),
                          "Add only columns whose events exclude each other, or correct the row.");
      }
      out[row] = std::min(out[row], 1.0);
    }
  }
}

}  // namespace

std::size_t read_forecasts(const Batch& batch, const std::vector<Columns>& sums,
                           const RecordOptions& options, std::vector<double>& out) {
  const std::size_t classes = sums.size();
  if (classes == 1) {
    read_sum(batch, sums.front(), options, out);
    return 0;
  }
  std::vector<std::vector<double>> columns(classes);
  for (std::size_t k = 0; k < classes; ++k) read_sum(batch, sums[k], options, columns[k]);
  out.clear();
  std::size_t renormalised = 0;
  std::vector<double> forecast(classes);
  for (std::size_t row = 0; row < batch.rows(); ++row) {
    for (std::size_t k = 0; k < classes; ++k) forecast[k] = columns[k][row];
    const SumCheck check = normalise(forecast, options);
    if (check == SumCheck::kRefused) {
      std::vector<std::string> names(classes);
      for (std::size_t k = 0; k < classes; ++k) names[k] = batch.name(sums[k].front());
      const SumFault fault = describe_sum(forecast, quoted_list(names), options);
      batch.refuse_row(row, fault.problem, fault.remedy);
    }
    renormalised += check == SumCheck::kRenormalised ? 1 : 0;
    for (const double p : std::span(forecast).last(forecast_width(classes))) out.push_back(p);
  }
  return renormalised;
}

SumCheck normalise(std::span<double> probabilities, const RecordOptions& options) {
  const double sum = std::accumulate(probabilities.begin(), probabilities.end(), 0.0);
  if (std::isnan(sum)) std::ranges::fill(probabilities, kNoForecast);
  if (std::isnan(sum) || std::abs(sum - 1) <= kRounding) return SumCheck::kAsIssued;
  const bool near_enough = options.odds ? kLeastOddsSum <= sum && sum <= kMostOddsSum
                                        : std::abs(sum - 1) <= options.sum_tolerance + kRounding;
  if (!near_enough) return SumCheck::kRefused;
  for (double& probability : probabilities) probability /= sum;
  return SumCheck::kRenormalised;
}

SumFault describe_sum(std::span<const double> probabilities, const std::string& whose,
                      const RecordOptions& options) {
  const double sum = std::accumulate(probabilities.begin(), probabilities.end(), 0.0);
  if (options.odds) {
    return {fmt::format("the odds of {} imply probabilities that sum to {:.6g}", whose, sum),
            fmt::format("The sum must be from {} to {}. Check that every category is listed and "
                        "that the odds are decimal.",
                        kLeastOddsSum, kMostOddsSum)};
  }
  return {fmt::format("the probabilities of {} sum to {:.6g}, not 1", whose, sum),
          fmt::format("Check that every category is listed, or allow more than {} with "
                      "--sum-tolerance.",
                      options.sum_tolerance)};
}

}  // namespace forecheck::table
