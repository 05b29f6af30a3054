#include "forecheck/stats/amounts/history.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "forecheck/stats/knowledge/past.hpp"

namespace forecheck::amount {
namespace {

/// A moving average is a running mean until it has seen enough.
template <std::size_t Size>
void follow(std::array<double, Size>& averages, const std::array<double, Size>& rates, double value,
            double seen) {
  for (std::size_t j = 0; j < Size; ++j)
    averages[j] += std::max(rates[j], 1 / seen) * (value - averages[j]);
}

Memory finished(Memory memory, double usual_change) {
  // A series that has not moved yet is taken to move less than most.
  const double least = (memory.changes.back() > 0 ? memory.changes.back() : usual_change) / 10;
  memory.deviations[0] = 0.75 * memory.deviations[0] + 0.25 * memory.deviations.back();
  for (double& change : memory.changes) change = std::max(change, least);
  for (double& deviation : memory.deviations) deviation = std::max(std::sqrt(deviation), least);
  return memory;
}

}  // namespace

History::History(const Record& events) : amounts_(events.amounts), rows_(events.rows()) {
  const std::span<const RowIndex> series = events.frame.series;
  std::iota(rows_.begin(), rows_.end(), 0);
  if (!series.empty()) rows_ = order_by(series);
  std::vector<RowIndex> step_of(events.rows());
  for (RowIndex step = 0; step < events.steps(); ++step) {
    std::fill(step_of.data() + events.step_begin(step),
              step_of.data() + events.step_begin(step + 1), step);
  }
  for (RowIndex i = 0; i < rows_.size(); ++i) {
    const std::size_t own = series.empty() ? 0 : series[rows_[i]];
    if (own >= starts_.size() || steps_.back() != step_of[rows_[i]]) {
      starts_.resize(own + 1, static_cast<RowIndex>(size()));
      steps_.push_back(step_of[rows_[i]]);
      row_ends_.push_back(i);
    }
    ++row_ends_.back();
  }
  starts_.push_back(static_cast<RowIndex>(size()));
}

RowIndex History::end(std::size_t of_series, std::size_t known) const noexcept {
  const RowIndex* const steps = steps_.data();
  return static_cast<RowIndex>(
      std::lower_bound(steps + starts_[of_series], steps + starts_[of_series + 1], known) - steps);
}

std::vector<double> History::values(const std::function<double(double)>& scale) const {
  std::vector<double> means(size());
  for (std::size_t entry = 0, i = 0; entry < size(); ++entry) {
    const auto rows = static_cast<double>(row_ends_[entry] - i);
    for (; i < row_ends_[entry]; ++i) means[entry] += scale(amounts_[rows_[i]]) / rows;
  }
  return means;
}

std::vector<Memory> memories(const History& history, std::span<const double> values,
                             std::span<const RowIndex> entries) {
  double usual_change = 0;
  for (std::size_t entry = 1; entry < values.size(); ++entry)
    usual_change +=
        std::abs(values[entry] - values[entry - 1]) / static_cast<double>(values.size());
  if (usual_change == 0) usual_change = 1;

  std::vector<Memory> found(entries.size());
  const std::vector<RowIndex> order = order_by(entries);
  auto next = order.begin();
  for (std::size_t series = 0; next != order.end(); ++series) {
    Memory memory;
    double seen = 0;
    for (RowIndex entry = history.start(series);
         next != order.end() && entries[*next] < history.start(series + 1); ++entry) {
      const double value = values[entry];
      if (seen > 0) {
        follow(memory.changes, {1.0 / 16, 0.25, 0}, std::abs(value - values[entry - 1]), seen);
        follow(memory.deviations, {0.1, 0.25, 0.03, 0}, std::pow(value - memory.mean, 2), seen);
      }
      memory.mean += (value - memory.mean) / ++seen;
      follow(memory.averages, {1.0 / 8, 1.0 / 3, 1.0 / 32}, value, seen);
      for (; next != order.end() && entries[*next] == entry; ++next)
        found[*next] = finished(memory, usual_change);
    }
  }
  return found;
}

}  // namespace forecheck::amount
