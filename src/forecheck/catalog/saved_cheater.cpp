#include "forecheck/catalog/saved_cheater.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "forecheck/attack/cheater.hpp"
#include "forecheck/attack/cheater_file.hpp"
#include "forecheck/catalog/catalog.hpp"
#include "forecheck/catalog/value.hpp"
#include "forecheck/core/error.hpp"

namespace forecheck {
namespace {

void refuse_outside_reach(const catalog::Value& value) {
  const auto has = [&](std::string_view key) {
    return std::ranges::count(value.items, key, &catalog::Value::key) > 0;
  };
  if (has("command") || (has("file") && !has("source"))) {
    throw InputError(fmt::format("a saved cheater may run no program and read no file, as {} would",
                                 catalog::label_of(value)),
                     "Write that forecaster in Lua, or leave out ⟦--out⟧.");
  }
  for (const catalog::Value& item : value.items) refuse_outside_reach(item);
}

Pool pool_of(const Strategy& strategy) {
  Pool pool;
  for (const std::string& spec : strategy.natures) {
    const PoolMember& member = pool.emplace_back(make_nature(spec, strategy.levels));
    if (member.classes() != strategy.classes || member.state_bits != strategy.state_bits) {
      throw InputError(member.label + " does not have the cheater's outcomes and state bits", "");
    }
  }
  return pool;
}

}  // namespace

void require_self_contained(std::string_view spec) {
  refuse_outside_reach(catalog::parse_spec(spec));
}

ForecasterChoice forecaster_of(const std::shared_ptr<const Strategy>& strategy) {
  const Pool pool = pool_of(*strategy);
  ForecasterChoice choice{.make = {}, .state_bits = strategy->state_bits, .days = strategy->days};
  ForecasterChoice named;
  if (!strategy->forecaster.empty()) {
    named = make_forecaster(strategy->forecaster, strategy->levels);
    if (named.is_truth() || named.state_bits > 0)
      throw InputError("its forecaster needs more than past outcomes", "");
  }
  if (!strategy->levels.empty()) {
    choice.of_amounts = cheater_on_amounts(strategy, pool, named.of_amounts);
  } else if (named.make) {
    choice.make = [strategy, make = named.make] {
      return std::make_unique<Restarting>(make(), strategy->days, strategy->classes);
    };
  } else {
    choice.make = [strategy, pool] { return std::make_unique<Cheater>(strategy, pool); };
  }
  return choice;
}

SavedCheater load_cheater(const std::string& path) {
  const auto strategy = std::make_shared<const Strategy>(read_cheater(path));
  try {
    require_self_contained(strategy->check);
    std::ranges::for_each(strategy->natures, require_self_contained);
    if (!strategy->forecaster.empty()) require_self_contained(strategy->forecaster);
    return {strategy, forecaster_of(strategy),
            make_check(strategy->check, kDefaultLevel, strategy->levels)};
  } catch (const InputError& error) {
    throw error.within(describe(Location{path}) +
                       ": the cheater is damaged, or needs a newer forecheck");
  }
}

}  // namespace forecheck
