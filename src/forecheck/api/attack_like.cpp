#include "forecheck/api/attack_like.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "forecheck/api/audit.hpp"
#include "forecheck/api/descriptions.hpp"
#include "forecheck/attack/likeness.hpp"
#include "forecheck/attack/limits.hpp"
#include "forecheck/attack/own_models.hpp"
#include "forecheck/attack/replay.hpp"
#include "forecheck/audit/score.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/screen/read_dataset.hpp"
#include "forecheck/shape/missing_option.hpp"

namespace forecheck {

OwnRecord::OwnRecord(const AttackOptions& options, const ReadContext& context)
    : name_(options.like) {
  if (options.pool != AttackOptions().pool) {
    throw InputError("⟦--like⟧ and ⟦--pool⟧ cannot be used together",
                     "The record gives the pool. To try another too, name it with ⟦--also-on⟧.");
  }
  RecordOptions record = options.record;
  record.files = {options.like};
  validate(record);
  try {
    dataset_ = read_dataset(record, context);
  } catch (const MissingOption&) {
    // Outcomes alone will do. Standard input cannot be read again.
    if (options.like == "-" || !record.forecast.empty()) throw;
    has_forecasts_ = false;
    record.constant = {"50%"};
    dataset_ = read_dataset(record, context);
  }
  if (!dataset_.kind.has_classes()) {
    throw InputError("an attack plays with categories, and these forecasts are of amounts",
                     "Cut the outcome into categories with ⟦--thresholds⟧, and name no forecasts.");
  }
  require_one_series(dataset_);
  likeness_ = likeness_of(dataset_.panels.front().events(dataset_.kind));
}

AttackOptions OwnRecord::resolved(AttackOptions options) const {
  if (!options.days && likeness_.rows > attacking::kMaxTurns) {
    throw InputError(Location{name_},
                     fmt::format("it has {} rows, and a game may have {}",
                                 with_commas(likeness_.rows), with_commas(attacking::kMaxTurns)),
                     "Say with ⟦--days⟧ how many rows your check judges at a time.");
  }
  options.days = options.days.value_or(likeness_.rows);
  options.pool = "[" + join(natures_like(likeness_, options.seed), ", ") + "]";
  return options;
}

void OwnRecord::add_to(AttackResult& result, const Factory<Check>& check,
                       const Factory<Forecaster>& attacker, const Progress& progress) const {
  constexpr std::size_t kMostModels = 10;
  const Panel& panel = dataset_.panels.front();
  const std::size_t days = result.cheater.days;
  const ReplayResult real =
      replay_blocks(*attacker(), *check(), days, dataset_, result.seed, progress);
  LikeResult& like = result.like.emplace(
      LikeResult{likeness_,
                 {},
                 real.blocks.size(),
                 static_cast<std::size_t>(std::ranges::count(real.blocks, true)),
                 dataset_.checksums});
  result.pool.name = "like " + name_;

  Diagnostics& diagnostics = result.diagnostics;
  // Those of reading, and any warning of inverted forecasts.
  const Diagnostics of_record = score_dataset(dataset_, progress).diagnostics;
  diagnostics.insert(diagnostics.end(), of_record.begin(), of_record.end());
  if (panel.events(dataset_.kind).rows_share_steps() || panel.frame.timing.lead > 1) {
    diagnostics.warn(
        "like_shared_times",
        "Your rows share times, or were forecast several steps ahead. In the games each outcome is "
        "known before the next forecast, so a cheater there sees more than a real one could.");
  }
  if (!has_forecasts_) {
    diagnostics.note(
        "like_no_models",
        "No forecasts were found. To try your own model too, name its column with ⟦--forecast⟧.");
    return;
  }
  const IfRight games{check, attacker, days, result.trials, result.seed};
  std::uint64_t models = 0;
  for (const ForecastColumn& model : panel.forecasters) {
    const bool is_silent =
        std::ranges::all_of(model.forecasts, [](double p) { return std::isnan(p); });
    if (model.only_baseline || is_silent || ++models > kMostModels) continue;
    like.models.push_back(games.play(dataset_, model, progress));
  }
  if (models > kMostModels) {
    diagnostics.note("like_few_models", "Only the first {} of {} were tried as if right.",
                     kMostModels, count_of(models, "forecaster"));
  }
}

void refuse_record_options(const AttackOptions& options) {
  RecordOptions given = options.record;
  RecordOptions untouched;
  const OptionGroups defaults = describe_like(untouched);
  for (const OptionGroup& group : describe_like(given)) {
    for (const Option& row : group.options) {
      if (row.value() == find_option(defaults, row.name)->value()) continue;
      throw InputError(fmt::format("⟦--{}⟧ says how to read a record, and there is none", row.name),
                       "Name one with ⟦--like FILE⟧, or leave it out.");
    }
  }
}

}  // namespace forecheck
