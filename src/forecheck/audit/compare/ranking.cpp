#include "forecheck/audit/compare/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "forecheck/stats/ties.hpp"

namespace forecheck {

void charge_for_skipping(Contest& contest, std::span<const SharedLosses> own,
                         std::span<const SharedLosses> shared, double base_rate_loss) {
  std::vector<double> charges(own.size());
  for (std::size_t i = 0; i < own.size(); ++i) charges[i] = base_rate_loss - own[i].base_rate;
  for (std::size_t p = 0; p < shared.size(); ++p) {
    const std::size_t i = contest.pairs[p].first;
    const std::size_t j = contest.pairs[p].second;
    const double both_skipped =
        base_rate_loss - own[i].base_rate - own[j].base_rate + shared[p].base_rate;
    charges[i] = std::max(charges[i], own[j].first - shared[p].second + both_skipped);
    charges[j] = std::max(charges[j], own[i].first - shared[p].first + both_skipped);
  }
  for (std::size_t i = 0; i < own.size(); ++i) {
    Contestant& contestant = contest.contestants[i];
    const double charge = contestant.rows == contest.events ? 0 : charges[i];
    contestant.charged_brier = (own[i].first + charge) / static_cast<double>(contest.events);
  }
}

void set_relative_skill(Contest& contest, std::span<const SharedLosses> shared,
                        std::optional<std::size_t> baseline) {
  std::vector<double> logs(contest.contestants.size());
  std::vector<double> counts(logs.size(), 1);
  for (std::size_t p = 0; p < shared.size(); ++p) {
    const PairResult& pair = contest.pairs[p];
    if (pair.rows == 0) continue;
    const double log_ratio = std::log(shared[p].first / shared[p].second);
    logs[pair.first] += log_ratio;
    logs[pair.second] -= log_ratio;
    counts[pair.first] += 1;
    counts[pair.second] += 1;
  }
  const auto mean_log = [&](std::size_t i) {
    return counts[i] > 1 ? logs[i] / counts[i] : kNoForecast;
  };
  for (std::size_t i = 0; i < logs.size(); ++i) {
    const double log = mean_log(i) - (baseline ? mean_log(*baseline) : 0);
    if (std::isfinite(log)) contest.contestants[i].relative_skill = std::exp(log);
  }
}

std::vector<std::size_t> ranking_of(const Contest& contest) {
  const std::vector<Contestant>& contestants = contest.contestants;
  std::vector<std::size_t> ranking(contestants.size());
  std::iota(ranking.begin(), ranking.end(), 0);
  // Ties are told in a range of 0 to 1, and amounts come in any unit.
  const double worst =
      std::ranges::max_element(contestants, {}, &Contestant::charged_brier)->charged_brier;
  const double unit = contest.ranked_by != RankedBy::kBrier && worst > 0 ? worst : 1;
  std::ranges::sort(ranking, {}, [&](std::size_t i) {
    const Contestant& contestant = contestants[i];
    return std::tuple(contestant.rows == 0, tie_key(std::max(0.0, contestant.charged_brier / unit)),
                      -static_cast<double>(contestant.rows), i);
  });

  std::vector<std::size_t> wins_above(contestants.size());
  std::vector<std::vector<std::size_t>> victors(contestants.size());
  for (const PairResult& pair : contest.pairs) {
    if (!pair.edge || !pair.edge->is_settled()) continue;
    const auto [better, worse] = pair.edge->first_leads() ? std::pair(pair.first, pair.second)
                                                          : std::pair(pair.second, pair.first);
    if (pair.rows < contestants[worse].rows) continue;
    ++wins_above[better];
    victors[worse].push_back(better);
  }
  // From the bottom up, each place goes to the worst of those who beat nobody above it.
  for (auto place = ranking.rbegin(); place != ranking.rend(); ++place) {
    const auto lowest = std::ranges::min_element(place, ranking.rend(), {},
                                                 [&](std::size_t i) { return wins_above[i]; });
    std::rotate(place, lowest, lowest + 1);
    for (const std::size_t victor : victors[*place]) --wins_above[victor];
  }
  return ranking;
}

}  // namespace forecheck
