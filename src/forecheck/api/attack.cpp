#include "forecheck/api/attack.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "forecheck/api/attack_like.hpp"
#include "forecheck/api/parts.hpp"
#include "forecheck/attack/attack.hpp"
#include "forecheck/attack/cheater_file.hpp"
#include "forecheck/attack/schedule.hpp"
#include "forecheck/catalog/catalog.hpp"
#include "forecheck/catalog/saved_cheater.hpp"
#include "forecheck/catalog/value.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck {
namespace {

/// Asked of the string, since that pool is too large to build only to find out.
bool is_every_sequence(const std::string& pool) {
  const std::size_t start = std::min(pool.find_first_not_of(' '), pool.size());
  if (pool.substr(start, pool.find_first_of("( ", start) - start) != "sequences") return false;
  const std::vector<catalog::Value> arguments = catalog::parse_spec(pool).items;
  return std::ranges::all_of(arguments, [](const auto& given) { return given.key == "seed"; });
}

AttackResult run_attack(const Factory<Check>& check, const AttackOptions& options,
                        const Progress& progress, const Certify& certify) {
  Diagnostics notes;
  if (is_every_sequence(options.pool)) {
    if (auto exact = attack_sequences(check, options, progress)) return std::move(*exact);
    notes.note("check_tosses_coins",
               "The check tosses coins, so its pass rates were sampled, not computed.");
  }
  const Pool pool = make_pool(options.pool, attacking::days_of(options), &notes);
  if (!options.out.empty()) {
    for (const PoolMember& member : pool) require_self_contained(member.spec);
  }
  const Pool also_on = options.also_on.empty()
                           ? Pool()
                           : make_pool(options.also_on, attacking::days_of(options), &notes);
  AttackResult result = attack_pool(check, pool, also_on, options, progress, certify);
  result.diagnostics.insert(result.diagnostics.end(), notes.begin(), notes.end());
  return result;
}

/// Round one as a catalog string: by the pool's name where that says all, and otherwise in full.
std::string round_one_spec(const std::string& pool, const Strategy& cheater) {
  const bool by_name = pool == "standard" || pool.starts_with("random_markov");
  return fmt::format("bayes(pool={})", by_name ? pool : "[" + join(cheater.natures, ", ") + "]");
}

/// Fills in what only the catalog can say.
void add_words(const AttackOptions& options, AttackResult& result) {
  const auto describe_all = [](auto& natures) {
    for (auto& nature : natures) nature.words = nature_in_words(nature.spec);
  };
  describe_all(result.pool.natures);
  if (result.also_on) describe_all(result.also_on->natures);
  if (result.obstacle) describe_all(result.obstacle->natures);
  const std::string round_one = round_one_spec(options.pool, result.cheater);
  for (Attacker& attacker : result.attackers) {
    if (attacker.recipe.start != kTrainedStart) attacker.spec = attacker.recipe.spec(round_one);
  }
  if (result.best().spec.empty() && !options.out.empty()) {
    result.attackers.front().spec =
        fmt::format("cheater(file={})", catalog::write_spec({.text = options.out}));
  }
}

Strategy best_in_full(const AttackResult& result) {
  Strategy best = strategy_of_best(result);
  if (!best.forecaster.empty()) best.forecaster = full_forecaster_spec(best.forecaster);
  return best;
}

/// The check is built from this, so that the one which is saved is the one that was attacked.
std::string full_check(const AttackOptions& options) {
  return full_check_spec(options.rule.empty() ? options.check : rule_spec(options.rule),
                         options.level);
}

}  // namespace

attacking::CertificateTally attack_part(const AttackOptions& options,
                                        const attacking::Finalists& finalists, bool also_on,
                                        const attacking::Heat& heat, const RunOptions& run) {
  Pool pool;
  for (const std::string& spec : finalists.trained.natures) pool.push_back(make_nature(spec));
  const Pool others = also_on ? make_pool(options.also_on, finalists.trained.days) : Pool();
  const attacking::Arena arena(make_check(full_check(options), options.level), std::move(pool),
                               finalists.trained.days, options.seed);
  const attacking::Certificate certificate{arena, finalists, also_on ? others : arena.pool,
                                           run.progress};
  attacking::CertificateTally tally;
  run_on_threads(run.threads, [&] { tally = certificate.run(heat); });
  return tally;
}

AttackResult attack(const AttackOptions& options, const RunOptions& run) {
  return attack(options, run, {});
}

AttackResult attack(const AttackOptions& options, const RunOptions& run, const Certify& certify) {
  attacking::validate(options);
  if (options.like.empty()) refuse_record_options(options);
  if (!options.out.empty()) require_place_for_cheater(options.out);
  const std::string check_spec = full_check(options);
  if (!options.out.empty()) require_self_contained(check_spec);
  const Factory<Check> check = make_check(check_spec, options.level);
  AttackResult result;
  run_on_threads(run.threads, [&] {
    std::optional<OwnRecord> own;
    if (!options.like.empty()) own.emplace(options, run.reading(ReadFor::kVerdicts));
    const AttackOptions resolved = own ? own->resolved(options) : options;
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
  const SavedCheater cheater = load_cheater(options.cheater);
  ReplayResult result;
  run_on_threads(run.threads, [&] {
    result =
        replay_blocks(*cheater.forecaster(), *cheater.check(), cheater.strategy->days,
                      read_outcomes(record, *cheater.strategy, run.reading(ReadFor::kVerdicts)),
                      options.seed, run.progress);
  });
  result.check = spec_label(cheater.strategy->check);
  return result;
}

}  // namespace forecheck
