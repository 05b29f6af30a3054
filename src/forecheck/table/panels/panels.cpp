#include "forecheck/table/panels/panels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "forecheck/core/text.hpp"
#include "forecheck/table/panels/events.hpp"
#include "forecheck/table/panels/forecast_columns.hpp"
#include "forecheck/table/panels/trials.hpp"

namespace forecheck::table {
namespace {

/// Whether the values only rise or only fall, and do change. Gaps are passed over unless they are
/// most of the values, since the few forecasts of someone who seldom answered may rise by luck.
template <class T>
bool looks_sorted(const std::vector<T>& values, std::size_t stride) {
  bool rises = false;
  bool falls = false;
  double last = kNoForecast;
  std::size_t gaps = 0;
  for (std::size_t i = 0; i < values.size() && !(rises && falls); i += stride) {
    const double value = values[i];
    rises = rises || value > last;
    falls = falls || value < last;
    if (std::isnan(value)) {
      gaps += stride;
    } else {
      last = value;
    }
  }
  return rises != falls && 2 * gaps <= values.size();
}

bool has_sorted_forecasts(const Panel& panel) {
  return std::ranges::any_of(panel.forecasters, [&](const ForecastColumn& column) {
    return column.rows.empty() &&
           looks_sorted(column.forecasts, column.forecasts.size() / panel.outcomes.size());
  });
}

std::vector<RowIndex> step_ends_of(const std::vector<Code>& times) {
  std::vector<RowIndex> ends;
  if (std::ranges::adjacent_find(times) == times.end()) return ends;
  for_each_run(times, 0, times.size(), [&](std::size_t /*begin*/, std::size_t end) {
    ends.push_back(static_cast<RowIndex>(end));
  });
  return ends;
}

class PanelMaker {
 public:
  PanelMaker(const Context& context, const Timeline& timeline, bool is_binary)
      : context_(context), options_(context.options), timeline_(timeline), is_binary_(is_binary) {}

  void add_group(std::span<Series> group) {
    reduce_to_events(context_, group, is_binary_, scratch_);
    if (group.size() > 1) {
      if (std::optional<Alignment> alignment = align(context_, group, scratch_)) {
        add_panel(group, describe_columns(context_, group, false), *alignment);
        return;
      }
      if (!options_.baseline.empty() && !context_.plan.baseline) {
        throw InputError(
            "nothing tells which of the baseline's rows and the others' are about the same event",
            "Name the columns that identify one event: --event COL,COL.");
      }
      kept_apart_ = true;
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
    if (context_.purpose == ReadFor::kScores) return std::move(panels_);
    if (kept_apart_) {
      notes.emplace_back(
          "Each forecaster is taken on its own rows, as nothing tells which rows are the same "
          "event. To match them, pass --event.");
    }
    if (sorted_panels_ > 0) {
      notes.push_back(
          fmt::format("There is no time column and the rows{} are sorted by outcome or by "
                      "forecast, so they are taken as unordered. If that is their true order, pass "
                      "--file-order.",
                      sorted_panels_ < panels_.size() ? " of some forecasters or groups" : ""));
    }
    if (order_is_unstated() && sorted_panels_ < panels_.size()) {
      notes.emplace_back(
          context_.plan.has_counts()
              ? "There is no time column, so the trials are taken as unordered."
              : "There is no time column, so the rows are taken to be in time order. Name one with "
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
    place_columns(context_, group, alignment, std::move(columns), panel);
    panel.outcomes = std::move(events.outcomes);
    panel.weights = std::move(events.amounts[kWeight]);
    set_timing(events, panel);
    set_segments(events, panel);
    if (context_.plan.has_counts()) expand_trials(events, panel);
    count_gaps(panel);
    if (!options_.baseline.empty()) set_baseline(panel);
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
    const bool by_outcome = looks_sorted(panel.outcomes, 1);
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

  void set_baseline(Panel& panel) const {
    Names names;
    for (const ForecastColumn& column : panel.forecasters) names.push_back(column.name);
    if (!panel.baseline) panel.baseline = find_label(names, options_.baseline);
    if (panel.baseline && !panel.forecasters[*panel.baseline].forecasts.empty()) return;
    throw InputError(
        fmt::format("--baseline {} has no forecasts{}", in_quotes(options_.baseline),
                    panel.group ? " in the group " + in_quotes(*panel.group) : ""),
        "Name a column of probabilities or one of the forecasters: " + quoted_list(names) + ".");
  }

  const Context& context_;
  const RecordOptions& options_;
  const Timeline& timeline_;
  bool is_binary_;
  Renumbering scratch_;
  std::vector<Panel> panels_;
  Names unresolved_;
  std::size_t sorted_panels_ = 0;
  bool kept_apart_ = false;
};

}  // namespace

std::vector<Panel> make_panels(const Context& context, const Timeline& timeline, bool is_binary,
                               const Progress& progress) {
  check_trial_total(context.table);
  std::vector<Series>& unsorted = context.table.series;
  std::vector<std::vector<Series>> groups(context.table.groups.size());
  std::vector<Code> forecasters(unsorted.size());
  std::ranges::transform(unsorted, forecasters.begin(), &Series::forecaster);
  for (const RowIndex i : stable_order(forecasters))
    groups[unsorted[i].group].push_back(std::move(unsorted[i]));
  unsorted.clear();

  PanelMaker maker(context, timeline, is_binary);
  for (std::size_t i = 0; i < groups.size(); ++i) {
    progress.update("ordering", i, groups.size());
    maker.add_group(groups[i]);
  }
  return maker.finish();
}

}  // namespace forecheck::table
