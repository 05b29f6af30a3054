#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "forecheck/core/text.hpp"
#include "forecheck/document/numbers.hpp"
#include "forecheck/report/audit/parts.hpp"

namespace forecheck::report {
namespace {

struct ChartedClaim {
  const char* title;
  Evidence Claims::* final;
  double Checkpoint::* so_far;
  std::optional<Crossing> Curves::* crossed;
};

constexpr std::array<ChartedClaim, 2> kClaims = {
    {{"Evidence of knowledge", &Claims::knowledge, &Checkpoint::knowledge_log_e,
      &Curves::knowledge_crossed},
     {"Evidence of miscalibration", &Claims::miscalibration, &Checkpoint::calibration_log_e,
      &Curves::calibration_crossed}}};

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
  axis.meaning = [](double at) {
    return Audience{Medium::kPage, {}}.reads(odds_words(std::sinh(at) * std::numbers::ln10));
  };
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

const std::vector<Checkpoint>& checkpoints_of(const ForecasterResult* member) {
  return member->findings->curves->evidence;
}

std::string moment_words(const Checkpoint& point, bool is_exact) {
  const std::string row = "row " + with_commas(point.rows);
  const char* const when = !is_exact ? "no later than" : point.time.empty() ? "at" : "on";
  return point.time.empty() ? fmt::format("{} {}", when, row)
                            : fmt::format("{} {} ({})", when, short_name(point.time), row);
}

Chart evidence_over_time(Members members, const ChartedClaim& claim) {
  const bool has_dates = std::ranges::all_of(
      members, [](const auto* member) { return checkpoints_of(member).front().day.has_value(); });
  const auto place = [&](const Checkpoint& point) -> Point {
    return {has_dates ? *point.day : static_cast<double>(point.rows),
            evidence_position(point.*claim.so_far)};
  };
  Chart chart{evidence_title(members, claim), {}, {}};
  Trace crossings{"first reached the threshold", Mark::kDots, Ink::kBlack};
  Interval span = {HUGE_VAL, -HUGE_VAL};
  for (const ForecasterResult* member : members) {
    const std::vector<Checkpoint>& points = checkpoints_of(member);
    Trace& trace = chart.add_trace(title_of(*member), Mark::kMarkedLine);
    for (const Checkpoint& point : points) trace.points.push_back(place(point));
    span.cover({trace.points.front().x, trace.points.back().x});
    if (const std::optional<Crossing> first = *member->findings->curves.*claim.crossed) {
      crossings.points.emplace_back(place(points[first->checkpoint])).label =
          fmt::format("{}, row {}", title_of(*member), with_commas(points[first->checkpoint].rows));
    }
  }
  if (!crossings.points.empty()) chart.traces.push_back(std::move(crossings));
  const double threshold = evidence_position(log_needed(members, claim));
  chart.x = has_dates ? date_axis(span.lower, span.upper) : Axis{"Rows so far", 0, span.upper};
  chart.y = evidence_axis(chart, &Point::y, threshold);
  chart.add_horizontal_guide("evidence needed", threshold);
  return chart;
}

/// Empty if nobody reached the threshold.
std::string crossings_sentence(Members members, const ChartedClaim& claim) {
  std::vector<std::string> each;
  for (const ForecasterResult* member : members) {
    const std::optional<Crossing> first = *member->findings->curves.*claim.crossed;
    if (!first) continue;
    const std::span<const Checkpoint> since =
        std::span(checkpoints_of(member)).subspan(first->checkpoint);
    const bool fell_back = std::ranges::any_of(since, [&](const Checkpoint& point) {
      return point.*claim.so_far < log_needed(members, claim);
    });
    each.push_back(fmt::format("{} {}{}", title_of(*member),
                               moment_words(since.front(), first->is_exact),
                               fell_back ? ", though it fell back later" : ""));
  }
  if (each.empty()) return "";
  return fmt::format("{} first reached the threshold for {}.", claim.title, join(each, "; "));
}

Chart final_evidence(Members members, const ChartedClaim& claim) {
  Axis names{"Forecaster"};
  Trace enough{"enough evidence", Mark::kDots, Ink::kBlue};
  Trace short_of_it{"not enough", Mark::kDots, Ink::kGrey};
  for (const ForecasterResult* member : members) {
    const Evidence& evidence = member->findings->claims.*claim.final;
    (evidence.suffices() ? enough : short_of_it)
        .points.push_back({evidence_position(evidence.log_e), names.add_name(title_of(*member))});
  }
  Chart chart{evidence_title(members, claim), {}, names, {enough, short_of_it}};
  const double threshold = evidence_position(log_needed(members, claim));
  chart.x = evidence_axis(chart, &Point::x, threshold);
  chart.add_vertical_guide("evidence needed", threshold);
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
    document.charts(
        "How strong is the evidence?",
        {"A claim is shown if its dot is on or to the right of the dashed line." + scale,
         {final_evidence(forecasters, kClaims[0]), final_evidence(forecasters, kClaims[1])}});
    return;
  }
  Section& section = document.detail("How did the evidence grow?");
  for (const Members members : groups_for_charts(forecasters)) {
    section.add(Charts{
        !section.blocks.empty()
            ? "The same for the other forecasters."
            : "Each line is the evidence as it stood while rows came in. A claim is shown if its "
              "line ends on or above the dashed one." +
                  scale,
        {evidence_over_time(members, kClaims[0]), evidence_over_time(members, kClaims[1])}});
    for (const ChartedClaim& claim : kClaims) section.add(crossings_sentence(members, claim));
  }
  if (std::ranges::any_of(forecasters, [](const ForecasterResult* one) {
        return std::ranges::any_of(checkpoints_of(one), &Checkpoint::estimated);
      })) {
    section.add(
        Paragraph{"The copy was made afresh at only some of these points. Between "
                  "those, the evidence of knowledge is an estimate.",
                  Tone::kMuted});
  }
}

void add_copies(const Forecasters& forecasters, const Overview& overview, Document& document) {
  Charts charts{
      "The latest forecasts of one series, beside a copy that saw only what was public. Where the "
      "lines part, the forecaster said something of its own. It knows something if that predicts "
      "the outcomes."};
  for (const ForecasterResult* forecaster : forecasters) {
    const std::optional<CopyEvidence>& copy = forecaster->findings->copy;
    if (!copy || copy->latest.size() < 2) continue;
    Trace said{"forecast", Mark::kLine, Ink::kSky};
    // Dashed and on top, so that both show where they coincide.
    Trace copied{"copy", Mark::kGuide, Ink::kVermilion};
    for (const CopiedPoint& point : copy->latest) {
      said.points.push_back({point.time, point.forecast});
      copied.points.push_back({point.time, point.copy});
    }
    charts.each.push_back(
        {short_name(title_of(*forecaster)),
         time_axis(copy->is_dated, copy->latest.front().time, copy->latest.back().time),
         {words_for(overview).copied_axis(*copy, overview)},
         {copied, said}});
  }
  document.charts("Can a copy reproduce it?", std::move(charts));
}

}  // namespace forecheck::report
