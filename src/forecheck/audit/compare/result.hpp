#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "forecheck/audit/result.hpp"
#include "forecheck/core/diagnostic.hpp"
#include "forecheck/stats/classical.hpp"
#include "forecheck/stats/interval.hpp"

// An advantage is the second forecaster's score less the first's, on the rows that both forecast:
// above 0, the first was better. For amounts, the WIS or the CRPS stands for the Brier score.

namespace forecheck {

/// What betting on the difference in Brier score showed, under one weighting of the rows.
struct Edge {
  /// The mean that the interval is about. Under cautious weighting, steps count equally in it.
  double estimate = 0;
  Interval interval;
  Evidence first_better;
  Evidence second_better;

  [[nodiscard]] bool is_settled() const noexcept {
    return first_better.suffices() || second_better.suffices();
  }
  [[nodiscard]] bool first_leads() const noexcept {
    return is_settled() ? first_better.suffices() : estimate >= 0;
  }
};

struct PairResult {
  /// Indices into Contest::contestants, in the order of the input.
  std::size_t first = 0;
  std::size_t second = 0;
  std::size_t rows = 0;
  std::size_t steps = 0;
  std::size_t lead = 1;  ///< The longest.
  bool cautious = false;
  bool is_uneven = false;  ///< A few rows could make far more difference than the others.

  // The rest is empty if they share no row.
  std::optional<double> advantage = {};
  std::optional<double> sd = {};             ///< Of one row's difference.
  std::optional<double> log_advantage = {};  ///< Descriptive. Empty if both scores are infinite.
  std::optional<Edge> edge = {};             ///< Empty too when verdicts are withheld.
  std::optional<Edge> if_independent = {};   ///< Where rows share a time and `edge` is cautious.
  std::optional<double> design_effect = {};
  std::optional<ClassicalTest> diebold_mariano = {};
  double final_p_value = 1;  ///< What a final look goes by.
  double growth = 0;         ///< What each row adds to ln E, if the edge seen is real.
  std::optional<Shortfall> shortfall = {};  ///< In shared rows.
};

struct Contestant {
  std::string name;
  std::size_t rows = 0;
  std::optional<double> brier = {};  ///< On its own rows, so not comparable unless all are shared.
  /// Over all events, with those that it skipped charged at the worst rival's score on them.
  double charged_brier = 0;
  std::optional<double> relative_skill = {};  ///< As set_relative_skill() defines it.
  std::vector<std::size_t> beats = {};        ///< Those that it is shown to beat.
  std::vector<std::size_t> beaten_by = {};
};

/// The interval as it stood after some of a pair's shared rows.
struct EdgePoint {
  std::size_t rows;
  double estimate;
  Interval interval;
};

/// A pair's interval over time, as the advantage of `leader` over `rival`.
struct EdgeHistory {
  std::size_t leader;
  std::size_t rival;
  std::vector<EdgePoint> points;
};

enum class RankedBy : std::uint8_t { kBrier, kWis, kCrps };

/// The forecasters of one group, on one list of events.
struct Contest {
  std::optional<std::string> group;
  std::size_t events = 0;
  Timing timing;
  bool cautious = false;
  RankedBy ranked_by = RankedBy::kBrier;
  std::vector<double> levels;  ///< Of the WIS.
  std::vector<Contestant> contestants;
  std::vector<PairResult> pairs;
  std::vector<std::size_t> ranking;  ///< Best first.
  /// Shown to beat every other, by a stricter standard than a single pair's.
  std::optional<std::size_t> winner;
  /// With CompareOptions::curves: the first in the ranking against each of the next few.
  std::vector<EdgeHistory> histories;
};

struct CompareResult {
  Overview overview;
  std::vector<Contest> contests;
  double level = kDefaultLevel;
  bool final = false;

  Diagnostics diagnostics;
};

}  // namespace forecheck
