#include "forecheck/stats/knowledge/columns.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace forecheck::copy {

PublicColumn::PublicColumn(Traits traits, Values raw, std::span<const double> fallback)
    : Traits(traits), values(std::move(raw)), bins(values.size()) {
  const std::size_t rows = values.size();
  double sum = 0;
  for (std::uint32_t i = 0; i < rows; ++i) {
    if (std::isfinite(values[i])) {
      sum += values[i];
    } else {
      missing.push_back(i);
    }
  }
  if (missing.size() + 2 >= rows) return;
  double mean = sum / static_cast<double>(rows - missing.size());
  for (const std::uint32_t i : missing) {
    sum += values[i] = has_levels ? kMostBins - 1 : fallback.empty() ? mean : fallback[i];
  }
  mean = sum / static_cast<double>(rows);
  for (std::size_t i = 0; i < rows && has_levels; ++i)
    bins[i] = static_cast<std::uint8_t>(std::min<double>(values[i], kMostBins - 1));
  for (double& value : values) value -= mean;
  const double deviation = std::sqrt(dot(values, values) / static_cast<double>(rows));
  constexpr double kRounding = 1e-11;
  if (!(deviation > kRounding * std::abs(mean)) || !std::isfinite(deviation)) return;
  for (double& value : values) value *= 1 / deviation;

  if (!has_levels) {
    constexpr double kFurthest = 4;
    const auto [least, most] = std::ranges::minmax(values);
    const double low = std::max(least, -kFurthest);
    const auto last = static_cast<double>(std::clamp<std::size_t>(rows / 8 * 2, 32, 128));
    const double scale = last / (std::min(most, kFurthest) - low);
    for (std::size_t i = 0; i < rows; ++i)
      bins[i] = static_cast<std::uint8_t>(std::clamp((values[i] - low) * scale + 0.5, 0.0, last));
  }
  std::array<double, kMostBins> sums{};
  std::array<double, kMostBins> counts{};
  for (std::size_t i = 0; i < rows; ++i) {
    sums[bins[i]] += values[i];
    counts[bins[i]] += 1;
  }
  std::array<std::uint8_t, kMostBins> renamed{};
  for (std::size_t bin = 0; bin < kMostBins; ++bin) {
    renamed[bin] = static_cast<std::uint8_t>(centres.size());
    if (counts[bin] > 0) centres.push_back(sums[bin] / counts[bin]);
  }
  for (std::uint8_t& bin : bins) bin = renamed[bin];
}

}  // namespace forecheck::copy
