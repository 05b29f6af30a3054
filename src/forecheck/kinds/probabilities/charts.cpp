#include "forecheck/kinds/probabilities/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "forecheck/core/text.hpp"
#include "forecheck/stats/scores/corp.hpp"

namespace forecheck::report {
namespace {

Interval plain_range(Members forecasters, std::size_t event) {
  constexpr double kWorthShowing = 0.02;
  Interval used{1, 0};
  for (const ForecasterResult* forecaster : forecasters) {
    for (const IsotonicBlock& block : probability_scores(*forecaster).events[event].curve) {
      const bool is_large = block.rows >= kWorthShowing * static_cast<double>(forecaster->rows);
      used.lower = std::min({used.lower, block.lowest, is_large ? block.frequency() : 1});
      used.upper = std::max({used.upper, block.highest, is_large ? block.frequency() : 0});
    }
  }
  Interval range{0, 1};
  for (const double width : {0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001}) {
    if (used.upper <= 0.95 * width) range = {0, width};
    if (used.lower >= 1 - 0.95 * width) range = {1 - width, 1};
  }
  return range;
}

/// The share of rows that would be in the last tenth of the range, at 0 or at 1.
double crowding(Members forecasters, std::size_t event, Interval range) {
  const double corner = (range.upper - range.lower) / 10;
  double most = 0;
  for (const ForecasterResult* one : forecasters) {
    double rows = 0;
    for (const BandPoint& cell : probability_findings(*one).bands[event]) {
      const double from_end = std::min(cell.forecast, 1 - cell.forecast);
      if (0 < from_end && from_end < corner) rows += cell.rows;
    }
    most = std::max(most, rows / static_cast<double>(one->rows));
  }
  return most;
}

/// All the forecasts and frequencies that are not certain, with room to spare.
Interval odds_range(Members forecasters, std::size_t event) {
  constexpr double kLeast = 1e-6;
  Interval used{1 - kLeast, kLeast};
  for (const ForecasterResult* one : forecasters) {
    for (const IsotonicBlock& block : probability_scores(*one).events[event].curve) {
      for (const double chance : {block.lowest, block.highest, block.frequency()}) {
        if (chance <= 0 || chance >= 1) continue;
        used = {std::clamp(chance, kLeast, used.lower), std::clamp(chance, used.upper, 1 - kLeast)};
      }
    }
  }
  return {used.lower / (2 - used.lower), 2 * used.upper / (1 + used.upper)};  // Odds x 1/2 and 2.
}

/// The probabilities that a chart shows.
struct ChanceScale {
  Interval range = {0, 1};
  bool is_log_odds = false;

  [[nodiscard]] Axis axis(std::string title) const {
    if (is_log_odds) return log_odds_axis(std::move(title), range.lower, range.upper);
    return {std::move(title), range.lower, range.upper, true};
  }
  /// On log odds, a probability beyond the range goes at its end.
  [[nodiscard]] double place(double chance) const {
    if (!is_log_odds) return chance;
    const double shown = std::clamp(chance, range.lower, range.upper);
    return std::log(shown / (1 - shown));
  }
  [[nodiscard]] double chance_at(double place) const {
    return is_log_odds ? 1 / (1 + std::exp(-place)) : place;
  }
  [[nodiscard]] Interval ends() const { return {place(range.lower), place(range.upper)}; }
};

/// Less than all of 0 to 1 if the event is rare or all but sure, and log odds if many forecasts
/// would then still crowd into a corner. Each forecaster must have curves.
ChanceScale scale_suiting(Members forecasters, std::size_t event) {
  const Interval range = plain_range(forecasters, event);
  const double rate = probability_scores(*forecasters.front()).events[event].base_rate;
  if (std::abs(rate - 0.5) < 0.4 || crowding(forecasters, event, range) < 0.4) return {range};
  return {odds_range(forecasters, event), true};
}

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
    chart.add_trace(title_of(*member), Mark::kMarkedLine).points = thinned(corners, 0.05);
  }
  chart.traces.push_back({"always the base rate", Mark::kGuide, Ink::kBlack, {{0, 0}, {1, 1}}});
  return chart;
}

Chart murphy_chart(Members members) {
  constexpr int kThresholds = 100;
  const ChanceScale scale = scale_suiting(members, 0);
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
    chart.add_trace(title_of(*member), Mark::kLine).points =
        curve_of(probability_findings(*member).bands.front());
  }
  const double rate = probability_scores(*members.front()).events.front().base_rate;
  chart.traces.push_back(
      {"always the base rate", Mark::kGuide, Ink::kBlack, curve_of({{rate, 1, 0, 1, rate}})});
  return chart;
}

/// For forecasts of one event.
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
    scales.push_back(scale_suiting(forecasters, event));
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
    const double mcb = *forecaster.score("mcb");
    const double dsc = *forecaster.score("dsc");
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
  document.charts("Discrimination against miscalibration", std::move(charts));
}

}  // namespace forecheck::report
