#include "forecheck/table/panels/panels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "forecheck/core/text.hpp"
#include "forecheck/table/panels/events.hpp"
#include "forecheck/table/panels/forecast_columns.hpp"
#include "forecheck/table/panels/summary.hpp"
#include "forecheck/table/panels/trials.hpp"
#include "forecheck/table/panels/truth.hpp"

namespace forecheck::table {
namespace {

/// How values move from each to the next, gaps aside. Counting stops once they have gone both ways.
struct Course {
  std::size_t rises = 0;
  std::size_t falls = 0;
  std::size_t gaps = 0;

  [[nodiscard]] bool is_sorted() const noexcept { return (rises > 0) != (falls > 0); }
  [[nodiscard]] bool is_unsorted() const noexcept { return rises > 0 && falls > 0; }
};

template <class T>
Course course_of(const std::vector<T>& values, std::size_t stride) {
  Course course;
  double last = kNoForecast;
  for (std::size_t i = 0; i < values.size() && !course.is_unsorted(); i += stride) {
    const double value = values[i];
    course.rises += value > last ? 1 : 0;
    course.falls += value < last ? 1 : 0;
    if (std::isnan(value)) {
      ++course.gaps;
    } else {
      last = value;
    }
  }
  return course;
}

/// A baseline, or a forecast that was revised a few times, may only rise in true time order. So may
/// the few forecasts of someone who seldom answered.
bool has_sorted_forecasts(const Panel& panel) {
  constexpr std::size_t kManyChanges = 20;
  const std::size_t rows = panel.outcomes.size();
  std::size_t most_changes = 0;
  bool any_unsorted = false;
  for (std::size_t i = 0; i < panel.forecasters.size(); ++i) {
    const ForecastColumn& column = panel.forecasters[i];
    if (panel.baseline == i) continue;
    const std::size_t entries = column.rows.empty() ? rows : column.rows.size();
    const Course course = course_of(column.forecasts, column.forecasts.size() / entries);
    any_unsorted = any_unsorted || course.is_unsorted();
    if (course.is_sorted() && column.rows.empty() && 2 * course.gaps <= rows)
      most_changes = std::max(most_changes, course.rises + course.falls);
  }
  return most_changes > (any_unsorted ? std::min(kManyChanges - 1, rows / 2) : 0);
}

std::vector<RowIndex> step_ends_of(const std::vector<Code>& times) {
  std::vector<RowIndex> ends;
  if (std::ranges::adjacent_find(times) == times.end()) return ends;
  for_each_run(times, 0, times.size(), [&](std::size_t /*begin*/, std::size_t end) {
    ends.push_back(static_cast<RowIndex>(end));
  });
  return ends;
}

Names names_in(const Panel& panel) {
  Names names;
  for (const ForecastColumn& column : panel.forecasters) names.push_back(column.name);
  return names;
}

class PanelMaker {
 public:
  PanelMaker(const Context& context, const Timeline& timeline, IssueDates& issue_dates,
             bool is_binary)
      : context_(context),
        options_(context.options),
        timeline_(timeline),
        issue_dates_(issue_dates),
        is_binary_(is_binary) {}

  /// Any history is the last series.
  void add_group(std::span<Series> all) {
    const std::span<Series> group = all.first(all.size() - (all.back().is_history ? 1 : 0));
    reduce_to_events(context_, group, is_binary_, issue_dates_, scratch_);
    if (all.back().is_history) trim_history(group, all.back(), context_.findings);
    if (all.size() > 1) {
      if (std::optional<Alignment> alignment = align(context_, all, scratch_)) {
        add_panel(group, describe_columns(context_, group, false), *alignment);
        return;
      }
      if (!options_.baseline.empty() && !context_.plan.baseline) {
        throw InputError(
            "nothing tells which of the baseline's rows and the others' are about the same event",
            "Name the columns that identify one event: --event COL,COL.");
      }
      kept_apart_ = true;
      find_short_records(context_, group, short_records_);
    }
    for (Series& series : group) {
      std::vector<ForecastColumn> columns =
          describe_columns(context_, {&series, 1}, group.size() > 1);
      Alignment alignment = align_alone(series);
      add_panel({&series, 1}, std::move(columns), alignment);
    }
  }

  std::vector<Panel> finish() {
    std::vector<std::string>& notes = context_.findings.notes;
    if (!unresolved_.empty()) {
      context_.findings.warnings.push_back(
          "Left out, as no row has an outcome: " + quoted_list(unresolved_) + ".");
    }
    warn_of_short_records(short_records_, context_.findings);
    if (!options_.baseline.empty()) require_baseline();
    if (context_.purpose == ReadFor::kScores) return std::move(panels_);
    if (kept_apart_) {
      notes.emplace_back(
          "Each forecaster is taken on its own rows, as nothing tells which rows are the same "
          "event. To match them, pass --event.");
    }
    if (sorted_panels_ > 0) {
      notes.push_back(
          fmt::format("No column is taken as the time and the rows{} are sorted by outcome or by "
                      "forecast, so they are taken as unordered. If that is their true order, pass "
                      "--file-order.",
                      sorted_panels_ < panels_.size() ? " of some forecasters or groups" : ""));
    }
    if (order_is_unstated() && sorted_panels_ < panels_.size()) {
      notes.emplace_back(
          context_.plan.has_counts()
              ? "No column is taken as the time, so the trials are taken as unordered."
              : "No column is taken as the time, so the rows are taken to be in time order. Name "
                "one with "
                "--time, or pass --unordered if their order means nothing.");
    }
    return std::move(panels_);
  }

 private:
  [[nodiscard]] bool order_is_unstated() const {
    return context_.plan.keys.time.empty() && !options_.file_order && !options_.unordered;
  }

  void add_panel(std::span<Series> group, std::vector<ForecastColumn> columns,
                 Alignment& alignment) {
    Rows& events = alignment.events;
    Panel panel;
    if (!context_.plan.by.empty())
      panel.group = display_name(context_.table.groups[group.front().group]);
    if (events.size() == 0) {
      const std::string& name = columns.front().name;
      unresolved_.push_back(panel.group ? name + " in " + *panel.group : name);
      return;
    }
    issue_dates_.check_lead(group, alignment);
    place_columns(context_, group, alignment, std::move(columns), panel);
    if (!options_.baseline.empty() && !panel.baseline)
      panel.baseline = find_label(names_in(panel), options_.baseline);
    panel.outcomes = std::move(events.outcomes);
    panel.weights = std::move(events.amounts[kWeight]);
    set_timing(events, panel);
    set_segments(events, panel);
    if (context_.plan.has_counts()) expand_trials(events, panel);
    count_gaps(panel);
    for (Series& series : group) series = Series();
    panels_.push_back(std::move(panel));
  }

  void set_timing(const Rows& events, Panel& panel) {
    panel.timing = {options_.lead, options_.independent, !options_.unordered};
    if (const std::vector<Code>& times = events.keys.time; !times.empty()) {
      panel.step_ends = step_ends_of(times);
      panel.first_time = timeline_.spelling(times.front());
      panel.last_time = timeline_.spelling(times.back());
    }
    if (context_.purpose == ReadFor::kScores || !order_is_unstated()) return;
    const bool has_counts = context_.plan.has_counts();
    const bool by_outcome = course_of(panel.outcomes, 1).is_sorted();
    if (!has_counts && !by_outcome && !has_sorted_forecasts(panel)) return;
    sorted_panels_ += has_counts ? 0 : 1;
    panel.timing.ordered = false;
    if (options_.lead > 1 || (by_outcome && options_.segment_size)) {
      throw InputError(fmt::format("{} needs rows in time order, and these do not seem to be",
                                   options_.lead > 1 ? "--lead" : "--segment-size"),
                       "Name the time's column with --time, or pass --file-order.");
    }
  }

  void set_segments(const Rows& events, Panel& panel) {
    if (!events.keys.segment.empty()) {
      scratch_.restart();
      for (const Code code : events.keys.segment) panel.segments.push_back(scratch_(code));
    } else if (options_.segment_size || context_.plan.has_counts()) {
      // With counts these are rows of the file: the order of the trials within one is not known.
      const std::size_t size = options_.segment_size.value_or(1);
      for (std::size_t row = 0; row < events.size(); ++row) {
        panel.segments.push_back(static_cast<RowIndex>(row / size));
      }
    }
  }

  /// A group that lacks the baseline gets an empty one, and so is not held to a lower bar.
  void require_baseline() {
    const auto has_baseline = [](const Panel& panel) {
      return panel.baseline && !panel.forecasters[*panel.baseline].forecasts.empty();
    };
    if (panels_.empty()) return;
    const auto model = std::ranges::find_if(panels_, has_baseline);
    if (model == panels_.end()) {
      const Panel& panel = panels_.front();
      throw InputError(fmt::format("--baseline {} has no forecasts", in_quotes(options_.baseline)),
                       panel.baseline
                           ? "Check its column, and any --where and --na."
                           : "Name a column of probabilities or one of the forecasters: " +
                                 quoted_list(names_in(panel)) + ".");
    }
    const std::string name = model->forecasters[*model->baseline].name;
    Names lacking;
    for (Panel& panel : panels_) {
      if (has_baseline(panel)) continue;
      lacking.push_back(panel.group.value_or(panel.forecasters.front().name));
      if (panel.baseline) continue;
      panel.baseline = panel.forecasters.size();
      ForecastColumn& empty = panel.forecasters.emplace_back();
      empty.name = name;
      empty.without_forecast = panel.outcomes.size();
      empty.only_baseline = true;
    }
    if (lacking.empty()) return;
    context_.findings.warnings.push_back(fmt::format(
        "The baseline {} has no forecasts for {}, so no row there can be tested against it.",
        in_quotes(name), quoted_list(lacking)));
  }

  const Context& context_;
  const RecordOptions& options_;
  const Timeline& timeline_;
  IssueDates& issue_dates_;
  bool is_binary_;
  Renumbering scratch_;
  std::vector<Panel> panels_;
  Names unresolved_;
  Names short_records_;
  std::size_t sorted_panels_ = 0;
  bool kept_apart_ = false;
};

}  // namespace

std::vector<Panel> make_panels(const Context& context, const Timeline& timeline,
                               IssueDates& issue_dates, bool is_binary, const Progress& progress) {
  check_trial_total(context.table);
  std::vector<Series>& unsorted = context.table.series;
  std::vector<std::vector<Series>> groups(context.table.groups.size());
  std::vector<Code> forecasters(unsorted.size());
  std::ranges::transform(unsorted, forecasters.begin(), &Series::forecaster);
  for (const RowIndex i : stable_order(forecasters))
    groups[unsorted[i].group].push_back(std::move(unsorted[i]));
  unsorted.clear();

  PanelMaker maker(context, timeline, issue_dates, is_binary);
  for (std::size_t i = 0; i < groups.size(); ++i) {
    progress.update("ordering", i, groups.size());
    maker.add_group(groups[i]);
  }
  return maker.finish();
}

}  // namespace forecheck::table
