#include "forecheck/attack/sandroni/search.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <exception>
#include <memory>
#include <utility>

#include "forecheck/attack/limits.hpp"
#include "forecheck/attack/sandroni/sequence_tree.hpp"
#include "forecheck/core/owned_record.hpp"
#include "forecheck/core/parallel.hpp"

namespace forecheck::attacking {
namespace {

struct CheckTossesCoins : std::exception {};

/// Runs a check on one forecaster's record for every sequence.
class SequenceJudge {
 public:
  SequenceJudge(const Factory<Check>& check, std::size_t days)
      : days_(days), sequences_(std::size_t{1} << days) {
    constexpr std::size_t kMostTasks = 64;
    checks_.resize(std::clamp<std::size_t>(sequences_ / Failures::kWord, 1, kMostTasks));
    std::ranges::generate(checks_, check);
  }

  /// `forecast(node, outcome)` is what is said at a node of the tree before that outcome.
  template <class Forecast>
  [[nodiscard]] Failures judge(const Forecast& forecast) const {
    Failures failures(sequences_);
    const std::size_t share = sequences_ / checks_.size();
    parallel_for(checks_.size(), [&](std::size_t task) {
      OwnedRecord record{.outcomes = std::vector<Outcome>(days_),
                         .forecasts = std::vector<double>(days_)};
      RandomStream coins;
      for (std::size_t sequence = task * share; sequence < (task + 1) * share; ++sequence) {
        // A sequence differs from the one before only from its last 1 onwards.
        const std::size_t changed = sequence % share == 0 ? days_ : std::countr_zero(sequence) + 1;
        for (std::size_t day = days_ - changed; day < days_; ++day) {
          const std::size_t child = (sequences_ + sequence) >> (days_ - 1 - day);
          record.outcomes[day] = static_cast<Outcome>(child % 2);
          record.forecasts[day] = forecast(child / 2, record.outcomes[day]);
        }
        Figures figures(record.view());
        if (!checks_[task]->judge(figures, coins).passed) failures.set(sequence);
      }
      if (coins.bits() != RandomStream().bits()) throw CheckTossesCoins();
    });
    return failures;
  }

 private:
  std::size_t days_;
  std::size_t sequences_;
  std::vector<std::unique_ptr<Check>> checks_;
};

/// A distribution on sequences as a round. It is rounded first and played after, so what is saved
/// is what was judged.
Round round_of(const std::vector<double>& distribution) {
  constexpr double kStep = 1.0 / 256;
  constexpr double kDeepest = 39;
  Round round{.step = kStep};
  for (const double weight : distribution) {
    const double depth = weight > 0 ? std::clamp(-std::log(weight), 0.0, kDeepest) : kDeepest;
    round.penalties.push_back(static_cast<std::uint32_t>(std::lround(depth / kStep)));
  }
  return round;
}

class Search {
 public:
  Search(const Factory<Check>& check, const SearchOptions& options, const Progress& progress)
      : options_(options),
        progress_(progress),
        sequences_(std::size_t{1} << options.days),
        judge_(check, options.days),
        program_(sequences_),
        failure_counts_(sequences_) {}

  SequenceSearch run() && {
    result_.honest = judge_.judge([](std::size_t /*node*/, Outcome outcome) { return outcome; });
    multiply_weights();
    result_.first_round = program_.forecaster(0);
    MaximinSolution solution = add_columns();
    keep_support(solution.chances);
    result_.pass_rates = std::move(solution.pass_rates);
    return std::move(result_);
  }

 private:
  [[nodiscard]] std::size_t most_rounds() const {
    return std::min(kMaxSequenceRounds, kMaxWeights / sequences_);
  }

  /// Adds a round's forecaster to the program, and returns its pass rate on its own mixture.
  double play(const Round& round) {
    const std::vector<double> weights = round.weights();
    tree_.set_weights(weights);
    Failures failures = judge_.judge(
        [&](std::size_t node, Outcome /*outcome*/) { return tree_.forecast_at(node); });
    double failing = 0;
    failures.for_each([&](std::size_t sequence) { failing += weights[sequence]; });
    const double honest = std::max(0.0, 1 - failing);
    if (failing == 0) ++result_.passing_everywhere;
    if (result_.history.empty() || honest < result_.hardest_honest) {
      result_.hardest = round;
      result_.hardest_honest = honest;
    }
    program_.add(std::move(failures));
    return honest;
  }

  /// Weights that rise with each failure, which is the same as falling with each pass.
  static Round weighted_by(const std::vector<std::uint32_t>& failure_counts, double step) {
    Round round{.step = step, .penalties = failure_counts};
    const std::uint32_t most = std::ranges::max(failure_counts);
    for (std::uint32_t& penalty : round.penalties) penalty = most - penalty;
    return round;
  }

  /// Returns whether the round failed every sequence. If round one did, the counts are tilted:
  /// it says 1/2 every day, on which some checks are undefined.
  bool count_failures(std::size_t index) {
    std::size_t failed = 0;
    program_.forecaster(index).for_each([&](std::size_t s) {
      ++failure_counts_[s];
      ++failed;
    });
    if (index == 0 && failed == sequences_) ++failure_counts_[0];
    return failed == sequences_;
  }

  /// Theorem 10's rounds, but with the failures so far where its step has the number of rounds
  /// (Auer, Cesa-Bianchi and Gentile 2002). A fair check seldom fails, so far fewer are needed.
  void multiply_weights() {
    constexpr std::size_t kCheapGames = std::size_t{1} << 24U;
    constexpr std::size_t kEnough = 400;
    const std::size_t most = options_.rounds.value_or(most_rounds());
    const std::size_t fewest =
        options_.rounds.value_or(std::min(kEnough, kCheapGames / sequences_));
    const double log_sequences = std::log(static_cast<double>(sequences_));
    double failing = 0;
    for (std::size_t index = 0; index < most && result_.passing_everywhere == 0; ++index) {
      progress_.update("training", index, index < fewest ? fewest : 0);
      steps_.push_back(std::log1p(std::sqrt(2 * log_sequences / (1 + failing))));
      const double honest = play(weighted_by(failure_counts_, steps_.back()));
      failing += 1 - honest;
      const bool failed_all = count_failures(index);
      const auto [least, greatest] = std::ranges::minmax(failure_counts_);
      const auto played = static_cast<double>(index + 1);
      const double worst = std::max(0.0, 1 - greatest / played);
      result_.history.push_back({honest, worst});
      if (failed_all && index == 0) {
        result_.hardest_honest = 1;  // A tilt, however slight, may be all that the check wants.
        continue;
      }
      if (failed_all || least == greatest) break;  // The rounds would repeat.
      if (index + 1 >= fewest && worst >= 1 - failing / played - options_.slack) break;
    }
  }

  /// The truth of the program's dual is a column that improves it, unless the check fails that
  /// truth as often as the worst sequence fails the cheater. So, the limit on rounds aside, this
  /// ends within the slack.
  ///
  /// A dual rests on few sequences, and its truth fails most others. So each new round moves only
  /// part of the way there (Wentges 1997), and further for as long as the dual stays put.
  MaximinSolution add_columns() {
    constexpr double kStride = 0.1;
    MaximinSolution solution = program_.solve(progress_);
    std::vector<double> weights = weighted_by(failure_counts_, steps_.back()).weights();
    const std::size_t most = std::min(kMaxAddedRounds, most_rounds());
    while (solution.worst < result_.hardest_honest - options_.slack && columns_.size() < most) {
      for (std::size_t s = 0; s < sequences_; ++s) {
        weights[s] = std::lerp(weights[s], solution.hardest[s], kStride);
      }
      const double honest = play(columns_.emplace_back(round_of(weights)));
      solution = program_.solve(progress_);
      result_.history.push_back({honest, solution.worst});
    }
    return solution;
  }

  /// The weights of multiplied rounds were not kept, so those that are needed are worked out again.
  void keep_support(const std::vector<double>& chances) {
    std::ranges::fill(failure_counts_, 0);
    for (std::size_t index = 0; index < chances.size(); ++index) {
      if (chances[index] > 0) {
        result_.rounds.push_back(index < steps_.size()
                                     ? weighted_by(failure_counts_, steps_[index])
                                     : std::move(columns_[index - steps_.size()]));
        result_.rounds.back().chance = chances[index];
      }
      count_failures(index);
    }
  }

  const SearchOptions& options_;
  const Progress& progress_;
  std::size_t sequences_;
  SequenceJudge judge_;
  SequenceTree tree_;
  Maximin program_;
  std::vector<std::uint32_t> failure_counts_;
  std::vector<double> steps_;   ///< Of each multiplied round.
  std::vector<Round> columns_;  ///< The rounds after those.
  SequenceSearch result_;
};

}  // namespace

std::optional<SequenceSearch> search_sequences(const Factory<Check>& check,
                                               const SearchOptions& options,
                                               const Progress& progress) {
  try {
    return Search(check, options, progress).run();
  } catch (const CheckTossesCoins&) {
    return std::nullopt;
  }
}

}  // namespace forecheck::attacking
