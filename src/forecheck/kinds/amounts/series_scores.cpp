#include "forecheck/kinds/amounts/scores.hpp"

#include <algorithm>
#include <cmath>

#include "forecheck/kinds/amounts/loss.hpp"
#include "forecheck/kinds/amounts/misses.hpp"
#include "forecheck/stats/scores/scored_rows.hpp"

namespace forecheck::amount {
namespace {

struct PartSums {
  double weight = 0;
  double loss = 0;
  double covered = 0;
  double scaled_weight = 0;
  double scaled_loss = 0;

  void add(const PartSums& more) {
    *this = {weight + more.weight, loss + more.loss, covered + more.covered,
             scaled_weight + more.scaled_weight, scaled_loss + more.scaled_loss};
  }
  [[nodiscard]] double mean(bool is_scaled) const {
    return is_scaled ? scaled_loss / scaled_weight : loss / weight;
  }
};

struct WindowSums {
  PartSums part;
  double absolute = 0;
  double squared = 0;
  RowIndex series = 0;
};

class RowScorer {
 public:
  explicit RowScorer(const Record& scored)
      : amounts_(scored.amounts), forecast_(scored.amounts.forecasts) {}

  [[nodiscard]] double nominal() const { return has_interval_ ? ends_.upper - ends_.lower : 0; }

  struct Row {
    double error;
    double loss;
    double covered;
  };
  [[nodiscard]] Row at(std::size_t row) {
    const double y = amounts_.outcomes[row];
    if (is_point_) {
      const double error = amounts_.forecasts.at(row)[0] - y;
      return {error, std::abs(error), 0};
    }
    forecast_.at(row);
    const bool is_inside = has_interval_ && forecast_.quantile(ends_.lower) <= y &&
                           y <= forecast_.quantile(ends_.upper);
    return {forecast_.quantile(0.5) - y, loss_at(forecast_, y, metric_, scratch_),
            is_inside ? 1.0 : 0.0};
  }

 private:
  AmountsOf<Viewed> amounts_;
  Forecast forecast_;
  bool is_point_ = forecast_.form().is_point;
  Metric metric_{forecast_.form().levels};
  Interval ends_ = watched_levels(forecast_.form());
  bool has_interval_ = ends_.lower > 0 && ends_.upper < 1;
  Loss scratch_;
};

struct RowTallies {
  RowIndex first_window;
  std::vector<WindowSums> by_window;
  std::vector<PartSums> by_lead;  ///< The lead 0 takes those that are too long.
};

RowTallies tally_rows(const Record& scored, RowScorer& scorer) {
  constexpr RowIndex kLongestLead = 10'000;
  const std::span<const Origin> origins = scored.amounts.origins;
  RowIndex first = kNoRow;
  RowIndex last = 0;
  RowIndex longest = 0;
  for (const Origin origin : origins) {
    first = std::min(first, origin.window);
    last = std::max(last, origin.window);
    longest = std::max(longest, std::min(origin.lead, kLongestLead));
  }
  RowTallies all{first, std::vector<WindowSums>(last - first + 1),
                 std::vector<PartSums>(longest + 1)};
  for (std::size_t row = 0; row < origins.size();) {
    // A window's rows are often together, and their sums can then stay in registers.
    const RowIndex window = origins[row].window;
    const double scale = scored.amounts.windows[window].absolute;
    const double has_scale = scale > 0 ? 1 : 0;
    const double per_scale = scale > 0 ? 1 / scale : 0;
    WindowSums sums = all.by_window[window - first];
    sums.series = scored.frame.series.empty() ? 0 : scored.frame.series[row];
    for (; row < origins.size() && origins[row].window == window; ++row) {
      const double weight = weight_of_row(scored, row);
      const auto [error, loss, covered] = scorer.at(row);
      const PartSums own{weight, weight * loss, weight * covered, has_scale * weight,
                         per_scale * weight * loss};
      sums.part.add(own);
      sums.absolute += weight * std::abs(error);
      sums.squared += weight * error * error;
      all.by_lead[origins[row].lead <= longest ? origins[row].lead : 0].add(own);
    }
    all.by_window[window - first] = sums;
  }
  return all;
}

void list_worst(std::span<const PartSums> by_series, std::span<const std::string> names,
                SeriesScores& scores) {
  constexpr std::size_t kMostListed = 8;
  std::vector<std::pair<double, std::size_t>> order;
  for (std::size_t i = 0; i < std::min(by_series.size(), names.size()); ++i) {
    if (const double loss = by_series[i].mean(scores.is_scaled); !std::isnan(loss))
      order.emplace_back(-loss, i);
  }
  std::ranges::sort(order);
  for (const auto& [loss, series] : std::span(order).first(std::min(order.size(), kMostListed)))
    scores.worst.push_back({names[series], -loss});
}

}  // namespace

SeriesScores series_scores(const Record& scored, std::span<const std::string> names) {
  if (scored.amounts.origins.empty()) return {};
  const Form& form = scored.amounts.forecasts.form();
  RowScorer scorer(scored);
  SeriesScores scores;
  scores.nominal = scorer.nominal();
  const auto [first, by_window, by_lead] = tally_rows(scored, scorer);
  PartSums all;
  double absolute = 0;
  double root_squared = 0;
  std::vector<PartSums> by_series(names.size());
  for (std::size_t i = 0; i < by_window.size(); ++i) {
    const WindowSums& sums = by_window[i];
    const Window& window = scored.amounts.windows[first + i];
    all.add(sums.part);
    if (sums.series < by_series.size()) by_series[sums.series].add(sums.part);
    if (sums.part.scaled_weight == 0) continue;
    absolute += sums.absolute / window.absolute;
    root_squared += std::sqrt(sums.squared * sums.part.weight / window.squared);
  }
  if (all.scaled_weight > 0 && !form.is_point) scores.scaled_loss = all.mean(true);
  if (all.scaled_weight > 0 && form.has_median()) {
    scores.mase = absolute / all.scaled_weight;
    if (!std::isnan(root_squared)) scores.rmsse = root_squared / all.scaled_weight;
  }
  for (auto* figure : {&scores.mase, &scores.rmsse, &scores.scaled_loss}) restore_infinity(*figure);
  scores.is_scaled = all.scaled_weight > 0 && names.size() > 1;
  for (std::size_t lead = 1; lead < by_lead.size(); ++lead) {
    if (const double loss = by_lead[lead].mean(scores.is_scaled); !std::isnan(loss))
      scores.by_lead.push_back(
          {static_cast<double>(lead), loss, by_lead[lead].covered / by_lead[lead].weight});
  }
  list_worst(by_series, names, scores);
  return scores;
}

}  // namespace forecheck::amount
