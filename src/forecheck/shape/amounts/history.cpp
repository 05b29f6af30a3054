#include <numeric>

#include "forecheck/core/large_vector.hpp"
#include "forecheck/shape/amounts/amounts.hpp"
#include "forecheck/shape/stages/stages.hpp"

// What was known of each series when each forecast was issued.
namespace forecheck::reading {
namespace {

/// One series' outcomes, in order of time.
struct SeriesPast {
  std::vector<Code> times;
  std::vector<double> values;
  std::vector<std::int64_t> ticks;  ///< They count the steps, with any that are missing.
  double step = 0;                  ///< On the timeline's scale. 0 if the times are only ranks.
  std::size_t season = 1;

  void count_steps(const Timeline& line) {
    ticks.resize(times.size());
    std::iota(ticks.begin(), ticks.end(), 0);
    step = 0;
    season = 1;
    if (line.values.empty() || times.size() < 2) return;
    const auto gap = [&](std::size_t i) {
      return line.values[times[i + 1]] - line.values[times[i]];
    };
    constexpr std::size_t kGapsSeen = 64;
    std::vector<double> gaps = tabulate(std::min(times.size() - 1, kGapsSeen), gap);
    std::ranges::sort(gaps);
    step = gaps[(gaps.size() - 1) / 2];
    if (line.is_dated) name_season(line);
    for (std::size_t i = 1; i < times.size() && step > 0; ++i)
      ticks[i] = ticks[i - 1] + steps_in(gap(i - 1));
  }

  /// At least one.
  [[nodiscard]] std::int64_t steps_in(double span) const {
    return span <= step || step == 0 ? 1 : std::llround(std::min(span / step, 1e9));
  }

  /// The place of the outcome at a step, before `end`. It is `end` if there is none.
  [[nodiscard]] std::size_t find(std::int64_t tick, std::size_t end) const {
    const std::size_t place = count_up_to(tick - 1);
    return place < end && ticks[place] == tick ? place : end;
  }
  [[nodiscard]] std::size_t count_up_to(std::int64_t tick) const {
    if (ticks.back() + 1 == std::ssize(ticks))
      return std::clamp<std::int64_t>(tick + 1, 0, std::ssize(ticks));
    return std::ranges::upper_bound(ticks, tick) - ticks.begin();
  }

 private:
  /// A day for shorter steps, a week for days, and otherwise a year.
  void name_season(const Timeline& line) {
    constexpr double kYear = 365.25;
    const auto is_weekday = [&](Code time) {
      return (std::llround(line.values[time]) % 7 + 10) % 7 < 5;
    };
    if (step == 1 && times.size() > 5 && std::ranges::all_of(times, is_weekday)) {
      season = 5;
      step = 0;
    } else if (step <= 1) {
      season =
          step == 1 ? 7 : std::max<std::int64_t>(1, std::llround(1 / std::max(step, 1 / kDay)));
    } else {
      season = std::max<std::int64_t>(1, std::llround(kYear / step));
      if (step > 27 && step < kYear + 2) step = kYear / static_cast<double>(season);
    }
  }
};

/// The sums of the errors of repeating the outcome of some steps before, up to each outcome.
class NaiveErrors {
 public:
  void fill(const SeriesPast& course, std::size_t lag) {
    sums_.assign(course.values.size() + 1, {});
    for (std::size_t i = 0; i < course.values.size(); ++i) {
      const std::size_t before = course.find(course.ticks[i] - static_cast<std::int64_t>(lag), i);
      const double error = course.values[i] - course.values[before];
      sums_[i + 1] = {sums_[i][0] + std::abs(error), sums_[i][1] + error * error,
                      sums_[i][2] + (before < i ? 1 : 0)};
    }
  }
  [[nodiscard]] Window after(std::size_t known) const {
    const auto [absolute, squared, count] = sums_[known];
    return count > 0 ? Window{absolute / count, squared / count} : Window{kNoForecast, kNoForecast};
  }

 private:
  std::vector<std::array<double, 3>> sums_;
};

class GroupHistory {
 public:
  GroupHistory(Table& table, const Recipe& recipe, std::span<Submission> group,
               std::span<const Code> known_times)
      : table_(table),
        recipe_(recipe),
        group_(group),
        known_times_(known_times),
        first_naive_(table.naive.size()) {
    Renumbering number_of;
    std::vector<Code> series;
    reserve_large(series, group.front().size);
    for (Submission& own : group) {
      starts_.push_back(series.size());
      for (std::size_t row = 0; row < own.size; ++row)
        series.push_back(own.keys[kSeries].empty() ? 0 : number_of(own.keys[kSeries][row]));
      own.keys[kWindow] = large_vector<Code>(own.size, kNoRow);
      own.keys[kAhead] = large_vector<Code>(own.size);
      if (recipe.has_naive_baseline()) own.keys[kNaive].assign(own.size, kNoRow);
    }
    if (recipe.has_naive_baseline()) table.naive.resize(first_naive_ + series.size(), kNoForecast);
    by_series_.fill(series, series.empty() ? 0 : std::ranges::max(series) + 1);
  }

  void measure() {
    constexpr std::size_t kSeriesATask = 64;
    std::vector<Part> parts((by_series_.size() + kSeriesATask - 1) / kSeriesATask);
    const auto for_each_series = [&](const auto& visit) {
      parallel_for(parts.size(), [&](std::size_t task) {
        for (std::size_t i = task * kSeriesATask;
             i < std::min(by_series_.size(), (task + 1) * kSeriesATask); ++i)
          visit(by_series_[i], parts[task]);
      });
    };
    for_each_series([&](std::span<RowIndex> rows, Part& part) { measure_series(rows, part); });
    for (Part& part : parts) {
      part.first_window = static_cast<Code>(table_.windows.size());
      table_.windows.insert(table_.windows.end(), part.windows.begin(), part.windows.end());
      table_.seasons.merge(part.seasons);
      table_.mixes_series = table_.mixes_series || part.mixes_series;
    }
    for_each_series([&](std::span<const RowIndex> rows, const Part& part) {
      for (const RowIndex index : rows) {
        const auto [own, row] = locate(index);
        if (!own->is_history) own->keys[kWindow][row] += part.first_window;
      }
    });
  }

 private:
  struct Part {
    std::vector<Window> windows;
    std::set<std::size_t> seasons;
    bool mixes_series = false;
    Code first_window = 0;
    SeriesPast course;
    NaiveErrors errors;
    std::vector<Code> cells, window_of;
  };

  [[nodiscard]] std::pair<Submission*, std::size_t> locate(RowIndex index) const {
    const std::size_t own =
        group_.size() == 1 ? 0 : std::ranges::upper_bound(starts_, index) - starts_.begin() - 1;
    return {&group_[own], index - starts_[own]};
  }

  /// Sorts the rows, and lists their outcomes. False if two of one time differ.
  bool trace(std::span<RowIndex> rows, Part& part) const {
    const auto time_of = [&](RowIndex index) {
      const auto [own, row] = locate(index);
      return own->keys[kTime].empty() ? own->origin(row) : own->keys[kTime][row];
    };
    if (!std::ranges::is_sorted(rows, {}, time_of)) std::ranges::sort(rows, {}, time_of);
    SeriesPast& course = part.course;
    course.times.clear();
    course.values.clear();
    part.cells.clear();
    bool is_one = true;
    for (const RowIndex index : rows) {
      const auto [own, row] = locate(index);
      if (const Code time = time_of(index); course.times.empty() || course.times.back() != time) {
        course.times.push_back(time);
        course.values.push_back(own->amounts[kValue][row]);
      }
      is_one = is_one && course.values.back() == own->amounts[kValue][row];
      part.cells.push_back(static_cast<Code>(course.times.size() - 1));
    }
    course.count_steps(table_.timelines.resolved);
    if (recipe_.season > 0) course.season = recipe_.season;
    return is_one;
  }

  /// How many of the outcomes a row's forecast knew, and its lead.
  [[nodiscard]] std::pair<std::size_t, std::int64_t> standing(const SeriesPast& course,
                                                              std::size_t cell, Code issue,
                                                              std::size_t first_forecast,
                                                              std::size_t hint) const {
    const Timelines& lines = table_.timelines;
    if (recipe_.is_one_round)
      return {first_forecast, course.ticks[cell] - course.ticks[first_forecast] + 1};
    if (issue == kNoTime || (!recipe_.has_leads && !lines.are_comparable)) {
      const auto lead = static_cast<std::int64_t>(recipe_.lead);
      return {course.count_up_to(course.ticks[cell] - lead), lead};
    }
    if (recipe_.has_leads) {
      const std::int64_t lead = lines.leads[issue] + (lines.leads_start_at_0 ? 1 : 0);
      return {course.count_up_to(course.ticks[cell] - lead), lead};
    }
    const std::span<const Code> earlier = std::span(course.times).first(cell);
    // Rows of one issue are usually together.
    const Code bound = known_times_[issue];
    const bool is_as_before = hint <= cell && (hint == 0 || earlier[hint - 1] < bound) &&
                              (hint == cell || earlier[hint] >= bound);
    const std::size_t known =
        is_as_before ? hint : std::ranges::lower_bound(earlier, bound) - earlier.begin();
    const double wait =
        lines.issued.values.empty() || course.step == 0
            ? 0
            : lines.resolved.values[course.times[known]] - lines.issued.values[issue];
    return {known, course.ticks[cell] - course.ticks[known] + course.steps_in(wait)};
  }

  /// The last outcome that was known or, for a season, the last at the same point of one.
  [[nodiscard]] double naive_forecast(const SeriesPast& course, std::size_t cell,
                                      std::size_t known) const {
    if (known == 0) return kNoForecast;
    if (recipe_.baseline.as<Rival>()->name == "naive") return course.values[known - 1];
    const auto season = static_cast<std::int64_t>(course.season);
    const std::int64_t seasons =
        (course.ticks[cell] - course.ticks[known - 1] + season - 1) / season;
    const std::size_t place = course.find(course.ticks[cell] - seasons * season, known);
    return place < known ? course.values[place] : kNoForecast;
  }

  void measure_series(std::span<RowIndex> rows, Part& part) {
    const bool is_one = trace(rows, part);
    const SeriesPast& course = part.course;
    const std::size_t cells = course.times.size();
    part.mixes_series = part.mixes_series || !is_one;
    if (cells > 1) part.seasons.insert(course.season);
    part.errors.fill(course, course.season);
    double in_hindsight = part.errors.after(cells).absolute;
    if (!(in_hindsight > 0)) {
      NaiveErrors by_step;
      by_step.fill(course, 1);
      in_hindsight = by_step.after(cells).absolute;
    }
    part.window_of.assign(cells, kNoRow);
    std::size_t first_forecast = cells;
    std::size_t last_known = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto [own, row] = locate(rows[i]);
      if (own->is_history) continue;
      const std::size_t cell = part.cells[i];
      first_forecast = std::min(first_forecast, cell);
      const auto [known, lead] =
          standing(course, cell, own->keys[kIssued].empty() ? kNoTime : own->keys[kIssued][row],
                   first_forecast, last_known);
      last_known = known;
      if (part.window_of[known] == kNoRow) {
        part.window_of[known] = static_cast<Code>(part.windows.size());
        part.windows.emplace_back(part.errors.after(is_one ? known : 0)).in_hindsight =
            is_one ? in_hindsight : kNoForecast;
      }
      own->keys[kWindow][row] = part.window_of[known];
      own->keys[kAhead][row] = static_cast<Code>(std::min<std::int64_t>(lead, kNoRow));
      if (own->keys[kNaive].empty() || !is_one) continue;
      own->keys[kNaive][row] = static_cast<Code>(first_naive_ + rows[i]);
      table_.naive[first_naive_ + rows[i]] = naive_forecast(course, cell, known);
    }
  }

  Table& table_;
  const Recipe& recipe_;
  std::span<Submission> group_;
  std::span<const Code> known_times_;
  std::size_t first_naive_;
  std::vector<std::size_t> starts_;  ///< Rows are numbered on through the submissions.
  Buckets by_series_;
};

/// For each time of issue: how many times had come, short of the first that it forecast.
std::vector<Code> known_times_of(const Table& table) {
  const Timelines& lines = table.timelines;
  if (!lines.are_comparable) return {};
  std::vector<Code> known = lines.known_by_issue();
  for (const Submission& own : table.submissions) {
    for (std::size_t row = 0; row < own.keys[kIssued].size() && !own.is_history; ++row) {
      const Code issue = own.keys[kIssued][row];
      const Code time = own.keys[kTime][row];
      if (issue != kNoTime && time < known[issue] && !lines.is_late(issue, time))
        known[issue] = time;
    }
  }
  return known;
}

}  // namespace

void measure_history(Table& table, const Recipe& recipe) {
  if (!recipe.has(kTime) && recipe.order != Order::kFile) {
    if (!recipe.needs_history()) return;
    throw InputError("scales, leads and naive forecasts need the order of the rows",
                     "Pass ⟦--time COL⟧ or ⟦--file-order⟧.");
  }
  const std::vector<Code> known_times = known_times_of(table);
  for_each_group(table.submissions, [&](std::span<Submission> group) {
    GroupHistory(table, recipe, group, known_times).measure();
  });
  if (table.mixes_series && recipe.needs_history())
    throw InputError("rows of one time have different outcomes, so they are several series",
                     "Name what tells them apart: ⟦--series COL⟧.");
  table.shared_windows = std::exchange(table.windows, {});
  for (Submission& own : table.submissions) {
    if (recipe.keeps_file_order()) own.keys[kTime] = own.keys[kIssued] = std::vector<Code>();
  }
}

void hand_over_history(const Table& table, const Recipe& recipe, const Rows& events, Panel& panel) {
  const std::vector<Code>& windows = events.keys[kWindow];
  if (windows.empty()) return;
  std::vector<Origin> origins = large_vector<Origin>(windows.size());
  for (std::size_t row = 0; row < origins.size(); ++row)
    origins[row] = {windows[row], events.keys[kAhead][row]};
  if (recipe.is_one_round)
    panel.frame.timing.lead = std::max<std::size_t>(1, std::ranges::max(events.keys[kAhead]));
  panel.origins = std::move(origins);
  panel.windows = table.shared_windows;
  if (!recipe.has_naive_baseline()) return;
  const std::string& name = recipe.baseline.as<Rival>()->name;
  panel.baseline =
      std::ranges::find(panel.forecasters, name, &ForecastColumn::name) - panel.forecasters.begin();
  if (*panel.baseline < panel.forecasters.size()) return;
  std::vector<double> values = mapped(events.keys[kNaive], [&](Code place) {
    return place == kNoRow ? kNoForecast : table.naive[place];
  });
  RowList places =
      tabulate(events.size, [&](RowIndex row) { return std::isnan(values[row]) ? kNoRow : row; });
  const auto gaps = static_cast<std::size_t>(std::ranges::count(places, kNoRow));
  if (gaps == places.size()) places.clear();
  const Form form{
      .levels = {0.5}, .transform = recipe.formulas.front().form->transform, .is_point = true};
  panel.forecasters.push_back({.name = name,
                               .without_forecast = gaps,
                               .only_baseline = recipe.purpose == ReadFor::kVerdicts,
                               .amounts = {std::make_shared<const AmountForecasts>(
                                               AmountForecasts{form, std::move(values)}),
                                           std::move(places)}});
}

}  // namespace forecheck::reading
