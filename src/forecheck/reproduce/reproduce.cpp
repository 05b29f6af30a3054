#include "forecheck/reproduce/reproduce.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "forecheck/catalog/catalog.hpp"
#include "forecheck/core/arguments.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/hardness/players.hpp"
#include "forecheck/reproduce/lab.hpp"
#include "forecheck/stats/numerics/clopper_pearson.hpp"

namespace forecheck {
namespace reproducing {
namespace {

/// Lets "Theorem 10", "clp10" and "CLP-10" all mean the same.
std::string key_of(std::string_view name) {
  std::string key;
  for (const unsigned char c : name) {
    if (std::isalnum(c) != 0) key += static_cast<char>(std::tolower(c));
  }
  for (const std::string_view word : {"theorem", "appendix", "log"}) {
    if (const std::size_t at = key.find(word); at != key.npos) key.erase(at, word.size());
  }
  return key;
}

bool is_called(const Experiment& experiment, const std::string& name) {
  const std::string_view full = experiment.name;
  return key_of(name) == key_of(full) || key_of(name) == key_of(full.substr(full.find('-')));
}

std::vector<Experiment> chosen(const std::vector<std::string>& names) {
  std::vector<Experiment> all;
  for (const auto paper : {chung_lui_pass(), fortnow_vohra()}) {
    all.insert(all.end(), paper.begin(), paper.end());
  }
  if (names.empty()) return all;
  std::vector<Experiment> picked;
  for (const std::string& name : names) {
    const auto found = std::ranges::find_if(all, [&](auto& each) { return is_called(each, name); });
    if (found == all.end()) {
      throw InputError("there is no result called " + in_quotes(name),
                       "The results are " + join_names(all, &Experiment::name) + ".");
    }
    picked.push_back(*found);
  }
  return picked;
}

}  // namespace

void Lab::exact(std::string figure, Finding::Side side, double bound, double value) const {
  findings.push_back({std::move(figure), side, bound, value, {value, value}});
}

void Lab::rate(std::string figure, Finding::Side side, double bound, const Tally& tally) const {
  findings.push_back({std::move(figure), side, bound,
                      static_cast<double>(tally.passed) / static_cast<double>(tally.trials),
                      clopper_pearson(tally.passed, tally.trials, level), tally.trials});
}

Tally Lab::passes(const Setup& setup, std::uint64_t trials) const {
  progress.update("playing", 0, 0);
  const SourceChoice source = make_source(setup.nature);
  Game game{source.other, make_forecaster(setup.forecaster).make,
            make_check(setup.check, kDefaultLevel), setup.days, seed};
  if (!game.source) game.source = source.nature.make;
  if (!game.forecaster) game.forecaster = hardness::truth_of(source.nature.make);
  return game.run(0, trials);
}

Tally Lab::failures(const Setup& setup, std::uint64_t trials) const {
  return {trials, trials - passes(setup, trials).passed};
}

void Lab::extractions(std::string_view solved, const Factory<hardness::Referee>& referee,
                      std::string_view forecaster,
                      const std::function<Riddle(RandomStream&)>& draw) const {
  constexpr std::size_t kRiddles = 13'000;  // Enough to show a rate of 0.999.
  constexpr std::size_t kRiddlesPerTask = 500;
  constexpr std::size_t kControlRiddles = 20;
  const std::size_t most = hardness::extractor_trials(hardness::kDefaultEpsilon);
  const auto solved_with = [&](std::string_view spec, std::size_t riddles) {
    const Factory<Forecaster> make = make_forecaster(spec).make;
    return reduce_chunks(riddles, kRiddlesPerTask, [&](std::size_t i, std::size_t end) {
      progress.update("extracting", i, riddles);
      const auto own_referee = referee();
      const auto own_forecaster = make();
      Tally tally;
      for (; i < end; ++i) {
        RandomStream coins(seed, Purpose::kSource, i);
        const Riddle riddle = draw(coins);
        const auto found = hardness::extract(*own_referee, *own_forecaster, riddle.question,
                                             riddle.days, most, coins.bits());
        tally.merge({1, found.days && riddle.is_right(*found.days) ? 1U : 0U});
      }
      return tally;
    });
  };
  const double bound = 1 - hardness::kExtractorFailure;
  rate(std::string(solved) + ", from a passing forecaster", kAtLeast, bound,
       solved_with(forecaster, kRiddles));
  control().rate(std::string(solved) + ", from base_rate", kAtLeast, bound,
                 solved_with("base_rate", kControlRiddles));
}

}  // namespace reproducing

Reproduction reproduce(const ReproduceOptions& options, std::size_t threads,
                       const Progress& progress) {
  const std::vector<reproducing::Experiment> experiments = reproducing::chosen(options.theorems);
  Reproduction all{require_level(options.level)};
  run_on_threads(threads, [&] {
    for (const auto& [name, source, claim, perform] : experiments) {
      const std::size_t done = all.results.size();
      const std::string stage = "reproducing " + std::string(name);
      const Progress of_one = {[&](auto...) { progress.update(stage, done, experiments.size()); },
                               progress.should_stop};
      ReproducedResult& result = all.results.emplace_back(
          ReproducedResult{std::string(name), std::string(source), std::string(claim), {}, {}});
      result.experiment = perform({options.seed, all.level, of_one, result});
    }
  });
  return all;
}

}  // namespace forecheck
