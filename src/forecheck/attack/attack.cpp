#include "forecheck/attack/attack.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "forecheck/attack/certificate.hpp"
#include "forecheck/attack/sandroni/search.hpp"
#include "forecheck/attack/schedule.hpp"
#include "forecheck/attack/training.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/stats/clopper_pearson.hpp"

namespace forecheck {
namespace {

using namespace attacking;

using LabelOf = std::function<std::string(std::size_t nature)>;

AttackResult result_for(const AttackOptions& options) {
  AttackResult result;
  result.check = options.check.empty() ? options.rule : options.check;
  result.level = options.level;
  result.gameable_above = options.gameable_above;
  result.seed = options.seed;
  result.cheater.days = options.days;
  return result;
}

void count_in(PoolResult& pool, const PassRates& rates, double bar) {
  for (const auto rate : {&PassRates::honest, &PassRates::first_round, &PassRates::cheater,
                          &PassRates::cheater_lower}) {
    pool.worst.*rate = std::min(pool.worst.*rate, rates.*rate);
  }
  ++pool.size;
  if (rates.cheater_lower >= bar) ++pool.beaten;
  if (rates.first_round >= bar) ++pool.reached_untrained;
}

/// The indices of the `count` lowest keys, lowest first, and in order among equals.
template <class Key>
std::vector<std::size_t> lowest(std::size_t size, std::size_t count, const Key& key) {
  std::vector<std::size_t> indices(size);
  std::iota(indices.begin(), indices.end(), 0);
  count = std::min(count, size);
  std::ranges::partial_sort(indices, indices.begin() + static_cast<std::ptrdiff_t>(count), {},
                            [&](std::size_t i) { return std::pair(key(i), i); });
  indices.resize(count);
  return indices;
}

Obstacle mixture_obstacle(const Round& round, double honest, const LabelOf& label_of) {
  constexpr std::size_t kNamed = 5;
  const std::vector<double> weights = round.weights();
  Obstacle obstacle{.kind = Obstacle::Kind::kMixture, .natures = {}, .honest = honest};
  for (const std::size_t j : lowest(weights.size(), kNamed, [&](auto i) { return -weights[i]; })) {
    obstacle.natures.push_back({label_of(j), weights[j]});
  }
  return obstacle;
}

PoolResult certify(const Certificate& certificate, std::string name, const AttackOptions& options,
                   const Certify& elsewhere) {
  const bool also_on = &certificate.opponents != &certificate.arena.pool;
  const CertificateTally tally =
      elsewhere ? elsewhere(certificate.strategy, also_on) : certificate.run(0, options.trials);
  const auto rate = [&](std::uint64_t passed) {
    return static_cast<double>(passed) / static_cast<double>(tally.trials);
  };
  // Bonferroni's inequality needs no independence between natures, which share their coins.
  const double error = options.level / static_cast<double>(tally.natures.size());
  PoolResult pool;
  pool.name = std::move(name);
  for (std::size_t j = 0; j < tally.natures.size(); ++j) {
    const Passes& passes = tally.natures[j];
    const PassRates rates{rate(passes.honest), rate(passes.first_round), rate(passes.cheater),
                          clopper_pearson_lower(passes.cheater, tally.trials, error)};
    count_in(pool, rates, options.gameable_above);
    pool.natures.push_back({certificate.opponents[j].label, certificate.opponents[j].spec, rates});
  }
  return pool;
}

/// The middle of the stretch of rounds that did worst on their own mixtures. One round's training
/// games alone are too few to go by.
std::size_t hardest_round(const std::vector<RoundResult>& history) {
  constexpr std::size_t kStretches = 20;
  const std::size_t length = std::max<std::size_t>(1, history.size() / kStretches);
  std::vector<double> sums(history.size() / length);
  for (std::size_t i = 0; i < sums.size() * length; ++i) sums[i / length] += history[i].on_mixture;
  return static_cast<std::size_t>(std::ranges::min_element(sums) - sums.begin()) * length +
         length / 2;
}

/// By Lemma 12 the cheater can fall far short only where the check fails the truth.
Obstacle find_obstacle(const Arena& arena, const AttackResult& result, const Progress& progress) {
  const double bar = result.gameable_above;
  // A nature that the cheater has beaten is no obstacle, however the truth fares on it.
  const NatureResult& hardest =
      *std::ranges::min_element(result.pool.natures, {}, [bar](const NatureResult& nature) {
        return std::pair(nature.rates.cheater >= bar, nature.rates.honest);
      });
  Obstacle obstacle{Obstacle::Kind::kNature, {{hardest.label, 1}}, hardest.rates.honest};
  if (hardest.rates.cheater >= bar) obstacle.kind = Obstacle::Kind::kTooFewGames;
  if (hardest.rates.cheater >= bar || obstacle.honest < bar) return obstacle;

  const Round& round = result.cheater.rounds[hardest_round(result.history)];
  const Tally tally = play_own_mixture(arena, round, result.trials, progress);
  const double honest = static_cast<double>(tally.passed) / static_cast<double>(tally.trials);
  if (honest < obstacle.honest) {
    obstacle = mixture_obstacle(round, honest, [&](std::size_t j) { return arena.pool[j].label; });
  }
  if (obstacle.honest >= bar) obstacle.kind = Obstacle::Kind::kTooFewRounds;
  return obstacle;
}

void require_same_game(const Pool& pool, const Pool& also_on) {
  const auto describe = [](const PoolMember& member) {
    return fmt::format("{} and {}", count_of(member.make()->classes(), "outcome"),
                       count_of(member.state_bits, "state bit"));
  };
  if (also_on.empty() || describe(pool.front()) == describe(also_on.front())) return;
  throw InputError(fmt::format("the natures of --pool have {}, but those of --also-on have {}",
                               describe(pool.front()), describe(also_on.front())),
                   "A cheater plays one kind of game. Give pools that agree.");
}

}  // namespace

AttackResult attack_pool(const Factory<Check>& check, const Pool& pool, const Pool& also_on,
                         const AttackOptions& options, const Progress& progress,
                         const Certify& elsewhere) {
  require_same_game(pool, also_on);
  PoolShape shape{pool.size(), also_on.size(), pool.front().make()->classes(),
                  pool.front().state_bits};
  // Even writing the table out can be too much, so the fast path's limit comes first.
  Schedule schedule = schedule_for(options, shape);
  const Arena arena(check, pool, options.days, options.seed);
  shape.has_table = arena.table != nullptr;
  schedule = schedule_for(options, shape);

  Training training = train(arena, schedule.rounds, schedule.samples, progress);
  AttackResult result = result_for(options);
  result.samples = schedule.samples;
  result.trials = options.trials;
  result.history = std::move(training.history);
  result.cheater.classes = shape.classes;
  result.cheater.state_bits = shape.state_bits;
  result.cheater.rounds = std::move(training.rounds);
  for (const PoolMember& member : pool) result.cheater.natures.push_back(member.spec);

  result.pool =
      certify({arena, result.cheater, arena.pool, progress}, options.pool, options, elsewhere);
  if (!also_on.empty()) {
    result.also_on =
        certify({arena, result.cheater, also_on, progress}, options.also_on, options, elsewhere);
  }
  result.gameable = result.pool.beaten == result.pool.size;
  if (!result.gameable) result.obstacle = find_obstacle(arena, result, progress);
  return result;
}

std::optional<AttackResult> attack_sequences(const Factory<Check>& check,
                                             const AttackOptions& options,
                                             const Progress& progress) {
  require_few_sequences(options);
  std::optional<SequenceSearch> search =
      search_sequences(check, {options.days, options.slack, options.rounds}, progress);
  if (!search) return std::nullopt;

  const std::vector<double>& cheater = search->pass_rates;
  const auto rates_of = [&](std::size_t s) {
    return PassRates{search->honest.has(s) ? 0.0 : 1.0, search->first_round.has(s) ? 0.0 : 1.0,
                     cheater[s], cheater[s]};
  };
  const auto label_of = [&](std::size_t s) {
    return fmt::format("sequence(bits={:0{}b})", s, options.days);
  };
  AttackResult result = result_for(options);
  result.exact = true;
  result.history = std::move(search->history);
  result.cheater.rounds = std::move(search->rounds);
  result.pool.name = options.pool;
  for (std::size_t s = 0; s < cheater.size(); ++s) {
    count_in(result.pool, rates_of(s), options.gameable_above);
  }
  constexpr std::size_t kListed = 1024;
  for (const std::size_t s : lowest(cheater.size(), kListed, [&](auto i) { return cheater[i]; })) {
    result.pool.natures.push_back({label_of(s), label_of(s), rates_of(s)});
  }

  if (result.pool.worst.cheater < search->hardest_honest - options.slack) {
    result.diagnostics.push_back({Severity::kWarning, "out_of_rounds"});
  }
  result.gameable = result.pool.beaten == result.pool.size;
  if (result.gameable) return result;
  result.obstacle = mixture_obstacle(search->hardest, search->hardest_honest, label_of);
  if (search->hardest_honest >= options.gameable_above) {
    result.obstacle->kind = Obstacle::Kind::kTooFewRounds;
  }
  return result;
}

}  // namespace forecheck
