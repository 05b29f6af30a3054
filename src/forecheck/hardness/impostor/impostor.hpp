#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "forecheck/checks/check.hpp"
#include "forecheck/core/factory.hpp"
#include "forecheck/core/nature.hpp"
#include "forecheck/core/owned_record.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/hardness/impostor/generator.hpp"

// Theorem 26 of Chung, Lui and Pass. A check that passes a forecaster on its own nature passes it
// on some fixed sequence too. A nature that emits that sequence is certain of every day, so the
// forecaster is then far from the truth, and the check cannot tell.

namespace forecheck::hardness {

inline constexpr std::size_t kMostImpostorDays = 100'000;
inline constexpr std::uint64_t kMostAdviceTries = 1000;
inline constexpr std::uint64_t kMostSeeds = 65'536;

/// The theorem's forecaster: 1/2 - beta on the first share alpha of the days, and then 1/2.
class Leaning {
 public:
  Leaning(double alpha, double beta);

  [[nodiscard]] Factory<Nature> nature() const;
  [[nodiscard]] Factory<Forecaster> forecaster() const;
  /// The least that its mean distance from a fixed sequence can be.
  [[nodiscard]] double least_distance(std::size_t days) const;
  /// The fewest bits that draw a day exactly. Empty unless beta is a multiple of 2^-16.
  [[nodiscard]] std::optional<unsigned> bits_per_day() const;

 private:
  [[nodiscard]] double leaning_days(std::size_t days) const;

  double alpha_;
  double beta_;
};

/// Asks whether the outcomes look like independent draws from their forecasts, by their total,
/// their correlation at lag 1, and their totals in eight blocks. With `spot_check` it also tests
/// the total on a random half of the days. The statistic is the smallest of these p-values, which
/// are normal approximations, and it has to be above `each`.
class IndependenceCheck final : public Check {
 public:
  explicit IndependenceCheck(double each = 0.01, bool spot_check = false);

  [[nodiscard]] Verdict judge(Figures& figures, RandomStream& coins) override;

 private:
  double each_;
  bool spot_check_;
};

/// The generator of the smaller design with bits enough. Empty if neither has.
[[nodiscard]] std::optional<Generator> outcome_generator(std::size_t bits);

/// A check's coins for each of the second generator's 4,096 seeds. A check may draw any number, so
/// each output is the key of a stream.
[[nodiscard]] std::span<const RandomStream> second_generator();

struct FoundSequence {
  Bits days;
  std::uint64_t tries = 0;
  std::optional<std::uint64_t> seed = {};
};

/// Draws sequences from a forecaster's own forecasts, and asks a check about them.
class ImpostorSearch {
 public:
  ImpostorSearch(std::unique_ptr<Check> check, std::unique_ptr<Forecaster> forecaster,
                 std::size_t days, std::uint64_t seed, Progress progress = {});

  /// Draws the days with fair coins.
  void sample(std::uint64_t trial);
  /// A day is 1 when its share of the generator's bits, as a fraction, is below the forecast.
  void expand(const Generator& generator, std::uint64_t seed);

  /// Of the sequence last drawn.
  [[nodiscard]] const Bits& days() const noexcept { return record_.outcomes; }
  [[nodiscard]] bool passes(RandomStream coins);
  [[nodiscard]] const Verdict& last_verdict() const noexcept { return last_verdict_; }
  /// Whether any verdict so far has drawn coins.
  [[nodiscard]] bool randomized() const noexcept { return randomized_; }

  /// The first sample that passes, within kMostAdviceTries.
  [[nodiscard]] std::optional<FoundSequence> by_advice();

  /// The lowest of the seeds that pass most often. Where the check draws coins, a seed's score is
  /// its pass rate over every seed of a second generator, and only the first 64 such are scored.
  [[nodiscard]] std::optional<FoundSequence> by_seed(const Generator& generator,
                                                     std::uint64_t most_seeds = kMostSeeds);

 private:
  template <class Fraction>
  void draw(std::uint64_t trial, Fraction fraction);
  [[nodiscard]] double score(double to_beat);

  std::unique_ptr<Check> check_;
  std::unique_ptr<Forecaster> forecaster_;
  std::uint64_t seed_;
  Progress progress_;
  OwnedRecord record_;
  Bits expanded_;
  Verdict last_verdict_;
  bool randomized_ = false;
  bool drew_coins_ = false;  ///< In the last verdict.
};

/// The corollary's source: it picks at random among the seeds that a check accepts, and hides its
/// choice. Its days look independent to that check, yet a seed's few bits decide them all.
class AcceptedSeedSource final : public Source {
 public:
  AcceptedSeedSource(Factory<Check> check, const Leaning& leaning)
      : check_(std::move(check)), leaning_(leaning) {}

  /// Throws InputError if no generator has bits enough.
  void start(std::size_t horizon) override;
  /// Throws InputError if the check accepts none of kMostAdviceTries seeds.
  Outcome draw(RandomStream& coins, const Forecaster& forecaster) override;

 private:
  Factory<Check> check_;
  Leaning leaning_;
  std::optional<Generator> generator_;
  std::optional<ImpostorSearch> search_;
  std::size_t day_ = 0;
};

/// Throws InputError if there is no such generator, saying why.
[[nodiscard]] Generator required_generator(const Leaning& leaning, std::size_t days);

}  // namespace forecheck::hardness
