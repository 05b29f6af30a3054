#include "forecheck/compare/pair_test.hpp"

#include <algorithm>
#include <cmath>

#include "forecheck/audit/inversion.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/stats/rounds/design_effect.hpp"
#include "forecheck/stats/scores/delong.hpp"

namespace forecheck {
namespace {

/// Whether the widest of a pair's bounds is over 100 times the median of those that are not 0.
bool are_uneven(std::span<const Interval> bounds) {
  std::vector<double> widths;
  for (const auto [lower, upper] : bounds) {
    if (upper > lower) widths.push_back(upper - lower);
  }
  if (widths.empty()) return false;
  const auto median = widths.begin() + std::ssize(widths) / 2;
  std::ranges::nth_element(widths, median);
  return std::ranges::max(widths) > 100 * *median;
}

void set_advantage(PairResult& pair, double sum, double squares, double scale) {
  const auto rows = static_cast<double>(pair.rows);
  const double mean = sum / rows;
  pair.advantage = scale * mean;
  pair.sd = scale * std::sqrt(std::max(0.0, squares / rows - mean * mean));
}

}  // namespace

PairTest::PairTest(const Dataset& dataset, const Panel& panel, const CompareOptions& options,
                   std::string_view score)
    : panel_(&panel),
      kind_(dataset.kind),
      field_(panel, kind_),
      scorer_(kind_of(kind_).scorer_for(panel, kind_, score.empty() ? dataset.score : score)),
      level_(options.level),
      withholds_(dataset.diagnostics.has(Severity::kWithholds)),
      min_rows_(dataset.min_rows) {}

double PairTest::score(std::size_t who, Contestant& contestant) const {
  OwnedRecord storage;
  const Record own = field_.paired(who, who, storage);
  contestant.rows = own.rows();
  if (own.rows() == 0) return 0;
  const ForecastColumn& column = panel_->forecasters[who];
  const auto quick = column.updates.empty() ? scorer_->mean_loss(own) : std::nullopt;
  contestant.mean_loss = quick ? *quick : mean_of(losses_of(column).losses);
  return quick ? inversion_of(own, *quick) : 0;
}

void PairTest::describe(std::size_t who, Contestant& contestant) const {
  if (contestant.rows == 0) return;
  OwnedRecord storage;
  Record own = field_.paired(who, who, storage);
  own.amounts.baseline = {};
  Figures figures(own, {.series_names = panel_->series_names});
  figures.skip_dear_scores();
  contestant.scores = std::make_shared<const Scores>(Scores::of(figures));
  contestant.coverage_50 = find_figure("coverage_50")->of(figures);
  contestant.coverage_95 = find_figure("coverage_95")->of(figures);
}

void PairTest::judge(PairResult& pair) const {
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
  const Differences differences = scorer_->differences(paired);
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
void PairTest::average_over_time(PairResult& pair) const {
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

std::optional<AucPair> PairTest::aucs(const Contest& contest, std::size_t pair) const {
  OwnedRecord storage;
  const Record paired =
      field_.paired(contest.pairs[pair].first, contest.pairs[pair].second, storage);
  const auto found = delong_difference(paired.forecasts, paired.baseline, paired.outcomes);
  if (!found) return std::nullopt;
  if (withholds_) return AucPair{pair, found->first, found->second, {}, {}};
  return AucPair{pair, found->first, found->second, found->interval(level_), found->p_value()};
}

EdgeHistory PairTest::history(std::size_t leader, std::size_t rival) const {
  OwnedRecord storage;
  const Record paired = field_.paired(leader, rival, storage);
  EdgeHistory history{leader, rival, {}};
  for (std::size_t steps = 0; steps < paired.steps();) {
    steps = paired.frame.timing.ordered ? std::min(paired.steps(), steps + 1 + steps / 5)
                                        : paired.steps();
    const Record so_far = paired.first_steps(steps);
    const Edge edge = edge_of(so_far, scorer_->differences(so_far), level_);
    history.points.push_back(
        {so_far.rows(), edge.estimate, edge.interval, edge.interval_is_anytime});
  }
  return history;
}

ScoreSheet::Line PairTest::losses_of(const ForecastColumn& column) const {
  const Record events = panel_->events(kind_);
  const Updates& updates = column.updates;
  if (updates.empty()) {
    Answers answers = Answers::in(column, kind_);
    answers.known_steps.clear();  // So that the events stay in order.
    const OwnedRecord own = answers.to_record(events, Side::of(column), {});
    return {std::move(answers.rows), scorer_->losses(own.view())};
  }
  const OwnedRecord all = record_of_updates(events, column);
  const std::vector<double> losses = scorer_->losses(all.view());
  ScoreSheet::Line line;
  for (std::size_t i = 0; i < losses.size(); ++i) {
    if (std::isnan(losses[i])) continue;
    if (line.events.empty() || line.events.back() != updates.rows[i]) {
      line.events.push_back(updates.rows[i]);
      line.losses.push_back(0);
    }
    line.losses.back() += updates.shares[i] * losses[i];
  }
  return line;
}

ScoreSheet PairTest::sheet() const {
  ScoreSheet sheet{panel_->size()};
  sheet.lines.resize(panel_->forecasters.size());
  parallel_for(sheet.lines.size(),
               [&](std::size_t who) { sheet.lines[who] = losses_of(panel_->forecasters[who]); });
  return sheet;
}

}  // namespace forecheck
