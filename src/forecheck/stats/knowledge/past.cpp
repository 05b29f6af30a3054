#include "forecheck/stats/knowledge/past.hpp"

#include <algorithm>
#include <numeric>

#include "forecheck/stats/vector_sort.hpp"

namespace forecheck {

std::vector<RowIndex> order_by(std::span<const RowIndex> keys) {
  std::vector<std::uint64_t> words(keys.size());
  for (std::size_t row = 0; row < keys.size(); ++row) {
    words[row] = std::uint64_t{keys[row]} << 32U | row;
  }
  vector_sort(std::span(words));
  return {words.begin(), words.end()};
}

Past::Past(const Record& events, Undated undated)
    : events_(events),
      has_dates_(events.frame.timing.ordered &&
                 (!events.frame.days.empty() || undated == Undated::kDayNumbers)),
      spacing_(spacing_of(events.frame.days)) {
  const auto series = events.frame.series;
  if (std::ranges::adjacent_find(series, std::not_equal_to()) != series.end()) sort_by_series();
}

void Past::sort_by_series() {
  by_series_.kind = events_.kind;
  std::vector<RowIndex>& ends = by_series_.frame.step_ends;
  const auto begin_step = [&](std::size_t panel_step) {
    ends.push_back(static_cast<RowIndex>(by_series_.outcomes.size()));
    panel_steps_.push_back(static_cast<RowIndex>(panel_step));
  };
  for (const RowIndex row : order_by(events_.frame.series)) {
    const bool is_new = series_starts_.size() <= events_.frame.series[row];
    if (is_new) {
      series_starts_.resize(events_.frame.series[row] + 1, static_cast<RowIndex>(ends.size()));
      begin_step(0);
    }
    const std::size_t step = events_.step_of(row);
    if (is_new || step != panel_steps_.back()) begin_step(step);
    by_series_.outcomes.push_back(events_.outcomes[row]);
    ++ends.back();
  }
  series_starts_.push_back(static_cast<RowIndex>(ends.size()));
}

RowIndex Past::own_steps(RowIndex series, std::size_t known) const noexcept {
  const auto first = panel_steps_.begin();
  return static_cast<RowIndex>(std::lower_bound(first + series_starts_[series] + 1,
                                                first + series_starts_[series + 1], known) -
                               first);
}

const Track& Past::track(const Record& steps, bool recent, Tracks& tracks) {
  LazyTrack& lazy = tracks[recent ? 1 : 0];
  std::call_once(lazy.made, [&] { lazy.track.emplace(steps, recent); });
  return *lazy.track;
}

}  // namespace forecheck
