#include "forecheck/audit/compare/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <set>

#include "forecheck/audit/compare/field.hpp"
#include "forecheck/audit/compare/pair.hpp"
#include "forecheck/audit/compare/ranking.hpp"
#include "forecheck/audit/score.hpp"
#include "forecheck/core/arguments.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/stats/class_totals.hpp"
#include "forecheck/stats/design_effect.hpp"
#include "forecheck/stats/one_look.hpp"

#include "forecheck/audit/amounts/contest.hpp"
#include "forecheck/audit/inversion.hpp"
#include "forecheck/stats/planning.hpp"

namespace forecheck {
namespace {

constexpr std::size_t kMostHistories = 4;

std::size_t count_pairs(const Dataset& dataset) {
  std::size_t pairs = 0;
  std::set<std::optional<std::string>> groups;
  for (const Panel& panel : dataset.panels) {
    if (!groups.insert(panel.group).second) {
      throw InputError("nothing tells which of the forecasters' rows are about the same event",
                       "Name the columns that identify one event: ⟦--event COL,COL⟧.");
    }
    pairs += panel.forecasters.size() * (panel.forecasters.size() - 1) / 2;
  }
  if (pairs == 0) {
    throw InputError(
        "a comparison needs two forecasters of the same events",
        "Name them with ⟦--forecast A,B⟧ or ⟦--forecaster COL⟧, give a file for each, or "
        "add ⟦--constant P⟧.");
  }
  if (pairs > kMostPairs) {
    throw InputError(fmt::format("there are {} pairs of forecasters, and the limit is {}",
                                 with_commas(pairs), with_commas(kMostPairs)),
                     "Keep 1,000 forecasters or fewer, or fewer groups, with ⟦--where⟧.");
  }
  return pairs;
}

/// For each outcome, the loss of forecasting the panel's frequencies, in Differences' units.
std::vector<double> base_rate_losses(std::span<const Outcome> outcomes, std::size_t classes) {
  const std::vector<std::size_t> counts = count_classes(outcomes, classes);
  std::vector<double> losses(classes);
  double half_norm = 0.5;
  for (std::size_t k = 0; k < classes; ++k) {
    losses[k] = static_cast<double>(counts[k]) / static_cast<double>(outcomes.size());
    half_norm += losses[k] * losses[k] / 2;
  }
  for (double& loss : losses) loss = half_norm - loss;
  return losses;
}

/// Plays off the forecasters of one panel.
class Umpire {
 public:
  Umpire(const Dataset& dataset, const Panel& panel, const CompareOptions& options)
      : panel_(&panel),
        field_(panel, dataset.kind),
        options_{options.level, dataset.kind.is_binary() || dataset.kind.is_amount() ? 1.0 : 2.0,
                 options.final,
                 dataset.kind.is_amount() ? std::optional(metric_of(panel)) : std::nullopt},
        withheld_(has_any(dataset.diagnostics, Severity::kWithholds)),
        base_rate_losses_(base_rate_losses(panel.outcomes, dataset.labels.size())),
        climatology_(options_.metric ? amount::climatology_loss(panel.amounts, *options_.metric)
                                     : amount::Loss()),
        all_events_(summed_base_rate_loss(panel.events(dataset.kind))) {}

  [[nodiscard]] Contest contest(std::vector<double>& inversions,
                                const std::function<void()>& on_pair) const {
    inversions.resize(panel_->forecasters.size());
    Contest contest;
    contest.group = panel_->group;
    contest.events = panel_->outcomes.size();
    contest.timing = panel_->frame.timing;
    if (options_.metric) {
      contest.ranked_by = options_.metric->is_crps() ? RankedBy::kCrps : RankedBy::kWis;
      contest.levels = options_.metric->levels;
    }

    contest.pairs.reserve(panel_->forecasters.size() * (panel_->forecasters.size() - 1) / 2);
    for (const ForecastColumn& column : panel_->forecasters) {
      const std::size_t first = contest.contestants.size();
      for (std::size_t second = first + 1; second < panel_->forecasters.size(); ++second) {
        contest.pairs.push_back({first, second});
      }
      contest.contestants.push_back({column.name});
    }

    std::vector<SharedLosses> shared(contest.pairs.size());
    std::vector<SharedLosses> own(contest.contestants.size());
    // In one loop, since a lone pair cannot keep all the threads busy.
    parallel_for(shared.size() + own.size(), [&](std::size_t i) {
      if (i < shared.size()) {
        on_pair();
        shared[i] = judge(contest.pairs[i]);
      } else {
        const std::size_t who = i - shared.size();
        own[who] = score(who, contest.contestants[who], inversions[who]);
      }
    });
    contest.cautious = std::ranges::any_of(contest.pairs, &PairResult::cautious);
    charge_for_skipping(contest, own, shared, all_events_);
    set_relative_skill(contest, shared, panel_->baseline);
    return contest;
  }

  void add_histories(Contest& contest) const {
    const std::size_t leader = contest.ranking.front();
    for (std::size_t rank = 1; rank < std::min(contest.ranking.size(), 1 + kMostHistories);
         ++rank) {
      OwnedRecord storage;
      const Record paired = field_.paired(leader, contest.ranking[rank], storage);
      if (paired.rows() == 0) continue;
      contest.histories.push_back({leader, contest.ranking[rank], edge_history(paired, options_)});
    }
  }

 private:
  [[nodiscard]] double summed_base_rate_loss(const Record& events) const {
    double loss = 0;
    for (const double y : events.amounts) loss += climatology_(y);
    if (options_.metric) return loss;
    const std::vector<std::size_t> counts =
        count_classes(events.outcomes, base_rate_losses_.size());
    for (std::size_t k = 0; k < counts.size(); ++k) {
      loss += static_cast<double>(counts[k]) * base_rate_losses_[k];
    }
    return options_.scale * loss;
  }

  [[nodiscard]] double base_rate_loss(const Record& paired) const {
    return paired.rows() == panel_->outcomes.size() ? all_events_ : summed_base_rate_loss(paired);
  }

  SharedLosses score(std::size_t index, Contestant& contestant, double& inversion) const {
    OwnedRecord storage;
    const Record own = field_.paired(index, index, storage);
    contestant.rows = own.rows();
    if (own.rows() == 0) return {};
    contestant.brier = options_.metric ? amount::paired_losses(own, *options_.metric, false).own /
                                             static_cast<double>(own.rows())
                                       : mean_scores(own)->brier;
    if (!options_.metric) inversion = inversion_of(own, *contestant.brier);
    const double loss = *contestant.brier * static_cast<double>(own.rows());
    return {loss, loss, base_rate_loss(own)};
  }

  SharedLosses judge(PairResult& pair) const {
    OwnedRecord storage;
    const Record paired = field_.paired(pair.first, pair.second, storage);
    pair.rows = paired.rows();
    if (pair.rows == 0) return {};
    pair.steps = paired.steps();
    const Differences differences = options_.differences(paired);
    const double scale = options_.scale * differences.unit();
    pair.is_uneven = are_uneven(differences.bounds());
    const Differences::Totals& totals = differences.totals();
    const auto rows = static_cast<double>(pair.rows);
    const double mean = (totals.rival_loss - totals.own_loss) / rows;
    pair.advantage = scale * mean;
    pair.sd = scale * std::sqrt(std::max(0.0, totals.squares / rows - mean * mean));
    if (std::isfinite(totals.own_log) || std::isfinite(totals.rival_log)) {
      pair.log_advantage = (totals.own_log - totals.rival_log) / rows;
    }
    if (!withheld_) compare_pair(paired, differences, options_, pair);
    return {scale * totals.own_loss, scale * totals.rival_loss, base_rate_loss(paired)};
  }

  const Panel* panel_;
  Field field_;
  PairOptions options_;
  bool withheld_;
  std::vector<double> base_rate_losses_;
  amount::Loss climatology_;  ///< For amounts, in place of those.
  double all_events_;
};

void add_claims(Edge& edge, std::vector<Evidence*>& family) {
  family.insert(family.end(), {&edge.first_better, &edge.second_better});
}

void require_steps_for_a_final_pair(const std::vector<Contest>& contests) {
  const PairResult* longest = nullptr;
  for (const Contest& contest : contests) {
    for (const PairResult& pair : contest.pairs) {
      if (!pair.edge) continue;
      if (pair.steps >= fewest_steps_for_one_look(pair.lead)) return;
      if (longest == nullptr || pair.steps > longest->steps) longest = &pair;
    }
  }
  if (longest != nullptr) refuse_one_look(longest->steps, longest->lead);
}

/// Returns the number of pairs judged.
std::size_t decide_pairs(std::vector<Contest>& contests, double level) {
  std::vector<Evidence*> family;
  std::vector<Evidence*> family_if_independent;
  for (Contest& contest : contests) {
    for (PairResult& pair : contest.pairs) {
      if (!pair.edge) continue;
      add_claims(*pair.edge, family);
      add_claims(pair.if_independent ? *pair.if_independent : *pair.edge, family_if_independent);
    }
  }
  set_thresholds(family_if_independent, level);
  set_thresholds(family, level);  // Second, since some pairs are in both families.
  return family.size() / 2;
}

/// A winner's intervals all lie above 0 at the level divided by the number of pairs, which is to
/// say that each of its E reaches `log_decisive`.
void tally(Contest& contest, double log_decisive, DateSpacing spacing) {
  std::vector<std::size_t> decisive_wins(contest.contestants.size());
  for (PairResult& pair : contest.pairs) {
    if (!pair.edge) continue;
    const bool first_leads = pair.edge->first_leads();
    const Evidence& evidence = first_leads ? pair.edge->first_better : pair.edge->second_better;
    if (!evidence.suffices()) {
      // One step is no ground for a forecast.
      if ((pair.cautious && pair.steps == 1) || evidence.p_value || evidence.contradicted) continue;
      const double penalty = pair.cautious && pair.lead > 1 ? 1 : 0;
      const auto rows = more_rows_needed(pair.growth, evidence.log_e + penalty,
                                         evidence.log_needed + penalty, pair.rows);
      if (rows)
        pair.shortfall =
            shortfall_of(*rows, pair.rows, pair.cautious ? pair.steps : pair.rows, spacing);
      continue;
    }
    const std::size_t better = first_leads ? pair.first : pair.second;
    const std::size_t worse = first_leads ? pair.second : pair.first;
    contest.contestants[better].beats.push_back(worse);
    contest.contestants[worse].beaten_by.push_back(better);
    decisive_wins[better] += evidence.p_value || evidence.log_e >= log_decisive ? 1 : 0;
  }
  contest.ranking = ranking_of(contest);
  const std::size_t entrants = std::ranges::count_if(
      contest.contestants, [](const Contestant& contestant) { return contestant.rows > 0; });
  const std::size_t leader = contest.ranking.front();
  if (entrants > 1 && decisive_wins[leader] + 1 == entrants) contest.winner = leader;
}

void warn_of_inverted_contestants(const std::vector<std::vector<double>>& inversions,
                                  CompareResult& result) {
  std::size_t all = 0;
  for (const Contest& contest : result.contests) all += contest.contestants.size();
  std::vector<std::string> names;
  for (std::size_t i = 0; i < result.contests.size(); ++i) {
    const Contest& contest = result.contests[i];
    for (std::size_t who = 0; who < contest.contestants.size(); ++who) {
      if (!looks_inverted(inversions[i][who], all)) continue;
      names.push_back(quoted_name(contest.contestants[who].name, contest.group));
    }
  }
  if (names.empty()) return;
  result.diagnostics.push_back(inversion_warning(first_few(std::move(names)), result.overview));
}

void warn_of_dependent_pairs(CompareResult& result) {
  double largest = 0;
  for (const Contest& contest : result.contests) {
    for (const PairResult& pair : contest.pairs) {
      const double effect = pair.design_effect.value_or(0);
      if (!pair.cautious && is_clearly_large(effect, pair.steps))
        largest = std::max(largest, effect);
    }
  }
  if (largest > 0) result.diagnostics.push_back(dependence_warning("", largest));
}

}  // namespace

CompareResult compare_dataset(const Dataset& dataset, const CompareOptions& options,
                              const Progress& progress) {
  require_level(options.level);
  const std::size_t pairs = count_pairs(dataset);
  CompareResult result{overview_of(dataset), std::vector<Contest>(dataset.panels.size()),
                       options.level, options.final, dataset.diagnostics};
  std::vector<std::vector<double>> inversions(dataset.panels.size());
  std::atomic<std::size_t> done = 0;
  parallel_for(dataset.panels.size(), [&](std::size_t i) {
    result.contests[i] = Umpire(dataset, dataset.panels[i], options).contest(inversions[i], [&] {
      progress.update("Comparing", done++, pairs);
    });
  });
  if (options.final) require_steps_for_a_final_pair(result.contests);
  const auto judged = static_cast<double>(decide_pairs(result.contests, options.level));
  parallel_for(dataset.panels.size(), [&](std::size_t i) {
    tally(result.contests[i], std::log(2 * judged / options.level),
          spacing_of(dataset.panels[i].frame.days));
    if (options.curves && !has_any(result.diagnostics, Severity::kWithholds)) {
      Umpire(dataset, dataset.panels[i], options).add_histories(result.contests[i]);
    }
  });
  warn_of_inverted_contestants(inversions, result);
  warn_of_dependent_pairs(result);
  if (dataset.kind.is_amount()) add_amount_notes(dataset, result);

  return result;
}

}  // namespace forecheck
