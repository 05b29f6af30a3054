#include "forecheck/attack/schedule.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>

#include "forecheck/attack/limits.hpp"
#include "forecheck/attack/training.hpp"
#include "forecheck/core/arguments.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/io/scalar.hpp"
#include "forecheck/io/spelling.hpp"

namespace forecheck::attacking {
namespace {

/// Exact where that is readable.
std::string amount(double count) {
  return count < 1e10 ? with_commas(static_cast<std::uint64_t>(count))
                      : fmt::format("{:.1e}", count);
}

void require_count(std::string_view flag, std::uint64_t count, std::uint64_t most) {
  if (1 <= count && count <= most) return;
  throw InputError(fmt::format("{} is {}, which is out of range", flag, with_commas(count)),
                   fmt::format("Give a whole number from 1 to {}.", with_commas(most)));
}

double samples_of(const AttackOptions& options, double rounds) {
  const std::string& text = options.samples;
  if (text == "paper") return paper_samples(options.slack, rounds);
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error == std::errc() && end == text.data() + text.size() && count > 0) {
    return static_cast<double>(count);
  }
  throw InputError("⟦--samples⟧ was given " + in_quotes(text),
                   "Give a whole number, 1 or more, or the word paper.");
}

void require_room_for(double rounds, double natures) {
  if (rounds <= kMaxRounds && rounds * natures <= kMaxWeights) return;
  throw InputError(
      fmt::format("{} rounds on {} natures would keep {} weights; the limits are {} rounds and {} "
                  "weights",
                  amount(rounds), amount(natures), amount(rounds * natures),
                  with_commas(kMaxRounds), with_commas(kMaxWeights)),
      "Raise ⟦--slack⟧, lower ⟦--rounds⟧, or use a smaller pool.");
}

}  // namespace

void validate(const AttackOptions& options) {
  if (options.check.empty() == options.rule.empty()) {
    throw InputError(
        options.check.empty() ? "there is no check to attack"
                              : "⟦--check⟧ and ⟦--rule⟧ cannot be used together",
        "Give one, such as ⟦--check spiegelhalter⟧ or ⟦--rule ece < 0.05⟧. See forecheck list.");
  }
  require_count("⟦--days⟧", days_of(options), kMaxTurns);
  require_count("⟦--rounds⟧", options.rounds.value_or(1), kMaxRounds);
  require_count("⟦--trials⟧", options.trials, kMaxTrials);
  constexpr double kSmallest = 1e-6;
  require_between("⟦--slack⟧", options.slack, kSmallest, 1);
  require_between("⟦--gameable-above⟧", options.gameable_above, kSmallest, 1);
  require_level(options.level);
  samples_of(options, 1);
}

std::vector<double> levels_of(std::string_view text) {
  std::vector<double> levels;
  if (text.empty()) return levels;
  for (const std::string_view word : reading::split_at(text, ','))
    levels.push_back(reading::parse_number(trimmed(word)).value_or(0));
  std::ranges::sort(levels);
  if (are_levels(levels)) return levels;
  throw InputError(
      "⟦--levels⟧ was given " + in_quotes(text),
      fmt::format("Give up to {} different numbers between 0 and 1, and at least {:g} from "
                  "either. A 99% value at risk is 0.01, and a 90% interval is 0.05,0.95.",
                  kMaxLevels, kThinnestTail));
}

Schedule schedule_for(const AttackOptions& options, const PoolShape& pool) {
  const std::size_t turns = days_of(options) * (1 + pool.state_bits);
  if (turns > kMaxTurns) {
    throw InputError(
        fmt::format("{} with {} of state take {} turns, and the limit is {}",
                    count_of(days_of(options), "day"), count_of(pool.state_bits, "bit"),
                    with_commas(turns), with_commas(kMaxTurns)),
        "Lower ⟦--days⟧.");
  }
  const auto natures = static_cast<double>(pool.natures);
  const double rounds = options.rounds ? static_cast<double>(*options.rounds)
                                       : rounds_for(options.slack, pool.natures);
  require_room_for(rounds, natures);
  const double samples = samples_of(options, rounds);
  if (rounds * samples > std::numeric_limits<std::uint32_t>::max()) {
    throw InputError(fmt::format("training would play {} games against each nature, and the limit "
                                 "is 2^32 - 1",
                                 amount(rounds * samples)),
                     "Lower ⟦--samples⟧ or ⟦--rounds⟧.");
  }

  // Drawing and judging a turn cost about as much as this many updates.
  const double overhead = pool.has_table ? 200 : 4;
  const double games =
      natures * rounds * samples +
      2 * static_cast<double>(options.trials) * static_cast<double>(pool.natures + pool.others);
  const double updates = games *
                         static_cast<double>(turns * (forecast_width(pool.classes) + pool.levels)) *
                         (natures + overhead);
  const double limit = pool.has_table ? kMaxTableUpdates : kMaxGeneralUpdates;
  if (updates > limit) {
    throw InputError(
        fmt::format("{} games of {} against {} would cost {} weight updates, and the limit is {}{}",
                    amount(games), count_of(days_of(options), "day"),
                    count_of(pool.natures, "nature"), amount(updates), amount(limit),
                    pool.has_table ? "" : " for a pool that cannot be written as a table"),
        "The cost grows as the square of the pool's size. Use a smaller pool, raise ⟦--slack⟧, or "
        "lower ⟦--days⟧, ⟦--samples⟧ or ⟦--trials⟧.");
  }
  return {static_cast<std::size_t>(rounds), static_cast<std::size_t>(samples)};
}

void require_few_sequences(const AttackOptions& options) {
  if (days_of(options) > kMaxSequenceDays) {
    throw InputError(
        fmt::format("each round would judge all 2^{} sequences of {} days, and the limit is 2^{}",
                    days_of(options), days_of(options), kMaxSequenceDays),
        fmt::format("Each day doubles the time and the memory. Give ⟦--days {}⟧ or fewer, or take "
                    "some sequences at random: ⟦--pool sequences(count=256)⟧.",
                    kMaxSequenceDays));
  }
  if (!options.also_on.empty()) {
    throw InputError("⟦--also-on⟧ has nothing to add to ⟦--pool sequences⟧",
                     "Leave it out: what holds on every sequence holds on every nature.");
  }
  if (options.rounds) {
    const auto rounds = static_cast<double>(*options.rounds);
    require_count("⟦--rounds⟧ with ⟦--pool sequences⟧", *options.rounds, kMaxSequenceRounds);
    require_room_for(rounds, std::exp2(static_cast<double>(days_of(options))));
  }
}

}  // namespace forecheck::attacking
