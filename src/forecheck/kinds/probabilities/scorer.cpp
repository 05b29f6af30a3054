#include "forecheck/kinds/probabilities/kind.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "forecheck/stats/scores/class_totals.hpp"
#include "forecheck/stats/scores/mean_scores.hpp"

namespace forecheck {
namespace {

class BrierScorer : public Scorer {
 public:
  [[nodiscard]] LossInfo info() const override { return {}; }

  [[nodiscard]] std::vector<double> losses(const Record& record) const override {
    std::vector<double> losses(record.rows());
    for (std::size_t row = 0; row < losses.size(); ++row)
      losses[row] =
          record.kind.brier_per_event() * brier_of_row(record.forecast(row), record.outcomes[row]);
    return losses;
  }

  [[nodiscard]] std::optional<double> mean_loss(const Record& record) const override {
    return mean_scores(record)->brier;
  }

  [[nodiscard]] std::vector<double> constant_losses(const Record& events) const override {
    std::vector<double> losses(events.rows());
    std::vector<double> rates;
    for (const std::size_t count : count_classes(events.outcomes, events.kind.classes))
      rates.push_back(static_cast<double>(count) / static_cast<double>(losses.size()));
    const double half_norm = std::inner_product(rates.begin(), rates.end(), rates.begin(), 1.0) / 2;
    std::ranges::transform(events.outcomes, losses.begin(), [&](Outcome y) {
      return (events.kind.is_binary() ? 1 : 2) * (half_norm - rates[y]);
    });
    return losses;
  }

  [[nodiscard]] Differences differences(const Record& paired) const override {
    return Differences(paired);
  }
};

/// Two classifiers may have predicted different classes, so one row can differ by as much as 1.
class OwnOutcomeScorer final : public BrierScorer {
 public:
  explicit OwnOutcomeScorer(bool is_accuracy) : is_accuracy_(is_accuracy) {}

  [[nodiscard]] LossInfo info() const override {
    return is_accuracy_ ? LossInfo{"error_rate", "error rate", "error rate"} : LossInfo();
  }
  [[nodiscard]] std::optional<double> mean_loss(const Record& /*record*/) const override {
    return {};
  }
  [[nodiscard]] Differences differences(const Record& paired) const override {
    PairedLosses both{.gains = {}, .could = std::vector(paired.rows(), Interval{-1, 1})};
    for (std::size_t row = 0; row < paired.rows(); ++row) {
      const double own = std::pow(1 - paired.forecasts[row], 2);
      const double rival = std::pow(1 - paired.baseline[row], 2);
      both.own += own;
      both.rival += rival;
      both.gains.push_back(rival - own);
    }
    return {paired, std::move(both)};
  }

 private:
  bool is_accuracy_;
};

}  // namespace

std::unique_ptr<Scorer> ProbabilityKind::scorer_for(const Panel& panel, Kind kind,
                                                    std::string_view /*score*/) const {
  if (kind.has_own_outcomes())
    return std::make_unique<OwnOutcomeScorer>(panel.group->ends_with("accuracy"));
  return std::make_unique<BrierScorer>();
}

}  // namespace forecheck
