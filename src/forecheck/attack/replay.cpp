#include "forecheck/attack/replay.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/forecasters/stand_in.hpp"
#include "forecheck/game/amount_game.hpp"
#include "forecheck/stats/scores/shuffle.hpp"

namespace forecheck {
namespace {

/// In the order that they are to be played.
OwnedRecord outcomes_to_play(const Dataset& dataset, ReplayResult& result) {
  const Panel& panel = dataset.panels.front();
  const Record events = panel.events(dataset.kind);
  OwnedRecord record{
      .kind = dataset.kind.has_classes() ? Kind::of_game(dataset.kind.classes) : dataset.kind,
      .outcomes = {events.outcomes.begin(), events.outcomes.end()},
      .amounts = {{events.amounts.outcomes.begin(), events.amounts.outcomes.end()}}};
  record.forecasts.resize(events.rows() * (events.width() + result.levels.size()));
  if (!panel.frame.timing.ordered) {
    result.diagnostics.note("replay_unordered",
                            "The rows have no order, so they were played in a random one.");
    if (dataset.kind.has_classes()) record.outcomes = shuffled(record.view(), result.seed).outcomes;
    std::ranges::sort(record.amounts.outcomes);
    RandomStream coins(result.seed, Purpose::kShuffle);
    for (std::size_t left = record.amounts.outcomes.size(); left > 1; --left)
      std::swap(record.amounts.outcomes[left - 1], record.amounts.outcomes[coins.below(left)]);
  } else if (events.rows_share_steps()) {
    result.diagnostics.warn("replay_shared_times",
                            "Some rows share a time. Each was played as a day of its own, so the "
                            "cheater saw the outcomes of earlier rows with the same time.");
  }
  return record;
}

}  // namespace

void require_one_series(const Dataset& dataset) {
  if (dataset.panels.size() > 1) {
    throw InputError(fmt::format("the rows form {} series of outcomes, and a cheater plays one",
                                 with_commas(dataset.panels.size())),
                     "Keep one file, group or forecaster with ⟦--where⟧, and leave out ⟦--by⟧.");
  }
  if (dataset.panels.empty() || dataset.panels.front().size() == 0) {
    throw InputError("no row has an outcome", "Name the column of outcomes with ⟦--outcome⟧.");
  }
}

Dataset read_outcomes(RecordOptions options, const Strategy& strategy, const ReadContext& context) {
  if (strategy.state_bits > 0) {
    throw InputError("this cheater reads nature's public state, which a record does not hold",
                     "Play it with forecheck simulate --forecaster 'cheater(file=FILE)'.");
  }
  if (options.lead > 1) {
    throw InputError("a cheater forecasts one row ahead, so ⟦--lead⟧ does not apply",
                     "Leave it out.");
  }
  const bool names_classes = !options.categories.empty() || !options.category.empty();
  if (!names_classes && strategy.classes > 2) {
    throw InputError(fmt::format("this cheater forecasts {} outcomes", strategy.classes),
                     "Name them with ⟦--categories⟧ or ⟦--category⟧, as you would for audit.");
  }
  // The reader wants some forecaster, and a constant asks nothing of the file.
  const bool is_hub = !options.hub.empty() || !options.target.empty();
  if (!strategy.levels.empty()) {
    if (names_classes || !options.forecast.empty() || !options.thresholds.empty()) {
      throw InputError("a cheat on amounts takes only outcomes, as they are",
                       "Leave out ⟦--forecast⟧, ⟦--thresholds⟧ and any categories.");
    }
    if (!is_hub) options.distribution = {"normal(mean=0, sd=1)"};
  } else if (!names_classes && !is_hub && options.forecast.empty()) {
    options.constant = {"50%"};
  }
  options.baseline.clear();

  Dataset dataset = read_dataset(options, context);
  if (dataset.kind.has_classes() != strategy.levels.empty()) {
    throw InputError(
        strategy.levels.empty()
            ? "this cheater forecasts categories, and these outcomes are amounts"
            : "the cheat forecasts amounts, and these outcomes are categories",
        "Attack with ⟦--levels⟧ for amounts, or cut them into categories with ⟦--thresholds⟧.");
  }
  require_one_series(dataset);
  return dataset;
}

ReplayResult replay_blocks(const Strategy& strategy, const ForecasterChoice& cheat, Check& check,
                           const Dataset& outcomes, std::uint64_t seed, const Progress& progress) {
  ReplayResult result;
  const std::size_t days = result.days = strategy.days;
  result.levels = strategy.levels;
  result.labels = outcomes.labels;
  result.seed = seed;
  result.diagnostics = outcomes.diagnostics;
  std::erase_if(result.diagnostics,
                [](const Diagnostic& one) { return one.key == "constant_only"; });
  result.record = outcomes_to_play(outcomes, result);

  const Record all = result.record.view();
  const std::size_t width = all.width() + result.levels.size();
  const std::unique_ptr<Forecaster> forecaster = cheat.make ? cheat.make() : nullptr;
  AmountGame game;
  std::size_t empty = 0;
  for (std::size_t first = 0; first < all.rows(); first += days) {
    progress.update("replaying", first, all.rows());
    const std::size_t rows = std::min(days, all.rows() - first);
    const auto forecasts = std::span(result.record.forecasts).subspan(first * width, rows * width);
    const RandomStream own_coins(seed, Purpose::kForecaster, first / days);
    if (!forecaster) game.deal(all.amounts.outcomes.subspan(first, rows), result.levels);
    const Record block = forecaster ? Record{all.kind, all.outcomes.subspan(first, rows), forecasts}
                                    : game.record(forecasts);
    std::ranges::copy(forecaster ? stand_in(*forecaster, block, own_coins)
                                 : game.forecasts_of(cheat.of_amounts, own_coins),
                      forecasts.begin());
    if (rows < days) break;
    Figures figures(block);
    RandomStream coins(seed, Purpose::kCheck, first / days);
    const Verdict verdict = check.judge(figures, coins);
    result.blocks.push_back(verdict.passed);
    empty += (verdict.passed ? verdict.vacuous : !verdict.statistic) ? 1 : 0;
  }
  if (empty > 0) {
    result.diagnostics.warn("empty_verdicts",
                            "In {}, the check was undefined or its pass was vacuous.",
                            count_of(empty, "block"));
  }
  return result;
}

}  // namespace forecheck
