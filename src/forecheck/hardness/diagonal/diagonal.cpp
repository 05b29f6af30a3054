#include "forecheck/hardness/diagonal/diagonal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <utility>

#include "forecheck/core/arguments.hpp"
#include "forecheck/game/play.hpp"
#include "forecheck/hardness/challenge.hpp"
#include "forecheck/hardness/players.hpp"
#include "forecheck/natures/machine.hpp"

namespace forecheck::hardness {
namespace {

/// Runs the rivals side by side, and lets `choose` set each outcome from their forecasts.
Bits build(const Rivals& rivals, std::size_t days, std::uint64_t seed, const Progress& progress,
           const std::function<Outcome(std::span<const double>)>& choose) {
  require_between("the days of a diagonal", static_cast<double>(days), 0, kMostDiagonalDays);
  std::vector<std::unique_ptr<Forecaster>> running;
  for (const Factory<Forecaster>& make : rivals) {
    const RandomStream tape(seed, Purpose::kCheck, running.size());
    running.emplace_back(make())->start(days, 2, tape);
  }
  std::vector<double> forecasts(rivals.size());
  Bits sequence(days);
  for (std::size_t day = 0; day < days; ++day) {
    progress.update("building the sequence", day, days);
    for (std::size_t i = 0; i < running.size(); ++i) running[i]->forecast({&forecasts[i], 1});
    sequence[day] = choose(forecasts);
    for (std::size_t i = 0; i < running.size(); ++i) {
      running[i]->observe({{&forecasts[i], 1}, {&sequence[day], 1}});
    }
  }
  return sequence;
}

class ClockedMachine final : public DeterministicForecaster {
 public:
  explicit ClockedMachine(std::size_t number)
      : clock_(std::size_t{1} << std::countr_zero(number)), machine_(number / clock_ / 2) {}

  void expected_forecast(std::span<double> forecast) const override { forecast[0] = next_; }
  void observe(const ResolvedStep& step) override {
    history_.insert(history_.end(), step.outcomes.begin(), step.outcomes.end());
    run();
  }

  [[nodiscard]] std::string label() const {
    return fmt::format("program \"{}\" in {}t steps", machine_.program(), clock_);
  }

 private:
  void reset(std::size_t /*horizon*/, std::size_t /*classes*/) override {
    history_.clear();
    run();
  }
  void run() {
    next_ = machine_.run({.history = history_}, clock_ * (history_.size() + 1)).value_or(0.5);
  }

  std::size_t clock_;
  Machine machine_;
  Bits history_;
  double next_ = 0.5;
};

/// Its question is empty, and its answer is the whole sequence.
class SequenceReferee final : public Referee {
 public:
  explicit SequenceReferee(std::function<Bits(std::size_t)> write) : write_(std::move(write)) {}

 private:
  [[nodiscard]] Part begin(std::size_t horizon) override {
    if (sequence_.size() != horizon) sequence_ = write_(horizon);
    day_ = 0;
    return sequence_.empty() ? Part::kSolved : Part::kAnswer;
  }
  [[nodiscard]] Part after(Outcome bit) override {
    if (bit != sequence_[day_++]) return Part::kVoid;
    return day_ == sequence_.size() ? Part::kSolved : Part::kAnswer;
  }

  std::function<Bits(std::size_t)> write_;
  Bits sequence_;
  std::size_t day_ = 0;
};

/// Plays one sequence's games into a result.
class SequenceGames {
 public:
  SequenceGames(Opponent nature, Bits sequence, const Lineup& lineup, ChallengeResult& result)
      : nature_(nature), sequence_(std::move(sequence)), lineup_(lineup), result_(result) {
    std::get<DiagonalFacts>(result.facts).sequences.emplace(nature, to_text(sequence_));
    play_out(truth_entrant(sequence_), {});
  }

  /// A bound is for the coins that the sequence was built against, so none is shown for others.
  void play_out(const Entrant& entrant, std::optional<std::size_t> bound,
                std::uint64_t trials = 1) {
    const auto forecaster = entrant.choice.make();
    const auto check = diagonal_check([&](std::size_t) { return sequence_; }, lineup_.epsilon);
    Played played = {nature_, sequence_.size(), entrant.label, entrant.role, trials};
    if (!entrant.choice.uses_coins) played.fails_by = bound;
    Scripted nature(sequence_);
    for (std::uint64_t trial = 0; trial < trials; ++trial) {
      lineup_.progress.update("playing", trial, trials);
      const OwnedRecord record = play(nature, *forecaster, played.days, lineup_.seed, trial);
      Figures figures(record.view());
      RandomStream no_coins;
      const Verdict verdict = check->judge(figures, no_coins);
      played.passed += verdict.passed ? 1 : 0;
      if (trial > 0) continue;
      played.log_mass = verdict.statistic;
      played.fails_from = first_failure(record);
    }
    result_.games.push_back(std::move(played));
  }

 private:
  [[nodiscard]] std::optional<std::size_t> first_failure(const OwnedRecord& record) const {
    AnswerMass mass;
    for (std::size_t day = 0; day < sequence_.size(); ++day) {
      mass.add(record.forecasts[day], sequence_[day]);
      if (mass.is_below(lineup_.epsilon)) return day + 1;
    }
    return std::nullopt;
  }

  Opponent nature_;
  Bits sequence_;
  const Lineup& lineup_;
  ChallengeResult& result_;
};

void play_turns(Opponent nature, std::span<const Entrant> entrants, std::optional<std::size_t> days,
                const Lineup& lineup, ChallengeResult& result) {
  const auto bound = [&](std::size_t place) {
    return entrants.size() == 1 ? halvings_below(lineup.epsilon)
                                : turns_bound(place, lineup.epsilon);
  };
  Rivals rivals;
  for (const Entrant& entrant : entrants) rivals.push_back(entrant.choice.make);
  const std::size_t length = days.value_or(bound(entrants.size()));
  SequenceGames games(nature, diagonal_by_turns(rivals, length, lineup.seed, lineup.progress),
                      lineup, result);
  for (std::size_t i = 0; i < entrants.size(); ++i) games.play_out(entrants[i], bound(i + 1));
}

void play_machines(std::optional<std::size_t> days, const Lineup& lineup, ChallengeResult& result) {
  constexpr std::size_t kUsualMachines = 64;
  const std::size_t length = days.value_or(turns_bound(kUsualMachines, lineup.epsilon));
  SequenceGames games(Opponent::kMachines, diagonal_of_machines(length, lineup.progress), lineup,
                      result);
  for (std::size_t k = 1; turns_bound(k, lineup.epsilon) <= length; ++k) {
    games.play_out({clocked_machine_label(k), Role::kIgnorant, {clocked_machine(k), false}},
                   turns_bound(k, lineup.epsilon));
  }
}

void play_mixture(std::span<const Entrant> entrants, std::size_t tapes, const Lineup& lineup,
                  ChallengeResult& result) {
  constexpr std::uint64_t kFreshTapes = 200;
  constexpr double kDoubt = 0.001;
  Rivals rivals;
  for (const auto& [label, role, choice] : entrants) {
    rivals.insert(rivals.end(), choice.uses_coins ? tapes : 1, choice.make);
  }
  const std::size_t days = halvings_below(lineup.epsilon / static_cast<double>(rivals.size()));
  auto& facts = std::get<DiagonalFacts>(result.facts);
  facts.tapes = tapes;
  facts.fresh_tape_bound = fresh_tape_bound(days, tapes, kDoubt);
  SequenceGames games(Opponent::kMixture,
                      diagonal_by_mixture(rivals, days, lineup.seed, lineup.progress), lineup,
                      result);
  for (const Entrant& entrant : entrants) {
    games.play_out(entrant, days, entrant.choice.uses_coins ? kFreshTapes : 1);
  }
}

}  // namespace

Bits diagonal_by_turns(const Rivals& rivals, std::size_t days, std::uint64_t seed,
                       const Progress& progress) {
  std::size_t owner = 0;
  std::size_t last_owner = 0;  // Of this round of turns.
  return build(rivals, days, seed, progress, [&](std::span<const double> forecasts) {
    const bool surprise = owner < forecasts.size() && forecasts[owner] < 0.5;
    if (forecasts.size() > 1 && owner++ == last_owner) {
      owner = 0;
      ++last_owner;
    }
    return static_cast<Outcome>(surprise);
  });
}

Bits diagonal_by_mixture(const Rivals& rivals, std::size_t days, std::uint64_t seed,
                         const Progress& progress) {
  std::vector<double> shares(rivals.size(), 1);  // Of the total mass, so that none underflows.
  return build(rivals, days, seed, progress, [&](std::span<const double> forecasts) {
    double of_zero = 0;
    double of_one = 0;
    for (std::size_t i = 0; i < shares.size(); ++i) {
      of_zero += shares[i] * (1 - forecasts[i]);
      of_one += shares[i] * forecasts[i];
    }
    const Outcome outcome = of_one < of_zero ? 1 : 0;
    const double total = std::min(of_zero, of_one);
    for (std::size_t i = 0; i < shares.size(); ++i) {
      shares[i] = total == 0 ? 0 : shares[i] * forecast_of(outcome, forecasts[i]) / total;
    }
    return outcome;
  });
}

double fresh_tape_bound(std::size_t days, std::size_t tapes, double doubt) {
  const double nats = static_cast<double>(days) * std::numbers::ln2 - std::log(doubt);
  return std::min(1.0, nats / static_cast<double>(tapes));
}

Bits diagonal_of_machines(std::size_t days, const Progress& progress) {
  require_between("the days of a diagonal", static_cast<double>(days), 0, kMostDiagonalDays);
  // Machine k has its first turn on day k (k + 1) / 2.
  Rivals rivals = {clocked_machine(1), clocked_machine(2)};
  for (std::size_t k = 3; k * (k + 1) / 2 <= days; ++k) rivals.push_back(clocked_machine(k));
  return diagonal_by_turns(rivals, days, 0, progress);
}

Factory<Forecaster> clocked_machine(std::size_t number) {
  return [number] { return std::make_unique<ClockedMachine>(number); };
}

std::string clocked_machine_label(std::size_t number) { return ClockedMachine(number).label(); }

std::size_t halvings_below(double mass) {
  int exponent = 0;
  const bool power_of_two = std::frexp(mass, &exponent) == 0.5;
  return (power_of_two ? 2 : 1) - exponent;
}

std::size_t turns_bound(std::size_t place, double epsilon) {
  const std::size_t last_round = place + halvings_below(epsilon) - 1;
  return last_round * (last_round - 1) / 2 + place;
}

std::unique_ptr<Check> diagonal_check(std::function<Bits(std::size_t)> sequence, double epsilon) {
  return std::make_unique<AnswerCheck>(std::make_unique<SequenceReferee>(std::move(sequence)),
                                       epsilon,
                                       "It expected the sequence built against its rivals.");
}

ChallengeResult challenge_diagonal(std::optional<std::size_t> days, std::size_t tapes,
                                   const Lineup& lineup) {
  constexpr double kLeastEpsilon = 1e-30;  // Keeps every bound within the limit on days.
  require_between("epsilon", lineup.epsilon, kLeastEpsilon, 0.5);
  require_between("days", static_cast<double>(days.value_or(1)), 1, kMostDiagonalDays);
  require_between("tapes", static_cast<double>(tapes), 1, kMostTapes);
  std::vector<Entrant> in_turn;
  std::vector<Entrant> mixed;
  if (lineup.given) in_turn = mixed = {*lineup.given};
  for (const Entrant& entrant : lineup.ignorant) {
    if (!entrant.choice.uses_coins) in_turn.push_back(entrant);
    if (!lineup.given) mixed.push_back(entrant);
  }

  ChallengeResult result{DiagonalFacts{}, lineup.epsilon};
  play_turns(Opponent::kSingle, std::span(in_turn).first(1), days, lineup, result);
  play_turns(Opponent::kTurns, in_turn, days, lineup, result);
  if (!lineup.given) play_machines(days, lineup, result);
  play_mixture(mixed, tapes, lineup, result);
  result.answer = std::get<DiagonalFacts>(result.facts).sequences.at(Opponent::kMixture);
  return result;
}

}  // namespace forecheck::hardness
