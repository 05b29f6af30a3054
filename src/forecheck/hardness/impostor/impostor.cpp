#include "forecheck/hardness/impostor/impostor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "forecheck/core/arguments.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/hardness/players.hpp"
#include "forecheck/natures/calendar.hpp"

namespace forecheck::hardness {

std::span<const RandomStream> second_generator() {
  static const std::vector<RandomStream> streams = [] {
    constexpr Design kDesign = {12, 6, 5};
    const Generator generator(kDesign, inverse_rank_function(kDesign.set_size, kCoinModulus), 128);
    std::vector<RandomStream> all;
    Bits key;
    for (std::uint64_t seed = 0; seed < generator.seeds(); ++seed) {
      generator.expand(seed, key);
      all.emplace_back(to_word(BitSpan(key).first(64)), Purpose::kCheck,
                       to_word(BitSpan(key).last(64)));
    }
    return all;
  }();
  return streams;
}

Leaning::Leaning(double alpha, double beta)
    : alpha_(require_between("alpha", alpha, 1e-9, 1)),
      beta_(require_between("beta", beta, 1e-9, 0.5)) {}

double Leaning::leaning_days(std::size_t days) const {
  constexpr double kRounding = 1e-15;  // 0.07 * 100 is just above 7.
  return std::ceil(alpha_ * static_cast<double>(days) * (1 - kRounding));
}

Factory<Nature> Leaning::nature() const {
  const Calendar calendar = [*this](std::size_t day, std::size_t horizon) {
    return static_cast<double>(day) < leaning_days(horizon) ? 0.5 - beta_ : 0.5;
  };
  return [calendar] { return std::make_unique<CalendarNature>(calendar); };
}

Factory<Forecaster> Leaning::forecaster() const { return truth_of(nature()); }

double Leaning::least_distance(std::size_t days) const {
  return 0.5 - leaning_days(days) * beta_ / static_cast<double>(days);
}

std::optional<unsigned> Leaning::bits_per_day() const {
  for (int bits = 1; bits <= 16; ++bits) {
    if (std::fmod(std::ldexp(beta_, bits), 1) == 0) return bits;
  }
  return std::nullopt;
}

// Generators this small can be told from chance: the check `independence` passes 97% of independent
// samples, but 68% of 16-bit seeds and 82% of 20-bit ones. So only a verified pass counts.
std::optional<Generator> outcome_generator(std::size_t bits) {
  if (bits > kLargeDesignSets) return std::nullopt;
  const Design design = bits <= kSmallDesignSets ? kSmallDesign : kLargeDesign;
  return Generator(design, inverse_rank_function(design.set_size, kOutcomeModulus), bits);
}

Generator required_generator(const Leaning& leaning, std::size_t days) {
  const std::optional<unsigned> bits = leaning.bits_per_day();
  if (!bits) {
    throw InputError("a generator's bits cannot draw days exactly with this beta",
                     "Make beta a multiple of 2^-16, such as 0.25 or 0.125.");
  }
  if (auto generator = outcome_generator(*bits * days)) return std::move(*generator);
  throw InputError(fmt::format("{} days of {} bits are more than the generator's {} bits", days,
                               *bits, kLargeDesignSets),
                   fmt::format("The limit with this beta is {} days.", kLargeDesignSets / *bits));
}

ImpostorSearch::ImpostorSearch(std::unique_ptr<Check> check, std::unique_ptr<Forecaster> forecaster,
                               std::size_t days, std::uint64_t seed, Progress progress)
    : check_(std::move(check)),
      forecaster_(std::move(forecaster)),
      seed_(seed),
      progress_(std::move(progress)) {
  require_between("the days of an impostor", static_cast<double>(days), 1, kMostImpostorDays);
  record_.outcomes.resize(days);
  record_.forecasts.resize(days);
}

template <class Fraction>
void ImpostorSearch::draw(std::uint64_t trial, Fraction fraction) {
  forecaster_->start(days().size(), 2, {seed_, Purpose::kForecaster, trial});
  for (std::size_t day = 0; day < days().size(); ++day) {
    const std::span forecast(&record_.forecasts[day], 1);
    forecaster_->forecast(forecast);
    record_.outcomes[day] = fraction(day) < forecast[0] ? 1 : 0;
    forecaster_->observe({forecast, {&record_.outcomes[day], 1}});
  }
}

void ImpostorSearch::sample(std::uint64_t trial) {
  RandomStream coins(seed_, Purpose::kSource, trial);
  draw(trial, [&](std::size_t /*day*/) { return coins.uniform(); });
}

void ImpostorSearch::expand(const Generator& generator, std::uint64_t seed) {
  generator.expand(seed, expanded_);
  const std::size_t width = expanded_.size() / days().size();
  const double unit = std::ldexp(1, -static_cast<int>(width));
  draw(0, [&](std::size_t day) {
    return unit * static_cast<double>(to_word(BitSpan(expanded_).subspan(day * width, width)));
  });
}

bool ImpostorSearch::passes(RandomStream coins) {
  RandomStream untouched = coins;
  Figures figures(record_.view());
  last_verdict_ = check_->judge(figures, coins);
  drew_coins_ = coins.bits() != untouched.bits();
  randomized_ |= drew_coins_;
  return last_verdict_.passed;
}

std::optional<FoundSequence> ImpostorSearch::by_advice() {
  for (std::uint64_t trial = 0; trial < kMostAdviceTries; ++trial) {
    progress_.update("sampling", trial, kMostAdviceTries);
    sample(trial);
    if (passes({seed_, Purpose::kCheck, trial})) return FoundSequence{days(), trial + 1};
  }
  return std::nullopt;
}

/// Gives up, with 0, as soon as the sequence cannot do better than `to_beat`.
double ImpostorSearch::score(double to_beat) {
  const std::span<const RandomStream> streams = second_generator();
  double best_case = 1;
  for (const RandomStream& coins : streams) {
    const bool passed = passes(coins);
    if (!drew_coins_) return passed ? 1 : 0;
    if (!passed) best_case -= 1 / static_cast<double>(streams.size());
    if (best_case <= to_beat) return 0;
  }
  return best_case;
}

std::optional<FoundSequence> ImpostorSearch::by_seed(const Generator& generator,
                                                     std::uint64_t most_seeds) {
  constexpr std::size_t kMostScoredSeeds = 64;
  const std::uint64_t seeds = std::min<std::uint64_t>(generator.seeds(), most_seeds);
  std::optional<FoundSequence> best;
  double best_score = 0;
  std::uint64_t seed = 0;
  for (std::size_t scored = 0; seed < seeds && best_score < 1 && scored < kMostScoredSeeds;
       ++seed) {
    progress_.update("trying seeds", seed, seeds);
    expand(generator, seed);
    const double own = score(best_score);
    if (drew_coins_) ++scored;
    if (own <= best_score) continue;
    best_score = own;
    best = {days(), 0, seed};
  }
  if (best) best->tries = seed;
  return best;
}

void AcceptedSeedSource::start(std::size_t horizon) {
  day_ = 0;
  if (search_ && search_->days().size() == horizon) return;
  generator_ = required_generator(leaning_, horizon);
  search_.emplace(check_(), leaning_.forecaster()(), horizon, 0);
}

Outcome AcceptedSeedSource::draw(RandomStream& coins, const Forecaster& /*forecaster*/) {
  for (std::uint64_t tries = 0; day_ == 0; ++tries) {
    if (tries == kMostAdviceTries) {
      throw InputError(fmt::format("the check accepted none of {} random seeds", tries),
                       "Name a check that the leaning forecaster passes on its own nature.");
    }
    search_->expand(*generator_, coins.below(generator_->seeds()));
    if (search_->passes({coins.bits(), Purpose::kCheck})) break;
  }
  return search_->days()[day_++];
}

}  // namespace forecheck::hardness
