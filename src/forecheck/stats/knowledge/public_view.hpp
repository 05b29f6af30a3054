#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <utility>

#include "forecheck/stats/knowledge/columns.hpp"
#include "forecheck/stats/knowledge/trial.hpp"

namespace forecheck::copy {

/// One number that the forecaster states, such as the log odds of an event or an amount's median.
struct Signal {
  Values said;          ///< For each tested row.
  Values baseline;      ///< The same of any baseline.
  Values said_by_cell;  ///< On the scale of the outcomes, or of their spread.
  std::span<const double> outcomes_by_cell;
  /// For a spread, what is added to each row's before its logarithm is taken. Otherwise empty.
  Values least_spread = {};
  bool is_quantity = false;  ///< Otherwise it is log odds, of an event.
  double sign = 1;           ///< What an amount was multiplied by.
};

/// What was public when each tested row was forecast, as columns.
class PublicView {
 public:
  /// Both must outlive it. A brief view has only the last few outcomes, for a first look.
  PublicView(const Trial& trial, const Signal& signal, bool is_brief = false);

  [[nodiscard]] const Trial& trial() const noexcept { return *trial_; }
  [[nodiscard]] bool is_quantity() const noexcept { return signal_->is_quantity; }
  [[nodiscard]] bool is_brief() const noexcept { return is_brief_; }
  [[nodiscard]] const PublicColumns& columns() const noexcept { return columns_; }
  [[nodiscard]] const Values& last_outcomes() const noexcept { return last_; }
  /// For the centre of an amount, one over the size of the series' recent changes. Otherwise 1.
  [[nodiscard]] const Values& weights() const noexcept { return weights_; }
  /// For amounts, the series' last outcome and its level; for a spread, the size of its changes.
  /// What these explain takes no learning.
  [[nodiscard]] const std::vector<Values>& obvious() const noexcept { return obvious_; }

  void add(Traits traits, Values values, std::span<const double> fallback = {});
  /// With more than two classes: the last few, and each other event's recent outcomes.
  void add_classes(std::span<const double> classes, std::span<const Values> events);
  /// A column that lasts as long as the others, but is not among them: a copy so far.
  const PublicColumn& keep_aside(Values values) {
    return aside_.emplace_back(Traits(), std::move(values));
  }
  /// Gives no weight to the rows that have none here.
  void leave_out(std::span<const double> weights) {
    for (std::size_t i = 0; i < weights.size(); ++i) weights_[i] *= weights[i] > 0 ? 1 : 0;
  }
  /// The forecaster's latest forecasts, which would give away a private signal that is slow.
  [[nodiscard]] std::vector<const PublicColumn*> recent_forecasts();
  /// The last so many outcomes and forecasts of each row's series, or NaN.
  [[nodiscard]] std::vector<Values> recent_lags(std::size_t count) const;
  /// Adds the long lags, cycles and leading series that go most with what a copy has left.
  void discover(std::span<const double> left, std::span<const double> weights);

 private:
  enum class Lagged : std::uint8_t { kFromKnown, kFromTarget, kForecast, kPeriod };

  /// The cell that a lag is of, or its series' end if that was not public.
  [[nodiscard]] double lagged(const TestedRow& row, Lagged kind, std::size_t lag) const noexcept;
  [[nodiscard]] Values smoothed(std::span<const double> by_cell, double rate,
                                std::size_t gap = 0) const;
  [[nodiscard]] double outcome_of(std::span<const double> outcomes, std::size_t series,
                                  std::size_t known, std::size_t lag) const;

  /// From the scale of Signal::said_by_cell to that of Signal::said.
  [[nodiscard]] Values as_said(Values values) const;
  [[nodiscard]] Values log_spreads(Values spreads) const;

  /// Its lags and its means over windows. Returns the first lag.
  Values add_history(std::span<const double> outcomes);
  void add_runs();
  void add_spreads();
  void add_forecasts(std::size_t gap);
  void add_said(Traits traits, Values values);
  void add_other_series(std::span<const double> outcomes);
  void add_calendar();
  void add_labels();

  /// 0 if there is none.
  [[nodiscard]] std::size_t best_new_lag(Lagged kind, std::span<const double> probe,
                                         std::span<const double> weights) const;
  void discover_lags(std::span<const double> probe, std::span<const double> weights);
  void discover_cycles(std::span<const Values> probes);
  void discover_leaders(std::span<const Values> probes, std::span<const double> outcomes);

  const Trial* trial_;
  const Signal* signal_;
  bool is_brief_;
  PublicColumns columns_;
  PublicColumns aside_;
  Values weights_;
  std::vector<std::span<const double>> histories_;  ///< Each event's outcomes, by cell.
  std::vector<Values> obvious_;
  Values last_;
  Values level_;  ///< The series' mean so far, which stands in for an outcome that is missing.
  Values said_fallback_;     ///< The same for a forecast.
  std::size_t longest_ = 0;  ///< The longest lag that enough rows have.
  std::size_t dense_lags_ = 0;
  std::vector<RowIndex> by_cell_;  ///< The tested rows, in order of their last known cell.
  std::set<std::pair<Lagged, std::size_t>> discovered_;
};

/// The forecaster's own forecasts are public from this many steps back.
inline constexpr std::size_t kForecastGap = 7;

/// Clipped at some distance from 0 and 1.
[[nodiscard]] double log_odds(double chance, double least) noexcept;

}  // namespace forecheck::copy
