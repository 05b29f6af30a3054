#include <algorithm>
#include <map>

#include "forecheck/core/names.hpp"
#include "forecheck/kinds/amounts/words.hpp"

// The charts of a backtest: by lead, and by series.
namespace forecheck::report {
namespace {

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
    Trace trace{short_name(title_of(*one)), Mark::kMarkedLine,
                static_cast<Ink>(loss.traces.size())};
    Trace shares = trace;
    for (const std::size_t i : spread_indices(own.by_lead.size(), kMostPoints)) {
      trace.points.push_back({own.by_lead[i].lead, own.by_lead[i].loss});
      shares.points.push_back({own.by_lead[i].lead, own.by_lead[i].coverage});
    }
    for (Chart* chart : {&loss, &covered}) {
      chart->x.min = std::min(*chart->x.min, own.by_lead.front().lead);
      chart->x.max = std::max(*chart->x.max, own.by_lead.back().lead);
    }
    loss.traces.push_back(std::move(trace));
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
  if (!worst.each.empty())
    document.detail(prefix + "Which series are hardest?").add(std::move(worst));
}

}  // namespace forecheck::report
