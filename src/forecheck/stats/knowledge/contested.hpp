#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "forecheck/core/owned_record.hpp"
#include "forecheck/stats/bundles.hpp"
#include "forecheck/stats/knowledge/past.hpp"

namespace forecheck {

class Subgroups;

/// Where a record's rows stand among the events of a panel.
struct Placement {
  std::shared_ptr<const Past> past = {};    ///< Null: the record is a game, and its own past.
  std::span<const RowIndex> rows = {};      ///< Each row's event. Empty if the record has them all.
  std::span<const RowIndex> known = {};     ///< Its known_steps, in the panel's steps.
  const Subgroups* subgroups = nullptr;     ///< Of the panel's events, if they are to be scanned.
  std::span<const RowIndex> shuffled = {};  ///< In place of `rows`, for a copy with no past.
  bool is_window = false;                   ///< The panel's earlier steps are only history.
};

/// Rows that the rivals cannot tell apart.
struct Run {
  RowIndex begin;
  RowIndex end;
  RowIndex time;   ///< Below Contested::times().
  RowIndex known;  ///< The steps of the panel that had resolved.
  RowIndex own;    ///< The same in Past::by_series(), for the runs that are in order of series.
  double weight;   ///< Of each row.
};

/// The rows on which a forecaster meets its rivals: those that it, and any baseline, forecast.
class Contested {
 public:
  Contested(const Record& record, const Placement& placement);
  Contested(const Contested&) = delete;
  Contested& operator=(const Contested&) = delete;
  ~Contested() = default;

  /// Has no gaps. Rows that came before any outcome could be known are in no run.
  [[nodiscard]] const Record& record() const noexcept { return record_; }
  [[nodiscard]] const Past& past() const noexcept { return *past_; }
  [[nodiscard]] const Bundles& bundles() const noexcept { return *bundles_; }
  /// The same rows, with other forecasts that are laid out as the original record's.
  [[nodiscard]] Record with(std::span<const double> forecasts, std::vector<double>& storage) const;

  /// A step of record(), as a step of the panel.
  [[nodiscard]] std::size_t panel_step(std::size_t step) const noexcept {
    return panel_steps_.empty() ? step : panel_steps_[step];
  }
  /// A time is a step or, on a very long record, a few in a row.
  [[nodiscard]] std::size_t times() const noexcept {
    return ((record_.steps() - 1) >> time_bits_) + 1;
  }
  [[nodiscard]] std::size_t time_of(std::size_t step) const noexcept { return step >> time_bits_; }
  /// The date from which a pattern could have been learned.
  [[nodiscard]] double first_day() const noexcept { return is_window_ ? past_->day(0) : day(0); }
  [[nodiscard]] double day(std::size_t time) const noexcept {
    return past_->day(panel_step(time << time_bits_));
  }

  struct Totals {
    std::size_t rows = 0;
    double weight = 0;
    double squared_weight = 0;
    std::vector<double> by_class;

    void merge(const Totals& other);
    /// What one row's luck is worth in a weighted log-likelihood.
    [[nodiscard]] double unit() const noexcept { return squared_weight / weight; }
  };
  [[nodiscard]] const Totals& totals() const noexcept { return totals_; }

  // Runs come in chunks, which threads can take apart.
  [[nodiscard]] std::size_t chunks() const noexcept {
    return (bundles().size() + per_chunk_ - 1) / per_chunk_;
  }
  template <class Visit>
  void for_each_run(std::size_t chunk, const Visit& visit) const {
    const std::size_t last = std::min(bundles().size(), (chunk + 1) * per_chunk_);
    for (std::size_t index = chunk * per_chunk_; index < last; ++index) {
      const Bundle bundle = bundles()[index];
      const std::size_t step = panel_step(bundle.step);
      const auto run = [&](std::size_t begin, std::size_t end, std::size_t known) {
        visit(Run{static_cast<RowIndex>(begin), static_cast<RowIndex>(end),
                  static_cast<RowIndex>(bundle.step >> time_bits_), static_cast<RowIndex>(known), 0,
                  bundle.weight});
      };
      if (known_.empty()) {
        const std::size_t known = known_at(step, record_.frame.timing);
        if (known > 0) run(bundle.begin, bundle.end, known);
        continue;
      }
      for (std::size_t row = bundle.begin; row < bundle.end; ++row) {
        run(row, row + 1, known_at(step, record_.frame.timing, known_[row]));
      }
    }
  }
  template <class Visit>
  void for_each_run(const Visit& visit) const {
    for (std::size_t chunk = 0; chunk < chunks(); ++chunk) for_each_run(chunk, visit);
  }

  /// A run for each row, series by series. Empty if the panel has no series.
  [[nodiscard]] const std::vector<Run>& by_series() const;

 private:
  Record record_;
  std::shared_ptr<const Past> past_;
  bool is_window_;
  OwnedRecord copy_;
  std::optional<std::vector<RowIndex>> kept_;  ///< The original's rows, unless all were kept.
  std::vector<RowIndex> panel_steps_;
  std::vector<RowIndex> known_;
  std::optional<Bundles> bundles_;
  std::size_t per_chunk_;
  unsigned time_bits_ = 0;
  Totals totals_;
  mutable std::vector<Run> by_series_;
};

}  // namespace forecheck
