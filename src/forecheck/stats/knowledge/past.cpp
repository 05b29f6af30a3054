#include "forecheck/stats/knowledge/past.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "forecheck/core/parallel.hpp"
#include "forecheck/stats/numerics/vector_sort.hpp"

namespace forecheck {
namespace {

/// The least share of its gaps that are the usual one, in a series that is regular.
constexpr double kRegularShare = 0.4;

std::vector<RowIndex> ticks_of(const Record& events) {
  constexpr double kLongestGap = 1000;
  std::vector<RowIndex> ticks(events.steps());
  std::iota(ticks.begin(), ticks.end(), 0);
  const std::span<const double> days = events.frame.days;
  if (days.size() < 3) return ticks;
  std::vector<double> gaps(std::min<std::size_t>(days.size() - 1, kChunkRows));
  for (std::size_t i = 0; i < gaps.size(); ++i) gaps[i] = days[i + 1] - days[i];
  std::ranges::nth_element(gaps, gaps.begin() + std::ssize(gaps) / 4);
  const double usual = gaps[gaps.size() / 4];
  // Months differ by a tenth.
  const auto is_usual = [&](double gap) { return std::abs(gap - usual) <= usual / 8; };
  if (static_cast<double>(std::ranges::count_if(gaps, is_usual)) <
          kRegularShare * static_cast<double>(gaps.size()) ||
      days.back() - days.front() > usual * std::numeric_limits<int>::max())
    return ticks;
  for (std::size_t step = 1; step < ticks.size(); ++step) {
    const double gap = std::clamp((days[step] - days[step - 1]) / usual + 0.5, 1.0, kLongestGap);
    ticks[step] = ticks[step - 1] + static_cast<RowIndex>(gap);
  }
  return ticks;
}

/// Calls visit(event, series, tick, the ticks since the series' last cell or else 1).
void for_each_event(const Record& events, std::span<const RowIndex> ticks, std::size_t all_series,
                    const auto& visit) {
  constexpr RowIndex kNever = ~RowIndex{0};
  const std::span<const RowIndex> ids = events.frame.series;
  std::vector<RowIndex> last(all_series, kNever);
  for (std::size_t step = 0, event = 0; step < events.steps(); ++step) {
    for (const std::size_t stop = events.step_begin(step + 1); event < stop; ++event) {
      const RowIndex own = ids.empty() ? 0 : ids[event];
      const RowIndex before = std::exchange(last[own], ticks[step]);
      visit(event, own, ticks[step], before == kNever ? 1 : ticks[step] - before);
    }
  }
}

}  // namespace

std::vector<RowIndex> order_by(std::span<const RowIndex> keys) {
  std::vector<std::uint64_t> words(keys.size());
  for (std::size_t row = 0; row < keys.size(); ++row) {
    words[row] = std::uint64_t{keys[row]} << 32U | row;
  }
  vector_sort(std::span(words));
  return {words.begin(), words.end()};
}

Cells::Cells(const Record& events) : ticks_(ticks_of(events)), of_event_(events.rows()) {
  const std::span<const RowIndex> ids = events.frame.series;
  const std::size_t all_series = ids.empty() ? 1 : std::ranges::max(ids) + std::size_t{1};
  constexpr RowIndex kShortGap = 8;
  std::vector<std::size_t> spans(all_series);
  std::vector<std::size_t> counts(all_series);
  std::size_t in_a_row = 0;
  std::size_t missing = 0;
  for_each_event(events, ticks_, all_series,
                 [&](std::size_t, RowIndex own, RowIndex, RowIndex gap) {
                   spans[own] += gap;
                   counts[own] += gap > 0 ? 1 : 0;
                   in_a_row += gap == 1 ? 1 : 0;
                   missing += gap > 1 ? std::min(gap, kShortGap) - 1 : 0;
                 });
  const std::size_t filled = std::reduce(counts.begin(), counts.end());
  const bool is_regular =
      static_cast<double>(in_a_row) >= kRegularShare * static_cast<double>(filled) &&
      std::reduce(spans.begin(), spans.end()) <= 4 * filled;
  events_share_cells_ = filled < events.rows();
  if (is_regular && missing > 0)
    missing_share_ = static_cast<double>(missing) / static_cast<double>(filled + missing);

  starts_.assign(1, 0);
  for (const std::size_t cells : is_regular ? spans : counts)
    starts_.push_back(starts_.back() + static_cast<RowIndex>(cells));
  ticks_of_cells_.resize(starts_.back());
  std::vector<RowIndex> next = starts_;
  for_each_event(events, ticks_, all_series,
                 [&](std::size_t event, RowIndex own, RowIndex tick, RowIndex gap) {
                   for (RowIndex left = is_regular ? gap : std::min<RowIndex>(gap, 1); left-- > 0;)
                     ticks_of_cells_[next[own]++] = tick - left;
                   of_event_[event] = next[own] - 1;
                 });
}

RowIndex Cells::end(std::size_t of_series, std::size_t known) const noexcept {
  const RowIndex* const all = ticks_of_cells_.data();
  return static_cast<RowIndex>(
      std::lower_bound(all + starts_[of_series], all + starts_[of_series + 1], ticks_[known]) -
      all);
}

const Cells& Past::cells() const {
  std::call_once(made_, [&] { cells_ = std::make_unique<const Cells>(events_); });
  return *cells_;
}

}  // namespace forecheck
