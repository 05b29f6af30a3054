#include "forecheck/kinds/amounts/forecast.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "forecheck/stats/rounds/step_weights.hpp"

namespace forecheck::amount {
namespace {

/// Of so many members, from 0, the one whose level is nearest. Mirrored levels get mirrored ones.
std::size_t member_near(double level, std::size_t members) {
  const auto gaps = static_cast<double>(members + 1);
  const double from_end = std::floor(std::min(level, 1 - level) * gaps + 0.5 - kLevelTie);
  const auto rank = static_cast<std::size_t>(std::max(1.0, from_end));
  return level <= 0.5 ? rank - 1 : members - rank;
}

}  // namespace

Forecast& Forecast::at(std::size_t row) {
  values_ = column_.at(row);
  if (!form().is_ensemble()) return *this;
  members_.clear();
  std::ranges::copy_if(values_, std::back_inserter(members_),
                       [](double member) { return !std::isnan(member); });
  std::ranges::sort(members_);
  values_ = members_;
  return *this;
}

double Forecast::level(std::size_t index) const noexcept {
  if (form().is_quantiles()) return form().levels[index];
  return static_cast<double>(index + 1) / static_cast<double>(values_.size() + 1);
}

Interval Forecast::ranks(double y) const {
  if (form().is_distribution()) return law().ranks(y);
  const std::size_t below = std::ranges::lower_bound(values_, y) - values_.begin();
  const std::size_t at_most = std::ranges::upper_bound(values_, y) - values_.begin();
  return {below == 0 ? 0 : level(below - 1), at_most == values_.size() ? 1 : level(at_most)};
}

double Forecast::quantile(double wanted) const {
  if (form().is_distribution()) return law().quantile(wanted);
  const std::size_t next =
      form().is_quantiles()
          ? std::ranges::upper_bound(form().levels, wanted + kLevelTie) - form().levels.begin()
          : static_cast<std::size_t>((wanted + kLevelTie) *
                                     static_cast<double>(values_.size() + 1));
  if (next == 0) return values_.front();
  if (next >= values_.size()) return values_.back();
  const double past = wanted - level(next - 1);
  if (past <= kLevelTie) return values_[next - 1];
  return std::lerp(values_[next - 1], values_[next], past / (level(next) - level(next - 1)));
}

std::size_t nearest_level(std::span<const double> levels, double level) {
  // Of two that are as near, the outer one.
  const double aim = level + (level < 0.5 ? -kLevelTie : kLevelTie);
  return std::ranges::min_element(levels, {}, [aim](double own) { return std::abs(own - aim); }) -
         levels.begin();
}

std::vector<double> tested_levels(const Form& form) {
  std::vector<double> levels = {0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.975, 0.99};
  for (double& level : levels) {
    if (form.is_quantiles()) level = form.levels[nearest_level(form.levels, level)];
    if (!form.is_ensemble()) continue;
    level = static_cast<double>(member_near(level, form.width) + 1) /
            static_cast<double>(form.width + 1);
  }
  levels.erase(std::ranges::unique(levels).begin(), levels.end());
  return levels;
}

std::vector<double> lower_ends(std::span<const double> levels) {
  std::vector<double> ends;
  std::ranges::copy_if(levels, std::back_inserter(ends), [&](double level) {
    const double mirror = levels[nearest_level(levels, 1 - level)];
    return level < 0.5 - kLevelTie && std::abs(level + mirror - 1) <= kLevelTie;
  });
  return ends;
}

std::vector<RowIndex> last_known_rows(const Record& scored) {
  const Frame& frame = scored.frame;
  std::vector<RowIndex> last(scored.rows(), kNoRow);
  std::vector<std::vector<RowIndex>> by_series;
  for (std::size_t step = 0, row = 0; step < scored.steps(); ++step) {
    for (const std::size_t end = scored.step_begin(step + 1); row < end; ++row) {
      const std::size_t series = frame.series.empty() ? 0 : frame.series[row];
      if (series >= by_series.size()) by_series.resize(series + 1);
      std::vector<RowIndex>& own = by_series[series];
      const std::size_t known = known_at(
          step, frame.timing, frame.known_steps.empty() ? SIZE_MAX : frame.known_steps[row]);
      const std::size_t first_unknown = scored.step_begin(known);
      const auto unknown = own.empty() || own.back() < first_unknown
                               ? own.end()
                               : std::ranges::lower_bound(own, first_unknown);
      if (unknown != own.begin()) last[row] = *(unknown - 1);
      own.push_back(static_cast<RowIndex>(row));
    }
  }
  return last;
}

}  // namespace forecheck::amount
