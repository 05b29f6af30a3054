#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "forecheck/options/audit.hpp"
#include "forecheck/options/backtest.hpp"
#include "forecheck/options/compare.hpp"
#include "forecheck/options/games.hpp"
#include "forecheck/options/record.hpp"

// The installed header, <forecheck/forecheck.hpp>.
//
// Each function throws std::invalid_argument on bad input, with a message that says how to fix it.
// They print nothing, and may be called from several threads at once.

namespace forecheck {

/// A column in the caller's memory, which has to last for the call. NaN and "" are missing values.
struct NamedArray {
  std::string name;
  std::variant<std::span<const double>, std::span<const float>, std::span<const std::uint8_t>,
               std::span<const std::int32_t>, std::span<const std::int64_t>,
               std::span<const std::string>>
      values;
  /// Above 1, `values` is a matrix of doubles, row by row: quantiles, or an ensemble's members.
  std::size_t columns = 1;
};
using Arrays = std::vector<NamedArray>;

/// A file's path, several, or arrays. Arrays are read by the same rules as a file.
using Data = std::variant<std::string, std::vector<std::string>, Arrays>;

/// Nothing here changes a result.
struct Execution {
  std::size_t threads = 0;  ///< 0 means all cores.
  /// Asked now and then, from any thread. If it is true, the job throws std::runtime_error.
  std::function<bool()> should_stop = {};
};

/// What a check judges: a simulated game or, in an audit, one forecaster's or decoy's rows.
struct GameRecord {
  std::span<const double> forecasts;  ///< `width` numbers a day.
  std::span<const std::uint8_t> outcomes;
  std::size_t width;             ///< 1, the event's probability, unless there are over 2 outcomes.
  std::function<double()> coin;  ///< Uniform on [0, 1), from the seed. Use no other randomness.
  /// With `levels`, these take the place of `outcomes`, and a forecast is a quantile for each
  /// level.
  std::span<const double> amounts = {};
};

/// True if the record passes. Each thread calls a copy of its own. What it throws stops the job,
/// and comes out unchanged.
using CheckFunction = std::function<bool(const GameRecord&)>;

/// One forecaster in one group. What is undefined or withheld is empty, or not in its map.
struct Assessment {
  std::string name;
  std::optional<std::string> group;
  std::size_t rows = 0;
  std::optional<bool> knowledge_shown;
  std::optional<double> knowledge_log_e;
  std::optional<bool> calibration_rejected;
  std::optional<double> calibration_log_e;
  std::map<std::string, double> scores;  ///< Such as "brier" or "coverage/0.9".
  std::map<std::string, bool> passed;    ///< By check, such as "spiegelhalter".
};

/// What every report has. Its other members are named as the JSON's keys are.
struct JobReport {
  std::vector<std::string> warnings;
  std::vector<std::string> unmet;  ///< A sentence for each "require" that was not met.
  std::string text;                ///< What the command prints.
  std::string json;                ///< What it prints with --json: every figure.
};

struct ScoreReport : JobReport {
  std::vector<Assessment> forecasters;  ///< Without verdicts.
};

struct AuditReport : JobReport {
  std::vector<Assessment> forecasters;
};

struct ComparedPair {
  std::string first;
  std::string second;
  std::optional<std::string> group;
  std::size_t rows = 0;
  std::optional<double> advantage;  ///< Of the first, in Brier score, WIS or CRPS.
  std::optional<double> lower;
  std::optional<double> upper;
  std::optional<std::string> better;  ///< Empty if neither is shown to be.
};

struct CompareReport : JobReport {
  std::vector<ComparedPair> pairs;
};

/// One grade in one cohort.
struct GradeCell {
  std::string forecaster;
  std::optional<std::string> group;
  std::optional<std::string> cohort;
  std::string grade;
  std::size_t rows = 0;
  double expected = 0;
  std::size_t observed = 0;
  double binomial_p = 1;
  double jeffreys_p = 1;
  std::optional<double> vasicek_p;
  std::string light;  ///< "green", "amber" or "red".
};

struct BacktestReport : JobReport {
  std::vector<GradeCell> cells;
};

struct ReplayReport : JobReport {
  std::vector<double> forecasts;  ///< One a row or, with over two outcomes or levels, one for each.
  std::vector<bool> block_passed;
};

struct SimulateReport : JobReport {
  std::uint64_t trials = 0;
  double pass_rate = 0;
  double lower = 0;
  double upper = 0;
};

/// Each rate is the lowest over the pool.
struct AttackReport : JobReport {
  std::string verdict;  ///< Such as "gameable".
  double honest = 0;
  double cheater = 0;
  double cheater_lower = 0;
  bool gameable_where_truth_passes = false;
  std::string attacker = {};  ///< The best one's name, and then its rates.
  double attacker_rate = 0;
  double attacker_lower = 0;
};

[[nodiscard]] ScoreReport score(const Data& data, const RecordOptions& record = {},
                                const Execution& execution = {});
[[nodiscard]] CompareReport compare(const Data& data, const RecordOptions& record = {},
                                    const CompareOptions& options = {},
                                    const Execution& execution = {});

[[nodiscard]] BacktestReport backtest(const Data& data, const RecordOptions& record = {},
                                      const BacktestOptions& options = {},
                                      const Execution& execution = {});
[[nodiscard]] ReplayReport replay(const Data& data, const RecordOptions& record,
                                  const ReplayOptions& options, const Execution& execution = {});

// A function takes the place of `options.check` and `options.rule`. In an audit it is one more
// check, named "rule", which the decoys take too.
[[nodiscard]] AuditReport audit(const Data& data, const RecordOptions& record = {},
                                const AuditOptions& options = {}, const CheckFunction& check = {},
                                const Execution& execution = {});
[[nodiscard]] SimulateReport simulate(const SimulateOptions& options,
                                      const CheckFunction& check = {},
                                      const Execution& execution = {});
[[nodiscard]] AttackReport attack(const AttackOptions& options, const CheckFunction& check = {},
                                  const Execution& execution = {});

}  // namespace forecheck
