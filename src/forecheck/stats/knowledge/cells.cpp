#include "forecheck/stats/knowledge/cells.hpp"

#include <algorithm>
#include <cmath>

#include "forecheck/stats/tile.hpp"

namespace forecheck {
namespace {

/// Log odds for an event, and logarithms for classes, so that a slope of 1 gives the chances back.
Features on_log_scale(Feature chances) {
  if (chances.width == 1) {
    to_log_odds(chances.values);
  } else {
    for (double& value : chances.values) value = std::log(std::max(value, kLeastChance));
  }
  return {std::make_shared<Feature>(std::move(chances))};
}

}  // namespace

Cells::Cells(const Contested& rows) : rows_(&rows) {
  const std::vector<Run>& runs = rows.by_series();
  const auto series = rows.record().frame.series;
  if (runs.empty()) merge_rows();
  for (RowIndex i = 1; i < runs.size(); ++i) {
    if (series[runs[i].begin] != series[runs[i - 1].begin]) series_ends_.push_back(i);
  }
  series_ends_.push_back(static_cast<RowIndex>(all().size()));
}

void Cells::merge_rows() {
  const Record& record = rows_->record();
  const Record& events = rows_->past().events();
  // Where a time holds several steps of one row, those that follow the same outcome are alike too.
  const bool across_steps = rows_->times() < record.steps() && !events.rows_share_steps();
  const std::size_t classes = record.kind.classes;
  std::vector<std::size_t> latest(across_steps ? classes * (classes + 1) : classes, SIZE_MAX);
  rows_->for_each_run([&](const Run& run) {
    const std::size_t before =
        across_steps && run.known > 0 ? 1 + events.outcomes[run.known - 1] : 0;
    for (RowIndex row = run.begin; row < run.end; ++row) {
      std::size_t& index = latest[before * classes + record.outcomes[row]];
      if (index < merged_.size() && record.baseline.empty() && merged_[index].time == run.time &&
          (across_steps || merged_[index].known == run.known)) {
        merged_[index].weight += run.weight;
      } else {
        index = merged_.size();
        merged_.push_back({row, row + 1, run.time, run.known, 0, run.weight});
      }
    }
  });
}

Feature Cells::by_class(const std::function<double(const Run&, std::size_t)>& value) const {
  Feature feature{.values = {}, .width = rows_->record().width()};
  feature.values.reserve(all().size() * feature.width);
  for (const Run& cell : all()) {
    for (std::size_t k = 0; k < feature.width; ++k) {
      feature.values.push_back(value(cell, feature.width == 1 ? 1 : k));
    }
  }
  return feature;
}

Features Cells::last_outcome() const {
  // With more classes than this, each goes only by whether it was itself the last.
  constexpr std::size_t kMostForEveryPair = 6;
  const Past& past = rows_->past();
  Track::Reader reader(past.has_series() ? past.own(true) : past.pooled(true));
  Feature last = by_class([&](const Run& cell, std::size_t k) {
    return reader.after(past.has_series() ? cell.own : cell.known).last(k);
  });
  if (last.width == 1 || last.width > kMostForEveryPair) {
    return {std::make_shared<Feature>(std::move(last))};
  }
  Features each;
  for (std::size_t k = 1; k < last.width; ++k) {
    Feature one;
    for (std::size_t i = k; i < last.values.size(); i += last.width) {
      one.values.push_back(last.values[i]);
    }
    each.push_back(std::make_shared<Feature>(std::move(one)));
  }
  return each;
}

Features Cells::moving_average(std::size_t index, bool own) const {
  Track::Reader reader(own ? rows_->past().own(true) : rows_->past().pooled(true));
  return on_log_scale(by_class([&](const Run& cell, std::size_t k) {
    return reader.after(own ? cell.own : cell.known).average(index, k);
  }));
}

Feature Cells::baseline_chances() const {
  const Record& record = rows_->record();
  return by_class([&](const Run& cell, std::size_t k) {
    return probability_of(record.baseline.subspan(cell.begin * record.width(), record.width()), k);
  });
}

Features Cells::baseline() const { return on_log_scale(baseline_chances()); }

Features Cells::baseline_curve() const {
  Features curve;
  for (const double power : {0.25, 0.5, 1.0, 2.0, 4.0}) {
    Feature bent = baseline_chances();
    for (double& value : bent.values) value = std::pow(value, power);
    curve.push_back(std::make_shared<Feature>(std::move(bent)));
  }
  return curve;
}

}  // namespace forecheck
