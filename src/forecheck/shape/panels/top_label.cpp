#include "forecheck/core/likeliest_class.hpp"
#include "forecheck/shape/stages/stages.hpp"

// Confidence calibration, as in Guo, Pleiss, Sun and Weinberger (2017), ICML 34, 1321-1330.

namespace forecheck::reading {
namespace {

/// What the baseline said of an event, which is a column's `entry`. Empty if nothing.
std::span<const double> baseline_at(const Panel& panel, const ForecastColumn& column,
                                    std::size_t entry, RowIndex row, std::size_t width) {
  if (!column.baseline.empty()) return {&column.baseline[entry * width], width};
  const ForecastColumn& shared = panel.forecasters[panel.baseline.value_or(0)];
  if (shared.forecasts.empty()) return {};
  if (shared.rows.empty()) return {&shared.forecasts[row * width], width};
  const auto found = std::ranges::equal_range(shared.rows, row);
  if (found.empty()) return {};
  return {&shared.forecasts[(found.begin() - shared.rows.begin()) * width], width};
}

/// One series for each pair of a series and a class. Empty if there is only one.
RowList joint_series(const RowList& series, const RowList& classes) {
  std::map<std::pair<RowIndex, RowIndex>, RowIndex> numbers;
  RowList joint(classes.size());
  for (std::size_t row = 0; row < joint.size(); ++row) {
    const std::pair key(series.empty() ? 0 : series[row], classes[row]);
    joint[row] = numbers.try_emplace(key, numbers.size()).first->second;
  }
  return numbers.size() > 1 ? joint : RowList();
}

Panel confidence_of(const Panel& whole, Kind kind, const ForecastColumn& column, bool by_class) {
  const std::size_t width = kind.width();
  RowList rows;
  RowList known;
  RowList classes;
  std::vector<Outcome> hits;
  std::vector<double> confidences;
  std::vector<double> baseline;
  bool impossible_is_same = true;
  for (std::size_t i = 0; i * width < column.forecasts.size(); ++i) {
    const std::span<const double> forecast(&column.forecasts[i * width], width);
    if (std::isnan(forecast[0])) continue;
    const RowIndex row = rows.emplace_back(column.row_of(i));
    const std::size_t top = classes.emplace_back(likeliest_class(forecast));
    if (!column.known_steps.empty()) known.push_back(column.known_steps[i]);
    hits.push_back(whole.outcomes[row] == top ? 1 : 0);
    confidences.push_back(probability_of(forecast, top));
    if (probability_of(forecast, whole.outcomes[row]) == 0 && confidences.back() < 1)
      impossible_is_same = false;
    if (!whole.baseline) continue;
    const std::span<const double> rival = baseline_at(whole, column, i, row, width);
    baseline.push_back(rival.empty() ? kNoForecast : probability_of(rival, top));
  }
  Panel panel;
  copy_events(whole, kind, rows, known, panel);
  panel.frame.runners.clear();
  panel.outcomes = std::move(hits);
  if (by_class) panel.frame.series = joint_series(panel.frame.series, classes);
  panel.forecasters.push_back(
      {.name = column.name,
       .forecasts = std::move(confidences),
       .known_steps = std::exchange(panel.frame.known_steps, {}),
       .without_outcome = column.without_outcome + column.without_forecast,
       .first_impossible = impossible_is_same ? column.first_impossible : Boxed<Location>()});
  if (!whole.baseline) return panel;
  const ForecastColumn& rival = whole.forecasters[*whole.baseline];
  panel.baseline = &rival == &column ? 0 : 1;
  if (&rival == &column) return panel;
  const auto gaps = std::ranges::count_if(baseline, [](double p) { return std::isnan(p); });
  panel.forecasters.push_back({.name = rival.name,
                               .forecasts = std::move(baseline),
                               .without_forecast = static_cast<std::size_t>(gaps),
                               .only_baseline = true});
  return panel;
}

/// What a classifier gave to what happened: first by its call alone, and then by its confidence.
std::array<std::vector<double>, 2> chances_given(const Panel& panel, const ForecastColumn& column,
                                                 Kind kind, const Recipe& recipe) {
  const std::size_t width = kind.width();
  std::array<std::vector<double>, 2> given;
  for (std::size_t i = 0; i < column.entries(kind); ++i) {
    const std::span<const double> forecast(&column.forecasts[i * width], width);
    const std::size_t top = likeliest_class(forecast);
    const bool is_right = recipe.judges_top_label ? top == panel.outcomes[column.row_of(i)]
                                                  : forecast[0] < kWrongClass;
    const double confidence = recipe.judges_top_label ? probability_of(forecast, top)
                                                      : forecast[0] - (is_right ? 0 : kWrongClass);
    given[0].push_back(std::isnan(confidence) ? kNoForecast : static_cast<double>(is_right));
    given[1].push_back(is_right ? confidence : 1 - confidence);
  }
  return given;
}

}  // namespace

void take_top_labels(Table& table, const Recipe& recipe) {
  const Dataset& dataset = table.dataset;
  Dataset binary{
      {Kind::Family::kTopLabel}, {}, dataset.outcome_name, {"another class", "the predicted class"},
      dataset.checksums,         {}, dataset.baseline_is};
  for (const Panel& panel : dataset.panels) {
    for (const ForecastColumn& column : panel.forecasters) {
      if (column.only_baseline || column.forecasts.empty()) continue;
      binary.panels.push_back(
          confidence_of(panel, dataset.kind, column, recipe.classes_are_series()));
    }
  }
  table.dataset = std::move(binary);
}

void pair_top_labels(Table& table, const Recipe& recipe) {
  Dataset& dataset = table.dataset;
  for (Panel& panel : std::exchange(dataset.panels, {})) {
    std::array contests = {panel, panel};
    for (std::size_t who = 0; who < panel.forecasters.size(); ++who) {
      const ForecastColumn& column = panel.forecasters[who];
      auto given = chances_given(panel, column, dataset.kind, recipe);
      for (const std::size_t k : {0, 1}) {
        contests[k].forecasters[who].forecasts = std::move(given[k]);
        contests[k].forecasters[who].baseline = {};
      }
    }
    for (std::size_t k = 0; const char* name : {"accuracy", "confidence"}) {
      Panel& contest = dataset.panels.emplace_back(std::move(contests[k++]));
      contest.group = (panel.group ? *panel.group + ", " : "") + name;
      contest.outcomes = std::vector<Outcome>(panel.size(), 1);
    }
  }
  dataset.kind = {Kind::Family::kOwnOutcomes};
  dataset.labels = {"another class", "the predicted class"};
}

}  // namespace forecheck::reading
