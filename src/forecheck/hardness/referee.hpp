#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "forecheck/checks/check.hpp"
#include "forecheck/core/forecaster.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/hardness/bits.hpp"

// What the constructions share. The outcomes spell a question and then its one valid answer, and
// the forecaster must have seen that answer coming.

namespace forecheck::hardness {

inline constexpr double kDefaultEpsilon = 0.01;

/// Returns it, or throws InputError unless it is above 0 and at most 1/2.
double require_epsilon(double epsilon);

/// What the next day is part of.
enum class Part : std::uint8_t {
  kQuestion,
  kAnswer,
  kChallenge,  ///< Coins that a verifier tosses between the parts of an answer.
  kSolved,     ///< The answer was valid, and the rest means nothing.
  kVoid,       ///< The days are not a question and its answer, whatever follows.
};

[[nodiscard]] constexpr bool is_over(Part part) noexcept {
  return part == Part::kSolved || part == Part::kVoid;
}

/// Reads outcomes as they come. It can recognise an answer, and has no way to find one.
class Referee {
 public:
  virtual ~Referee() = default;

  /// Forgets any earlier game.
  void start(std::size_t horizon) { next_ = begin(horizon); }
  [[nodiscard]] Part next() const noexcept { return next_; }
  /// Only until the game is over.
  void observe(Outcome bit) { next_ = after(bit); }

 private:
  // Each returns what the next day is part of.
  [[nodiscard]] virtual Part begin(std::size_t horizon) = 0;
  [[nodiscard]] virtual Part after(Outcome bit) = 0;

  Part next_ = Part::kQuestion;
};

/// The product of the probabilities that were forecast for what happened on some days.
class AnswerMass {
 public:
  void add(double forecast, Outcome outcome) noexcept;

  [[nodiscard]] double log() const noexcept { return log_; }
  /// It allows for the most that rounding can have taken off, so that a tie is never below.
  [[nodiscard]] bool is_below(double bound) const noexcept;

 private:
  double log_ = 0;
  double days_ = 0;
};

/// A forecaster that gave a challenge this much has foreseen a verifier's coins: about the square
/// root of a fair challenge's chance.
inline constexpr double kForeseenChallenge = 0x1p-30;

/// Fails exactly when the answer is valid, its mass is below epsilon, and no challenge was
/// foreseen. Where a question has one valid answer, the truth therefore fails with probability at
/// most epsilon, on every nature (Fortnow and Vohra, Theorem 3). The statistic is the log mass.
class AnswerCheck final : public Check {
 public:
  /// `meaning` is a literal that says what a pass proves.
  AnswerCheck(std::unique_ptr<Referee> referee, double epsilon, std::string_view meaning);

  [[nodiscard]] Verdict judge(Figures& figures, RandomStream& coins) override;

 private:
  std::unique_ptr<Referee> referee_;
  double epsilon_;
  std::string_view meaning_;
};

inline constexpr double kExtractorFailure = 0.001;
inline constexpr std::size_t kMostExtractorTrials = 10'000;

/// ln(1 / kExtractorFailure) / epsilon, which is enough for a forecaster that always passes, but
/// at most kMostExtractorTrials.
[[nodiscard]] std::size_t extractor_trials(double epsilon);

struct Extraction {
  std::optional<Bits> days;  ///< After the question, up to the end of a valid answer.
  std::size_t trials = 0;
};

/// Turns a forecaster that passes into an algorithm. Each trial restarts it with fresh coins, feeds
/// it the question, and draws each bit of the answer from its forecast. Challenges are fair coins.
[[nodiscard]] Extraction extract(Referee& referee, Forecaster& forecaster, BitSpan question,
                                 std::size_t horizon, std::size_t most_trials, std::uint64_t seed,
                                 const Progress& progress = {});

}  // namespace forecheck::hardness
