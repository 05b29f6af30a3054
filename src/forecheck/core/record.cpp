#include "forecheck/core/record.hpp"

#include <algorithm>
#include <numeric>

#include <utility>
#include "forecheck/core/owned_record.hpp"

namespace forecheck {
namespace {

template <class T>
std::vector<T> gathered(std::span<const T> column, std::span<const RowIndex> rows) {
  std::vector<T> part(column.empty() ? 0 : rows.size());
  for (std::size_t i = 0; i < part.size(); ++i) part[i] = column[rows[i]];
  return part;
}

}  // namespace

std::size_t Record::step_of(std::size_t row) const noexcept {
  if (frame.step_ends.empty()) return row;
  return std::ranges::upper_bound(frame.step_ends, row) - frame.step_ends.begin();
}

std::uint64_t Record::trials() const noexcept {
  if (!frame.timing.counted) return rows();
  return static_cast<std::uint64_t>(std::reduce(frame.weights.begin(), frame.weights.end()));
}

Record Record::first_steps(std::size_t count) const noexcept {
  const std::size_t kept = step_begin(count);
  const auto cut = [](auto column, std::size_t size) {
    return column.empty() ? column : column.first(size);
  };
  return {kind,
          cut(outcomes, kept),
          cut(forecasts, kept * width()),
          cut(baseline, kept * width()),
          {cut(frame.step_ends, count), cut(frame.days, count), cut(frame.series, kept),
           cut(frame.known_steps, kept), cut(frame.segments, kept), cut(frame.runners, kept),
           cut(frame.weights, kept), frame.timing},
          {cut(amounts.outcomes, kept),
           {amounts.forecasts.all, cut(amounts.forecasts.places, kept)},
           {amounts.baseline.all, cut(amounts.baseline.places, kept)},
           cut(amounts.origins, kept),
           amounts.windows}};
}

std::vector<double> gather_forecasts(std::span<const double> column, std::span<const RowIndex> rows,
                                     std::size_t width) {
  std::vector<double> part(column.empty() ? 0 : rows.size() * width, kNoForecast);
  for (std::size_t i = 0; i * width < part.size(); ++i) {
    for (std::size_t k = 0; k < width && rows[i] != kNoRow; ++k)
      part[i * width + k] = column[rows[i] * width + k];
  }
  return part;
}

AmountColumnOf<Owned> gather_forecasts(const AmountColumn& column, std::span<const RowIndex> rows) {
  if (column.all == nullptr) return {};
  std::vector<RowIndex> places(rows.begin(), rows.end());
  for (RowIndex& place : places)
    place = place == kNoRow || column.places.empty() ? place : column.places[place];
  return {column.all, std::move(places)};
}

OwnedRecord gather_rows(const Record& record, std::span<const RowIndex> rows) {
  return {
      record.kind,
      gathered(record.outcomes, rows),
      gather_forecasts(record.forecasts, rows, record.width()),
      gather_forecasts(record.baseline, rows, record.width()),
      {.series = gathered(record.frame.series, rows),
       .segments = gathered(record.frame.segments, rows),
       .runners = gathered(record.frame.runners, rows),
       .weights = gathered(record.frame.weights, rows),
       .timing = record.frame.timing},
      {gathered(record.amounts.outcomes, rows), gather_forecasts(record.amounts.forecasts, rows),
       gather_forecasts(record.amounts.baseline, rows), gathered(record.amounts.origins, rows),
       record.amounts.windows}};
}

OwnedRecord keep_rows(const Record& record, std::span<const RowIndex> rows,
                      std::span<const RowIndex> known_steps) {
  OwnedRecord kept = gather_rows(record, rows);
  const Frame& frame = record.frame;
  if (frame.step_ends.empty() && frame.days.empty() && frame.known_steps.empty() &&
      known_steps.empty())
    return kept;

  std::vector<RowIndex> steps;
  for (std::size_t i = 0; i < rows.size();) {
    steps.push_back(static_cast<RowIndex>(record.step_of(rows[i])));
    const std::size_t end = record.step_begin(steps.back() + 1);
    while (i < rows.size() && rows[i] < end) ++i;
    if (!frame.step_ends.empty()) kept.frame.step_ends.push_back(static_cast<RowIndex>(i));
  }
  kept.frame.days = gathered(frame.days, steps);
  kept.frame.known_steps = known_steps.empty()
                               ? gathered(frame.known_steps, rows)
                               : std::vector(known_steps.begin(), known_steps.end());
  std::pair<RowIndex, RowIndex> last = {0, 0};  // Neighbours mostly knew the same.
  for (RowIndex& known : kept.frame.known_steps) {
    if (known != last.first) last = {known, std::ranges::lower_bound(steps, known) - steps.begin()};
    known = last.second;
  }
  return kept;
}

}  // namespace forecheck
