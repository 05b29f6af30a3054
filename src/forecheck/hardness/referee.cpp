#include "forecheck/hardness/referee.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "forecheck/core/error.hpp"

namespace forecheck::hardness {

double require_epsilon(double epsilon) {
  if (0 < epsilon && epsilon <= 0.5) return epsilon;
  throw InputError(fmt::format("epsilon is {}, which is not above 0 and at most 0.5", epsilon),
                   "It is the most often that a true forecaster may fail, such as 0.01.");
}

void AnswerMass::add(double forecast, Outcome outcome) noexcept {
  if (forecast == outcome) return;
  log_ += outcome == 1 ? std::log(forecast) : std::log1p(-forecast);
  days_ += 1;
}

bool AnswerMass::is_below(double bound) const noexcept {
  // The terms share a sign, so each addition errs by a share of the sum at most.
  const double rounding = (days_ + 4) * std::numeric_limits<double>::epsilon();
  return log_ * (1 - rounding) < std::log(bound);
}

AnswerCheck::AnswerCheck(std::unique_ptr<Referee> referee, double epsilon, std::string_view meaning)
    : referee_(std::move(referee)), epsilon_(require_epsilon(epsilon)), meaning_(meaning) {}

Verdict AnswerCheck::judge(Figures& figures, RandomStream& /*coins*/) {
  const Record& record = figures.record();
  if (!record.kind.is_one_event()) return {.meaning = "The test is for two outcomes."};
  AnswerMass answer;
  AnswerMass challenge;
  bool foreseen = false;
  referee_->start(record.rows());
  for (std::size_t day = 0; day < record.rows() && !is_over(referee_->next()); ++day) {
    const Part part = referee_->next();
    referee_->observe(record.outcomes[day]);
    if (part == Part::kQuestion) continue;
    if (!record.has_forecast(day)) return {.meaning = "A day of the answer has no forecast."};
    (part == Part::kAnswer ? answer : challenge).add(record.forecasts[day], record.outcomes[day]);
    if (part == Part::kChallenge && referee_->next() != Part::kChallenge) {
      foreseen |= !std::exchange(challenge, {}).is_below(kForeseenChallenge);
    }
  }
  const double threshold = std::log(epsilon_);
  if (referee_->next() != Part::kSolved) {
    return {.passed = true,
            .threshold = threshold,
            .vacuous = true,
            .meaning = "Nothing: the outcomes are not a question and its valid answer."};
  }
  const bool expected = !answer.is_below(epsilon_);
  return {
      .passed = expected || foreseen,
      .statistic = answer.log(),
      .threshold = threshold,
      .meaning = foreseen && !expected ? "It foresaw a challenge that was not random." : meaning_};
}

std::size_t extractor_trials(double epsilon) {
  const double enough = std::ceil(-std::log(kExtractorFailure) / epsilon);
  return static_cast<std::size_t>(std::min<double>(enough, kMostExtractorTrials));
}

Extraction extract(Referee& referee, Forecaster& forecaster, BitSpan question, std::size_t horizon,
                   std::size_t most_trials, std::uint64_t seed, const Progress& progress) {
  // Trials count from 1, which leaves the streams of trial 0 to the game that follows.
  for (std::size_t trial = 1; trial <= most_trials; ++trial) {
    progress.update("extracting", trial - 1, most_trials);
    RandomStream coins(seed, Purpose::kSource, trial);
    referee.start(horizon);
    forecaster.start(horizon, 2, {seed, Purpose::kForecaster, trial});
    Bits drawn;
    for (std::size_t day = 0; day < horizon && !is_over(referee.next()); ++day) {
      double forecast = 0;
      forecaster.forecast({&forecast, 1});
      if (day >= question.size()) {
        drawn.push_back(coins.uniform() < (referee.next() == Part::kAnswer ? forecast : 0.5));
      }
      const Outcome bit = day < question.size() ? question[day] : drawn.back();
      forecaster.observe({{&forecast, 1}, {&bit, 1}});
      referee.observe(bit);
    }
    if (referee.next() == Part::kSolved) return {std::move(drawn), trial};
  }
  return {std::nullopt, most_trials};
}

}  // namespace forecheck::hardness
