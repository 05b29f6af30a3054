#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "forecheck/core/owned_record.hpp"
#include "forecheck/stats/knowledge/track.hpp"
#include "forecheck/stats/spacing.hpp"

namespace forecheck {

/// What stands for the dates of a record that has none.
enum class Undated : std::uint8_t { kDayNumbers, kNothing };

/// Every outcome of a panel, as the rivals may recall it. All who forecast the panel share one, on
/// any threads, so that judging each takes time in proportion to its own rows.
class Past {
 public:
  /// The record's storage must outlive it. Its forecasts are not read.
  Past(const Record& events, Undated undated);

  [[nodiscard]] const Record& events() const noexcept { return events_; }
  [[nodiscard]] bool has_dates() const noexcept { return has_dates_; }
  [[nodiscard]] DateSpacing spacing() const noexcept { return spacing_; }
  [[nodiscard]] double day(std::size_t step) const noexcept {
    return events_.frame.days.empty() ? static_cast<double>(step) : events_.frame.days[step];
  }

  [[nodiscard]] const Track& pooled(bool recent) const { return track(events_, recent, pooled_); }

  [[nodiscard]] bool has_series() const noexcept { return !series_starts_.empty(); }
  /// The series one after another, each begun by an empty step.
  [[nodiscard]] Record by_series() const noexcept { return by_series_.view(); }
  [[nodiscard]] const Track& own(bool recent) const { return track(by_series(), recent, own_); }
  /// The steps of by_series() up to those of a series that were among the panel's first `known`.
  [[nodiscard]] RowIndex own_steps(RowIndex series, std::size_t known) const noexcept;

 private:
  struct LazyTrack {
    std::once_flag made;
    std::optional<Track> track;
  };
  using Tracks = std::array<LazyTrack, 2>;

  static const Track& track(const Record& steps, bool recent, Tracks& tracks);
  void sort_by_series();

  Record events_;
  bool has_dates_;
  DateSpacing spacing_;
  OwnedRecord by_series_;
  std::vector<RowIndex> panel_steps_;    ///< For each step of `by_series_`.
  std::vector<RowIndex> series_starts_;  ///< Each series' empty step.
  mutable Tracks pooled_;
  mutable Tracks own_;
};

/// Row numbers in order of their keys, and otherwise as they were.
[[nodiscard]] std::vector<RowIndex> order_by(std::span<const RowIndex> keys);

}  // namespace forecheck
