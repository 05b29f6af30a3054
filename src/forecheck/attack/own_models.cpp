#include "forecheck/attack/own_models.hpp"

#include <atomic>
#include <cmath>
#include <utility>

#include "forecheck/core/parallel.hpp"
#include "forecheck/game/play.hpp"
#include "forecheck/game/trials.hpp"
#include "forecheck/natures/periodic.hpp"

namespace forecheck {
namespace {

/// Without the gaps. Rows that have no order are shuffled, in case they were sorted.
std::vector<double> answers_of(const ForecastColumn& model, std::size_t width, bool ordered,
                               std::uint64_t seed) {
  std::vector<double> answers;
  for (const double p : model.forecasts) {
    if (!std::isnan(p)) answers.push_back(p);
  }
  RandomStream coins(seed, Purpose::kShuffle);
  for (std::size_t left = answers.size() / width; !ordered && left > 1; --left) {
    const std::size_t picked = coins.below(left);
    for (std::size_t k = 0; k < width; ++k) {
      std::swap(answers[(left - 1) * width + k], answers[picked * width + k]);
    }
  }
  return answers;
}

struct BothTallies {
  Tally model;
  Tally attacker;

  void merge(const BothTallies& other) {
    model.merge(other.model);
    attacker.merge(other.attacker);
  }
};

}  // namespace

OwnModel IfRight::play(const Dataset& dataset, const ForecastColumn& model,
                       const Progress& progress) const {
  constexpr std::size_t kTrialsPerTask = 32;
  const std::size_t width = dataset.kind.width();
  const std::vector<double> answers =
      answers_of(model, width, dataset.panels.front().frame.timing.ordered, seed);
  std::atomic<std::uint64_t> done = 0;
  const BothTallies passed =
      reduce_chunks(trials, kTrialsPerTask, [&](std::size_t trial, std::size_t end) {
        const auto judge = check();
        const auto cheat = attacker();
        BothTallies tallies;
        std::vector<double> forecasts(days * width);
        for (; trial < end; ++trial) {
          progress.update("playing your forecasts", done++, trials);
          for (std::size_t i = 0; i < forecasts.size(); ++i) {
            forecasts[i] = answers[(trial * forecasts.size() + i) % answers.size()];
          }
          PeriodicNature nature(forecasts, dataset.kind.classes);
          const OwnedRecord game = forecheck::play(nature, *cheat, days, seed, trial);
          const auto passes = [&](Figures& figures) {
            RandomStream coins(seed, Purpose::kCheck, trial);
            return Tally{1, judge->judge(figures, coins).passed ? 1U : 0U};
          };
          Figures of_attacker(game.view());
          Figures of_model(of_attacker, forecasts);
          tallies.merge({passes(of_model), passes(of_attacker)});
        }
        return tallies;
      });
  const auto games = static_cast<double>(trials);
  return {model.name, static_cast<double>(passed.model.passed) / games,
          static_cast<double>(passed.attacker.passed) / games};
}

}  // namespace forecheck
