#include "forecheck/audit/compare/umpire.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "forecheck/audit/amounts/contest.hpp"
#include "forecheck/audit/inversion.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/stats/class_totals.hpp"
#include "forecheck/stats/delong.hpp"
#include "forecheck/stats/design_effect.hpp"
#include "forecheck/stats/mean_scores.hpp"

namespace forecheck {
namespace {

double brier_loss_of(std::span<const double> forecast, Outcome outcome, Kind kind) {
  if (kind.is_one_event())
    return kind.brier_per_event() * (forecast[0] - outcome) * (forecast[0] - outcome);
  double loss = 0;
  for (std::size_t k = 0; k < forecast.size(); ++k) {
    const double miss = forecast[k] - (k == outcome ? 1 : 0);
    loss += miss * miss;
  }
  return loss;
}

void set_advantage(PairResult& pair, double sum, double squares, double scale) {
  const auto rows = static_cast<double>(pair.rows);
  const double mean = sum / rows;
  pair.advantage = scale * mean;
  pair.sd = scale * std::sqrt(std::max(0.0, squares / rows - mean * mean));
}

}  // namespace

Umpire::Umpire(const Dataset& dataset, const Panel& panel, const CompareOptions& options)
    : panel_(&panel),
      kind_(dataset.kind),
      field_(panel, kind_),
      metric_(kind_.is_amount() ? std::optional(metric_of(panel)) : std::nullopt),
      level_(options.level),
      withholds_(has_any(dataset.diagnostics, Severity::kWithholds)),
      min_rows_(dataset.min_rows) {}

double Umpire::score(std::size_t who, Contestant& contestant) const {
  OwnedRecord storage;
  const Record own = field_.paired(who, who, storage);
  contestant.rows = own.rows();
  if (own.rows() == 0) return 0;
  const ForecastColumn& column = panel_->forecasters[who];
  if (metric_ || !column.updates.empty()) {
    contestant.brier = mean_of(losses_of(column).losses);
    return 0;
  }
  contestant.brier = mean_scores(own)->brier;
  return inversion_of(own, *contestant.brier);
}

void Umpire::judge(PairResult& pair) const {
  OwnedRecord storage;
  const Record paired = field_.paired(pair.first, pair.second, storage);
  pair.rows = paired.rows();
  if (pair.rows == 0) return;
  pair.steps = paired.steps();
  if (!panel_->forecasters[pair.first].updates.empty() ||
      !panel_->forecasters[pair.second].updates.empty()) {
    average_over_time(pair);
    return;
  }
  const Differences differences = differences_of(paired);
  pair.is_uneven = are_uneven(differences.bounds());
  const Differences::Totals& totals = differences.totals();
  set_advantage(pair, totals.rival_loss - totals.own_loss, totals.squares, differences.unit());
  if (std::isfinite(totals.own_log) || std::isfinite(totals.rival_log))
    pair.log_advantage = (totals.own_log - totals.rival_log) / static_cast<double>(pair.rows);
  if (withholds_) return;
  pair.edge = edge_of(paired, differences, level_);
  pair.advantage = pair.edge->estimate;
  pair.cautious = pair.edge->count.rounds < pair.rows || pair.edge->count.lead > 1;
  if (paired.rows_share_steps()) pair.design_effect = design_effect(paired, differences.values());
}

/// Scores that are averaged over time get no verdict, only their difference.
void Umpire::average_over_time(PairResult& pair) const {
  const ScoreSheet::Line own = losses_of(panel_->forecasters[pair.first]);
  const ScoreSheet::Line rival = losses_of(panel_->forecasters[pair.second]);
  double sum = 0;
  double squares = 0;
  for (const auto& [i, j] : matches_of(own.events, rival.events)) {
    const double difference = rival.losses[j] - own.losses[i];
    sum += difference;
    squares += difference * difference;
  }
  set_advantage(pair, sum, squares, 1);
}

std::optional<AucPair> Umpire::aucs(const Contest& contest, std::size_t pair) const {
  OwnedRecord storage;
  const Record paired =
      field_.paired(contest.pairs[pair].first, contest.pairs[pair].second, storage);
  const auto found = delong_difference(paired.forecasts, paired.baseline, paired.outcomes);
  if (!found) return std::nullopt;
  if (withholds_) return AucPair{pair, found->first, found->second, {}, {}};
  return AucPair{pair, found->first, found->second, found->interval(level_), found->p_value()};
}

EdgeHistory Umpire::history(std::size_t leader, std::size_t rival) const {
  OwnedRecord storage;
  const Record paired = field_.paired(leader, rival, storage);
  EdgeHistory history{leader, rival, {}};
  for (std::size_t steps = 0; steps < paired.steps();) {
    steps = paired.frame.timing.ordered ? std::min(paired.steps(), steps + 1 + steps / 5)
                                        : paired.steps();
    const Record so_far = paired.first_steps(steps);
    const Edge edge = edge_of(so_far, differences_of(so_far), level_);
    history.points.push_back(
        {so_far.rows(), edge.estimate, edge.interval, edge.interval_is_anytime});
  }
  return history;
}

ScoreSheet::Line Umpire::losses_of(const ForecastColumn& column) const {
  const Updates& updates = column.updates;
  const std::span<const double> forecasts =
      updates.empty() ? std::span<const double>(column.forecasts) : updates.forecasts;
  const std::vector<RowIndex>& rows = updates.empty() ? column.rows : updates.rows;
  const std::size_t width = kind_.width();
  std::optional<amount::Forecast> stated;
  if (metric_ && !forecasts.empty()) stated.emplace(*column.stated);
  amount::Loss loss;
  ScoreSheet::Line line;
  for (std::size_t i = 0; i * width < forecasts.size(); ++i) {
    const auto forecast = forecasts.subspan(i * width, width);
    if (std::isnan(forecast[0])) continue;
    const RowIndex event = rows.empty() ? static_cast<RowIndex>(i) : rows[i];
    if (line.events.empty() || line.events.back() != event) {
      line.events.push_back(event);
      line.losses.push_back(0);
    }
    if (stated) loss.set(stated->at(forecast[0]), *metric_);
    line.losses.back() += (updates.empty() ? 1 : updates.shares[i]) *
                          (stated ? loss(panel_->amounts[event])
                                  : brier_loss_of(forecast, panel_->outcomes[event], kind_));
  }
  return line;
}

ScoreSheet Umpire::sheet() const {
  ScoreSheet sheet{panel_->outcomes.size()};
  sheet.lines.resize(panel_->forecasters.size());
  parallel_for(sheet.lines.size(),
               [&](std::size_t who) { sheet.lines[who] = losses_of(panel_->forecasters[who]); });
  return sheet;
}

std::vector<double> Umpire::base_rate_losses() const {
  std::vector<double> losses(panel_->outcomes.size());
  if (metric_) {
    std::ranges::transform(panel_->amounts, losses.begin(),
                           amount::climatology_loss(panel_->amounts, *metric_));
    return losses;
  }
  std::vector<double> rates;
  for (const std::size_t count : count_classes(panel_->outcomes, kind_.classes))
    rates.push_back(static_cast<double>(count) / static_cast<double>(losses.size()));
  const double half_norm = std::inner_product(rates.begin(), rates.end(), rates.begin(), 1.0) / 2;
  std::ranges::transform(panel_->outcomes, losses.begin(), [&](Outcome y) {
    return (kind_.is_binary() ? 1 : 2) * (half_norm - rates[y]);
  });
  return losses;
}

}  // namespace forecheck
