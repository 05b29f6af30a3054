// Judges two simulated forecasters, and then asks whether our own check is worth anything.
// Exits 0 if the model is shown to be the better one, and the check to be gameable.

#include <forecheck/forecheck.hpp>

#include <cmath>
#include <cstdint>
#include <iostream>
#include <numeric>
#include <random>
#include <vector>

namespace {

/// Passes forecasts whose mean is near the share of days on which the event happened.
bool is_right_on_average(const forecheck::GameRecord& game) {
  const double expected = std::accumulate(game.forecasts.begin(), game.forecasts.end(), 0.0);
  const double happened = std::accumulate(game.outcomes.begin(), game.outcomes.end(), 0.0);
  return std::abs(expected - happened) < 0.1 * static_cast<double>(game.outcomes.size());
}

}  // namespace

int main() {
  std::mt19937_64 bits(1);  // NOLINT(bugprone-random-generator-seed): the same record every time.
  const auto uniform = [&bits] { return static_cast<double>(bits() >> 11U) * 0x1p-53; };
  std::vector<double> model;
  std::vector<double> guess;
  std::vector<std::uint8_t> rained;
  for (int day = 0; day < 365; ++day) {
    model.push_back(uniform());
    guess.push_back(uniform());
    rained.push_back(uniform() < model.back() ? 1 : 0);
  }

  const forecheck::Arrays table = {{"model", model}, {"guess", guess}, {"rained", rained}};
  const forecheck::RecordOptions columns = {
      .forecast = {"model", "guess"}, .outcome = "rained", .file_order = true};
  for (const forecheck::Assessment& one : forecheck::score(table, columns).forecasters) {
    std::cout << one.name << " has a log score of " << one.scores.at("log") << '\n';
  }
  std::cout << forecheck::audit(table, columns, {.level = 0.01}).text;
  const forecheck::CompareReport comparison = forecheck::compare(table, columns);
  std::cout << comparison.text;

  const forecheck::SimulateReport truth =
      forecheck::simulate({.nature = "iid(p=0.3)", .days = 200}, is_right_on_average);
  std::cout << "The truth passes our check at a rate of " << truth.pass_rate << '\n';
  const forecheck::AttackReport attack = forecheck::attack(
      {.pool = "random_markov(count=8)", .days = 200, .trials = 100}, is_right_on_average);
  std::cout << attack.text;

  return comparison.pairs.front().better == "model" && attack.verdict == "gameable" ? 0 : 1;
}
