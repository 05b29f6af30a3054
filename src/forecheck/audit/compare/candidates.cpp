#include "forecheck/audit/compare/candidates.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <numeric>

#include "forecheck/core/parallel.hpp"
#include "forecheck/stats/best_set.hpp"
#include "forecheck/stats/log_sums.hpp"
#include "forecheck/stats/one_look.hpp"

namespace forecheck {
namespace {

const PairResult& pair_among_all(const Contest& contest, std::size_t one, std::size_t other) {
  const auto [i, j] = std::minmax(one, other);
  return contest.pairs[i * (2 * contest.contestants.size() - i - 1) / 2 + j - i - 1];
}

struct Candidates {
  std::vector<std::size_t> who;
  std::vector<RowIndex> events = {};  ///< Left empty if nobody skipped one.
  std::size_t lead = 1;
  bool cautious = false;
};

std::size_t steps_among(const Record& all, std::span<const RowIndex> events) {
  std::size_t steps = 0;
  for (std::size_t end = 0; const RowIndex event : events) {
    if (event < end) continue;
    end = all.step_begin(all.step_of(event) + 1);
    ++steps;
  }
  return steps;
}

Candidates admit_candidates(const Contest& contest, const Record& all, const ScoreSheet& sheet,
                            bool final) {
  const auto rows = [&](std::size_t who) { return contest.contestants[who].rows; };
  std::vector<std::size_t> by_coverage(contest.contestants.size());
  std::iota(by_coverage.begin(), by_coverage.end(), 0);
  std::ranges::sort(by_coverage, {}, [&](std::size_t i) { return std::pair(~rows(i), i); });
  const bool has_skips = contest.has_skips();
  Candidates admitted{{by_coverage[0]}};
  if (has_skips) admitted.events = sheet.lines[by_coverage[0]].events;
  for (const std::size_t who : std::span(by_coverage).subspan(1)) {
    std::vector<RowIndex> shared;
    if (has_skips) {
      std::ranges::set_intersection(admitted.events, sheet.lines[who].events,
                                    std::back_inserter(shared));
      if (shared.empty() || 2 * shared.size() < rows(by_coverage[1])) continue;
    }
    const PairResult& pair = pair_among_all(contest, by_coverage[0], who);
    const std::size_t lead = std::max(admitted.lead, pair.lead);
    if (final &&
        (has_skips ? steps_among(all, shared) : all.steps()) < fewest_steps_for_one_look(lead))
      continue;
    admitted.who.push_back(who);
    admitted.events = std::move(shared);
    admitted.lead = lead;
    admitted.cautious = admitted.cautious || pair.cautious;
  }
  return admitted;
}

std::vector<bool> survivors_of_bets(const Contest& contest, const Umpire& umpire,
                                    const Candidates& candidates, double level) {
  constexpr double kNone = -std::numeric_limits<double>::infinity();
  const std::size_t size = candidates.who.size();
  std::vector<double> against(size * size, kNone);  // Row by row, the evidence that each is beaten.
  parallel_for(size, [&](std::size_t i) {
    for (std::size_t j = 0; j < i; ++j) {
      PairResult pair = pair_among_all(contest, candidates.who[i], candidates.who[j]);
      if (pair.rows > *contest.best_set_events) {
        pair = {pair.first, pair.second};
        umpire.judge(pair, candidates.events);
      }
      const auto [first, second] =
          pair.first == candidates.who[i] ? std::pair(i, j) : std::pair(j, i);
      const Edge& edge = *pair.edge;
      if (!edge.first_better.contradicted) against[second * size + first] = edge.first_better.log_e;
      if (!edge.second_better.contradicted)
        against[first * size + second] = edge.second_better.log_e;
    }
  });
  std::vector<double> log_e(size, kNone);
  for (std::size_t i = 0; i < size; ++i) {
    const auto row = std::span(against).subspan(i * size, size);
    if (std::ranges::max(row) > kNone)
      log_e[i] = log_sum_exp(row) - std::log(static_cast<double>(size - 1));
  }
  return sequential_best_set(log_e, level);
}

/// A candidate's losses on the shared events, or their mean in each step.
std::vector<double> shared_losses(const ScoreSheet::Line& line, const Record& all,
                                  const Candidates& candidates) {
  std::vector<double> series;
  double count = 0;
  for (std::size_t i = 0, end = 0; i < line.events.size(); ++i) {
    const RowIndex event = line.events[i];
    if (!candidates.events.empty() && !std::ranges::binary_search(candidates.events, event))
      continue;
    if (event >= end) {
      if (candidates.cautious) end = all.step_begin(all.step_of(event) + 1);
      series.push_back(0);
      count = 0;
    }
    series.back() += (line.losses[i] - series.back()) / ++count;
  }
  return series;
}

std::vector<bool> survivors_of_one_look(const Record& all, const ScoreSheet& sheet,
                                        const Candidates& candidates,
                                        const CompareOptions& options) {
  std::vector<std::vector<double>> losses(candidates.who.size());
  parallel_for(losses.size(), [&](std::size_t i) {
    losses[i] = shared_losses(sheet.lines[candidates.who[i]], all, candidates);
  });
  const Timing timing{.lead = candidates.cautious ? candidates.lead : 1,
                      .ordered = all.frame.timing.ordered};
  const std::vector<double> p_values = model_confidence_p_values(
      losses, {.block = dependence_window(losses.front().size(), timing), .seed = options.seed});
  std::vector<bool> stays(losses.size());
  for (std::size_t i = 0; i < stays.size(); ++i) stays[i] = p_values[i] > options.level;
  return stays;
}

}  // namespace

void find_best_set(Contest& contest, const Umpire& umpire, const ScoreSheet& sheet,
                   const CompareOptions& options) {
  const Record all = umpire.panel().events(umpire.kind());
  const Candidates candidates = contest.contestants.size() < 2
                                    ? Candidates()
                                    : admit_candidates(contest, all, sheet, options.final);
  if (candidates.who.size() < 2) {
    // A set of one would read as a win, and nobody has been ruled out.
    contest.best_set_events = 0;
    for (Contestant& one : contest.contestants) {
      if (one.rows > 0) one.candidacy = Candidacy::kMayBeBest;
    }
    return;
  }
  contest.best_set_events = candidates.events.empty() ? contest.events : candidates.events.size();
  const std::vector<bool> stays =
      options.final ? survivors_of_one_look(all, sheet, candidates, options)
                    : survivors_of_bets(contest, umpire, candidates, options.level);
  for (std::size_t i = 0; i < stays.size(); ++i) {
    contest.contestants[candidates.who[i]].candidacy =
        stays[i] ? Candidacy::kMayBeBest : Candidacy::kRuledOut;
  }
}

}  // namespace forecheck
