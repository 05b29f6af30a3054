#include "forecheck/compare/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>

#include "forecheck/stats/numerics/ties.hpp"
#include "forecheck/stats/ranking/score_sheet.hpp"

namespace forecheck {
namespace {

/// From the bottom up, each place goes to the worst of those who beat nobody above it.
std::vector<std::size_t> with_victors_lifted(const Contest& contest,
                                             const std::vector<std::size_t>& order) {
  const std::size_t size = order.size();
  std::vector<std::size_t> wins_above(size);
  std::vector<std::vector<std::size_t>> victors(size);
  for (const PairResult& pair : contest.pairs) {
    if (!pair.edge || !pair.edge->is_settled()) continue;
    const auto [better, worse] = pair.in_order();
    if (pair.rows < contest.contestants[worse].rows) continue;
    ++wins_above[better];
    victors[worse].push_back(better);
  }
  std::vector<std::size_t> heights(size);
  std::set<std::pair<std::size_t, std::size_t>> waiting;  // By wins above, and then by height.
  for (std::size_t height = 0; height < size; ++height) {
    const std::size_t who = order[size - 1 - height];
    heights[who] = height;
    waiting.emplace(wins_above[who], height);
  }
  std::vector<std::size_t> lifted(size);
  for (std::size_t place = size; place-- > 0;) {
    lifted[place] = order[size - 1 - waiting.extract(waiting.begin()).value().second];
    for (const std::size_t victor : victors[lifted[place]]) {
      if (waiting.erase({wins_above[victor], heights[victor]}) > 0)
        waiting.emplace(--wins_above[victor], heights[victor]);
    }
  }
  return lifted;
}

/// A wild loss counts against its own forecaster alone.
double with_surplus(double score, RankRule rule, const ScoreSheet::Line& line, std::size_t events) {
  if (line.surplus == 0) return score;
  const double growth = 1 + line.surplus / std::reduce(line.losses.begin(), line.losses.end());
  if (rule == RankRule::kAdjusted) return score * growth;
  if (rule == RankRule::kRelative) return score + std::log(growth);
  if (rule == RankRule::kCharged) return score + line.surplus / static_cast<double>(events);
  return score + (rule == RankRule::kMean ? line.surplus : -line.surplus);
}

std::optional<double> if_finite(double value) {
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

}  // namespace

const AdjustedScores& Standings::adjusted() {
  if (!adjusted_)
    adjusted_ = (sheet_->has_unit ? adjusted_ratios : adjusted_scores)(*sheet_, clusters_);
  return *adjusted_;
}

const Overlaps& Standings::overlaps() {
  if (!overlaps_) overlaps_ = overlaps_of(*sheet_, stand_in_);
  return *overlaps_;
}

std::vector<double> Standings::scores(RankRule rule) {
  std::vector<double> scores;
  switch (rule) {
    case RankRule::kAdjusted:
      scores = adjusted().scores;
      break;
    case RankRule::kMean:
      for (const ScoreSheet::Line& line : sheet_->lines)
        scores.push_back(std::accumulate(line.losses.begin(), line.losses.end(), 0.0));
      break;
    case RankRule::kPeer:
    case RankRule::kPeerMean:
      scores = peer_totals(*sheet_);
      break;
    case RankRule::kRelative:
      scores = overlaps().log_relative;
      break;
    case RankRule::kCharged:
      scores = overlaps().charged;
      break;
    case RankRule::kCrowd:
      for (const Evidence& evidence : beyond_crowd_)
        scores.push_back(evidence.suffices() ? evidence.log_e : kNoForecast);
  }
  for (std::size_t who = 0; who < scores.size(); ++who) {
    const std::size_t rows = sheet_->lines[who].events.size();
    scores[who] = with_surplus(scores[who], rule, sheet_->lines[who], sheet_->events);
    if (rows == 0) {
      scores[who] = kNoForecast;
    } else if (rule == RankRule::kMean || rule == RankRule::kPeerMean) {
      scores[who] /= static_cast<double>(rows);
    }
  }
  return scores;
}

std::vector<std::size_t> Standings::order(RankRule rule) {
  std::vector<double> keys = scores(rule);
  // Ties are told to 12 digits of a usual score, since amounts come in any unit.
  std::vector<double> sizes(keys.size());
  std::ranges::transform(keys, sizes.begin(),
                         [](double key) { return std::abs(if_finite(key).value_or(0)); });
  std::erase(sizes, 0);
  std::ranges::sort(sizes);
  const double usual = sheet_->has_unit && !sizes.empty() ? sizes[(sizes.size() - 1) / 2] : 1;
  const double unit = info_of(rule).higher_is_better ? -usual : usual;
  for (double& key : keys) key = std::round(key / unit * kTieUnits);

  std::vector<std::size_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t who) {
    const bool has_none = std::isnan(keys[who]);
    return std::tuple(has_none, has_none ? 0 : keys[who], -std::ssize(sheet_->lines[who].events),
                      who);
  });
  return order;
}

void rank_contestants(Contest& contest, Standings& standings, bool with_overlaps,
                      std::optional<std::size_t> baseline) {
  const RankRule rule = contest.rule;
  const std::vector<double> scores = standings.scores(rule);
  contest.ranking = standings.order(rule);
  if (rule == RankRule::kAdjusted || rule == RankRule::kCharged)
    contest.ranking = with_victors_lifted(contest, contest.ranking);
  const bool ranks_all = rule != RankRule::kCrowd && rule != RankRule::kRelative;
  const auto if_wanted = [&](RankRule other) {
    return with_overlaps ? standings.scores(other) : std::vector<double>();
  };
  const std::vector<double> charged = if_wanted(RankRule::kCharged);
  const std::vector<double> relative = if_wanted(RankRule::kRelative);
  for (std::size_t rank = 0; const std::size_t who : contest.ranking) {
    Contestant& one = contest.contestants[who];
    if (ranks_all || !std::isnan(scores[who])) one.rank = ++rank;
    one.score = if_finite(scores[who]);
    if (!with_overlaps) continue;
    one.charged_loss = one.rows > 0 ? charged[who] : standings.overlaps().charged[who];
    const double log = relative[who] - (baseline ? relative[*baseline] : 0);
    if (std::isfinite(log)) one.relative_skill = std::exp(log);
    if (rule == RankRule::kRelative) one.score = one.relative_skill;
  }
}

void add_rank_ranges(Contest& contest, Standings& standings, double level, std::uint64_t seed) {
  const AdjustedScores& all = standings.adjusted();
  const std::vector<double> scores = standings.scores(contest.rule);
  const auto has_range = [](const Contestant& one) { return one.rows > 0 && one.rank; };
  const bool in_logs = contest.loss.has_unit && contest.rule == RankRule::kAdjusted;
  AdjustedScores entered;
  for (std::size_t who = 0; who < scores.size(); ++who) {
    if (!has_range(contest.contestants[who])) continue;
    entered.scores.push_back(in_logs ? std::log(scores[who]) : scores[who]);
    entered.errors.push_back(all.errors[who]);
  }
  const std::vector<RankRange> ranges = rank_ranges(entered, level, seed);
  auto range = ranges.begin();
  for (Contestant& one : contest.contestants) {
    if (!has_range(one)) continue;
    one.range = {std::min(range->best, *one.rank), std::max(range->worst, *one.rank)};
    ++range;
  }
}

std::size_t leader_when_charged(const Contest& contest, Standings& standings) {
  return with_victors_lifted(contest, standings.order(RankRule::kCharged)).front();
}

void find_best_set(Contest& contest, bool final) {
  std::vector<Contestant>& all = contest.contestants;
  std::vector<std::size_t> rows(all.size() + 1);
  std::ranges::transform(all, rows.begin(), &Contestant::rows);
  std::ranges::sort(rows, std::greater());
  const bool any_met =
      std::ranges::any_of(contest.pairs, [](const PairResult& pair) { return pair.rows > 0; });
  std::vector<bool> has_met(all.size(), !any_met);
  for (const PairResult& pair : contest.pairs) {
    if (pair.rows > 0) has_met[pair.first] = has_met[pair.second] = true;
  }
  contest.has_best_set = true;
  for (std::size_t who = 0; who < all.size(); ++who) {
    Contestant& one = all[who];
    if (!one.beaten_by.empty() || (final && !one.behind.empty())) {
      one.candidacy = Candidacy::kRuledOut;
    } else if (one.rows > 0 && has_met[who] && 2 * one.rows >= rows[1]) {
      one.candidacy = Candidacy::kMayBeBest;
    }
  }
}

void reconcile_rank_ranges(Contest& contest) {
  std::vector<Contestant>& all = contest.contestants;
  for (const PairResult& pair : contest.pairs) {
    if (!pair.edge || pair.edge->evidence().stands_out()) continue;
    Contestant* upper = &all[pair.first];
    Contestant* lower = &all[pair.second];
    if (!upper->range || !lower->range) continue;
    if (upper->rank > lower->rank) std::swap(upper, lower);
    // Where two share few events, the others tell more of their order than their own test does.
    if (2 * pair.rows >= std::max(upper->rows, lower->rows)) {
      lower->range->best = std::min(lower->range->best, upper->range->worst);
      if (*upper->rank + 1 == *lower->rank) {
        upper->range->worst = std::max(upper->range->worst, *lower->rank);
        lower->range->best = std::min(lower->range->best, *upper->rank);
      }
    }
  }
  const std::size_t entrants =
      std::ranges::count_if(all, [](const Contestant& one) { return one.range.has_value(); });
  const bool top_is_open =
      std::ranges::count(all, Candidacy::kMayBeBest, &Contestant::candidacy) > 1;
  for (Contestant& one : all) {
    if (!one.range) continue;
    if (top_is_open) one.range->worst = std::max<std::size_t>(one.range->worst, 2);
    const auto is_above = [&](std::size_t other) { return all[other].rank < one.rank; };
    const std::size_t victors = std::ranges::count_if(one.beaten_by, is_above);
    const std::size_t beaten = std::ranges::count_if(one.beats, std::not_fn(is_above));
    if (one.candidacy == Candidacy::kMayBeBest) one.range->best = 1;
    const std::size_t best = one.candidacy == Candidacy::kRuledOut && *one.rank > 1 ? 2 : 1;
    one.range = {std::max({one.range->best, 1 + victors, best}),
                 std::min(one.range->worst, entrants - beaten)};
  }
}

}  // namespace forecheck
