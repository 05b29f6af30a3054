#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "forecheck/core/names.hpp"
#include "forecheck/kinds/amounts/words.hpp"

namespace forecheck::report {
namespace {

Chart fan_chart(const ForecasterResult& forecaster, const Overview& overview) {
  constexpr std::array kScales = {"{}", "ln(1 + {})", "square root of {}"};
  const Fan& fan = amount_findings(forecaster).fan;
  const auto scale = static_cast<std::size_t>(amount_scores(forecaster).form.transform);
  Chart chart{short_name(title_of(forecaster)) + (fan.is_one_of_several ? " (one series)" : ""),
              time_axis(fan.is_dated, fan.points.front().time, fan.points.back().time),
              {fmt::format(fmt::runtime(kScales.at(scale)), short_name(overview.outcome_name))},
              {{"outcome", Mark::kDots, Ink::kBlack}}};
  for (const FanPoint& point : fan.points)
    chart.traces[0].points.push_back({point.time, point.outcome});
  const std::size_t count = fan.levels.size();
  for (std::size_t low = (count + 1) / 2; low-- > 0;) {
    const std::size_t high = count - 1 - low;
    Trace trace{amount_scores(forecaster).form.is_point
                    ? "forecast"
                    : level_words(fan.levels[low]) + " quantile",
                Mark::kLine, Ink::kVermilion};
    if (low < high) {
      trace = {level_words(fan.levels[low]) + " to " + level_words(fan.levels[high]), Mark::kBand,
               low == 0 ? Ink::kSky : Ink::kBlue};
    }
    for (const FanPoint& point : fan.points) {
      trace.points.push_back({point.time, point.quantiles[low]});
      if (low < high) trace.upper.push_back({point.time, point.quantiles[high]});
    }
    chart.traces.push_back(std::move(trace));
  }
  return chart;
}

Chart coverage_chart(std::span<const ForecasterResult* const> forecasters) {
  Chart chart{"", rate_axis("Nominal coverage"), rate_axis("Share of outcomes inside")};
  for (const ForecasterResult* forecaster : forecasters) {
    Trace& trace = chart.add_trace(short_name(title_of(*forecaster)), Mark::kMarkedLine);
    const std::vector<amount::Coverage>& all = amount_scores(*forecaster).ranks.coverage;
    for (const std::size_t i : spread_indices(all.size(), 25))
      trace.points.push_back({all[i].nominal, all[i].observed});
  }
  chart.traces.push_back({"as promised", Mark::kGuide, Ink::kGrey, {{0, 0}, {1, 1}}});
  return chart;
}

Chart rank_chart(const ForecasterResult& forecaster) {
  constexpr double kThinnestBar = 0.02 - kLevelTie;
  const amount::Ranks& ranks = amount_scores(forecaster).ranks;
  Trace bars{"outcomes", Mark::kBand, Ink::kBlue};
  Trace outline{"", Mark::kLine, Ink::kBlue};
  double highest = 1.5;
  double from = 0;
  double share = 0;
  for (std::size_t bin = 0; bin < ranks.shares.size(); ++bin) {
    share += ranks.shares[bin];
    const double to = ranks.edges[bin + 1];
    if (to < 1 && (to - from < kThinnestBar || 1 - to < kThinnestBar)) continue;
    const double height = std::exchange(share, 0) / (to - from);
    for (const double x : {std::exchange(from, to), to}) bars.add_range({x, 0}, {x, height});
    highest = std::max(highest, height);
  }
  outline.points = bars.upper;
  Chart chart{short_name(title_of(forecaster)),
              {"Level of the forecast at which the outcome fell", 0, 1, true},
              {"Outcomes, over those expected", 0, std::ceil(2.1 * highest) / 2},
              {outline, bars}};
  chart.add_horizontal_guide("as promised", 1);
  return chart;
}

std::string loss_title(const ForecasterResult& forecaster) {
  const AmountScores& own = amount_scores(forecaster);
  if (own.form.is_point) return own.series.is_scaled ? "MASE" : "MAE";
  return std::string(own.series.is_scaled ? "Scaled " : "") +
         (own.form.is_quantiles() ? "WIS" : "CRPS");
}

void add_lead_charts(Members members, Charts& losses, Charts& coverage) {
  constexpr std::size_t kMostPoints = 60;
  const std::vector<amount::LeadScore>& first = amount_scores(*members.front()).series.by_lead;
  const double nominal = amount_scores(*members.front()).series.nominal;
  const Axis leads{"Steps ahead", first.front().lead, first.back().lead};
  Chart loss{"", leads, {loss_title(*members.front()), 0}};
  Chart covered{"", leads, rate_axis("Inside the " + level_words(nominal) + " interval")};
  for (const ForecasterResult* one : members) {
    const amount::SeriesScores& own = amount_scores(*one).series;
    Trace& trace = loss.add_trace(short_name(title_of(*one)), Mark::kMarkedLine);
    Trace shares = trace;
    for (const std::size_t i : spread_indices(own.by_lead.size(), kMostPoints)) {
      trace.points.push_back({own.by_lead[i].lead, own.by_lead[i].loss});
      shares.points.push_back({own.by_lead[i].lead, own.by_lead[i].coverage});
    }
    for (Chart* chart : {&loss, &covered}) {
      chart->x.min = std::min(*chart->x.min, own.by_lead.front().lead);
      chart->x.max = std::max(*chart->x.max, own.by_lead.back().lead);
    }
    if (own.nominal == nominal) covered.traces.push_back(std::move(shares));
  }
  covered.add_horizontal_guide("as promised", nominal);
  losses.each.push_back(std::move(loss));
  if (nominal > 0) coverage.each.push_back(std::move(covered));
}

Chart worst_chart(const ForecasterResult& forecaster) {
  Chart chart{short_name(title_of(forecaster)),
              {loss_title(forecaster), 0},
              {"Series"},
              {{"", Mark::kDots, Ink::kBlue}}};
  for (const auto& [name, loss] : amount_scores(forecaster).series.worst)
    chart.traces[0].points.push_back({loss, chart.y.add_name(short_name(name)), short_name(name)});
  return chart;
}

}  // namespace

void AmountWords::add_score_charts(const Forecasters& forecasters, bool with_verdicts,
                                   const Overview& overview, Document& document) const {
  const Members first = Members(forecasters).first(std::min(forecasters.size(), kMostInDetail));
  if (!with_verdicts) add_charts({first.begin(), first.end()}, overview, document);
  add_contest_charts(forecasters, "", document);
}

void AmountWords::add_charts(const Forecasters& forecasters, const Overview& overview,
                             Document& document) const {
  Charts fans{
      "The bands are the forecasts, and the dots what happened, for the latest steps. Bands that "
      "only trail the dots, a step behind, need no knowledge."};
  Charts histograms{
      "Where the outcomes fell within their forecasts, with ties spread evenly. The truth gives a "
      "flat line. High ends mean intervals that are too narrow, and a hump too wide; a high left "
      "side means forecasts that run too high."};
  Charts coverage{
      "How often each central interval held the outcome, ends included. Below the dashed line it "
      "is too narrow. Ties, such as zeros, lift even the truth above the line, and a forecaster "
      "who knows nothing can lie on it."};
  Forecasters with_intervals;
  for (const ForecasterResult* one : forecasters) {
    if (amount_findings(*one).fan.points.size() > 1) fans.each.push_back(fan_chart(*one, overview));
    if (!amount_scores(*one).form.is_point) histograms.each.push_back(rank_chart(*one));
    if (!amount_scores(*one).ranks.coverage.empty()) with_intervals.push_back(one);
  }
  for (std::size_t first = 0; first < with_intervals.size(); first += kInks) {
    coverage.each.push_back(coverage_chart(
        std::span(with_intervals).subspan(first, std::min(kInks, with_intervals.size() - first))));
  }
  document.charts("What was forecast, and what happened?", std::move(fans));
  document.charts("Do the intervals cover?", std::move(coverage));
  document.charts("Where did the outcomes fall?", std::move(histograms));
}

void AmountWords::add_contest_charts(const Forecasters& forecasters, const std::string& prefix,
                                     Document& document) const {
  Charts losses{"Lower is better. A model can lead on the first steps, and trail on later ones."};
  Charts coverage{"Below the dashed line, the intervals are too narrow at that lead."};
  Charts worst{
      "The series on which each model did worst. Look at these before you trust its mean."};
  std::map<std::string, Forecasters> by_loss;
  for (const ForecasterResult* one :
       Members(forecasters).first(std::min(forecasters.size(), kMostInDetail))) {
    const amount::SeriesScores& own = amount_scores(*one).series;
    if (own.by_lead.size() > 1) by_loss[loss_title(*one)].push_back(one);
    if (own.worst.size() > 1) worst.each.push_back(worst_chart(*one));
  }
  for (const auto& [title, alike] : by_loss) {
    for (const Members members : groups_for_charts(alike))
      add_lead_charts(members, losses, coverage);
  }
  if (!losses.each.empty()) {
    Section& section =
        document.detail(prefix + "How does it do further ahead?").add(std::move(losses));
    if (!coverage.each.empty()) section.add(std::move(coverage));
  }
  document.charts(prefix + "Which series are hardest?", std::move(worst));
}

}  // namespace forecheck::report
