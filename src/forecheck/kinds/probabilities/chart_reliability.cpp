#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "forecheck/core/text.hpp"
#include "forecheck/kinds/probabilities/charts.hpp"

namespace forecheck::report {
namespace {

Trace histogram(const std::vector<BandPoint>& cells, const ChanceScale& scale, double rows) {
  const Interval range = scale.ends();
  constexpr std::size_t kBins = 20;
  constexpr double kOnTheEdge = 1e-9;  // A forecast of 0.3 belongs to the bin that starts there.
  const double width = (range.upper - range.lower) / kBins;
  std::array<double, kBins> shares{};
  for (const BandPoint& cell : cells) {
    const auto bin =
        static_cast<std::size_t>((scale.place(cell.forecast) - range.lower) / width + kOnTheEdge);
    shares[std::min(bin, kBins - 1)] += cell.rows / rows;
  }
  Trace bars{"share of forecasts", Mark::kHistogram, Ink::kGrey};
  for (std::size_t bin = 0; bin < kBins; ++bin) {
    const double left = range.lower + (static_cast<double>(bin) + 0.06) * width;
    const double right = left + 0.88 * width;
    bars.points.insert(bars.points.end(),
                       {{left, 0}, {left, shares[bin]}, {right, shares[bin]}, {right, 0}});
  }
  return bars;
}

Chart reliability_chart(const ForecasterResult& forecaster, std::size_t event,
                        const ChanceScale& scale) {
  const Interval range = scale.ends();
  const double span = range.upper - range.lower;
  const auto on_chart = [&](const std::vector<Point>& curve) { return thinned(curve, span / 120); };
  const auto in_frame = [&](double y) {
    return std::clamp(scale.place(y), range.lower, range.upper);
  };
  std::vector<Point> fit;
  for (const IsotonicBlock& block : probability_scores(forecaster).events[event].curve) {
    // Far outside the frame there is no detail to keep.
    const double y =
        std::clamp(scale.place(block.frequency()), range.lower - span, range.upper + span);
    fit.push_back({scale.place(block.lowest), y});
    if (block.highest > block.lowest) fit.push_back({scale.place(block.highest), y});
  }
  const std::vector<BandPoint>& cells = probability_findings(forecaster).bands[event];
  std::vector<Point> lower;
  std::vector<Point> upper;
  for (const BandPoint& cell : cells) {
    lower.push_back({scale.place(cell.forecast), in_frame(cell.lower)});
    upper.push_back({scale.place(cell.forecast), in_frame(cell.upper)});
  }
  if (cells.size() == 1) {  // A constant forecast's band needs a width to be seen.
    for (std::vector<Point>* edge : {&lower, &upper}) {
      const Point point = edge->front();
      *edge = {{point.x - span / 60, point.y}, {point.x + span / 60, point.y}};
    }
  }

  Chart chart{title_of(forecaster), scale.axis("Forecast probability"),
              scale.axis("How often it happened")};
  const Trace bars = histogram(cells, scale, static_cast<double>(forecaster.rows));
  const double tallest = std::ceil(20 * std::ranges::max(bars.points, {}, &Point::y).y - 1e-9) / 20;
  chart.below = {
      "Share", 0, tallest, true, {{0, "0%"}, {tallest, fmt::format("{:.0f}%", 100 * tallest)}}};
  chart.traces = {{"what happened", Mark::kLine, Ink::kBlue, on_chart(fit)},
                  {"forecast = frequency",
                   Mark::kGuide,
                   Ink::kBlack,
                   {{range.lower, range.lower}, {range.upper, range.upper}}},
                  {"90% band if the forecasts are right", Mark::kBand, Ink::kBlue, on_chart(lower),
                   on_chart(upper)},
                  bars};
  if (fit.size() == 1) chart.traces.push_back({"", Mark::kDots, Ink::kBlue, fit});
  return chart;
}

}  // namespace

void ProbabilityWords::add_charts(const Forecasters& forecasters, const Overview& overview,
                                  Document& document) const {
  if (!forecasters.front()->findings->curves) return;
  constexpr std::size_t kMostCharts = 36;
  const std::size_t events = probability_scores(*forecasters.front()).events.size();
  Charts charts{
      "Where the curve is above the diagonal, the event happened more often than forecast; where "
      "it is below, less often. If the forecasts are right and the rows independent, each point of "
      "the curve is in the band 9 times in 10, so a short excursion is no fault. The bars show "
      "which forecasts were issued."};
  if (events > 1) charts.how_to_read += " Each category is set against all the others.";
  if (events == 1 && !overview.kind.is_binary()) {
    charts.how_to_read += fmt::format(" The event is {}.", name_in_quotes(overview.labels[1]));
  }
  bool zoomed = false;
  bool has_log_odds = false;
  std::vector<ChanceScale> scales;
  scales.reserve(events);
  for (std::size_t event = 0; event < std::min(events, kMostCharts); ++event) {
    scales.push_back(ChanceScale::suiting(forecasters, event));
  }
  for (std::size_t i = 0; i < std::min(kMostCharts, forecasters.size() * events); ++i) {
    const ChanceScale& scale = scales[i % events];
    has_log_odds = has_log_odds || scale.is_log_odds;
    zoomed = zoomed || (!scale.is_log_odds && scale.range.upper - scale.range.lower < 1);
    Chart& chart =
        charts.each.emplace_back(reliability_chart(*forecasters[i / events], i % events, scale));
    if (events > 1) {
      chart.title = short_name(chart.title) + ": " + short_name(overview.labels[i % events]);
    }
  }
  if (zoomed) {
    charts.how_to_read +=
        " Axes are cut to the forecasts issued, so a curve may leave its frame where it rests on "
        "few rows.";
  }
  if (has_log_odds) {
    charts.how_to_read +=
        " Axes of log odds spread out the rare forecasts; on them, 0% and 100% lie on the frame.";
  }
  Section& section = document.detail("Do the probabilities mean what they say?");
  section.add(std::move(charts));
  if (const std::size_t all = forecasters.size() * events; all > kMostCharts) {
    section.add(Paragraph{
        fmt::format("These are the first {} of {} curves; ⟦--json⟧ ⟦--curves⟧ has them all.",
                    kMostCharts, with_commas(all)),
        Tone::kMuted});
  }
  if (events == 1) add_roc_and_murphy(forecasters, document);
}

}  // namespace forecheck::report
