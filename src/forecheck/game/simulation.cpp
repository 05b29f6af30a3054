#include "forecheck/game/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <memory>
#include <utility>

#include "forecheck/core/arguments.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/forecasters/outcomes_only.hpp"
#include "forecheck/forecasters/stand_in.hpp"
#include "forecheck/forecasters/truth.hpp"
#include "forecheck/game/amount_game.hpp"
#include "forecheck/game/play.hpp"
#include "forecheck/game/reduced_check.hpp"
#include "forecheck/natures/parameter_stream.hpp"

namespace forecheck {
namespace {

/// Every game and every replay of it has coins of its own.
std::uint64_t trial_key(std::uint64_t nature, std::uint64_t trial, std::uint64_t replay = 0) {
  static_assert(kMaxGames < 1ULL << 32U && kMaxSimulatedNatures <= 1U << 22U && kMaxReplays < 1024);
  return (replay << 54U) | (nature << 32U) | trial;
}

double mean_distance(const Record& record, std::span<const double> truth, std::size_t stride) {
  const std::size_t width = record.width();
  double sum = 0;
  double days = 0;
  for (std::size_t row = 0; row < record.rows(); row += stride) {
    for (std::size_t i = row * width; i < (row + 1) * width; ++i) {
      sum += std::abs(record.forecasts[i] - truth[i]);
    }
    days += 1;
  }
  return sum / days / (width == 1 ? 1 : 2);
}

/// One thread's players.
class Seats {
 public:
  explicit Seats(const Simulation& simulation)
      : simulation_(simulation),
        measures_(simulation.measures),
        turns_per_day_(1 + simulation.natures.front().state_bits),
        check_(simulation.check(), turns_per_day_ - 1) {
    if (!simulation.forecaster.make) return;
    own_ = simulation.forecaster.make();
    if (simulation.forecaster.state_bits + 1 < turns_per_day_) {
      own_ = std::make_unique<OutcomesOnly>(std::move(own_), turns_per_day_ - 1);
    }
  }

  void seat(std::size_t nature) {
    nature_ = nature;
    const PoolMember& member = simulation_.natures[nature];
    if (member.make) truth_ = std::make_unique<Truth>(member.make());
    if (!member.amounts) source_ = member.make ? member.make() : simulation_.other_source();
  }

  void play_one(std::uint64_t trial, SimulationTally& tally) {
    const std::uint64_t key = trial_key(nature_, trial);
    const std::vector<double> forecasts = deal(key);
    const Verdict verdict = judge(forecasts, key);
    const bool used_coins = simulation_.forecaster.uses_coins || check_used_coins_;
    NatureTally& counts = tally.natures.back();
    counts.forecaster.merge({1, verdict.passed ? 1U : 0U});
    if (verdict.passed) {
      (verdict.vacuous ? tally.vacuous_passes : tally.passes).add(verdict.meaning);
    } else if (!verdict.statistic) {
      tally.undefined.add(verdict.meaning);
    }
    if (measures_.truth || measures_.distance) compare_with_truth(forecasts, verdict, key, counts);
    if (measures_.replays > 0 &&
        (!simulation_.forecaster.uses_coins || trial % kReplayStride == 0)) {
      const bool nearly_always = used_coins ? survives_replays(trial) : verdict.passed;
      counts.sequences.merge({1, nearly_always ? 1U : 0U});
    }
  }

 private:
  Forecaster& forecaster() { return own_ ? *own_ : *truth_; }

  /// Plays a game, and returns the forecaster's side of it.
  std::vector<double> deal(std::uint64_t key) {
    const PoolMember& member = simulation_.natures[nature_];
    if (member.amounts) {
      amounts_.emplace().deal(*member.amounts, simulation_.days,
                              {simulation_.seed, Purpose::kSource, key});
      return replay(key);
    }
    if (member.with_secret) {
      const std::uint64_t secret = secret_of(simulation_.seed, key);
      source_ = member.with_secret(secret);
      truth_ = std::make_unique<Truth>(member.with_secret(secret));
    }
    played_ =
        play(*source_, forecaster(), simulation_.days * turns_per_day_, simulation_.seed, key);
    return played_.forecasts;
  }

  /// The forecaster on the same outcomes, with that key's coins.
  std::vector<double> replay(std::uint64_t key) {
    const RandomStream coins(simulation_.seed, Purpose::kForecaster, key);
    if (!amounts_) return stand_in(forecaster(), played_.view(), coins);
    const AmountForecaster& own = simulation_.forecaster.of_amounts;
    return own ? amounts_->forecasts_of(own, coins) : amounts_->truth();
  }

  Verdict judge(std::span<const double> forecasts, std::uint64_t key) {
    Figures figures(amounts_ ? amounts_->record(forecasts)
                             : Record{played_.kind, played_.outcomes, forecasts});
    RandomStream coins(simulation_.seed, Purpose::kCheck, key);
    RandomStream untouched = coins;
    const Verdict verdict = check_.judge(figures, coins);
    check_used_coins_ = measures_.replays > 0 && coins.bits() != untouched.bits();
    return verdict;
  }

  void compare_with_truth(const std::vector<double>& forecasts, const Verdict& verdict,
                          std::uint64_t key, NatureTally& counts) {
    const bool is_truth = simulation_.forecaster.is_truth();
    const std::vector<double> truth = is_truth   ? forecasts
                                      : amounts_ ? amounts_->truth()
                                                 : stand_in(*truth_, played_.view(), {});
    if (measures_.truth) {
      const bool passed = is_truth ? verdict.passed : judge(truth, key).passed;
      counts.truth.merge({1, passed ? 1U : 0U});
    }
    if (!measures_.distance) return;
    const double distance =
        mean_distance(played_.view(), truth, turns_per_day_ * measures_.segment_size);
    counts.distance_units += std::llround(distance / kDistanceUnit);
    constexpr double kRounding = 1e-9;  // So that 0.4 is not beyond 0.1 from 0.3.
    if (distance <= *measures_.distance + kRounding) return;
    counts.far += 1;
    counts.passed_far += verdict.passed ? 1 : 0;
  }

  bool survives_replays(std::uint64_t trial) {
    const double allowed = measures_.epsilon * static_cast<double>(measures_.replays) + 1e-9;
    double failures = 0;
    for (std::uint64_t turn = 1; turn <= measures_.replays && failures <= allowed; ++turn) {
      const std::uint64_t key = trial_key(nature_, trial, turn);
      failures += judge(replay(key), key).passed ? 0 : 1;
    }
    return failures <= allowed;
  }

  const Simulation& simulation_;
  const Measures& measures_;
  std::size_t turns_per_day_;
  ReducedCheck check_;
  bool check_used_coins_ = false;
  std::unique_ptr<Forecaster> own_;
  std::size_t nature_ = 0;
  std::unique_ptr<Source> source_;
  std::unique_ptr<Forecaster> truth_;
  OwnedRecord played_;
  std::optional<AmountGame> amounts_;  ///< In its place.
};

void require_count(std::string_view name, std::uint64_t count, std::uint64_t lowest,
                   std::uint64_t highest) {
  if (lowest <= count && count <= highest) return;
  throw InputError(fmt::format("{} is {}, which is out of range", name, with_commas(count)),
                   fmt::format("It may be from {} to {}.", lowest, with_commas(highest)));
}

}  // namespace

void NatureTally::merge(const NatureTally& other) noexcept {
  forecaster.merge(other.forecaster);
  truth.merge(other.truth);
  sequences.merge(other.sequences);
  far += other.far;
  passed_far += other.passed_far;
  distance_units += other.distance_units;
}

void Remark::add(std::string_view words, std::uint64_t count) {
  if (games == 0) first = words;
  games += count;
}

void SimulationTally::merge(const SimulationTally& later) {
  if (later.natures.empty()) return;
  if (natures.empty()) first_nature = later.first_nature;
  const std::size_t offset = later.first_nature - first_nature;
  natures.resize(offset + later.natures.size());
  for (std::size_t j = 0; j < later.natures.size(); ++j)
    natures[offset + j].merge(later.natures[j]);
  for (const auto kind :
       {&SimulationTally::passes, &SimulationTally::vacuous_passes, &SimulationTally::undefined}) {
    (this->*kind).add((later.*kind).first, (later.*kind).games);
  }
}

void Simulation::validate() const {
  require_count("the number of natures", natures.size(), 1, kMaxSimulatedNatures);
  const PoolMember& first = natures.front();
  const std::size_t classes = first.has_truth() ? first.classes() : other_source()->classes();
  const std::size_t numbers_per_day =
      (1 + first.state_bits) * forecast_width(classes) + first.levels().size();
  constexpr std::uint64_t kMostNumbersInGame = 20'000'000;
  require_count("⟦--days⟧", days, 1, kMostNumbersInGame / numbers_per_day);
  require_count("⟦--trials⟧", trials, 1, kMaxGames);
  require_count("natures x trials", games(), 1, kMaxGames);
  constexpr std::uint64_t kMostDays = 100'000'000'000;
  require_count("natures x trials x days", games() * days, 1, kMostDays);
  require_count("⟦--replays⟧", measures.replays, 0, kMaxReplays);
  require_count("⟦--segment-size⟧", measures.segment_size, 1, days);
  require_between("⟦--epsilon⟧", measures.epsilon, 0, 1);
  if (measures.distance) require_between("⟦--distance⟧", *measures.distance, 0, 1);

  if (first.amounts && measures.distance) {
    throw InputError("⟦--distance⟧ is between probabilities, and these games are on amounts",
                     "Leave it out.");
  }
  if (!first.has_truth() && (!forecaster.make || measures.truth || measures.distance)) {
    throw InputError(
        fmt::format("{} is not a nature, so it has no true forecast", first.label),
        forecaster.make ? "Leave out ⟦--distance⟧." : "Name a ⟦--forecaster⟧ other than truth.");
  }
  if (forecaster.state_bits != 0 && forecaster.state_bits != first.state_bits) {
    throw InputError(
        fmt::format("the forecaster reads {} of public state, and {} has {}",
                    count_of(forecaster.state_bits, "bit"), first.label, first.state_bits),
        "Play it against natures like those that it was built for.");
  }
}

SimulationTally Simulation::run(std::uint64_t first, std::uint64_t end,
                                const Progress& progress) const {
  // A task makes its players once, which for a child process takes as long as many games.
  constexpr std::uint64_t kDaysPerTask = 32'768;
  constexpr std::uint64_t kTasksPerWave = 4096;
  const std::uint64_t per_task = std::clamp<std::uint64_t>(kDaysPerTask / days, 1, 256);
  std::atomic<std::uint64_t> done = 0;
  SimulationTally whole;
  for (std::uint64_t wave = first; wave < end; wave += per_task * kTasksPerWave) {
    const std::uint64_t size = std::min(end - wave, per_task * kTasksPerWave);
    whole.merge(reduce_chunks(size, per_task, [&](std::uint64_t from, std::uint64_t to) {
      SimulationTally tally;
      tally.first_nature = (wave + from) / trials;
      progress.update("Playing", done, end - first);
      Seats seats(*this);
      for (std::uint64_t game = wave + from; game < wave + to; ++game) {
        if (tally.natures.empty() || game % trials == 0) {
          seats.seat(game / trials);
          tally.natures.emplace_back();
        }
        seats.play_one(game % trials, tally);
        progress.update("Playing", ++done, end - first);
      }
      return tally;
    }));
  }
  return whole;
}

}  // namespace forecheck
