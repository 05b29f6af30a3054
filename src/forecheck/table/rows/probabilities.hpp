#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "forecheck/options/record.hpp"
#include "forecheck/table/cells/batch.hpp"

namespace forecheck::table {

using Columns = std::vector<std::size_t>;

/// Reads one source's forecasts, forecast_width() numbers a row: `sums` has the columns to add up
/// for a lone probability, or for each category. Returns how many rows were renormalised.
std::size_t read_forecasts(const Batch& batch, const std::vector<Columns>& sums,
                           const RecordOptions& options, std::vector<double>& out);

enum class SumCheck : std::uint8_t { kAsIssued, kRenormalised, kRefused };

/// Makes one forecast's probabilities sum to 1, if they are near enough. A gap in one of them
/// becomes a gap in all.
[[nodiscard]] SumCheck normalise(std::span<double> probabilities, const RecordOptions& options);

/// Why normalise() refused.
struct SumFault {
  std::string problem;
  std::string remedy;
};
[[nodiscard]] SumFault describe_sum(std::span<const double> probabilities, const std::string& whose,
                                    const RecordOptions& options);

}  // namespace forecheck::table
