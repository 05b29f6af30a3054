#include "forecheck/attack/replay.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/forecasters/stand_in.hpp"
#include "forecheck/stats/scores/shuffle.hpp"

namespace forecheck {
namespace {

/// In the order that they are to be played.
OwnedRecord outcomes_to_play(const Dataset& dataset, ReplayResult& result) {
  const Panel& panel = dataset.panels.front();
  OwnedRecord record{.kind = Kind::of_game(dataset.kind.classes),
                     .outcomes = {panel.outcomes.begin(), panel.outcomes.end()}};
  record.forecasts.resize(panel.outcomes.size() * forecast_width(record.kind.classes));
  if (!panel.frame.timing.ordered) {
    result.diagnostics.note("replay_unordered",
                            "The rows have no order, so they were played in a random one.");
    record.outcomes = shuffled(record.view(), result.seed).outcomes;
  } else if (!panel.frame.step_ends.empty() &&
             panel.frame.step_ends.size() < panel.outcomes.size()) {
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
  if (dataset.panels.empty() || dataset.panels.front().outcomes.empty()) {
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
  if (!names_classes && !is_hub && options.forecast.empty()) options.constant = {"50%"};
  options.baseline.clear();

  Dataset dataset = read_dataset(options, context);
  if (!dataset.kind.has_classes()) {
    throw InputError("a cheater forecasts categories, and these forecasts are of amounts",
                     "Cut the outcome into categories with ⟦--thresholds⟧.");
  }
  require_one_series(dataset);
  return dataset;
}

ReplayResult replay_blocks(Forecaster& forecaster, Check& check, std::size_t days,
                           const Dataset& outcomes, std::uint64_t seed, const Progress& progress) {
  ReplayResult result;
  result.days = days;
  result.labels = outcomes.labels;
  result.seed = seed;
  result.diagnostics = outcomes.diagnostics;
  std::erase_if(result.diagnostics,
                [](const Diagnostic& one) { return one.key == "constant_only"; });
  result.record = outcomes_to_play(outcomes, result);

  const Record all = result.record.view();
  std::size_t empty = 0;
  for (std::size_t first = 0; first < all.rows(); first += days) {
    progress.update("replaying", first, all.rows());
    const std::size_t rows = std::min(days, all.rows() - first);
    const auto forecasts =
        std::span(result.record.forecasts).subspan(first * all.width(), rows * all.width());
    const Record block{all.kind, all.outcomes.subspan(first, rows), forecasts};
    std::ranges::copy(stand_in(forecaster, block, {seed, Purpose::kForecaster, first / days}),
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
