#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <span>

#include "forecheck/core/text.hpp"
#include "forecheck/report/audit/parts.hpp"
#include "forecheck/report/numbers.hpp"

namespace forecheck::report {
namespace {

using Members = std::span<const ForecasterResult* const>;

struct ChartedClaim {
  const char* title;
  Evidence Claims::* final;
  double Checkpoint::* so_far;
};

constexpr std::array<ChartedClaim, 2> kClaims = {
    {{"Evidence of knowledge", &Claims::knowledge, &Checkpoint::knowledge_log_e},
     {"Evidence of miscalibration", &Claims::miscalibration, &Checkpoint::calibration_log_e}}};

/// Like a log scale near the threshold, but with room for odds of 10^100000 too.
double evidence_position(double log_e) { return std::asinh(log_e / std::numbers::ln10); }

std::string tick_of_power(int exponent) {
  if (std::abs(exponent) > 3) return power_of_ten(exponent);
  const double value = std::pow(10, exponent);
  return exponent > 0 ? with_commas(std::llround(value)) : fmt::format("{:g}", value);
}

Axis evidence_axis(const Chart& chart, double Point::* along, double threshold) {
  double low = 0;
  double high = threshold;
  for (const Trace& trace : chart.traces) {
    for (const Point& point : trace.points) {
      if (!std::isfinite(point.*along)) continue;
      low = std::min(low, point.*along);
      high = std::max(high, point.*along);
    }
  }
  const double margin = 0.08 * (high - low);
  Axis axis{"Evidence, as odds to 1", low - margin, high + margin, false, {{0, "1"}}};
  std::vector<int> exponents;
  for (int power = 1; power < 100'000'000; power *= 10) {
    exponents.insert(exponents.end(), {power, -power, 3 * power, -3 * power});
  }
  constexpr double kRoomy = 4;
  if (high - low < kRoomy) exponents.insert(exponents.end(), {2, -2});
  for (const int exponent : exponents) {
    const double at = std::asinh(exponent);
    if (*axis.min <= at && at <= *axis.max) axis.ticks.push_back({at, tick_of_power(exponent)});
  }
  std::ranges::sort(axis.ticks, {}, &Tick::at);
  return axis;
}

/// e-BH sets one threshold for everyone.
double log_needed(Members members, const ChartedClaim& claim) {
  return (members.front()->findings->claims.*claim.final).log_needed;
}

std::string evidence_title(Members members, const ChartedClaim& claim) {
  return fmt::format("{} ({} to 1 needed)", claim.title, needed_text(log_needed(members, claim)));
}

std::string odds_label(double log_e) { return "evidence: " + odds_words(log_e); }

Chart evidence_over_time(Members members, const ChartedClaim& claim) {
  Chart chart{evidence_title(members, claim), {}, {}};
  std::size_t fewest_rows = SIZE_MAX;
  std::size_t most_rows = 2;
  for (const ForecasterResult* member : members) {
    Trace trace{title_of(*member), Mark::kMarkedLine, static_cast<Ink>(chart.traces.size())};
    for (const Checkpoint& point : member->findings->curves->evidence) {
      const double log_e = point.*claim.so_far;
      trace.points.push_back({std::log10(static_cast<double>(point.rows)), evidence_position(log_e),
                              count_of(point.rows, "row") + ", " + odds_label(log_e)});
    }
    most_rows = std::max(most_rows, member->rows);
    fewest_rows = std::min(fewest_rows, member->findings->curves->evidence.front().rows);
    chart.traces.push_back(std::move(trace));
  }
  const double threshold = evidence_position(log_needed(members, claim));
  chart.x = log_axis("Rows so far", std::max(1.0, static_cast<double>(fewest_rows)),
                     static_cast<double>(most_rows));
  chart.y = evidence_axis(chart, &Point::y, threshold);
  chart.add_horizontal_guide("evidence needed", threshold);
  return chart;
}

Chart final_evidence(Members members, const ChartedClaim& claim) {
  Axis names{"Forecaster"};
  Trace enough{"enough evidence", Mark::kDots, Ink::kBlue};
  Trace short_of_it{"not enough", Mark::kDots, Ink::kGrey};
  for (const ForecasterResult* member : members) {
    const Evidence& evidence = member->findings->claims.*claim.final;
    (evidence.suffices() ? enough : short_of_it)
        .points.push_back({evidence_position(evidence.log_e), names.add_name(title_of(*member)),
                           odds_label(evidence.log_e)});
  }
  Chart chart{evidence_title(members, claim), {}, names, {enough, short_of_it}};
  const double threshold = evidence_position(log_needed(members, claim));
  chart.x = evidence_axis(chart, &Point::x, threshold);
  chart.add_vertical_guide("evidence needed", threshold);
  return chart;
}

/// The part of 0 to 1 worth showing: less than all of it if the event is rare, or all but sure.
Interval reliability_range(const Forecasters& forecasters, std::size_t event) {
  constexpr double kWorthShowing = 0.02;
  Interval used{1, 0};
  for (const ForecasterResult* forecaster : forecasters) {
    for (const IsotonicBlock& block : forecaster->scores->events[event].curve) {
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

Trace histogram(const std::vector<BandPoint>& cells, Interval range, double rows) {
  constexpr std::size_t kBins = 20;
  constexpr double kOnTheEdge = 1e-9;  // A forecast of 0.3 belongs to the bin that starts there.
  const double width = (range.upper - range.lower) / kBins;
  std::array<double, kBins> shares{};
  for (const BandPoint& cell : cells) {
    const auto bin = static_cast<std::size_t>((cell.forecast - range.lower) / width + kOnTheEdge);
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

Chart reliability_chart(const ForecasterResult& forecaster, std::size_t event, Interval range) {
  const double span = range.upper - range.lower;
  const auto on_chart = [&](const std::vector<Point>& curve) { return thinned(curve, span / 120); };
  const auto in_frame = [&](double y) { return std::clamp(y, range.lower, range.upper); };
  std::vector<Point> fit;
  for (const IsotonicBlock& block : forecaster.scores->events[event].curve) {
    // Far outside the frame there is no detail to keep.
    const double y = std::clamp(block.frequency(), range.lower - span, range.upper + span);
    fit.push_back({block.lowest, y});
    if (block.highest > block.lowest) fit.push_back({block.highest, y});
  }
  const std::vector<BandPoint>& cells = forecaster.findings->curves->bands[event];
  std::vector<Point> lower;
  std::vector<Point> upper;
  for (const BandPoint& cell : cells) {
    lower.push_back({cell.forecast, in_frame(cell.lower)});
    upper.push_back({cell.forecast, in_frame(cell.upper)});
  }
  if (cells.size() == 1) {  // A constant forecast's band needs a width to be seen.
    for (std::vector<Point>* edge : {&lower, &upper}) {
      const Point point = edge->front();
      *edge = {{point.x - span / 60, point.y}, {point.x + span / 60, point.y}};
    }
  }

  Chart chart{title_of(forecaster),
              {"Forecast probability", range.lower, range.upper, true},
              {"How often it happened", range.lower, range.upper, true}};
  const Trace bars = histogram(cells, range, static_cast<double>(forecaster.rows));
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

void add_evidence(const Forecasters& forecasters, Document& document) {
  const bool over_time = std::ranges::all_of(forecasters, [](const ForecasterResult* forecaster) {
    const auto& curves = forecaster->findings->curves;
    return curves && curves->evidence.size() > 1;
  });
  const std::string scale = " The scale is squeezed far from 1, and odds below 1 are no evidence.";
  if (!over_time) {
    document.detail("How strong is the evidence?")
        .add(Charts{
            "A claim is shown if its dot is on or to the right of the dashed line." + scale,
            {final_evidence(forecasters, kClaims[0]), final_evidence(forecasters, kClaims[1])}});
    return;
  }
  Section& section = document.detail("How did the evidence grow?");
  const std::size_t groups = (forecasters.size() + kInks - 1) / kInks;
  for (std::size_t i = 0; i < groups; ++i) {
    const std::size_t first = i * forecasters.size() / groups;
    const Members members =
        Members(forecasters).subspan(first, (i + 1) * forecasters.size() / groups - first);
    section.add(Charts{
        i > 0 ? "The same for the other forecasters."
              : "Each line is the evidence as it stood while rows came in. A claim is shown if its "
                "line ends on or above the dashed one." +
                    scale,
        {evidence_over_time(members, kClaims[0]), evidence_over_time(members, kClaims[1])}});
  }
}

void add_reliability(const Forecasters& forecasters, const Overview& overview, Document& document) {
  constexpr std::size_t kMostCharts = 36;
  const std::size_t events = forecasters.front()->scores->events.size();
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
  for (std::size_t i = 0; i < std::min(kMostCharts, forecasters.size() * events); ++i) {
    const Interval range = reliability_range(forecasters, i % events);
    zoomed = zoomed || range.upper - range.lower < 1;
    Chart& chart =
        charts.each.emplace_back(reliability_chart(*forecasters[i / events], i % events, range));
    if (events > 1) {
      chart.title = short_name(chart.title) + ": " + short_name(overview.labels[i % events]);
    }
  }
  if (zoomed) {
    charts.how_to_read +=
        " Axes are cut to the forecasts issued, so a curve may leave its frame where it rests on "
        "few rows.";
  }
  Section& section = document.detail("Do the probabilities mean what they say?");
  section.add(std::move(charts));
  if (const std::size_t all = forecasters.size() * events; all > kMostCharts) {
    section.add(Paragraph{
        fmt::format("These are the first {} of {} curves; ⟦--json⟧ ⟦--curves⟧ has them all.",
                    kMostCharts, with_commas(all)),
        Tone::kMuted});
  }
}

void add_decomposition(const Forecasters& forecasters, Document& document) {
  constexpr std::size_t kMostLabelled = 12;
  constexpr std::size_t kMostOnHover = 200;
  constexpr std::size_t kMostDots = 3'000;
  const Mark mark = forecasters.size() <= kMostLabelled ? Mark::kNamedDots : Mark::kDots;
  Trace knowing{"knows something", mark, Ink::kBlue};
  Trace others{forecasters.front()->findings ? "knowledge not shown" : "no verdict", mark,
               Ink::kGrey};
  Point corner{0, 0};
  for (const std::size_t i : spread_indices(forecasters.size(), kMostDots)) {
    const ForecasterResult& forecaster = *forecasters[i];
    const double mcb = *(*forecaster.scores)["mcb"];
    const double dsc = *(*forecaster.scores)["dsc"];
    (knows(forecaster) ? knowing : others)
        .points.push_back(
            {mcb, dsc, forecasters.size() <= kMostOnHover ? title_of(forecaster) : ""});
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
