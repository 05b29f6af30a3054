#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "forecheck/core/text.hpp"
#include "forecheck/kinds/probabilities/charts.hpp"
#include "forecheck/stats/scores/diagrams.hpp"

namespace forecheck::report {
namespace {

Chart roc_chart(Members members) {
  Chart chart{"ROC curve", rate_axis("False alarms, as a share of non-events"),
              rate_axis("Hits, as a share of events")};
  for (const ForecasterResult* member : members) {
    std::vector<Point> corners;
    for (const RocPoint& point : roc_curve(probability_scores(*member).events.front().curve)) {
      corners.push_back({point.false_alarm_rate, point.hit_rate,
                         corners.empty()
                             ? "never acting"
                             : fmt::format("acting from {:.3g}% up", 100 * point.threshold)});
    }
    chart.traces.push_back({title_of(*member), Mark::kMarkedLine,
                            static_cast<Ink>(chart.traces.size()), thinned(corners, 0.05)});
  }
  chart.traces.push_back({"always the base rate", Mark::kGuide, Ink::kBlack, {{0, 0}, {1, 1}}});
  return chart;
}

Chart murphy_chart(Members members) {
  constexpr int kThresholds = 100;
  const ChanceScale scale = ChanceScale::suiting(members, 0);
  const auto curve_of = [&, ends = scale.ends()](const std::vector<BandPoint>& cells) {
    std::vector<Point> curve;
    for (int i = 0; i < kThresholds; ++i) {
      // Midpoints, since forecasts are often round numbers, at which the curve jumps.
      const double at = std::lerp(ends.lower, ends.upper, (i + 0.5) / kThresholds);
      curve.push_back({at, elementary_score(cells, scale.chance_at(at))});
    }
    return curve;
  };
  Chart chart{"Murphy diagram", scale.axis("Probability at which you would act"), {"Mean cost", 0}};
  for (const ForecasterResult* member : members) {
    chart.traces.push_back({title_of(*member), Mark::kLine, static_cast<Ink>(chart.traces.size()),
                            curve_of(probability_findings(*member).bands.front())});
  }
  const double rate = probability_scores(*members.front()).events.front().base_rate;
  chart.traces.push_back(
      {"always the base rate", Mark::kGuide, Ink::kBlack, curve_of({{rate, 1, 0, 1, rate}})});
  return chart;
}

}  // namespace

void add_roc_and_murphy(Members forecasters, Document& document) {
  const auto rate_of = [](const ForecasterResult* one) {
    return probability_scores(*one).events.front().base_rate;
  };
  if (std::ranges::any_of(forecasters, [](double r) { return r == 0 || r == 1; }, rate_of)) return;
  std::string how_to_read =
      "Suppose that you act whenever the forecast is high enough. The ROC curve shows the hits "
      "that "
      "you could get for each rate of false alarms: higher is better. The Murphy diagram shows "
      "what "
      "your mistakes would cost if you took the forecasts at their word: lower is better. Both "
      "describe the rows seen, and the ROC curve runs high when there are few.";
  const auto [least, most] = std::ranges::minmax(forecasters, {}, rate_of);
  if (rate_of(least) != rate_of(most)) {
    how_to_read +=
        " The forecasters were judged on different rows, so their costs cannot be compared. The "
        "base "
        "rate is that of the first in each chart.";
  }
  Section& section = document.detail("What if you acted on the forecasts?");
  for (const Members members : groups_for_charts(forecasters)) {
    section.add(Charts{how_to_read, {roc_chart(members), murphy_chart(members)}});
    how_to_read = "The same for the other forecasters.";
  }
}

/// Discrimination against miscalibration.
void ProbabilityWords::add_score_charts(const Forecasters& forecasters, bool /*with_verdicts*/,
                                        const Overview& /*overview*/, Document& document) const {
  if (forecasters.size() < 2) return;
  constexpr std::size_t kMostLabelled = 12;

  constexpr std::size_t kMostDots = 1'000;
  const Mark mark = forecasters.size() <= kMostLabelled ? Mark::kNamedDots : Mark::kDots;
  Trace knowing{"knows something", mark, Ink::kBlue};
  Trace others{forecasters.front()->findings ? "knowledge not shown" : "no verdict", mark,
               Ink::kGrey};
  Point corner{0, 0};
  for (const std::size_t i : spread_indices(forecasters.size(), kMostDots)) {
    const ForecasterResult& forecaster = *forecasters[i];
    const double mcb = *(*forecaster.scores)["mcb"];
    const double dsc = *(*forecaster.scores)["dsc"];
    (forecaster.knows() ? knowing : others).points.push_back({mcb, dsc, title_of(forecaster)});
    corner = {std::max(corner.x, mcb), std::max(corner.y, dsc)};
  }
  // The diagonal should be in sight however small one of the two is.
  const double larger = std::max({corner.x, corner.y, 1e-6});
  const double right = 1.15 * std::max(corner.x, larger / 8);
  const double top = 1.15 * std::max(corner.y, larger / 8);
  const double end = std::min(right, top);
  Charts charts{
      "Higher is better at telling events apart, and further left is better calibrated. Above the "
      "dashed line, the Brier score was lower than that of always forecasting the base rate. This "
      "describes the rows seen, and both figures run high when there are few.",
      {{"",
        {"Miscalibration (MCB)", -right / 50, right},
        {"Discrimination (DSC)", -top / 30, top},
        {knowing,
         others,
         {"as good as the base rate", Mark::kGuide, Ink::kBlack, {{0, 0}, {end, end}}}}}}};
  if (forecasters.size() > kMostDots) {
    charts.how_to_read += fmt::format(" It shows {} of the {}, taken at even steps.",
                                      with_commas(kMostDots), with_commas(forecasters.size()));
  }
  document.detail("Discrimination against miscalibration").add(std::move(charts));
}

}  // namespace forecheck::report
