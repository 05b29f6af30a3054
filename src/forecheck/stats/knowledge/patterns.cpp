#include "forecheck/stats/knowledge/patterns.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "forecheck/stats/knowledge/calendar.hpp"
#include "forecheck/stats/knowledge/regression.hpp"

namespace forecheck {
namespace {

/// Beyond this, a regression has so many parameters that only the baseline and the series are
/// tried.
constexpr std::size_t kMostClassesForCalendar = 40;

/// A pattern this near to counting in full counts by what is left. Otherwise one that was only just
/// strong enough to pass as knowledge would do so too often.
constexpr double kNearMiss = 2;

/// What fitting a constant to so many rows of pure noise gains, on average. It tends to 1/2.
double mean_gain_on_noise(std::size_t rows, double rate) {
  constexpr double kManyEvents = 15;
  constexpr std::size_t kMostEvents = 60;
  const auto n = static_cast<double>(rows);
  const double p = std::min(rate, 1 - rate);
  if (p == 0 || n * p > kManyEvents) return 0.5;
  const auto term = [](double count, double mean) {
    return count > 0 ? count * std::log(count / mean) : 0;
  };
  double chance = std::pow(1 - p, n);
  double gain = 0;
  for (std::size_t events = 0; events <= std::min(rows, kMostEvents); ++events) {
    const auto k = static_cast<double>(events);
    gain += chance * (term(k, n * p) + term(n - k, n * (1 - p)));
    chance *= (n - k) / (k + 1) * p / (1 - p);
  }
  return gain;
}

/// Series of a few rows each gain more than that half by luck. This is the excess, in all.
double luck_of_short_series(const Contested& rows) {
  const Record& record = rows.record();
  if (!record.kind.is_one_event() || record.frame.series.empty()) return 0;
  std::vector<std::size_t> sizes(std::ranges::max(record.frame.series) + 1);
  for (const RowIndex series : record.frame.series) ++sizes[series];
  const double rate = static_cast<double>(std::ranges::count(record.outcomes, 1)) /
                      static_cast<double>(record.rows());
  double excess = 0;
  for (const std::size_t size : sizes)
    excess += size > 0 ? mean_gain_on_noise(size, rate) - 0.5 : 0;
  return std::max(excess, 0.0) * rows.totals().unit();
}

class PatternSearch {
 public:
  PatternSearch(const Contested& rows, RivalFit counted, Search& search)
      : rows_(rows),
        cells_(std::make_shared<Cells>(rows)),
        ordered_(rows.record().frame.timing.ordered),
        baseline_(rows.record().baseline.empty() ? Features() : cells_->baseline()),
        last_(ordered_ ? cells_->last_outcome() : Features()),
        best_(std::move(counted)),
        search_(search) {
    search_.clearest = {best_.rival, best_.log_likelihood};
  }

  RivalFit strongest() && {
    const bool has_few_classes = rows_.record().kind.classes <= kMostClassesForCalendar;
    if (!baseline_.empty()) recalibrate_baseline(ordered_ && has_few_classes);
    bar_ = best_.log_likelihood;

    base_ = Regression(cells_, true, baseline_).with(last_);
    base_fit_ = base_->fit();
    if (series() > 1) count_if_clear(Rival::kSeries, base_fit_, base_->parameters(), {*base_});
    base_counts_ = series() > 1 && base_fit_ > needed(base_->parameters());
    if (best_.rival == Rival::kBaseline || best_.rival == Rival::kSeries)
      search_.plainest = search_.clearest;
    if (!has_few_classes) return std::move(best_);
    if (!baseline_.empty()) try_each(Rival::kBaseline, {cells_->baseline_curve()});
    if (ordered_) try_calendar();
    try_together();
    return std::move(best_);
  }

 private:
  /// A pattern that gained on the base regression by more than luck would.
  struct Shown {
    Rival rival;
    Features features;
    double gain;
    double searched;
    bool
        counted;  ///< Otherwise it may only mimic a drift, which the moving averages follow better.
  };

  [[nodiscard]] std::size_t series() const noexcept { return cells_->series_ends().size(); }
  [[nodiscard]] double free_classes() const noexcept {
    return static_cast<double>(rows_.record().kind.classes - 1);
  }

  /// Fitting d parameters to noise gains d / 2 on average, with a deviation of the root of that.
  /// More is asked where series multiply the parameters, since counting them costs so much.
  [[nodiscard]] double luck(double parameters, double for_series = 0) const {
    const double margin =
        std::max(1.5 * std::sqrt(parameters / 2), 1.5 + 3 * std::sqrt(for_series / 2));
    return (parameters / 2 + margin) * rows_.totals().unit();
  }
  [[nodiscard]] double needed(double parameters) const {
    if (base_counts_) return base_fit_ + luck(parameters - base_->parameters() + 2);
    return bar_ + short_series_ +
           luck(parameters, free_classes() * static_cast<double>(series() - 1));
  }

  [[nodiscard]] double near_miss() const noexcept { return kNearMiss * rows_.totals().unit(); }

  void count(Rival rival, double fit, std::vector<Regression> parts, double discount = 0) {
    const auto add_by_time = [&rows = rows_, parts = std::move(parts),
                              discount](std::span<double> by_time) {
      for (const Regression& part : parts) part.add_by_time(by_time);
      rows.for_each_run([&](const Run& run) {
        by_time[run.time] -= discount * (run.end - run.begin) * run.weight / rows.totals().weight;
      });
    };
    best_.keep_better({rival, fit - discount, add_by_time});
    if (discount == 0) search_.clearest.keep_better({rival, fit});
  }

  void count_if_clear(Rival rival, double fit, double parameters, std::vector<Regression> parts) {
    const double margin = needed(parameters) - (base_counts_ ? base_fit_ : bar_);
    count(rival, fit, std::move(parts),
          fit > needed(parameters) ? 0 : std::max(0.0, margin - near_miss()));
  }

  void recalibrate_baseline(bool with_averages) {
    Regression plain(cells_, false, baseline_);
    const double plain_fit = plain.fit();
    count(Rival::kBaseline, plain_fit, {plain});
    const auto add = [&](const Features& trend) {
      Regression trending = plain.with(trend);
      const double fit = trending.fit(best_.log_likelihood);
      count(Rival::kBaseline, fit, {std::move(trending)});
    };
    if (!with_averages) return;
    add(last_);
    for (std::size_t j = 0; j < Memory::kAverages; ++j) {
      add(cells_->moving_average(j, false));
      if (series() > 1) add(cells_->moving_average(j, true));
    }
  }

  /// Tries ever richer forms of one pattern. `searched` counts choices made beyond the fit, as
  /// parameters. Returns whether the pattern showed.
  bool try_each(Rival rival, const std::vector<Features>& forms, double searched = 0) {
    std::optional<Shown> shown;
    double clearest = 0;
    for (const Features& form : forms) {
      if (form.empty()) continue;
      search_.tried.push_back(rival);
      Regression wider = base_->with(form);
      const double parameters = wider.parameters() + searched;
      const double by_luck = base_fit_ + luck(parameters - base_->parameters());
      const double fit = wider.fit(std::min(by_luck, needed(parameters) - near_miss()));
      count_if_clear(rival, fit, parameters, {std::move(wider)});
      if (fit - by_luck <= clearest) continue;
      clearest = fit - by_luck;
      shown = {rival, form, fit - base_fit_, searched, fit > needed(parameters)};
    }
    if (shown) shown_.push_back(*shown);
    return shown.has_value();
  }

  /// A sharp pattern, such as a monsoon, shows first in the few harmonics and then needs more.
  void try_sharper(const Features& form) {
    Shown& blunt = shown_.back();
    if (form.empty() || !blunt.counted) return;
    Regression wider = base_->with(form);
    const double more = free_classes() * static_cast<double>(form.size() - blunt.features.size());
    const double by_luck = base_fit_ + blunt.gain + luck(more, more / 4);
    const double fit = wider.fit(by_luck);
    if (fit <= by_luck) return;
    blunt = {blunt.rival, form, fit - base_fit_, 0, true};
    const double parameters = wider.parameters();
    count_if_clear(blunt.rival, fit, parameters, {std::move(wider)});
  }

  void try_calendar() {
    if (series() > 1) try_in_each_series(Rival::kSeries, {});
    if (search_.clearest.rival == Rival::kSeries) search_.plainest = search_.clearest;
    const Features season = season_features(rows_, 4);
    const auto first = [&](std::ptrdiff_t harmonics) {
      return Features(season.begin(), season.begin() + std::ssize(season) * harmonics / 4);
    };
    if (try_each(Rival::kSeason, {first(1), first(2), season})) {
      try_sharper(season_features(rows_, 12));
    }
    const Features weekday = weekday_features(rows_);
    try_each(Rival::kWeekday, {weekday});
    const Features hour = hour_features(rows_, 2);
    if (try_each(Rival::kHour, {hour})) try_sharper(hour_features(rows_, 12));
    constexpr double kChoiceOfTime = 3;
    try_each(Rival::kJump,
             {jump_features(*cells_, false),
              baseline_.empty() ? Features() : jump_features(*cells_, true)},
             kChoiceOfTime);
    try_each(Rival::kTrend, {trend_features(rows_)});

    if (series() == 1) return;
    if (!season.empty()) try_in_each_series(Rival::kSeason, first(1));
    if (!season.empty()) try_in_each_series(Rival::kSeason, season);
    if (!weekday.empty()) try_in_each_series(Rival::kWeekday, weekday);
    if (!hour.empty()) try_in_each_series(Rival::kHour, hour);
  }

  /// Each station may have a season of its own.
  void try_in_each_series(Rival rival, const Features& form) {
    constexpr double kRowsPerParameter = 10;
    const auto slopes = static_cast<double>(baseline_.size() + last_.size() + form.size());
    const double parameters = static_cast<double>(series()) * free_classes() * (1 + slopes);
    if (static_cast<double>(rows_.totals().rows) < kRowsPerParameter * parameters) return;

    std::vector<Regression> parts;
    parts.reserve(series());
    for (std::size_t i = 0; i < series(); ++i) parts.push_back(base_->on_series(i).with(form));
    std::vector<double> fits(series());
    parallel_for(series(), [&](std::size_t i) { fits[i] = parts[i].fit(); });
    const double fit = std::accumulate(fits.begin(), fits.end(), 0.0);
    const double more = parameters - base_->parameters();
    if (fit > base_fit_ + luck(more, more))
      count_if_clear(rival, fit, parameters, std::move(parts));
  }

  void try_together() {
    // Where nothing counted alone, slow patterns together would only follow a drift.
    const auto is_slow = [](const Shown& shown) {
      return shown.rival == Rival::kSeason || shown.rival >= Rival::kJump;
    };
    double strongest_slow = 0;
    for (const Shown& shown : shown_)
      strongest_slow = std::max(strongest_slow, is_slow(shown) ? shown.gain : 0);
    if (std::ranges::none_of(shown_, &Shown::counted)) {
      std::erase_if(shown_, [&](const Shown& shown) {
        return is_slow(shown) && shown.gain < strongest_slow;
      });
    }
    if (shown_.size() < 2) return;
    Features all;
    double searched = 0;
    for (const Shown& shown : shown_) {
      all.insert(all.end(), shown.features.begin(), shown.features.end());
      searched += shown.searched;
    }
    const Shown& largest = *std::ranges::max_element(shown_, {}, &Shown::gain);
    Regression wider = base_->with(all);
    const double parameters = wider.parameters() + searched;
    // Patterns mimic each other, so the rest have to show beyond the largest.
    const double more = free_classes() * static_cast<double>(all.size() - largest.features.size());
    const double by_luck = base_fit_ + largest.gain + luck(more + searched - largest.searched);
    const double fit = wider.fit(by_luck);
    if (fit > by_luck) count_if_clear(largest.rival, fit, parameters, {std::move(wider)});
  }

  const Contested& rows_;
  std::shared_ptr<const Cells> cells_;
  bool ordered_;
  Features baseline_;
  Features last_;
  RivalFit best_;
  Search& search_;
  double short_series_ = luck_of_short_series(rows_);
  double bar_ = 0;  ///< The best of the rivals that always count.
  std::optional<Regression> base_;
  double base_fit_ = 0;
  bool base_counts_ = false;  ///< Then a pattern has to show beyond it.
  std::vector<Shown> shown_;
};

}  // namespace

RivalFit fit_patterns(const Contested& rows, RivalFit counted, Search& search) {
  if (rows.record().kind.classes > kMostClassesForCalendar && rows.record().baseline.empty() &&
      !rows.past().has_series()) {
    search.clearest = {counted.rival, counted.log_likelihood};
    return counted;
  }
  return PatternSearch(rows, std::move(counted), search).strongest();
}

}  // namespace forecheck
