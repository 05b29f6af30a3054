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
  double widest = 0;
  for (const auto [lower, upper] : bounds) widest = std::max(widest, upper - lower);
  std::size_t counted = 0;
  std::size_t narrow = 0;
  for (const auto [lower, upper] : bounds) {
    counted += upper > lower ? 1 : 0;
    narrow += upper > lower && widest > 100 * (upper - lower) ? 1 : 0;
  }
  return narrow > counted / 2;
}

void set_advantage(PairResult& pair, double sum, double squares, double scale) {
  const auto rows = static_cast<double>(pair.rows);
  const double mean = sum / rows;
  pair.advantage = scale * mean;
  pair.sd = scale * std::sqrt(std::max(0.0, squares / rows - mean * mean));
}

}  // namespace

Matches matches_of(std::span<const RowIndex> own, std::span<const RowIndex> rival) {
  constexpr std::size_t kLopsided = 16;
  Matches matches(std::min(own.size(), rival.size()));
  std::size_t count = 0;
  if (kLopsided * matches.size() < std::max(own.size(), rival.size())) {
    const bool own_is_short = own.size() < rival.size();
    const auto few = own_is_short ? own : rival;
    const auto many = own_is_short ? rival : own;
    for (RowIndex i = 0; i < few.size(); ++i) {
      const auto j = static_cast<RowIndex>(std::ranges::lower_bound(many, few[i]) - many.begin());
      if (j < many.size() && many[j] == few[i])
        matches[count++] = own_is_short ? std::pair(i, j) : std::pair(j, i);
    }
  } else {
    // Each is written before it is known to match, since a branch would be mispredicted.
    for (RowIndex i = 0, j = 0; i < own.size() && j < rival.size();) {
      const RowIndex row = own[i];
      const RowIndex rival_row = rival[j];
      matches[count] = {i, j};
      count += static_cast<std::size_t>(row == rival_row);
      i += static_cast<RowIndex>(row <= rival_row);
      j += static_cast<RowIndex>(rival_row <= row);
    }
  }
  matches.resize(count);
  return matches;
}

PairTest::PairTest(const Dataset& dataset, const Panel& panel, const CompareOptions& options,
                   std::string_view score)
    : panel_(&panel),
      kind_(dataset.kind),
      events_(panel.events(kind_)),
      scorer_(kind_of(kind_).scorer_for(panel, kind_, score.empty() ? dataset.score : score)),
      level_(options.level),
      withholds_(dataset.diagnostics.has(Severity::kWithholds)),
      min_rows_(dataset.min_rows) {
  const auto is_complete = [&](const auto& one) { return answers_every_event(one, events_); };
  if (std::ranges::all_of(panel.forecasters, is_complete)) return;
  for (const ForecastColumn& column : panel.forecasters)
    answers_.push_back(Answers::in(column, kind_));
}

Record PairTest::shared_rows(std::size_t first, std::size_t second, OwnedRecord& storage) const {
  const Side own_side = Side::of(panel_->forecasters[first]);
  const Side rival_side = Side::of(panel_->forecasters[second]);
  if (answers_every_event(panel_->forecasters[first], events_) &&
      answers_every_event(panel_->forecasters[second], events_))
    return with_sides(events_, own_side, rival_side);
  const Answers& own = answers_[first];
  const Answers& rival = answers_[second];
  const Matches matches = matches_of(own.rows, rival.rows);
  const auto known = [](const Answers& of, RowIndex i) {
    return of.known_steps.empty() ? UINT32_MAX : of.known_steps[i];
  };
  const bool has_issue_times = !own.known_steps.empty() || !rival.known_steps.empty();
  const std::vector<RowIndex> room(matches.size());
  Answers shared{room, {}, room, room};
  for (std::size_t row = 0; row < matches.size(); ++row) {
    const auto [i, j] = matches[row];
    shared.rows[row] = own.rows[i];
    shared.entries[row] = own.entries[i];
    shared.baseline_entries[row] = rival.entries[j];
    if (has_issue_times) shared.known_steps.push_back(std::min(known(own, i), known(rival, j)));
  }
  storage = shared.to_record(events_, own_side, rival_side);
  return storage.view();
}

double PairTest::score(std::size_t who, Contestant& contestant) const {
  OwnedRecord storage;
  const Record own = shared_rows(who, who, storage);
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
  Record own = shared_rows(who, who, storage);
  own.amounts.baseline = {};
  Figures figures(own, {.series_names = panel_->series_names});
  figures.skip_dear_scores();
  contestant.scores = std::make_shared<const Scores>(Scores::of(figures));
  contestant.coverage_50 = find_figure("coverage_50")->of(figures);
  contestant.coverage_95 = find_figure("coverage_95")->of(figures);
}

void PairTest::judge(PairResult& pair) const {
  OwnedRecord storage;
  const Record paired = shared_rows(pair.first, pair.second, storage);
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
  const Record paired = shared_rows(contest.pairs[pair].first, contest.pairs[pair].second, storage);
  const auto found = delong_difference(paired.forecasts, paired.baseline, paired.outcomes);
  if (!found) return std::nullopt;
  if (withholds_) return AucPair{pair, found->first, found->second, {}, {}};
  return AucPair{pair, found->first, found->second, found->interval(level_), found->p_value()};
}

EdgeHistory PairTest::history(std::size_t leader, std::size_t rival) const {
  OwnedRecord storage;
  const Record paired = shared_rows(leader, rival, storage);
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
  const Updates& updates = column.updates;
  if (updates.empty()) {
    Answers answers = Answers::in(column, kind_);
    answers.known_steps.clear();  // So that the events stay in order.
    const OwnedRecord own = answers.to_record(events_, Side::of(column), {});
    return {std::move(answers.rows), scorer_->losses(own.view())};
  }
  const OwnedRecord all = record_of_updates(events_, column);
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
