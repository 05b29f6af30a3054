#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "forecheck/core/panel.hpp"
#include "forecheck/core/record.hpp"

namespace forecheck {

/// A panel's events, laid out as time series. A cell is one series at one time. Where the series
/// are regular, a time that the file lacks has a cell too, so that a lag is a fixed span.
class Cells {
 public:
  /// Without series, each step is one cell.
  explicit Cells(const Record& events);

  [[nodiscard]] std::size_t size() const noexcept { return ticks_of_cells_.size(); }
  [[nodiscard]] std::size_t series() const noexcept { return starts_.size() - 1; }
  [[nodiscard]] RowIndex of_event(std::size_t event) const noexcept { return of_event_[event]; }
  [[nodiscard]] RowIndex first(std::size_t of_series) const noexcept { return starts_[of_series]; }
  /// One past a series' last cell that lay before the panel's step `known`.
  [[nodiscard]] RowIndex end(std::size_t of_series, std::size_t known) const noexcept;
  /// A step's time, in the usual span between two steps.
  [[nodiscard]] RowIndex tick(std::size_t step) const noexcept { return ticks_[step]; }
  /// The share of the cells that have no event, where a long gap counts as a short one.
  [[nodiscard]] double missing_share() const noexcept { return missing_share_; }

  /// Each cell's mean of value(i), for i below `count`; NaN where there is none. `events` has the
  /// event of each i, or is empty if they are the same.
  template <class Value>
  [[nodiscard]] std::vector<double> means(std::size_t count, std::span<const RowIndex> events,
                                          const Value& value) const {
    std::vector<double> means(size(), kNoForecast);
    std::vector<float> seen(events_share_cells_ ? size() : 0);
    for (std::size_t i = 0; i < count; ++i) {
      const double own = value(i);
      if (std::isnan(own)) continue;
      const RowIndex cell = of_event_[events.empty() ? i : events[i]];
      const double so_far = seen.empty() ? 1 : ++seen[cell];
      means[cell] = so_far == 1 ? own : means[cell] + (own - means[cell]) / so_far;
    }
    return means;
  }

 private:
  std::vector<RowIndex> ticks_;
  std::vector<RowIndex> of_event_;
  std::vector<RowIndex> ticks_of_cells_;
  std::vector<RowIndex> starts_;
  double missing_share_ = 0;
  bool events_share_cells_ = false;
};

/// What all who forecast a panel could see of it. They share one, on any threads.
class Past {
 public:
  /// The storage must outlive it. The record's forecasts are not read.
  explicit Past(const Record& events, std::vector<const Attribute*> given = {},
                std::vector<std::vector<double>> entrants = {})
      : events_(events), given_(std::move(given)), entrants_(std::move(entrants)) {}

  [[nodiscard]] const Record& events() const noexcept { return events_; }
  /// Columns that the user says were public.
  [[nodiscard]] std::span<const Attribute* const> given() const noexcept { return given_; }
  /// What could be made of the other entrants' forecasts. An event where one is NaN is not tested.
  [[nodiscard]] std::span<const std::vector<double>> entrants() const noexcept { return entrants_; }
  [[nodiscard]] const Cells& cells() const;

 private:
  Record events_;
  std::vector<const Attribute*> given_;
  std::vector<std::vector<double>> entrants_;
  mutable std::once_flag made_;
  mutable std::unique_ptr<const Cells> cells_;
};

class Subgroups;

/// Where a record's rows stand among the events of a panel.
struct Placement {
  std::shared_ptr<const Past> past = {};  ///< Null: the record is a game, and its own past.
  std::span<const RowIndex> rows = {};    ///< Each row's event. Empty if the record has them all.
  std::span<const RowIndex> known = {};   ///< Its known_steps, in the panel's steps.
  const Subgroups* subgroups = nullptr;   ///< Of the panel's events, if they are to be scanned.
  std::span<const std::string> series_names = {};
  /// Set in a tournament. It adds the other entrants to the past, which is dear.
  std::function<std::shared_ptr<const Past>(const Past&)> with_entrants = {};
};

/// Row numbers in order of their keys, and otherwise as they were.
[[nodiscard]] std::vector<RowIndex> order_by(std::span<const RowIndex> keys);

}  // namespace forecheck
