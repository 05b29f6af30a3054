#include "forecheck/kinds/amounts/kind.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/kinds/amounts/loss.hpp"

namespace forecheck {
namespace {

bool is_of_points(std::string_view score) {
  return score.starts_with('m') || score.starts_with("rms");
}

amount::Metric metric_of(const Panel& panel) {
  std::vector<const Form*> forms;
  for (const ForecastColumn& column : panel.forecasters) {
    if (column.is_empty()) continue;
    forms.push_back(&column.amounts.all->form);
    if (amount::shared_metric(forms)) continue;
    throw InputError(fmt::format("{} has no quantile at a level that the others all have",
                                 in_quotes(column.name)),
                     "Leave it out, or give every forecaster some of the same levels.");
  }
  return amount::shared_metric(forms).value();
}

class AmountScorer final : public Scorer {
 public:
  AmountScorer(amount::Metric metric, bool is_of_points)
      : metric_(std::move(metric)), is_of_points_(is_of_points) {}

  [[nodiscard]] LossInfo info() const override {
    const bool scaled = metric_.is_scaled;
    if (metric_.is_squared)
      return scaled ? LossInfo{"rmsse", "RMSSE", "mean squared scaled error", true, {}, true}
                    : LossInfo{"rmse", "RMSE", "mean squared error", true, {}, true};
    if (is_of_points_)
      return scaled ? LossInfo{"mase", "MASE", "MASE", true} : LossInfo{"mae", "MAE", "MAE", true};
    const std::string_view heading =
        metric_.is_crps() ? (scaled ? "scaled CRPS" : "CRPS") : (scaled ? "scaled WIS" : "WIS");
    return {scaled              ? "scaled_wis"
            : metric_.is_crps() ? "crps"
                                : "wis",
            heading, heading, true, metric_.levels};
  }

  [[nodiscard]] std::vector<double> losses(const Record& record) const override {
    amount::Forecast forecast(record.amounts.forecasts);
    amount::Loss scratch;
    std::vector<double> losses(record.rows());
    for (std::size_t row = 0; row < losses.size(); ++row)
      losses[row] =
          metric_.weight_of(record, row) *
          amount::loss_at(forecast.at(row), record.amounts.outcomes[row], metric_, scratch);
    return losses;
  }

  [[nodiscard]] std::vector<double> constant_losses(const Record& events) const override {
    const amount::Loss loss = amount::climatology_loss(events.amounts.outcomes, metric_);
    std::vector<double> losses(events.rows());
    for (std::size_t row = 0; row < losses.size(); ++row) {
      const double own = loss(events.amounts.outcomes[row]);
      losses[row] = metric_.weight_of(events, row) * (metric_.is_squared ? own * own : own);
    }
    return losses;
  }

  [[nodiscard]] Differences differences(const Record& paired) const override {
    return {paired, amount::paired_losses(paired, metric_, true)};
  }

 private:
  amount::Metric metric_;
  bool is_of_points_;
};

}  // namespace

std::unique_ptr<Scorer> AmountKind::scorer_for(const Panel& panel, Kind /*kind*/,
                                               std::string_view score) const {
  const bool by_points = is_of_points(score);
  amount::Metric metric = by_points ? amount::Metric{{0.5}} : metric_of(panel);
  metric.is_squared = score.starts_with("rms");
  metric.is_scaled = score == "scaled_wis" || score == "mase" || score == "rmsse";
  bool has_point = false;
  for (const ForecastColumn& column : panel.forecasters) {
    if (column.is_empty()) continue;
    const Form& form = column.amounts.all->form;
    has_point = has_point || form.is_point;
    if (by_points && !form.has_median())
      throw InputError(
          fmt::format("{} has no median, which ⟦--score {}⟧ needs", in_quotes(column.name), score),
          "Give it the level 0.5, or leave it out.");
    if (score == "crps" && form.is_quantiles() && !form.is_point)
      throw InputError(
          fmt::format("{} gives quantiles, which have no CRPS", in_quotes(column.name)),
          "Pass ⟦--score wis⟧.");
  }
  if (score == "wis" && metric.is_crps())
    throw InputError("nobody gives quantiles, so there is no WIS", "Pass ⟦--score crps⟧.");
  return std::make_unique<AmountScorer>(std::move(metric), by_points || has_point);
}

/// Says where levels were left out, and where a transform would help.
Diagnostics AmountKind::review_contests(const Dataset& dataset,
                                        const std::vector<bool>& is_uneven) const {
  std::size_t fewest_levels = SIZE_MAX;
  bool would_gain = false;
  bool has_point = false;
  for (std::size_t i = 0; i < dataset.panels.size() && !is_of_points(dataset.score); ++i) {
    const std::size_t shared = metric_of(dataset.panels[i]).levels.size();
    for (const ForecastColumn& column : dataset.panels[i].forecasters) {
      if (column.is_empty()) continue;
      const Form& form = column.amounts.all->form;
      has_point = has_point || form.is_point;
      if (form.levels.size() > shared) fewest_levels = std::min(fewest_levels, shared);
      would_gain = would_gain ||
                   (is_uneven[i] && form.transform == Transform::kNone && dataset.score.empty());
    }
  }
  Diagnostics found;
  if (fewest_levels < SIZE_MAX && has_point)
    found.note("shared_levels/points",
               "Some forecasts are points, so the others are compared by their medians.");
  if (fewest_levels < SIZE_MAX && !has_point)
    found.warn("shared_levels",
               "The forecasters give quantiles at different levels, and are compared on the {} "
               "that all have.",
               count_of(fewest_levels, "level"));
  if (would_gain)
    found.note("uneven_amounts",
               "The largest difference that a row could make is over 100 times the usual one, so a "
               "few rows decide. ⟦--transform log1p⟧ or ⟦--transform sqrt⟧ would even them out.");
  return found;
}

}  // namespace forecheck
