#include "forecheck/stats/scores/top_label.hpp"

#include <array>
#include <cmath>

#include "forecheck/core/likeliest_class.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/stats/numerics/ties.hpp"

namespace forecheck {
namespace {

struct TopLabelSums {
  double rows = 0;
  double right = 0;
  double confidence = 0;
  std::array<double, kBins> residuals{};

  void merge(const TopLabelSums& other) {
    rows += other.rows;
    right += other.right;
    confidence += other.confidence;
    for (std::size_t bin = 0; bin < kBins; ++bin) residuals[bin] += other.residuals[bin];
  }
};

}  // namespace

TopLabel top_label(const Record& scored) {
  const auto sum_rows = [&](std::size_t begin, std::size_t end) {
    TopLabelSums part;
    for (std::size_t row = begin; row < end; ++row) {
      const std::size_t predicted = likeliest_class(scored.forecast(row));
      const double confidence = probability_of(scored.forecast(row), predicted);
      const double right = predicted == scored.outcomes[row] ? 1 : 0;
      const double weight = scored.frame.weights.empty() ? 1 : scored.frame.weights[row];
      part.rows += weight;
      part.right += weight * right;
      part.confidence += weight * confidence;
      part.residuals[bin_of(confidence)] += weight * (right - confidence);
    }
    return part;
  };
  const TopLabelSums sums = reduce_chunks(scored.rows(), kChunkRows, sum_rows);
  double gap = 0;
  for (const double residual : sums.residuals) gap += std::abs(residual);
  return {sums.right / sums.rows, sums.confidence / sums.rows, gap / sums.rows};
}

}  // namespace forecheck
