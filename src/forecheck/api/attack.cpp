#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "forecheck/api/api.hpp"
#include "forecheck/api/descriptions.hpp"
#include "forecheck/attack/attack.hpp"
#include "forecheck/attack/cheater_file.hpp"
#include "forecheck/attack/likeness.hpp"
#include "forecheck/attack/limits.hpp"
#include "forecheck/attack/own_models.hpp"
#include "forecheck/attack/schedule.hpp"
#include "forecheck/audit/score.hpp"
#include "forecheck/catalog/catalog.hpp"
#include "forecheck/catalog/saved_cheater.hpp"
#include "forecheck/catalog/value.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/shape/missing_option.hpp"

namespace forecheck {
namespace {

/// The user's own record, for an attack on outcomes like it.
class OwnRecord {
 public:
  /// Reads `options.like`. Throws InputError unless it is one series of outcomes.
  OwnRecord(const AttackOptions& options, const ReadContext& context) : name_(options.like) {
    if (options.pool != AttackOptions().pool) {
      throw InputError("⟦--like⟧ and ⟦--pool⟧ cannot be used together",
                       "The record gives the pool. To try another too, name it with ⟦--also-on⟧.");
    }
    RecordOptions record = options.record;
    record.files = {options.like};
    validate(record);
    if (!options.levels.empty()) {
      dataset_ = read_outcomes(record, {.levels = attacking::levels_of(options.levels)}, context);
      const auto amounts = dataset_.panels.front().events(dataset_.kind).amounts.outcomes;
      natures_ = natures_like(amounts, options.seed);
      likeness_ = {.rows = amounts.size(),
                   .rates = {},
                   .nature = natures_.front(),
                   .words = nature_in_words(natures_.front(), {0.5})};
      return;
    }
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
      throw InputError("these forecasts are of amounts",
                       "Name their quantiles with ⟦--levels⟧, or cut the outcome into categories "
                       "with ⟦--thresholds⟧.");
    }
    require_one_series(dataset_);
    likeness_ = likeness_of(dataset_.panels.front().events(dataset_.kind));
    natures_ = natures_like(likeness_, options.seed);
  }

  /// The same options, with the pool and the days that the record gives.
  [[nodiscard]] AttackOptions resolved(AttackOptions options) const {
    if (!options.days && likeness_.rows > attacking::kMaxTurns) {
      throw InputError(Location{name_},
                       fmt::format("it has {} rows, and a game may have {}",
                                   with_commas(likeness_.rows), with_commas(attacking::kMaxTurns)),
                       "Say with ⟦--days⟧ how many rows your check judges at a time.");
    }
    options.days = options.days.value_or(likeness_.rows);
    options.pool = "[" + join(natures_, ", ") + "]";
    return options;
  }

  /// Plays the user's forecasters, and the best attacker on the real outcomes.
  void add_to(AttackResult& result, const Factory<Check>& check, const ForecasterChoice& attacker,
              const Progress& progress) const {
    constexpr std::size_t kMostModels = 10;
    const Panel& panel = dataset_.panels.front();
    const std::size_t days = result.cheater.days;
    const ReplayResult real =
        replay_blocks(result.cheater, attacker, *check(), dataset_, result.seed, progress);
    LikeResult& like = result.like.emplace(
        LikeResult{likeness_,
                   {},
                   real.blocks.size(),
                   static_cast<std::size_t>(std::ranges::count(real.blocks, true)),
                   dataset_.checksums});
    result.pool.name = "like " + name_;

    Diagnostics& diagnostics = result.diagnostics;
    // Those of reading, and any warning of inverted forecasts.
    diagnostics.append(attacker.make ? score_dataset(dataset_, progress).diagnostics
                                     : dataset_.diagnostics);
    if (panel.events(dataset_.kind).rows_share_steps() || panel.frame.timing.lead > 1) {
      diagnostics.warn(
          "like_shared_times",
          "Your rows share times, or were forecast several steps ahead. In the games each outcome "
          "is "
          "known before the next forecast, so a cheater there sees more than a real one could.");
    }
    if (!attacker.make) return;
    if (!has_forecasts_) {
      diagnostics.note(
          "like_no_models",
          "No forecasts were found. To try your own model too, name its column with ⟦--forecast⟧.");
      return;
    }
    const IfRight games{check, attacker.make, days, result.trials, result.seed};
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

 private:
  std::string name_;
  bool has_forecasts_ = true;
  Dataset dataset_;
  Likeness likeness_;
  std::vector<std::string> natures_;
};

void refuse_record_options(RecordOptions given) {
  RecordOptions untouched;
  const std::vector<Option> changed = changed_from(describe_like(untouched), describe_like(given));
  if (changed.empty()) return;
  throw InputError(
      fmt::format("⟦--{}⟧ says how to read a record, and there is none", changed[0].name),
      "Name one with ⟦--like FILE⟧, or leave it out.");
}

/// Asked of the string, since that pool is too large to build only to find out.
bool is_every_sequence(const std::string& pool) {
  if (catalog::leading_name(pool) != "sequences") return false;
  const std::vector<catalog::Value> arguments = catalog::parse_spec(pool).items;
  return std::ranges::all_of(arguments, [](const auto& given) { return given.key == "seed"; });
}

AttackResult run_attack(const Factory<Check>& check, const AttackOptions& options,
                        const Progress& progress, const Certify& certify) {
  Diagnostics notes;
  const Levels levels = attacking::levels_of(options.levels);
  if (levels.empty() && is_every_sequence(options.pool)) {
    if (auto exact = attack_sequences(check, options, progress)) return std::move(*exact);
    notes.note("check_tosses_coins",
               "The check tosses coins, so its pass rates were sampled, not computed.");
  }
  const Pool pool = make_pool(options.pool, attacking::days_of(options), &notes, levels);
  if (!options.out.empty()) {
    for (const PoolMember& member : pool) require_self_contained(member.spec);
  }
  const Pool also_on =
      options.also_on.empty()
          ? Pool()
          : make_pool(options.also_on, attacking::days_of(options), &notes, levels);
  AttackResult result = attack_pool(check, pool, also_on, options, progress, certify);
  result.diagnostics.append(notes);
  return result;
}

/// Round one as a catalog string: by the pool's name where that says all, and otherwise in full.
std::string round_one_spec(const std::string& pool, const Strategy& cheater) {
  const bool by_name = pool == "standard" || pool.starts_with("random_markov");
  return fmt::format("bayes(pool={})", by_name ? pool : "[" + join(cheater.natures, ", ") + "]");
}

/// Fills in what only the catalog can say.
void add_words(const AttackOptions& options, AttackResult& result) {
  const auto describe_all = [&](auto& natures) {
    for (auto& nature : natures) nature.words = nature_in_words(nature.spec, result.cheater.levels);
  };
  describe_all(result.pool.natures);
  if (result.also_on) describe_all(result.also_on->natures);
  if (result.obstacle) describe_all(result.obstacle->natures);
  const std::string round_one = round_one_spec(options.pool, result.cheater);
  const auto add_spec = [&](Attacker& attacker) {
    if (attacker.recipe.start != kTrainedStart) attacker.spec = attacker.recipe.spec(round_one);
  };
  std::ranges::for_each(result.attackers, add_spec);
  if (result.cheapest) add_spec(result.cheapest->attacker);
  if (result.best().spec.empty() && !options.out.empty()) {
    result.attackers.front().spec =
        fmt::format("cheater(file={})", catalog::write_spec({.text = options.out}));
  }
}

Strategy best_in_full(const AttackResult& result) {
  Strategy best = strategy_of_best(result);
  if (!best.forecaster.empty())
    best.forecaster = full_forecaster_spec(best.forecaster, best.levels);
  return best;
}

/// The check is built from this, so that the one which is saved is the one that was attacked.
std::string full_check(const AttackOptions& options) {
  return full_check_spec(options.rule.empty() ? options.check : rule_spec(options.rule),
                         options.level, attacking::levels_of(options.levels));
}

}  // namespace

attacking::CertificateTally attack_part(const AttackOptions& options,
                                        const attacking::Finalists& finalists, bool also_on,
                                        const attacking::Heat& heat, const RunOptions& run) {
  const Levels& levels = finalists.trained.levels;
  Pool pool;
  for (const std::string& spec : finalists.trained.natures)
    pool.push_back(make_nature(spec, levels));
  const Pool others =
      also_on ? make_pool(options.also_on, finalists.trained.days, nullptr, levels) : Pool();
  const attacking::Arena arena(make_check(full_check(options), options.level, levels),
                               std::move(pool), finalists.trained.days, options.seed);
  const attacking::Certificate certificate{arena, finalists, also_on ? others : arena.pool,
                                           run.progress};
  return run.on_threads([&] { return certificate.run(heat); });
}

AttackResult attack(const AttackOptions& options, const RunOptions& run, const Certify& certify) {
  attacking::validate(options);
  if (options.like.empty()) refuse_record_options(options.record);
  if (!options.out.empty()) require_place_for_cheater(options.out);
  const std::string check_spec = full_check(options);
  if (!options.out.empty()) require_self_contained(check_spec);
  const Levels levels = attacking::levels_of(options.levels);
  const Factory<Check> check = make_check(check_spec, options.level, levels);
  AttackResult result;
  run_on_threads(run.threads, [&] {
    std::optional<OwnRecord> own;
    if (!options.like.empty()) own.emplace(options, run.reading(ReadFor::kVerdicts));
    const AttackOptions resolved = own ? own->resolved(options) : options;
    if (!levels.empty()) require_playable(*check(), levels, attacking::days_of(resolved));
    result = run_attack(check, resolved, run.progress, certify);
    result.cheater.check = check_spec;
    add_words(resolved, result);
    if (!own) return;
    own->add_to(result, check, forecaster_of(std::make_shared<Strategy>(best_in_full(result))),
                run.progress);
  });
  if (!options.out.empty()) save_cheater(best_in_full(result), options.out);
  result.saved_to = options.out;
  return result;
}

ReplayResult replay(const ReplayOptions& options, const RecordOptions& record,
                    const RunOptions& run) {
  validate(record);
  const SavedCheater cheater = load_cheater(options.cheater);
  ReplayResult result = run.on_threads([&] {
    return replay_blocks(*cheater.strategy, cheater.forecaster, *cheater.check(),
                         read_outcomes(record, *cheater.strategy, run.reading(ReadFor::kVerdicts)),
                         options.seed, run.progress);
  });
  result.check = spec_label(cheater.strategy->check);
  return result;
}

}  // namespace forecheck
