#include "forecheck/stats/knowledge/copy_test.hpp"

#include <algorithm>
#include <cmath>

#include "forecheck/stats/knowledge/pairs.hpp"
#include "forecheck/stats/numerics/log_sums.hpp"

namespace forecheck {

namespace copy {

void Pairs::add(const Copy& copy, const PublicView& view, const Signal& signal, Association found,
                double sign, bool is_spread) {
  if (copy.leaves_nothing()) found.z = found.explains = 0;
  const double z = sign * found.z;
  const auto strength =
      strength_of(z > 0 ? z - copy.allowance(found) : 0, found.products, trial_->tested());
  const auto [log_e, p_value] = strength.value_or(Strength());
  if (log_e_.empty() || log_e > std::max(0.0, std::ranges::max(log_e_))) {
    best_ = {.p_value = p_value,
             .rows = static_cast<std::size_t>(copy.fit().rows()),
             .has_rounds = strength.has_value(),
             .copied = copy.copied(),
             .explains = z > 0 ? found.explains : 0,
             .is_spread = is_spread};
    for (const PublicColumn& column : view.columns()) best_.seen.push_back(column.source);
    best_.seen.push_back(Covariate::kBaseRate);
    if (describes_) describe(copy, signal);
  }
  log_e_.push_back(log_e);
}

CopyEvidence Pairs::evidence() && {
  if (log_e_.empty()) return {.log_e = -1, .rows = trial_->size()};  // It was given up at once.
  best_.log_e = log_mean_exp(log_e_);
  best_.p_value = std::min(1.0, best_.p_value * static_cast<double>(log_e_.size()));
  best_.is_sample = trial_->is_sample();
  return std::move(best_);
}

void Pairs::describe(const Copy& copy, const Signal& signal) {
  constexpr std::size_t kMostPoints = 120;
  best_.leans_on = copy.leans_on();
  std::ranges::sort(best_.seen);
  best_.seen.erase(std::ranges::unique(best_.seen).begin(), best_.seen.end());
  const auto shown = [&](double value) {
    if (!signal.least_spread.empty()) return std::exp(value);
    return signal.is_quantity ? signal.sign * value : 1 / (1 + std::exp(-value));
  };
  const std::span<const double> days = trial_->past().events().frame.days;
  best_.is_dated = !days.empty();
  const Values fitted = copy.fit().fitted();
  const std::vector<TestedRow>& rows = trial_->rows();
  for (std::size_t i = rows.size();
       i-- > 0 && best_.latest.size() < kMostPoints && trial_->is_ordered();) {
    const double time = best_.is_dated ? days[rows[i].step] : rows[i].step + 1.0;
    if (copy.fit().weights()[i] > 0 && rows[i].series == rows.back().series &&
        (best_.latest.empty() || time < best_.latest.back().time))
      best_.latest.push_back({time, shown(signal.said[i]), shown(fitted[i])});
  }
  std::ranges::reverse(best_.latest);
}

}  // namespace copy

CopyEvidence copy_evidence(const Record& record, const Placement& placement, CopyOptions options,
                           const CopiedSignals& signals) {
  if (record.frame.timing.lacks_history) return {};
  const auto on_at_most = [&](std::size_t rows) -> CopyEvidence {
    const copy::Trial trial(record, placement, rows, signals.least_history);
    if (trial.size() < kFewestRowsTested) return {.rows = trial.size()};
    copy::Pairs pairs(trial, !options.hastily);
    signals.add_pairs(trial, options, pairs);
    return std::move(pairs).evidence();
  };
  // A small sample settles most long records, one way or the other.
  constexpr std::size_t kFewRows = 4096;
  constexpr std::size_t kMostRows = 32'768;
  constexpr double kAmple = 25;
  constexpr double kNearlyAll = 0.995;
  if (record.rows() > 3 * kFewRows) {
    CopyEvidence first = on_at_most(kFewRows);
    if (first.log_e >= kAmple ||
        (first.log_e < 0 && (options.hastily || first.copied >= kNearlyAll)))
      return first;
  }
  return on_at_most(kMostRows);
}

}  // namespace forecheck
