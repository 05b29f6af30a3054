#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "forecheck/audit/edge.hpp"
#include "forecheck/checks/findings.hpp"
#include "forecheck/checks/kind.hpp"
#include "forecheck/compare/rules.hpp"
#include "forecheck/core/diagnostic.hpp"
#include "forecheck/stats/numerics/interval.hpp"
#include "forecheck/stats/ranking/score_sheet.hpp"

// An advantage is the second forecaster's score less the first's, on the rows that both forecast:
// above 0, the first was better.

namespace forecheck {

struct PairResult {
  /// Indices into Contest::contestants, in the order of the input. Contest::against is second.
  std::size_t first = 0;
  std::size_t second = 0;
  std::size_t rows = 0;
  std::size_t steps = 0;
  bool cautious = false;
  bool is_uneven = false;  ///< A few rows could make far more difference than the others.

  // The rest is empty if they share no row.
  std::optional<double> advantage = {};
  std::optional<double> sd = {};             ///< Of one row's difference.
  std::optional<double> log_advantage = {};  ///< Descriptive. Empty if both scores are infinite.
  std::optional<Edge> edge = {};             ///< Empty too when verdicts are withheld.
  std::optional<double> design_effect = {};
  std::optional<Shortfall> shortfall = {};  ///< In shared rows.

  /// The one that leads, and then the other. It must have an edge.
  [[nodiscard]] std::pair<std::size_t, std::size_t> in_order() const {
    return edge->first_leads() ? std::pair(first, second) : std::pair(second, first);
  }
};

/// A pair's AUCs on the rows that both forecast, by DeLong's method.
struct AucPair {
  std::size_t pair;  ///< Index into Contest::pairs.
  double first;
  double second;
  std::optional<Interval> interval;  ///< Of the first less the second.
  std::optional<double> p_value;
};

/// Where a forecaster stands to the set of those who may be the best.
enum class Candidacy : std::uint8_t { kLeftOut, kRuledOut, kMayBeBest };

struct Contestant {
  std::string name;
  std::size_t rows = 0;
  std::optional<double> mean_loss = {};  ///< On its own rows, so not always comparable.
  // These two are as in Overlaps, and empty in a field so large that they would be slow.
  std::optional<double> charged_loss = {};
  std::optional<double> relative_skill = {};  ///< Over the baseline's, if there is one.
  // These are for a hub or a backtest of amounts.
  std::shared_ptr<const Scores> scores = {};
  std::optional<double> relative_mae = {};
  std::optional<double> coverage_50 = {};
  std::optional<double> coverage_95 = {};
  std::optional<double> series_won = {};  ///< The share in which it is better than the baseline.

  std::optional<std::size_t> rank = {};    ///< From 1. Empty if the rule does not rank it.
  std::optional<double> score = {};        ///< What the rule goes by.
  std::optional<RankRange> range = {};     ///< See add_rank_ranges().
  std::vector<RowIndex> wild_events = {};  ///< See kWildRatio.
  Candidacy candidacy = Candidacy::kLeftOut;
  std::vector<std::size_t> beats = {};  ///< Those that it is shown to beat.
  std::vector<std::size_t> beaten_by = {};
  std::vector<std::size_t> ahead_of = {};  ///< By the usual test alone.
  std::vector<std::size_t> behind = {};
};

/// Where a bot would have ranked under one rule.
struct BotRank {
  Bot bot;
  RankRule rule;
  std::optional<std::size_t> rank;
};

/// The interval as it stood after some of a pair's shared rows.
struct EdgePoint {
  std::size_t rows;
  double estimate;
  Interval interval;
  bool interval_is_anytime;
};

/// A pair's interval over time, as the advantage of `leader` over `rival`.
struct EdgeHistory {
  std::size_t leader;
  std::size_t rival;
  std::vector<EdgePoint> points;
};

/// The forecasters of one group, on one list of events.
struct Contest {
  std::optional<std::string> group;
  std::size_t events = 0;
  Timing timing;
  DateSpacing spacing;
  bool cautious = false;
  LossInfo loss;
  std::vector<Contestant> contestants;
  std::vector<PairResult> pairs;
  bool has_all_pairs = true;
  bool is_of_hub = false;
  std::optional<std::size_t> baseline;
  std::optional<std::size_t> against;  ///< The one that everyone was compared with.
  std::vector<AucPair> aucs;           ///< In the order of the pairs. Of many, only some have one.
  RankRule rule = RankRule::kMean;
  std::vector<std::size_t> ranking;  ///< Best first. Those without a rank come last.
  bool has_best_set = false;
  std::vector<BotRank> bots;
  bool has_times_of_issue = false;
  /// How many are shown to add to the crowd, if that was tested.
  std::optional<std::size_t> adding_to_crowd;
  /// Shown to beat every other, by a stricter standard than a single pair's.
  std::optional<std::size_t> winner;
  /// With CompareOptions::curves: the first in the ranking against each of the next few.
  std::vector<EdgeHistory> histories;

  /// A mean loss as tables show it.
  [[nodiscard]] std::optional<double> shown(std::optional<double> mean) const {
    return mean && loss.is_squared ? std::sqrt(*mean) : mean;
  }
  /// How many forecast anything.
  [[nodiscard]] std::size_t entrants() const {
    return std::ranges::count_if(contestants, [](const Contestant& one) { return one.rows > 0; });
  }
  [[nodiscard]] bool has_skips() const {
    return std::ranges::any_of(contestants,
                               [&](const Contestant& one) { return one.rows < events; });
  }
  /// Null if the two were not compared.
  [[nodiscard]] const PairResult* pair_of(std::size_t one, std::size_t other) const {
    const auto found = std::ranges::find_if(pairs, [&](const PairResult& pair) {
      return std::minmax(pair.first, pair.second) == std::minmax(one, other);
    });
    return found == pairs.end() ? nullptr : &*found;
  }
  /// The pair that a report leads with: the first two in the ranking, or else `against` and the
  /// first of the others. It may be null.
  [[nodiscard]] const PairResult* top_pair() const {
    if (ranking.size() < 2) return nullptr;
    return pair_of(ranking[0], against && against != ranking[0] ? *against : ranking[1]);
  }
};

struct CompareResult {
  Overview overview;
  std::vector<Contest> contests;
  double level = kDefaultLevel;
  bool final = false;

  Diagnostics diagnostics;
  std::vector<std::string> unmet = {};  ///< A sentence for each requirement that was not met.

  [[nodiscard]] bool holds() const noexcept { return unmet.empty(); }
};

}  // namespace forecheck
