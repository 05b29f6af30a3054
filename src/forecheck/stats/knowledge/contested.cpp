#include "forecheck/stats/knowledge/contested.hpp"

#include <algorithm>
#include <cmath>

#include "forecheck/stats/scored_rows.hpp"

namespace forecheck {

Contested::Contested(const Record& record, const Placement& placement)
    : record_(record),
      past_(placement.past ? placement.past : std::make_shared<Past>(record, Undated::kDayNumbers)),
      is_window_(placement.is_window),
      kept_(rows_where(record, [&](std::size_t row) {
        return record.has_forecast(row) &&
               (record.baseline.empty() || !std::isnan(record.baseline[row * record.width()]));
      })) {
  if (kept_) {
    copy_ = keep_rows(record, *kept_);
    record_ = copy_.view();
  }
  const auto original = [&](std::size_t row) { return kept_ ? (*kept_)[row] : row; };
  for (std::size_t step = 0; step < record_.steps() && (kept_ || !placement.rows.empty()); ++step) {
    const std::size_t row = original(record_.step_begin(step));
    panel_steps_.push_back(static_cast<RowIndex>(
        past_->events().step_of(placement.rows.empty() ? row : placement.rows[row])));
  }
  const auto known = placement.known.empty() ? record.frame.known_steps : placement.known;
  for (std::size_t row = 0; row < record_.rows() && !known.empty(); ++row) {
    known_.push_back(known[original(row)]);
  }

  constexpr std::size_t kMostTimes = std::size_t{1} << 17U;
  while (record_.steps() >> time_bits_ > kMostTimes) ++time_bits_;
  per_chunk_ = bundles_.emplace(record_).per_chunk();
  totals_ =
      reduce_chunks(std::max<std::size_t>(chunks(), 1), 1, [&](std::size_t chunk, std::size_t) {
        Totals part{.by_class = std::vector<double>(record_.kind.classes)};
        for_each_run(chunk, [&](const Run& run) {
          const double rows = run.end - run.begin;
          part.rows += run.end - run.begin;
          part.weight += rows * run.weight;
          part.squared_weight += rows * run.weight * run.weight;
          for (RowIndex row = run.begin; row < run.end; ++row) {
            part.by_class[record_.outcomes[row]] += run.weight;
          }
        });
        return part;
      });
}

void Contested::Totals::merge(const Totals& other) {
  rows += other.rows;
  weight += other.weight;
  squared_weight += other.squared_weight;
  for (std::size_t k = 0; k < by_class.size(); ++k) by_class[k] += other.by_class[k];
}

Record Contested::with(std::span<const double> forecasts, std::vector<double>& storage) const {
  Record record = record_;
  record.forecasts = forecasts;
  if (!kept_) return record;
  for (const RowIndex row : *kept_) {
    const auto forecast = forecasts.subspan(row * record.width(), record.width());
    storage.insert(storage.end(), forecast.begin(), forecast.end());
  }
  record.forecasts = storage;
  return record;
}

const std::vector<Run>& Contested::by_series() const {
  if (!past_->has_series() || !by_series_.empty()) return by_series_;
  const std::size_t first = record_.rows() - totals_.rows;
  std::vector<RowIndex> places(totals_.rows);
  RowIndex place = 0;
  for (const RowIndex row : order_by(record_.frame.series.subspan(first))) places[row] = place++;
  by_series_.resize(totals_.rows);
  parallel_for(chunks(), [&](std::size_t chunk) {
    for_each_run(chunk, [&](const Run& run) {
      for (RowIndex row = run.begin; row < run.end; ++row) {
        by_series_[places[row - first]] = {row,
                                           row + 1,
                                           run.time,
                                           run.known,
                                           past_->own_steps(record_.frame.series[row], run.known),
                                           run.weight};
      }
    });
  });
  return by_series_;
}

}  // namespace forecheck
