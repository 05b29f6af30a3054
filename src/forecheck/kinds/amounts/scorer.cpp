#include "forecheck/kinds/amounts/kind.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/kinds/amounts/loss.hpp"

namespace forecheck {
namespace {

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
  explicit AmountScorer(amount::Metric metric) : metric_(std::move(metric)) {}

  [[nodiscard]] LossInfo info() const override {
    return metric_.is_crps() ? LossInfo{"crps", "CRPS", "CRPS", true}
                             : LossInfo{"wis", "WIS", "WIS", true, metric_.levels};
  }

  [[nodiscard]] std::vector<double> losses(const Record& record) const override {
    amount::Forecast forecast(record.amounts.forecasts);
    amount::Loss loss;
    std::vector<double> losses(record.rows());
    for (std::size_t row = 0; row < losses.size(); ++row) {
      loss.set(forecast.at(row), metric_);
      losses[row] = loss(record.amounts.outcomes[row]);
    }
    return losses;
  }

  [[nodiscard]] std::vector<double> constant_losses(const Record& events) const override {
    const std::span<const double> amounts = events.amounts.outcomes;
    std::vector<double> losses(amounts.size());
    std::ranges::transform(amounts, losses.begin(), amount::climatology_loss(amounts, metric_));
    return losses;
  }

  [[nodiscard]] Differences differences(const Record& paired) const override {
    return {paired, amount::paired_losses(paired, metric_, true)};
  }

 private:
  amount::Metric metric_;
};

}  // namespace

std::unique_ptr<Scorer> AmountKind::scorer_for(const Panel& panel, Kind /*kind*/) const {
  return std::make_unique<AmountScorer>(metric_of(panel));
}

/// Says where levels were left out, and where a transform would help.
Diagnostics AmountKind::review_contests(const Dataset& dataset,
                                        const std::vector<bool>& is_uneven) const {
  std::size_t fewest_levels = SIZE_MAX;
  bool would_gain = false;
  for (std::size_t i = 0; i < dataset.panels.size(); ++i) {
    const std::size_t shared = metric_of(dataset.panels[i]).levels.size();
    for (const ForecastColumn& column : dataset.panels[i].forecasters) {
      if (column.is_empty()) continue;
      const Form& form = column.amounts.all->form;
      if (form.levels.size() > shared) fewest_levels = std::min(fewest_levels, shared);
      would_gain = would_gain || (is_uneven[i] && form.transform == Transform::kNone);
    }
  }
  Diagnostics found;
  if (fewest_levels < SIZE_MAX)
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
