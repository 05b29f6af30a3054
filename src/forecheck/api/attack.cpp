#include "forecheck/api/attack.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "forecheck/api/parts.hpp"
#include "forecheck/attack/attack.hpp"
#include "forecheck/attack/cheater_file.hpp"
#include "forecheck/attack/schedule.hpp"
#include "forecheck/catalog/catalog.hpp"
#include "forecheck/catalog/saved_cheater.hpp"
#include "forecheck/catalog/value.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/game/simulation.hpp"

namespace forecheck {
namespace {

/// Asked of the string, since that pool is too large to build only to find out.
bool is_every_sequence(const std::string& pool) {
  const std::size_t start = std::min(pool.find_first_not_of(' '), pool.size());
  if (pool.substr(start, pool.find_first_of("( ", start) - start) != "sequences") return false;
  const std::vector<catalog::Value> arguments = catalog::parse_spec(pool).items;
  return std::ranges::all_of(arguments, [](const auto& given) { return given.key == "seed"; });
}

/// An attack counts only passes. A few games of the truth show if those mean little.
void warn_of_empty_verdicts(const Factory<Check>& check, const Pool& pool,
                            const AttackOptions& options, AttackResult& result) {
  constexpr std::size_t kGames = 40;
  Simulation sample{.natures = {},
                    .forecaster = {},
                    .check = check,
                    .days = options.days,
                    .trials = 1,
                    .seed = options.seed};
  for (std::size_t i = 0; i < kGames; ++i) sample.natures.push_back(pool[i * pool.size() / kGames]);
  const SimulationTally tally = sample.run(0, kGames);
  if (tally.undefined.games > kGames / 10) {
    result.diagnostics.push_back({Severity::kWarning,
                                  "empty_verdicts/undefined",
                                  {{"games", tally.undefined.games},
                                   {"sample", kGames},
                                   {"why", std::string(tally.undefined.first)}}});
  }
  if (tally.vacuous_passes.games > kGames / 10) {
    result.diagnostics.push_back({Severity::kWarning,
                                  "empty_verdicts/vacuous",
                                  {{"games", tally.vacuous_passes.games}, {"sample", kGames}}});
  }
}

AttackResult run_attack(const Factory<Check>& check, const AttackOptions& options,
                        const Progress& progress, const Certify& certify) {
  Diagnostics notes;
  if (is_every_sequence(options.pool)) {
    if (auto exact = attack_sequences(check, options, progress)) {
      Pool hardest;
      for (const NatureResult& nature : exact->pool.natures)
        hardest.push_back(make_nature(nature.spec));
      warn_of_empty_verdicts(check, hardest, options, *exact);
      return std::move(*exact);
    }
    notes.push_back({Severity::kNote, "check_tosses_coins"});
  }
  const Pool pool = make_pool(options.pool, options.days, &notes);
  if (!options.out.empty()) {
    for (const PoolMember& member : pool) require_self_contained(member.spec);
  }
  const Pool also_on =
      options.also_on.empty() ? Pool() : make_pool(options.also_on, options.days, &notes);
  AttackResult result = attack_pool(check, pool, also_on, options, progress, certify);
  result.diagnostics.insert(result.diagnostics.end(), notes.begin(), notes.end());
  warn_of_empty_verdicts(check, pool, options, result);
  return result;
}

/// The check is built from this, so that the one which is saved is the one that was attacked.
std::string full_check(const AttackOptions& options) {
  return full_check_spec(options.rule.empty() ? options.check : rule_spec(options.rule),
                         options.level);
}

}  // namespace

attacking::CertificateTally attack_part(const AttackOptions& options, const Strategy& cheater,
                                        bool also_on, std::uint64_t first, std::uint64_t end,
                                        const RunOptions& run) {
  Pool pool;
  for (const std::string& spec : cheater.natures) pool.push_back(make_nature(spec));
  const Pool others = also_on ? make_pool(options.also_on, options.days) : Pool();
  const attacking::Arena arena(make_check(full_check(options), options.level), std::move(pool),
                               options.days, options.seed);
  const attacking::Certificate certificate{arena, cheater, also_on ? others : arena.pool,
                                           run.progress};
  attacking::CertificateTally tally;
  run_on_threads(run.threads, [&] { tally = certificate.run(first, end); });
  return tally;
}

AttackResult attack(const AttackOptions& options, const RunOptions& run) {
  return attack(options, run, {});
}

AttackResult attack(const AttackOptions& options, const RunOptions& run, const Certify& certify) {
  attacking::validate(options);
  if (!options.out.empty()) require_place_for_cheater(options.out);
  const std::string check = full_check(options);
  if (!options.out.empty()) require_self_contained(check);
  AttackResult result;
  run_on_threads(run.threads, [&] {
    result = run_attack(make_check(check, options.level), options, run.progress, certify);
  });
  result.cheater.check = check;
  if (!options.out.empty()) save_cheater(result.cheater, options.out);
  result.saved_to = options.out;
  return result;
}

ReplayResult replay(const ReplayOptions& options, const RecordOptions& record,
                    const RunOptions& run) {
  const SavedCheater cheater = load_cheater(options.cheater);
  ReplayResult result;
  run_on_threads(run.threads, [&] {
    result = replay_blocks(*cheater.forecaster(), *cheater.check(), cheater.strategy->days,
                           read_outcomes(record, *cheater.strategy, run.progress), options.seed,
                           run.progress);
  });
  result.check = spec_label(cheater.strategy->check);
  return result;
}

}  // namespace forecheck
