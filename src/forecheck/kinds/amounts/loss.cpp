#include "forecheck/kinds/amounts/loss.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "forecheck/core/parallel.hpp"
#include "forecheck/kinds/amounts/kernels.hpp"
#include "forecheck/stats/numerics/vector_sort.hpp"
#include "forecheck/stats/scores/scored_rows.hpp"

namespace forecheck::amount {

std::optional<Metric> shared_metric(std::span<const Form* const> forms) {
  Metric metric;
  for (const Form* form : forms) {
    if (!form->is_quantiles()) continue;
    if (metric.is_crps()) metric.levels = form->levels;
    std::erase_if(metric.levels, [&](double level) {
      return std::abs(form->levels[nearest_level(form->levels, level)] - level) > kLevelTie;
    });
    if (metric.levels.empty()) return std::nullopt;
  }
  return metric;
}

void Loss::set(const Forecast& forecast, const Metric& metric) {
  terms_.clear();
  law_.reset();
  const std::span<const double> values = forecast.values();
  if (!metric.is_crps()) {
    const bool has_just_those = forecast.form().levels.size() == metric.levels.size();
    const double weight = 1 / static_cast<double>(metric.levels.size());
    for (std::size_t j = 0; const double level : metric.levels) {
      terms_.push_back({has_just_those ? values[j++] : forecast.quantile(level), level, weight});
    }
  } else if (forecast.form().is_ensemble()) {
    // An ensemble's CRPS is its WIS at the levels (i - 1/2) / M (Broecker 2012).
    const double weight = 1 / static_cast<double>(values.size());
    for (double rank = 0.5; const double member : values)
      terms_.push_back({member, rank++ * weight, weight});
  } else {
    set_law(forecast.law());
  }
  if (!law_) set_knots();
}

void Loss::set_law(const Law& law) {
  if (law.has_closed_crps()) {
    law_ = law;
    half_gini_ = law.half_gini();
    return;
  }
  for (double reached = 0; const auto [value, level] : law.atoms()) {
    terms_.push_back({value, (reached + level) / 2, level - reached});
    reached = level;
  }
}

void Loss::set_knots() {
  knots_.clear();
  double loss = 0;
  double slope = 0;
  double last = terms_.front().value;
  for (const Term& term : terms_) {
    loss += 2 * term.weight * (1 - term.level) * (term.value - last);
    slope -= 2 * term.weight * (1 - term.level);
  }
  first_slope_ = slope;
  for (const Term& term : terms_) {
    loss += slope * (term.value - last);
    slope += 2 * term.weight;
    last = term.value;
    knots_.push_back({term.value, loss, slope});
  }
}

double Loss::operator()(double y) const {
  if (law_) return law_->crps(y, half_gini_);
  const auto next = std::ranges::upper_bound(knots_, y, {}, &Knot::value);
  if (next == knots_.begin()) return next->loss + first_slope_ * (y - next->value);
  const Knot& knot = *(next - 1);
  return std::max(0.0, knot.loss + knot.slope * (y - knot.value));
}

/// To the left of y, and to its right.
Interval Loss::slopes(double y) const {
  if (law_) {
    const Interval ranks = law_->ranks(y);
    return {2 * ranks.lower - 1, 2 * ranks.upper - 1};
  }
  const auto [first, next] = std::ranges::equal_range(knots_, y, {}, &Knot::value);
  return {first == knots_.begin() ? first_slope_ : (first - 1)->slope,
          next == knots_.begin() ? first_slope_ : (next - 1)->slope};
}

void Loss::add_turns(std::vector<double>& turns) const {
  if (!law_) {
    for (const Knot& knot : knots_) turns.push_back(knot.value);
    return;
  }
  for (const double level : {1e-12, 1e-8, 1e-5, 1e-3, 0.01, 0.05, 0.15, 0.27, 0.42}) {
    turns.insert(turns.end(), {law_->quantile(level), law_->quantile(1 - level)});
  }
}

Interval Loss::excess_over(const Loss& other) const {
  if (law_ && other.law_) {
    if (const auto exact = law_->excess_over(*other.law_, half_gini_ - other.half_gini_))
      return *exact;
  }
  thread_local std::vector<double> turns;
  turns.clear();
  add_turns(turns);
  other.add_turns(turns);
  Interval could{std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()};
  if (!law_ && !other.law_) {
    // Both have the same slopes beyond their outermost knots, so the extremes are at knots.
    for (const double y : turns) {
      const double excess = (*this)(y)-other(y);
      could.cover({excess, excess});
    }
    return could;
  }
  struct Probe {
    double y, excess;
    Interval own, other;
  };
  std::ranges::sort(turns);
  std::optional<Probe> last;
  for (const double y : turns) {
    const Probe next{y, (*this)(y)-other(y), slopes(y), other.slopes(y)};
    const Probe& from = last ? *last : next;
    // A convex function sags below a chord by at most a quarter of its length times the turn.
    const double quarter = (y - from.y) / 4;
    could.cover(
        {std::min(from.excess, next.excess) - quarter * (next.own.lower - from.own.upper),
         std::max(from.excess, next.excess) + quarter * (next.other.lower - from.other.upper)});
    last = next;
  }
  return could;
}

double loss_at(const Forecast& forecast, double y, const Metric& metric, Loss& scratch) {
  if (metric.is_squared) return std::pow(forecast.quantile(0.5) - y, 2);
  if (metric.is_crps()) {
    scratch.set(forecast, metric);
    return scratch(y);
  }
  const bool has_just_those = forecast.form().levels.size() == metric.levels.size();
  double sum = 0;
  for (std::size_t j = 0; const double level : metric.levels) {
    const double excess = (has_just_those ? forecast.values()[j++] : forecast.quantile(level)) - y;
    sum += std::max((1 - level) * excess, -level * excess);
  }
  return 2 * sum / static_cast<double>(metric.levels.size());
}

Loss climatology_loss(std::span<const double> amounts, const Metric& metric) {
  std::vector<double> sorted(amounts.begin(), amounts.end());
  vector_sort(std::span(sorted));
  AmountForecasts stated{{Form::Type::kEnsemble, sorted.size()}, {}};
  if (!metric.is_crps()) {
    stated.form = {Form::Type::kQuantiles, metric.levels.size(), metric.levels};
    std::vector<double> quantiles;
    quantiles.reserve(metric.levels.size());
    for (const double level : metric.levels)
      quantiles.push_back(
          sorted[static_cast<std::size_t>(level * static_cast<double>(sorted.size()))]);
    sorted = quantiles;
  }
  stated.numbers = std::move(sorted);
  Loss loss;
  loss.set(Forecast({&stated}).at(0), metric);
  return loss;
}

namespace {

/// Two squared errors can differ without bound. The largest error seen stands in for the worst.
PairedLosses paired_squares(const Record& paired, const Metric& metric) {
  PairedLosses losses{.is_unbounded = true};
  Forecast forecast(paired.amounts.forecasts);
  Forecast baseline(paired.amounts.baseline);
  std::vector<double> gaps;
  double worst = 0;
  for (std::size_t row = 0; row < paired.rows(); ++row) {
    const double scale = std::sqrt(metric.weight_of(paired, row));
    const double own = scale * (forecast.at(row).quantile(0.5) - paired.amounts.outcomes[row]);
    const double rival = scale * (baseline.at(row).quantile(0.5) - paired.amounts.outcomes[row]);
    losses.own += own * own;
    losses.rival += rival * rival;
    losses.gains.push_back((rival - own) * (rival + own));
    gaps.push_back(std::abs(rival - own));
    worst = std::max(worst, std::abs(rival + own));
  }
  for (const double gap : gaps) losses.could.push_back({-gap * worst, gap * worst});
  return losses;
}

}  // namespace

PairedLosses paired_losses(const Record& paired, const Metric& metric, bool with_bounds) {
  if (metric.is_squared) return paired_squares(paired, metric);
  constexpr std::size_t kRowsATask = 2048;
  struct Sums {
    double own = 0;
    double rival = 0;
    void merge(const Sums& other) {
      own += other.own;
      rival += other.rival;
    }
  };
  PairedLosses losses{0, 0, std::vector<double>(paired.rows()),
                      std::vector<Interval>(with_bounds ? paired.rows() : 0)};
  if (paired.rows() == 0) return losses;
  const bool have_just_the_levels =
      !metric.is_crps() && paired.amounts.forecasts.form().levels.size() == metric.levels.size() &&
      paired.amounts.baseline.form().levels.size() == metric.levels.size();
  const Sums sums = reduce_chunks(paired.rows(), kRowsATask, [&](std::size_t row, std::size_t end) {
    Forecast forecast(paired.amounts.forecasts);
    Forecast baseline(paired.amounts.baseline);
    Loss own;
    Loss rival;
    Sums part;
    for (; row < end; ++row) {
      const double y = paired.amounts.outcomes[row];
      constexpr std::size_t kAhead = 4;
      paired.amounts.forecasts.prefetch(std::min(row + kAhead, end - 1));
      paired.amounts.baseline.prefetch(std::min(row + kAhead, end - 1));
      const auto of_losses = [&]() -> PairedRow {
        own.set(forecast.at(row), metric);
        rival.set(baseline.at(row), metric);
        return {own(y), rival(y), with_bounds ? rival.excess_over(own) : Interval()};
      };
      const auto [of_own, of_rival, could] =
          have_just_the_levels ? paired_quantiles(paired.amounts.forecasts.at(row),
                                                  paired.amounts.baseline.at(row), metric.levels, y)
                               : of_losses();
      const double scale = metric.weight_of(paired, row);
      const Sums both{scale * of_own, scale * of_rival};
      const double weight = weight_of_row(paired, row);
      part.merge({weight * both.own, weight * both.rival});
      losses.gains[row] = both.rival - both.own;
      if (!with_bounds) continue;
      // Rounding can carry a gain past its bound where the outcome is far away.
      losses.could[row] = {scale * could.lower, scale * could.upper};
      losses.gains[row] =
          std::min(std::max(losses.gains[row], losses.could[row].lower), losses.could[row].upper);
    }
    return part;
  });
  losses.own = sums.own;
  losses.rival = sums.rival;
  return losses;
}

}  // namespace forecheck::amount
