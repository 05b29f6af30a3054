#include "forecheck/compare/candidates.hpp"

#include <algorithm>
#include <functional>

namespace forecheck {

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
